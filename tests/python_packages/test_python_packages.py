"""Python's GPU packages, as they are installed, under a plain `scalepy run`.

PACKAGES_PYTHON names the interpreters of environments that have them, separated by colons. Without it, the
tests use this one, and skip what it lacks.
"""

import os
import subprocess
import sys

import pytest

from tests.support import ROOT, WAVE32, WAVE64, scalepy

SCRIPTS = ROOT / "tests/python_packages"
# The package that each script needs.
PACKAGES = {
    "cuda_core": "cuda.core",
    "cupy_arrays": "cupy",
    "numba_kernels": "numba_cuda",
    "pycuda_modules": "pycuda",
    "torch_extension": "torch",
    "torch_networks": "torch",
    "torch_training": "torch",
    "triton_launches": "triton",
    "warp_kernels": "warp",
}


def python_with(package):
    question = f"import importlib.util; assert importlib.util.find_spec({package!r})"
    for python in os.environ.get("PACKAGES_PYTHON", sys.executable).split(":"):
        if subprocess.run([python, "-c", question], capture_output=True).returncode == 0:
            return python
    pytest.skip(f"{package} is not installed")


@pytest.mark.slow
@pytest.mark.parametrize("device", [WAVE32, WAVE64])
@pytest.mark.parametrize("name", PACKAGES)
def test_runs(name, device):
    done = scalepy("run", "--device", device, "--", python_with(PACKAGES[name]), SCRIPTS / f"{name}.py")
    assert done.stdout == (SCRIPTS / f"{name}.expected").read_text(), done.stderr
