"""Random sequences of runtime calls give the statuses and bytes that they give under NVIDIA's own runtime.

sequences/nvidia.expected is the output of `interpreter 0 2000`, built by nvcc and run on an H200. It says
"none" for six seeds at which that run stalled. To see where a seed departs from it, run
`interpreter SEED 1 calls` under both runtimes.
"""

from itertools import groupby

import pytest

from tests.support import HARDWARE, ROOT, WAVE32, build, output_of, skip_without

FOLDER = ROOT / "tests/sequences"
DEVICES = [WAVE32, *HARDWARE]
pytestmark = pytest.mark.xdist_group("sequences")


@pytest.fixture(scope="module")
def interpreter(tmp_path_factory):
    return build(FOLDER / "interpreter.cu", tmp_path_factory.mktemp("sequences") / "interpreter", DEVICES)


@pytest.mark.parametrize("count", [100, pytest.param(2000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("device", DEVICES)
def test_sequences(interpreter, device, count):
    skip_without(device)
    wanted = (FOLDER / "nvidia.expected").read_text().split()[:count]
    found = []
    for stalls, run in groupby(wanted, key=lambda digest: digest == "none"):
        size = len(list(run))
        is_left_out = stalls and device == "nvidia"
        found += (
            ["none"] * size if is_left_out else output_of([interpreter, len(found), size], device).split()
        )
    pairs = enumerate(zip(wanted, found, strict=True))
    assert [seed for seed, (theirs, ours) in pairs if theirs not in (ours, "none")] == []
