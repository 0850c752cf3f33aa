"""Which launches run a variant, and how the runtime asks for variants. Over the double, so with no card."""

import itertools
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scalepy.formats import fatbin
from scalepy.formats.elf import Elf
from scalepy.toolchain import tools
from tests.support import needs_ptxas, nvcc, scalepy

pytestmark = [needs_ptxas, pytest.mark.xdist_group("double")]

SOURCE = Path(__file__).with_name("variants.cu")
GENERAL, FIXED, APART = "shift", "shift$1", "shift$2"
# A compiler that never gets anything done.
IDLE = shutil.which("true")
MAX_THREADS, SHARED_BYTES, STACK_BYTES, REGISTERS = "0", "1", "3", "4"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("variants") / "program"
    nvcc("-arch=sm_90", SOURCE, "-lcuda", "-o", path)
    return path


def specialize(cache):
    return scalepy("specialize", env=os.environ | {"SCALEPY_CACHE": str(cache)})


@pytest.fixture(scope="module")
def served(program, double, tmp_path_factory):
    """A cache that has variants for the usual launch."""
    cache = tmp_path_factory.mktemp("cache")
    double.run([program, "usual"], SCALEPY_CACHE=str(cache), SCALEPY_COMMAND=IDLE)
    assert specialize(cache).stdout == "requests served: 1; variants in their images: 2\n"
    return cache


@pytest.fixture
def play(program, double, tmp_path):
    def play(*words, **settings):
        return double.run(
            [program, *words], **{"SCALEPY_CACHE": str(tmp_path), "SCALEPY_COMMAND": IDLE} | settings
        )

    return play


@pytest.fixture
def chosen(play, served, tmp_path):
    """The functions that launches run, once there are variants."""
    shutil.copytree(served, tmp_path, dirs_exist_ok=True)
    return lambda *words, **settings: [name for (name,) in play(*words, **settings).of("cuLaunch", "kernel")]


@pytest.mark.parametrize(
    ("launch", "function"),
    [
        *((launch, APART) for launch in ("usual", "moved", "unused", "raised", "dependent")),
        *((launch, GENERAL) for launch in ("cooperative", "clustered")),
        *((launch, FIXED) for launch in ("shared", "end", "unknown")),
        *(
            (launch, GENERAL)
            for launch in ("count", "factor", "field", "grid", "block", "misaligned", "captured")
        ),
    ],
)
def test_a_condition_that_just_fails(chosen, launch, function):
    assert chosen("usual", launch, "usual") == [APART, function, APART]


def test_line_information_changes_no_variant(served, double, tmp_path):
    def code_in(cache):
        (entry,) = cache.glob("*-sm_90.fatbin")
        cubin = Elf(fatbin.unpack(entry.read_bytes())[0].code)
        return [cubin.contents(f".text.{name}") for name in (GENERAL, FIXED, APART)]

    nvcc("-arch=sm_90", "-lineinfo", SOURCE, "-lcuda", "-o", tmp_path / "lines")
    double.run([tmp_path / "lines", "usual"], SCALEPY_CACHE=str(tmp_path), SCALEPY_COMMAND=IDLE)
    specialize(tmp_path)
    assert all(code_in(served))
    assert code_in(tmp_path) == code_in(served)


def test_memory_that_may_have_two_addresses_is_not_apart(chosen):
    assert chosen("usual", DOUBLE_MAPS_TWICE="1") == [FIXED]


@pytest.mark.parametrize("attribute", [MAX_THREADS, SHARED_BYTES, STACK_BYTES])
def test_a_variant_that_needs_more_than_its_kernel_is_passed_over(chosen, attribute):
    assert chosen("usual", DOUBLE_VARIANTS_ATTRIBUTE=attribute) == [GENERAL]


@pytest.mark.parametrize(("more", "function"), [("96", APART), ("97", GENERAL)])
def test_a_large_grid_takes_no_variant_with_very_many_registers(chosen, more, function):
    assert chosen("usual", DOUBLE_VARIANTS_ATTRIBUTE=REGISTERS, DOUBLE_WORSE_BY=more) == [function]


@pytest.mark.usefixtures("chosen")
def test_a_variant_of_joined_blocks_has_fewer_blocks_and_the_same_arguments(play):
    ((shape, arguments),) = play("usual").of("cuLaunch", "shape", "arguments")
    ((whole, given),) = play("usual", SCALEPY_SHORTCUTS="0").of("cuLaunch", "shape", "arguments")
    assert (shape, arguments[2:4]) == ([whole[0] // 8, *whole[1:]], given[2:4])


def test_a_few_large_blocks_become_many_small_ones(play, tmp_path):
    play("rows")
    specialize(tmp_path)
    shapes = [shape[:6] for (shape,) in play("rows", "more_rows").of("cuLaunch", "shape")]
    assert shapes == [[632, 1, 1, 32, 1, 1], [102, 1, 1, 50, 4, 1]]


@pytest.mark.usefixtures("chosen")
def test_a_program_cannot_tell(play):
    assert play("too_much", "look_up").printed == "1\n500\n"


def test_an_entry_that_is_damaged_or_open_to_others_is_not_used(chosen, tmp_path):
    (entry,) = tmp_path.glob("*-sm_90.fatbin")
    entry.chmod(0o666)
    assert chosen("usual") == [GENERAL]
    entry.chmod(0o600)
    assert chosen("usual") == [APART]
    entry.write_bytes(entry.read_bytes()[:-8] + b"damaged!")
    assert chosen("usual") == [GENERAL]


def test_later_launches_add_variants(chosen, tmp_path):
    chosen("count")
    specialize(tmp_path)
    assert chosen("usual", "count", "factor") == [APART, "shift$4", GENERAL]
    assert chosen("idle") == ["idle"]


def test_nothing_is_asked_for_without_need_or_compiler(play, tmp_path):
    play("idle")
    play("usual", SCALEPY_SHORTCUTS="0")
    play("usual", SCALEPY_COMMAND="no-such-command")
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_request_is_dropped(play, tmp_path):
    play("usual")
    (request,) = tmp_path.iterdir()
    request.write_bytes(request.read_bytes()[:-1])
    done = specialize(tmp_path)
    assert (done.returncode, request.exists()) == (1, False)
    assert "damaged" in done.stderr


@pytest.fixture(scope="module")
def rivalled(program, double, served, tmp_path_factory):
    """A cache in which the usual launch has rivals, after a run that repeated it."""
    cache = tmp_path_factory.mktemp("rivals")
    shutil.copytree(served, cache, dirs_exist_ok=True)
    for count, requests in ((7, 0), (8, 1)):
        double.run([program, *["usual"] * count], SCALEPY_CACHE=str(cache), SCALEPY_COMMAND=IDLE)
        assert specialize(cache).stdout.startswith(f"requests served: {requests};")
    return cache


@pytest.fixture
def rivals(rivalled, tmp_path):
    """The first variant's symbol, and those of its rivals."""
    shutil.copytree(rivalled, tmp_path, dirs_exist_ok=True)
    (entry,) = tmp_path.glob("*-sm_90.fatbin")
    (kernel,) = (each for each in fatbin.unpack(entry.read_bytes())[0].kernels if each.name == GENERAL)
    own = itertools.takewhile(lambda each: each.is_rival, kernel.variants[1:])
    never = fatbin.Condition(fatbin.ConditionKind.RIVAL, 0, 1)
    return kernel.variants[0].symbol, [each.symbol for each in own if never not in each.conditions]


@pytest.fixture
def repeat(play):
    def repeat(count, *words, **settings):
        outcome = play(*["usual"] * count, *words, **settings)
        assert len(outcome.of("cuEventCreate")) == len(outcome.of("cuEventDestroy"))
        return [name for (name,) in outcome.of("cuLaunch", "kernel")]

    return repeat


def test_the_fastest_rival_wins_and_later_runs_load_no_other(rivals, repeat, play):
    holder, others = rivals
    launched = repeat(60, DOUBLE_FASTEST=others[-1])
    assert len(others) > 5 and set(launched) == {holder, *others}
    assert launched[-10:] == [others[-1]] * 10
    later = play(*["usual"] * 9)
    assert later.of("cuLaunch", "kernel") == [(others[-1],)] * 9
    assert not later.of("cuEvent")
    assert len(later.of("cuModuleGetFunction")) < len(others)
    assert repeat(1, DOUBLE_MODEL="2") == [holder]


@pytest.mark.parametrize("ending", [[], ["reset"]])
def test_short_runs_go_on_with_the_contest(rivals, repeat, ending):
    runs = [repeat(8, *ending, DOUBLE_FASTEST=GENERAL) for _ in range(9)]
    assert runs[0][0] == rivals[0] and runs[-1] == [GENERAL] * 8


@pytest.mark.parametrize(
    "setting", [{}, {"DOUBLE_IS_BUSY": "1"}, *({"DOUBLE_PERIOD": str(each)} for each in range(2, 9))], ids=str
)
def test_a_rival_that_is_not_shown_faster_never_wins(rivals, repeat, setting):
    for _ in range(12):
        launched = repeat(61, **setting)
    assert set(launched) == {rivals[0]}


def test_a_delay_of_the_holder_wins_nothing(rivals, repeat):
    """It comes in both of a heat's launches, and then in one of each duel's."""
    heats = -(-len(rivals[1]) // 5)
    duels = range(1 + len(rivals[1]) + 2 * heats + 3, 80, 6)
    launched = repeat(80, DOUBLE_DELAYED="".join(f"[{each}]" for each in (1, 7, *duels)))
    assert launched[duels[0]] == rivals[0] != launched[duels[0] + 1]
    assert repeat(3) == [rivals[0]] * 3


def test_rivals_run_only_where_their_variant_fits(rivals, repeat, play):
    repeat(60, DOUBLE_FASTEST=rivals[1][-1])
    launched = repeat(1, "count", "misaligned", "captured", "shared")
    assert launched[:4] == [rivals[1][-1], GENERAL, GENERAL, GENERAL]
    assert launched[4] not in (rivals[0], *rivals[1])


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: b"\xff" * len(data)])
def test_damaged_standings_start_the_contest_again(rivals, repeat, tmp_path, damage):
    repeat(60, DOUBLE_FASTEST=GENERAL)
    (entry,) = tmp_path.glob("*.standings")
    entry.write_bytes(damage(entry.read_bytes()))
    assert repeat(3) == [rivals[0], rivals[0], GENERAL]


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture
def start(program, double, tmp_path):
    """Starts the program, with a script for its compiler."""

    def start(script, *words):
        command = tmp_path / "compiler"
        command.write_text(f"#!/bin/sh\n{script}\n")
        command.chmod(0o700)
        settings = {"SCALEPY_CACHE": str(tmp_path), "SCALEPY_LLVM": str(tools.llvm().clang.parent.parent)}
        environment = double.environment(
            **settings, SCALEPY_COMMAND=str(command), SCALEPY_CUDA=str(tools.nvidia().ptxas.parent.parent)
        )
        return subprocess.Popen(
            [program, *words], env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    return start


@pytest.mark.slow  # The compiler gets only idle processors.
def test_variants_are_built_while_the_program_runs(start, play, tmp_path):
    with start(f'exec {sys.executable} -m scalepy "$@"', "usual", "pause"):
        eventually(lambda: any(tmp_path.glob("*.fatbin")) and not any(tmp_path.glob("*-launches")))
    assert play("usual").of("cuLaunch", "kernel") == [(APART,)]


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_compiler_is_unseen_and_ends_with_the_program(start, tmp_path, is_killed):
    numbers = tmp_path / "processes"
    script = f"sleep 1000 &\necho $PPID $$ $! > {numbers}\nwait"
    with start(script, "usual", "pause", "children") as running:
        eventually(lambda: numbers.exists() and numbers.read_text().endswith("\n"))
        keeper, *others = (Path("/proc", number) for number in numbers.read_text().split())
        assert sorted(each.name for each in (keeper / "fd").iterdir()) == ["0", "1", "2"]
        eventually(lambda: os.sched_getscheduler(int(others[0].name)) == os.SCHED_IDLE)
        if is_killed:
            running.kill()
        assert running.communicate(timeout=60)[0] == (b"0\n" if is_killed else b"0\n0\n")
    eventually(lambda: not any(map(Path.exists, others)))
    assert any(tmp_path.glob("*-launches"))


def test_later_runs_take_up_a_request_but_not_for_ever(start, play, tmp_path):
    play("usual")
    (request,) = tmp_path.glob("*-launches")
    with start(f'echo "$@" > {tmp_path}/asked', "pause"):
        eventually(lambda: (tmp_path / "asked").exists() and (tmp_path / "asked").read_text())
    assert (tmp_path / "asked").read_text() == f"stage specialize {request}\n"
    for _ in range(10):
        play("usual")
    assert request.read_bytes()[0] == 8
