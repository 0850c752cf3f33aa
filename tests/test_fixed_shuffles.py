"""A sum over a warp needs no general shuffle. programs/warp/fixed_shuffles.cu checks the results."""

import pytest

from tests.support import nvcc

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
