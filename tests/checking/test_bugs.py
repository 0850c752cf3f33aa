"""The checker finds each bug of bugs.cu at its lines, and nothing in the code that is right."""

import io
import re

import pytest

from scalepy.tools.checking import session
from scalepy.tools.launch import Device
from tests.checking.cases import KINDS, LINES, SOURCE
from tests.support import WAVE32, WAVE64, nvcc

pytestmark = pytest.mark.xdist_group("bugs")
WORDING = {
    "bounds": "out of bounds|outside device memory",
    "misaligned": "misaligned",
    "use after free": "used after free",
    "unset global": "Uninitialized __global__",
    "unset shared": "Uninitialized __shared__",
    "barrier": "Divergent threads",
    "mask": "mask",
    "shared race": "Race in __shared__",
    "global race": "Race in __global__ .*between blocks",
    "stream race": "between streams",
    "leak": "Leaked 100 bytes",
    "call": "Program hit",
}
# One of each mechanism.
QUICK = {
    *("inlined_past_end", "local_in_callee", "misaligned_vector", "use_after_free", "unset_member", "leak"),
    *(
        "barrier_in_half_a_warp",
        "mask_names_absent_lanes",
        "tile_reused_too_soon",
        "no_fence",
        "copy_too_soon",
    ),
    *("last_block_sums", "guarded_load", "same_value", "right_event"),
}
RUNS = [
    pytest.param(name, device, marks=() if name in QUICK and device == WAVE32 else pytest.mark.slow)
    for device in (WAVE32, WAVE64)
    for name in KINDS
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("bugs") / "bugs"
    nvcc("--targets=gfx1100", "-lineinfo", SOURCE, "-o", path)
    return str(path)


@pytest.mark.parametrize(("name", "device"), RUNS)
def test_case(program, name, device):
    found, status = session.check(
        [program, name], Device.parse(device), session.Request(), log := io.StringIO()
    )
    report = log.getvalue()
    assert "-lineinfo" not in report
    if KINDS[name] == "right":
        assert (found, status) == (0, 0), report
        return
    findings = [each for each in report.split("=========\n") if re.search(WORDING[KINDS[name]], each)]
    named = [set(map(int, re.findall(r"bugs\.cu:(\d+)", each))) for each in findings]
    assert any(LINES[name] <= lines for lines in named), f"lines {LINES[name]}\n{report}"
