"""Executable graphs launch variants, and a program cannot tell."""

import json
import shutil

import pytest

from tests import support
from tests.support import STACKED
from tests.variants.building import HERE, build, specialized

pytestmark = pytest.mark.xdist_group("varied graphs")

# Of the graph's four nodes, how many launch the variant and how many the general kernel.
LAUNCHES = {
    **dict.fromkeys(("built", "captured", "child", "read"), (4, 0)),
    **dict.fromkeys(("set", "updated"), (3, 1)),
    **dict.fromkeys(("other", "outdated", "cooperative", "allocating", "restless"), (0, 4)),
    "disabled": (3, 0),
}


@pytest.fixture(scope="module", params=[STACKED, "nvidia"])
def served(request, tmp_path_factory):
    folder, device = tmp_path_factory.mktemp("graphs"), request.param
    program = build(HERE / "graphs.cu", folder, device, [])
    return program, device, specialized([program, "built"], device, folder, shortcuts="")["SCALEPY_CACHE"]


@pytest.mark.parametrize("how", LAUNCHES)
def test_graph(served, tmp_path, how):
    program, device, cache = served
    counts = tmp_path / "counts"
    settings = {"SCALEPY_CACHE": str(shutil.copytree(cache, tmp_path / "cache"))}
    general = support.output_of([program, how], device, settings | {"SCALEPY_SHORTCUTS": "0"})
    settings["SCALEPY_EMULATOR_COUNTS"] = str(counts)
    assert support.output_of([program, how], device, settings) == general
    if device == STACKED:
        names = [json.loads(line)["kernel"] for line in counts.read_text().splitlines()]
        assert (sum(name.startswith("stir$") for name in names), names.count("stir")) == LAUNCHES[how]


@pytest.mark.parametrize("name", ["api/runtime_graphs", "api/launch_edges", "runtime/graph_capture"])
@pytest.mark.parametrize("device", [pytest.param(STACKED, marks=pytest.mark.slow), "nvidia"])
def test_program(tmp_path, device, name):
    source = HERE.parent / "programs" / f"{name}.cu"
    program = build(source, tmp_path, device, [])
    printed = support.output_of(program, device, specialized(program, device, tmp_path))
    assert printed == source.with_suffix(".expected").read_text()
