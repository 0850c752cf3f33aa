"""Each programs/GROUP/NAME.cu must print NAME.expected, which is what nvcc's build prints on NVIDIA."""

import functools
from pathlib import Path

import pytest

from docs import tables
from tests import calls
from tests.support import (
    DEVICES,
    HARDWARE,
    OFTEN_EMULATED,
    RARELY_EMULATED,
    STACKED,
    build,
    output_of,
    skip_without,
)

PROGRAMS = Path(__file__).parent / "programs"
# What differs between GPU families is tested on all of them.
ON_EVERY_GPU = ("warp", "math")
SLOW_TO_COMPILE = (
    "cccl/thrust_algorithms",
    "cccl/release_build",
    "libs/cudnn_convolution",
    "libs/cudnn_layers",
    "libs/nccl_collectives",
)
# These fork, launch from kernels, or link device code, for which only a real driver will do.
NOT_STACKED = ("api/fork_first", "api/child_launches", "api/execution")


def devices_for(source):
    return [*OFTEN_EMULATED, *HARDWARE] if source.parent.name in ON_EVERY_GPU else DEVICES


def cases():
    for source in sorted(PROGRAMS.glob("*/*.cu")):
        name = f"{source.parent.name}/{source.stem}"
        marks = [pytest.mark.xdist_group(name)]
        if name in SLOW_TO_COMPILE:
            marks.append(pytest.mark.slow)
        for device in devices_for(source):
            yield pytest.param(source, device, id=f"{name}-{device}", marks=marks)


@pytest.fixture(scope="session")
def executable(tmp_path_factory):
    @functools.cache
    def built(source):
        return build(source, tmp_path_factory.mktemp("program") / source.stem, devices_for(source))

    return built


@pytest.mark.parametrize(("source", "device"), list(cases()))
def test_program(executable, source, device, tmp_path):
    skip_without(device)
    claimed = {function for function, name in tables.executed().items() if PROGRAMS / f"{name}.cu" == source}
    if claimed and device == calls.TRACED_DEVICE:
        printed, executed = calls.traced(executable(source), tmp_path / "timeline")
        assert claimed - executed == set(), "the coverage page claims too much; run: python -m tests.calls"
    else:
        printed = output_of(executable(source), device)
    assert printed == source.with_suffix(".expected").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        name
        for source in sorted(PROGRAMS.glob("*/*.cu"))
        if source.parent.name != "libs" and (name := f"{source.parent.name}/{source.stem}") not in NOT_STACKED
    ],
)
def test_program_as_ptx(name, tmp_path):
    skip_without(STACKED)
    program = build(PROGRAMS / f"{name}.cu", tmp_path / "program", [STACKED])
    assert output_of(program, STACKED) == (PROGRAMS / f"{name}.expected").read_text()


def test_the_coverage_page_leans_only_on_programs_that_exist():
    assert [name for name in set(tables.executed().values()) if not (PROGRAMS / f"{name}.cu").exists()] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [source for group in ("core", *ON_EVERY_GPU) for source in sorted(PROGRAMS.glob(f"{group}/*.cu"))],
    ids=lambda source: f"{source.parent.name}/{source.stem}",
)
def test_program_on_the_other_emulated_gpus(source, tmp_path):
    program = build(source, tmp_path / source.stem, RARELY_EMULATED)
    for device in RARELY_EMULATED:
        assert output_of(program, device) == source.with_suffix(".expected").read_text(), device
