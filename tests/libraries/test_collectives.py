"""NCCL within one process, by our own kernels and copies."""

from pathlib import Path

import pytest

from tests.support import HARDWARE, WAVE32, WAVE64, build, output_of, run

SOURCE = Path(__file__).with_name("collectives.cu")
CHECKS = ["no_other_process", "one_thread", "threads", "types", "splits", "errors", "without_blocking"]
pytestmark = [pytest.mark.xdist_group("collectives"), pytest.mark.slow]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(SOURCE, tmp_path_factory.mktemp("collectives") / "program")


@pytest.mark.parametrize(
    ("device", "ranks"),
    [
        (f"{WAVE32},gfx1100", 2),
        (f"{WAVE64},gfx942", 2),
        (f"{WAVE32},gfx942", 3),
        *((each, 3) for each in HARDWARE),
    ],
)
def test_our_own(program, device, ranks):
    assert (
        output_of([program, *CHECKS], device, {"SCALEPY_LIBRARIES": "own", "RANKS": str(ranks)}) == "done\n"
    )


def test_one_rank(program):
    checks = ["a_lone_rank", "one_thread", "types"]
    assert output_of([program, *checks], WAVE32, {"SCALEPY_LIBRARIES": "own", "RANKS": "1"}) == "done\n"


def test_nvidias_passes_the_same_checks(program):
    done = run([program, "one_thread", "threads"], "nvidia", {"SCALEPY_LIBRARIES": "report", "RANKS": "1"})
    assert done.stdout == "done\n", done.stderr
