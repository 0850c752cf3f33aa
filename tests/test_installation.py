"""The package works when pip installs it away from the checkout."""

import subprocess
import sys

import pytest

from tests.support import ROOT, WAVE32, WAVE64


@pytest.mark.slow
def test_installed_package(tmp_path):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    call(sys.executable, "-m", "venv", "environment")
    call("environment/bin/pip", "install", "--quiet", f"--config-settings=build-dir={tmp_path}/build", ROOT)
    source = ROOT / "tests/programs/core/symbols.cu"
    call("environment/bin/scalepy", "nvcc", "--targets=gfx1100,gfx942", source, "-o", "program")
    for device in (WAVE32, WAVE64):
        assert (
            call("environment/bin/scalepy", "run", "--device", device, "--", "./program")
            == source.with_suffix(".expected").read_text()
        )
