"""Damaged input ends in a result or a diagnostic. FUZZ_SECONDS makes each test go on for that long."""

import contextlib
import os
import random
import re
import subprocess
import time

import pytest

from scalepy.backends.registry import find_target
from scalepy.driver.flags import Flags
from scalepy.driver.option_table import BY_SPELLING
from scalepy.driver.options import Options
from scalepy.driver.plan import Plan
from scalepy.formats import fatbin, nvidia_fatbin
from scalepy.ir import Module
from scalepy.toolchain import toolkit, tools
from scalepy.toolchain.errors import ScalepyError
from tests.ptx.mutation import lower, lower_module, mutated, valid_texts
from tests.support import ROOT, needs_ptxas, nvcc, scalepy

SECONDS = int(os.environ.get("FUZZ_SECONDS", "0"))
PROGRAM = ROOT / "tests/programs/core/symbols.cu"
PACKED, PLAIN = "symbols.fatbin", "symbols.gfx1100.fatbin"
FORMAT_1 = ROOT / "tests/released/answer.fatbin.1"
pytestmark = [] if SECONDS else pytest.mark.xdist_group("fuzzing")


def fuzz(count, attempt):
    """Both outcomes must be common, or the input does not reach far. An attempt returns False to refuse."""
    generator, end, tried, accepted = random.Random(1), time.monotonic() + SECONDS, 0, 0
    while tried < count or time.monotonic() < end:
        tried += 1
        with contextlib.suppress(ScalepyError):
            accepted += attempt(generator) is not False
    assert tried / 100 < accepted < tried * 0.99


def damaged(data, generator):
    data = bytearray(data[: generator.choice([None, None, None, generator.randrange(1, len(data))])])
    for _ in range(generator.randint(1, 4)):
        place = generator.randrange(min(len(data), generator.choice((200, len(data)))))
        data[place] = generator.choice((0, 255, generator.randrange(256)))
    return bytes(data)


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stages")
    nvcc("--targets=gfx1100", "-lineinfo", "--keep", "-lib", PROGRAM, cwd=folder)
    return folder


def test_ptx_statements():
    fuzz(6000, lambda generator: not lower(mutated(generator.choice(valid_texts()), generator, 2)))


def test_ptx_modules():
    text = (ROOT / "tests/ptx/module.ptx").read_text()
    fuzz(2500, lambda generator: lower_module(mutated(text, generator, 2)))


def test_options(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    values = [
        "a.cu",
        "b.o",
        "c.cpp",
        "",
        "1",
        "-1",
        "²",
        "true",
        "sm_90",
        "gfx1100",
        "native",
        "all",
        ",",
        '"',
        "\\",
        "c++17",
    ]
    values += [
        "arch=compute_90,code=[sm_90",
        "arch=compute_80,code=sm_86",
        "code=",
        "{}",
        "\udce9",
        "/",
        ".",
        "9" * 5000,
    ]

    def attempt(generator):
        words = ["a.cu"]
        for _ in range(generator.randint(1, 4)):
            option, value = generator.choice(list(BY_SPELLING)), generator.choice(values)
            words += generator.choice([[option], [option, value], [f"{option}={value}"], [option + value]])
        (tmp_path / "flags").write_bytes(damaged(os.fsencode(" ".join(words)), generator))
        with contextlib.suppress(OSError):  # an options file that does not exist
            Plan(
                Options(generator.choice([words, words, ["-optf", "flags"]])), toolkit.toolkit(), tmp_path
            ).make()

    monkeypatch.setenv("SCALEPY_TARGETS", "gfx1100")
    fuzz(3000, attempt)


def test_front_end(tmp_path):
    """Its rules go on after errors, where clang's code generator would never have been."""
    sources = [path.read_text() for path in sorted(ROOT.glob("tests/programs/dialect/*_rules.cu"))]
    flags = Flags(Options(["--extended-lambda"]), (find_target("gfx1100"),))

    def attempt(generator):
        words = re.findall(r"\w+|\s+|.", generator.choice(sources))
        for place in generator.sample(range(len(words)), generator.randint(0, 2)):
            words[place] = generator.choice(["", generator.choice(words)])
        (tmp_path / "a.cu").write_text("".join(words))
        side = generator.choice([flags.cuda_host(), flags.cuda_device(flags.targets[0])])
        done = scalepy("stage", "frontend", *side, "-emit-llvm", "-c", "a.cu", "-o", "a.bc", cwd=tmp_path)
        assert done.returncode == ("error:" in done.stderr), done.stderr
        if done.returncode == 0:
            Module.parse((tmp_path / "a.bc").read_bytes()).verify()
        return done.returncode == 0

    fuzz(12, attempt)


def test_ir_model(stages):
    text = (stages / "symbols.gfx1100.optimized.ll").read_text()
    text = re.sub(r"""(["'])[^"'\n]*/[^"'\n]*\1""", r"\1path\1", text)  # the same cases on every machine
    # LLVM's verifier crashes on some damaged metadata, which only clang writes.
    code, metadata = text[: text.index("\n!")], text[text.index("\n!") :]

    def attempt(generator):
        module = Module.parse(mutated(code, generator, 1) + metadata)
        module.verify()
        for instruction in module.instructions():
            assert instruction in instruction.block.instructions
            instruction.operands, instruction.locations, str(instruction.type)

    fuzz(150, attempt)


def test_our_fat_binaries(stages):
    binaries = [(stages / name).read_bytes() for name in (PACKED, PLAIN, FORMAT_1)]
    files = [(stages / name).read_bytes() for name in (PACKED, "symbols.o", "a.a")]
    # With no checksum, damage reaches the other checks.
    files += [binary[:24] + bytes(8) + binary[32:] for binary in binaries]
    fuzz(3000, lambda generator: list(fatbin.find_all(damaged(generator.choice(files), generator))))


@needs_ptxas
def test_nvidias_fat_binaries(tmp_path):
    containers = []
    for mode in ("none", "speed", "size"):
        flags = ["-arch=compute_86", f"--compress-mode={mode}", "-w", "-fatbin", "-o", tmp_path / "a"]
        subprocess.run([tools.nvidia().ptxas.with_name("nvcc"), PROGRAM, *flags], check=True)
        containers.append((tmp_path / "a").read_bytes())
    fuzz(3000, lambda generator: nvidia_fatbin.best_ptx(damaged(generator.choice(containers), generator), 86))


@pytest.fixture(scope="module")
def readers(tmp_path_factory):
    program, libs = tmp_path_factory.mktemp("readers") / "readers", ROOT / "libs"
    sources = [
        *libs.glob("emulator/loader/*.cpp"),
        *libs.glob("emulator/machine/[ps][au]*.cpp"),
        *libs.glob("emulator/os/*.cpp"),
        *libs.glob("runtime/interface/fa*.cpp"),
    ]
    flags = ["-std=c++20", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    flags += [
        *(f"-I{libs / name}" for name in ("emulator", "runtime", "include", ".")),
        "-ffunction-sections",
        "-Wl,--gc-sections",
    ]
    text = "".join(f'#include "{source}"\n' for source in [*sources, ROOT / "tests/fuzzing/readers.cpp"])
    command = ["g++", *flags, "-x", "c++", "-", "-l:libzstd.so.1", "-o", program]
    subprocess.run(command, input=text, text=True, check=True)
    return program


@pytest.mark.parametrize(
    ("reader", "file"),
    [("fatbin", PACKED), ("fatbin", PLAIN), ("fatbin", FORMAT_1), ("loader", "symbols.gfx1100.hsaco")],
)
def test_native_readers(readers, stages, reader, file):
    done = subprocess.run(
        [readers, reader, stages / file, "2000", str(SECONDS)],
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, done.stderr[-3000:]
    tried, accepted = map(int, done.stdout.split())
    assert tried / 100 < accepted < tried
