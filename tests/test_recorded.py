"""Generated programs must give what they gave on NVIDIA's hardware. See recordings/__main__.py."""

import re
import subprocess

import numpy
import pytest

from docs.tables import api_names
from tests.divergence.kernels import WRONG_ON_NVIDIA
from tests.math import sweep
from tests.ptx import approximations
from tests.recordings.suites import (
    DIFFERENTIAL,
    DIVERGENCE,
    FRAGMENTS,
    INEXACT_LOOKUPS,
    MATH,
    MATRIX,
    PTX,
    TEXTURES,
)
from tests.support import ALL_EMULATED, DEVICES, OPENCL, ROOT, STACKED

ON_EVERY_GPU = [
    *DEVICES,
    *(pytest.param(device, marks=pytest.mark.slow) for device in ALL_EMULATED if device not in DEVICES),
    pytest.param(OPENCL, marks=pytest.mark.slow),
]
# The random kernels have nothing that compute capability 8.6 lacks.
ALSO_AS_PTX = [*ON_EVERY_GPU, pytest.param(STACKED, marks=pytest.mark.slow)]
# 893 needs protect_else_values.py.
SOME_SEEDS = [*range(50), 893]
# 11 and 68 wait after a meeting that lanes reach by different calls, and 31 takes a lock in a recursion.
SOME_DIVERGENT_SEEDS = [*range(12), 31, 68]
VALID_DIVERGENT_SEEDS = [seed for seed in DIVERGENCE.items() if seed not in WRONG_ON_NVIDIA]


def differing(results, recorded):
    return [name for name, result in results.items() if result != recorded[name]]


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_instructions(device, tmp_path):
    statements, recorded = {str(each): each for each in PTX.items()}, PTX.recorded()
    results = PTX.run(list(statements.values()), tmp_path, device)
    assert len(results) > 4000
    assert [
        name
        for name in differing(results, recorded)
        if not approximations.is_approximate(statements[name])
        or not approximations.agree(statements[name], results[name], recorded[name])
    ] == []


@pytest.mark.parametrize("device", ON_EVERY_GPU)
@pytest.mark.parametrize("stride", [47, pytest.param(1, marks=pytest.mark.slow)])
def test_matrix_instructions(device, stride, tmp_path):
    assert differing(MATRIX.run(MATRIX.items()[::stride], tmp_path, device), MATRIX.recorded()) == []


@pytest.mark.parametrize("device", ALSO_AS_PTX)
@pytest.mark.parametrize(
    "seeds", [range(5), pytest.param(FRAGMENTS.items(), marks=pytest.mark.slow)], ids=len
)
def test_random_kernels_with_fragments(device, seeds, tmp_path):
    assert differing(FRAGMENTS.run(seeds, tmp_path, device), FRAGMENTS.recorded()) == []


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_textures_and_surfaces(device, tmp_path):
    results, recorded = TEXTURES.run(TEXTURES.items(), tmp_path, device), TEXTURES.recorded()
    for name in differing(results, recorded):
        assert name.startswith(INEXACT_LOOKUPS)
        ours, theirs = (numpy.frombuffer(bytes.fromhex(each[name]), "<f4") for each in (results, recorded))
        if name.startswith("chosen level"):
            assert abs(ours - theirs).max() <= (0.5 if "cube" in name else 1 / 256), name
        elif name.endswith("special") or "cube" in name:
            assert (ours.view("<u4") != theirs.view("<u4")).sum() <= (
                1 if "special" in name else len(ours) // 8
            ), name
        else:
            assert abs(ours - theirs).max() <= abs(theirs).max() / 100, name


@pytest.mark.parametrize("device", ON_EVERY_GPU)
def test_math_functions(device, tmp_path):
    calls, recorded = MATH.items(), MATH.recorded()
    values = sweep.split(calls, MATH.output(calls, tmp_path, device))
    exact = {call.name: sweep.summary(call, values[call.name]) for call in calls if not call.bound}
    assert differing(exact, recorded) == []
    assert [
        (call.name, fault)
        for call in calls
        if call.bound and (fault := next(sweep.faults(call, values[call.name], recorded[call.name]), None))
    ] == []


def test_every_math_function_is_tested():
    elsewhere = (ROOT / "tests/programs/math/half_memory.cu").read_text()
    called = {call.function for call in MATH.items()} | set(re.findall(r"\w+", elsewhere))
    assert set(api_names("math")) - called == set()


@pytest.mark.parametrize("device", ALSO_AS_PTX)
@pytest.mark.parametrize(
    "seeds", [SOME_SEEDS, pytest.param(DIFFERENTIAL.items(), marks=pytest.mark.slow)], ids=len
)
def test_random_kernels(device, seeds, tmp_path):
    results = DIFFERENTIAL.run(seeds, tmp_path, device)
    assert differing(results, DIFFERENTIAL.recorded()) == []


@pytest.mark.parametrize("device", ON_EVERY_GPU)
@pytest.mark.parametrize(
    "seeds",
    [
        SOME_DIVERGENT_SEEDS,
        *(pytest.param(VALID_DIVERGENT_SEEDS[first::8], marks=pytest.mark.slow) for first in range(8)),
    ],
    ids=lambda seeds: f"{len(seeds)}-from-{seeds[0]}",
)
def test_random_kernels_whose_threads_wait(device, seeds, tmp_path):
    assert differing(DIVERGENCE.run(seeds, tmp_path, device), DIVERGENCE.recorded()) == []


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 10))
def test_waiting_kernels_as_ptx(first, tmp_path):
    """Few at a time: from PTX, each call through a pointer gets a copy of every function that waits."""
    results = DIVERGENCE.run(VALID_DIVERGENT_SEEDS[first : first + 10], tmp_path, STACKED)
    assert differing(results, DIVERGENCE.recorded()) == []


@pytest.mark.slow
def test_waiting_kernels_have_defined_results(tmp_path):
    """They give the same on the host, with every thread a coroutine."""
    seeds = DIVERGENCE.items()
    DIVERGENCE.write(seeds, tmp_path)
    model = ROOT / "tests/divergence/model.h"
    subprocess.run(
        ["c++", "-w", "-std=c++20", "-include", model, "-xc++", "harness.cu"], cwd=tmp_path, check=True
    )
    subprocess.run(["./a.out", "output.bin"], cwd=tmp_path, check=True)
    results = DIVERGENCE.results(seeds, (tmp_path / "output.bin").read_bytes())
    assert differing(results, DIVERGENCE.recorded()) == list(map(str, WRONG_ON_NVIDIA))
