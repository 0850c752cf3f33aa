"""cuSPARSE, cufftXt and cufftw against SciPy: our kernels, and under tests/real_rocm/run also ROCm's."""

import sys
from pathlib import Path

import pytest

from tests.libraries import recorder
from tests.libraries.shared import shared_libraries
from tests.support import DEVICES, WAVE32, build, output_of

HERE = Path(__file__).parent
SCRIPTS = {
    "sparse_checks.py": ["cusparse"],
    "sparse_array_checks.py": ["cusparse"],
    "fft_checks.py": ["cufft", "cufftw"],
}
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("libraries")]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("script", SCRIPTS)
def test_our_kernels(script, device):
    command = [sys.executable, HERE / script, shared_libraries(*SCRIPTS[script]), 0, 20]
    assert output_of(command, device, {"SCALEPY_LIBRARIES": "own"}) == "done\n"


@pytest.mark.parametrize("device", [device for device in DEVICES if device != "nvidia"])
@pytest.mark.parametrize("script", SCRIPTS)
def test_the_best_that_is_present(script, device):
    command = [sys.executable, HERE / script, shared_libraries(*SCRIPTS[script]), 20, 28]
    assert output_of(command, device) == "done\n"


def test_calls_into_hipsparse(tmp_path):
    recorder.build(tmp_path, r"Create|Destroy|Set(Stream|\w+Mode)$|SpM[VM]")
    command = [sys.executable, HERE / "rocm_sparse_calls.py", shared_libraries("cusparse")]
    printed = output_of(command, WAVE32, {"SCALEPY_ROCM_LIBRARIES": str(tmp_path)})
    assert (
        set((HERE / "rocm_sparse_calls.expected").read_text().splitlines()) - set(printed.splitlines())
        == set()
    )
    assert "unknown" not in printed


@pytest.fixture(scope="module")
def older_routines(tmp_path_factory):
    return build(HERE / "older_sparse.cu", tmp_path_factory.mktemp("older") / "program")


@pytest.mark.parametrize("device", DEVICES)
def test_the_routines_of_cuda_11(older_routines, device):
    assert output_of(older_routines, device) == "done\n"
