"""Whole PTX modules, through `scalepy ptx` and the driver API."""

import pytest

from tests.support import DEVICES, ROOT, WAVE32, build, output_of, run, scalepy

MODULE = ROOT / "tests/ptx/module.ptx"
LOADER = """
#include <cuda.h>
int main(int, char **argv) {
  CUmodule module;
  CUfunction run;
  unsigned start = 30;
  void *arguments[] = {&start};
  cudaFree(0);
  if (CUresult error = cuModuleLoad(&module, argv[1])) return error;
  return cuModuleGetFunction(&run, module, "run") ||
         cuLaunchKernel(run, 1, 1, 1, 1, 1, 1, 0, 0, arguments, 0) || cuCtxSynchronize();
}
"""
pytestmark = pytest.mark.xdist_group("modules")


@pytest.fixture(scope="module")
def loader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("loader")
    (folder / "loader.cu").write_text(LOADER)
    return build(folder / "loader.cu", folder / "loader", flags=["-lcuda"])


@pytest.mark.parametrize("device", DEVICES)
def test_loading_text(loader, device):
    assert output_of([loader, MODULE], device) == "sum 61\n"


def test_compiling_ahead(loader, tmp_path):
    assert (
        scalepy("ptx", "compile", MODULE, "--targets", "gfx1100", "-o", tmp_path / "module").returncode == 0
    )
    assert output_of([loader, tmp_path / "module"], WAVE32, {"SCALEPY_COMMAND": "/nonexistent"}) == "sum 61\n"


def test_faults_are_located(loader, tmp_path):
    (tmp_path / "bad.ptx").write_text(MODULE.read_text().replace("mul.lo.u32", "mul.low.u32"))
    checked = scalepy("ptx", "check", "bad.ptx", cwd=tmp_path)
    assert checked.returncode == 1
    assert checked.stderr.startswith("bad.ptx:18:6: error: unknown modifier '.low'")
    assert run([loader, tmp_path / "bad.ptx"], WAVE32).returncode == 218  # CUDA_ERROR_INVALID_PTX
