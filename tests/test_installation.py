"""The package works when pip installs it away from the checkout. It is built from the last commit."""

import subprocess
import sys

import pytest

from tests.support import ROOT, WAVE32, WAVE64


@pytest.mark.slow
@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_installed_package(tmp_path, form):
    def call(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    package = f"git+file://{ROOT}"
    if form != "git":
        call("git", "clone", "--quiet", ROOT, "clone")
        call(sys.executable, "-m", "build", f"--{form}", "--outdir=dist", "clone")
        (package,) = (tmp_path / "dist").iterdir()
    call(sys.executable, "-m", "venv", "environment")
    call("environment/bin/pip", "install", "--quiet", package)
    source = ROOT / "tests/programs/core/symbols.cu"
    call("environment/bin/scalepy", "nvcc", "--targets=gfx1100,gfx942", source, "-o", "program")
    for device in (WAVE32, WAVE64):
        assert (
            call("environment/bin/scalepy", "run", "--device", device, "--", "./program")
            == source.with_suffix(".expected").read_text()
        )
