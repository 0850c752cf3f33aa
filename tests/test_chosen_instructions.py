"""Common code gets the quick instructions. The programs in programs/ check the results."""

import re

import pytest

from tests.support import ROOT, needs_ptxas, nvcc

SUM = """__global__ void sum(float *p) {
  float total = p[threadIdx.x];
  for (int bit = 16; bit; bit /= 2) total += __shfl_xor_sync(~0u, total, bit);
  p[threadIdx.x] = total;
}"""


@pytest.mark.parametrize(("target", "swizzles"), [("gfx1100", 0), ("gfx942", 2)])
def test_a_butterfly_stays_in_registers(tmp_path, target, swizzles):
    (tmp_path / "a.cu").write_text(SUM)
    nvcc(f"--targets={target}", "-O2", "--keep", "-c", "a.cu", cwd=tmp_path)
    kernel = (tmp_path / f"a.{target}.s").read_text().partition("s_endpgm")[0]
    assert "ds_bpermute" not in kernel
    assert kernel.count("ds_swizzle") == swizzles


def ptx_of(source, folder):
    nvcc("-arch=sm_90", "-O2", "-lineinfo", "-ptx", source, "-o", folder / "a.ptx")
    return (folder / "a.ptx").read_text()


@needs_ptxas
def test_a_copy_is_as_wide_as_its_type_is_aligned(tmp_path):
    (tmp_path / "a.cu").write_text("""struct Pair { float4 a, b; }; struct Loose { float a[3]; };
        __global__ void k(Pair *p, Loose *q) {
          p[0] = p[threadIdx.x]; q[0] = q[threadIdx.x]; p[9].a = {};
        }""")
    accesses = re.findall(r"(ld|st)\.global\.(v4|b32)", ptx_of(tmp_path / "a.cu", tmp_path))
    wide, narrow = ["ldv4"] * 2 + ["stv4"] * 2, ["ldb32"] * 3 + ["stb32"] * 3
    assert list(map("".join, accesses)) == [*wide, *narrow, "stv4"]


@needs_ptxas
def test_a_local_array_is_aligned_for_vectors(tmp_path):
    assert ".local .align 16" in ptx_of(ROOT / "tests/programs/core/cast_arrays.cu", tmp_path)


@pytest.mark.parametrize(
    ("target", "listing", "store"),
    [("gfx1100", "a.gfx1100.s", "scratch_store"), ("compute_90", "a.compute_90.ptx", "st.local")],
)
def test_an_unset_array_is_not_filled(tmp_path, target, listing, store):
    (tmp_path / "a.cu").write_text("""__global__ void k(int *p) {
          int stack[200];
          stack[p[0]] = p[1];
          p[2] = stack[p[3]];
        }""")
    nvcc(f"--targets={target}", "--keep", "-fatbin", "a.cu", cwd=tmp_path)
    assert (tmp_path / listing).read_text().count(store) == 1
