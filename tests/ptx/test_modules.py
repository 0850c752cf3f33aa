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
HEADING = ".version 8.0\n.target sm_80\n.address_size 64\n"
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


def test_a_store_at_zero_faults(loader, tmp_path):
    kernel = ".entry run(.param .u32 unused) { .reg .b64 p; mov.b64 p, 0; st.b64 [p], 1; }"
    (tmp_path / "null.ptx").write_text(HEADING + kernel)
    assert run([loader, tmp_path / "null.ptx"], WAVE32).returncode == 1
    (tmp_path / "none.ptx").write_text(HEADING + kernel.replace("st.b64 [p], 1;", ""))
    assert run([loader, tmp_path / "none.ptx"], WAVE32).returncode == 0


@pytest.mark.parametrize("name", ["__nv_sinf", "__ocml_sin_f32"])
def test_the_device_librarys_functions_are_not_lent_to_ptx(tmp_path, name):
    (tmp_path / "a.ptx").write_text(
        f"""{HEADING}.extern .func (.param .b32 r) {name}(.param .b32 x);
        .entry run(.param .u64 out) {{
          .reg .b32 y; .reg .b64 p;
          call (y), {name}, (0f3f800000); ld.param.u64 p, [out]; st.b32 [p], y;
        }}"""
    )
    done = scalepy("ptx", "compile", "a.ptx", "--targets", "gfx1100", "-o", "a", cwd=tmp_path)
    assert f"'{name}' is not defined" in done.stderr


def test_the_address_of_an_element_needs_an_integer_index(tmp_path):
    kernel = ".entry element() { .reg .b64 p; mov.u64 p, weights[1.0]; }"
    (tmp_path / "bad.ptx").write_text(MODULE.read_text() + kernel)
    assert "floating-point constant" in scalepy("ptx", "check", tmp_path / "bad.ptx").stderr


@pytest.mark.parametrize("offset", ["4.0", "1e999"])
def test_an_address_in_an_initializer_needs_an_integer_offset(tmp_path, offset):
    (tmp_path / "bad.ptx").write_text(MODULE.read_text().replace("(weights)+4", f"(weights)+{offset}"))
    assert "offset must be an integer" in scalepy("ptx", "check", tmp_path / "bad.ptx").stderr
