"""On NVIDIA's back end, programs give the same with their variants as without."""

import pytest

from tests import support
from tests.recordings.suites import DIFFERENTIAL, FRAGMENTS
from tests.support import STACKED
from tests.variants import kernels, teamwork
from tests.variants.building import HERE, MOST_THREADS, build, specialized


def cases(count, step):
    return [
        pytest.param(device, range(first, first + step), id=f"{device}-{first}", marks=pytest.mark.slow)
        for device in MOST_THREADS
        for first in range(0, count, step)
    ]


@pytest.mark.parametrize("flags", [[], ["--use_fast_math"], ["-fmad=false", "-ftz=true"]], ids=" ".join)
@pytest.mark.parametrize(("device", "seeds"), cases(200, 10))
def test_random_kernels_with_arguments(tmp_path, device, seeds, flags):
    kernels.write(seeds, tmp_path)
    program = build(HERE / "harness.cu", tmp_path, device, flags)
    general = support.output_of([program, "all"], device, {"SCALEPY_SHORTCUTS": "0"})
    assert support.output_of([program, "all"], device, specialized([program], device, tmp_path)) == general


@pytest.mark.parametrize(("device", "seeds"), [(STACKED, [0]), *cases(200, 4)])
def test_random_kernels_whose_threads_part_and_meet(tmp_path, device, seeds):
    teamwork.write(seeds, tmp_path)
    program = build(HERE / "teamwork.cu", tmp_path, device, ["-w"])
    general = support.output_of([program, "all"], device, {"SCALEPY_SHORTCUTS": "0"})
    assert len(general.split()) == len(seeds)
    assert support.output_of([program, "all"], device, specialized([program], device, tmp_path)) == general
    assert any((tmp_path / "cache").glob("*.standings"))


@pytest.mark.parametrize("suite", [DIFFERENTIAL, FRAGMENTS], ids=lambda suite: suite.name)
@pytest.mark.parametrize(("device", "seeds"), cases(40, 40))
def test_recorded_random_kernels(tmp_path, device, seeds, suite):
    suite.write(seeds, tmp_path)
    command = [build(tmp_path / "harness.cu", tmp_path, device, []), tmp_path / "output.bin"]
    support.output_of(command, device, specialized(command, device, tmp_path))
    results, recorded = suite.results(seeds, (tmp_path / "output.bin").read_bytes()), suite.recorded()
    assert results == {name: recorded[name] for name in results}
