"""On an NVIDIA GPU, programs give the same with their variants as without."""

import os
import shutil
from pathlib import Path

import pytest

from tests import support
from tests.recordings.suites import DIFFERENTIAL, FRAGMENTS
from tests.variants import kernels, teamwork

HERE = Path(__file__).parent
DEVICE = "nvidia"
pytestmark = pytest.mark.slow


@pytest.fixture
def specialized(tmp_path):
    """Makes variants for all that a command launches. Gives the settings under which it uses them."""
    support.skip_without(DEVICE)

    def specialized(command):
        (tmp_path / "cache").mkdir(mode=0o700)
        settings = {"SCALEPY_CACHE": str(tmp_path / "cache"), "SCALEPY_COMMAND": shutil.which("true")}
        support.output_of(command, DEVICE, settings | {"SCALEPY_SHORTCUTS": "all"})
        done = support.scalepy("specialize", env=os.environ | settings)
        assert done.returncode == 0, done.stderr
        assert int(done.stdout.split()[-1]) > 0
        return settings

    return specialized


@pytest.mark.parametrize("flags", [[], ["--use_fast_math"], ["-fmad=false", "-ftz=true"]], ids=" ".join)
@pytest.mark.parametrize("first", range(0, 200, 10))
def test_random_kernels_with_arguments(specialized, tmp_path, first, flags):
    kernels.write(range(first, first + 10), tmp_path)
    program = support.build(HERE / "harness.cu", tmp_path / "harness", [DEVICE], [f"-I{tmp_path}", *flags])
    general = support.output_of([program, "all"], DEVICE, {"SCALEPY_SHORTCUTS": "0"})
    assert support.output_of([program, "all"], DEVICE, specialized([program])) == general


@pytest.mark.parametrize("first", range(0, 200, 4))
def test_random_kernels_whose_threads_part_and_meet(specialized, tmp_path, first):
    teamwork.write(range(first, first + 4), tmp_path)
    program = support.build(HERE / "teamwork.cu", tmp_path / "teamwork", [DEVICE], [f"-I{tmp_path}", "-w"])
    general = support.output_of([program], DEVICE, {"SCALEPY_SHORTCUTS": "0"})
    assert len(general.split()) == 4
    assert support.output_of([program], DEVICE, specialized([program])) == general
    assert any((tmp_path / "cache").glob("*.standings"))


@pytest.mark.parametrize("suite", [DIFFERENTIAL, FRAGMENTS], ids=lambda suite: suite.name)
def test_recorded_random_kernels(specialized, tmp_path, suite):
    seeds, recorded = suite.items()[:40], suite.recorded()
    suite.write(seeds, tmp_path)
    command = [
        support.build(tmp_path / "harness.cu", tmp_path / "harness", [DEVICE]),
        tmp_path / "output.bin",
    ]
    support.output_of(command, DEVICE, specialized(command))
    results = suite.results(seeds, (tmp_path / "output.bin").read_bytes())
    assert results == {name: recorded[name] for name in results}
