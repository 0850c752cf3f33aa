"""cuda-python loads PTX from NVRTC, from plain clang and from Triton."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from scalepy.toolchain import tools
from tests.support import WAVE32, WAVE64, package_folder, scalepy

HERE = Path(__file__).parent
# With no headers, so that plain clang takes it.
KERNELS = """
#define KERNEL(name) extern "C" __attribute__((global)) void name(float *x, float *y, float *out, int count)
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
KERNEL(add) {
  if (const int i = BLOCK * 128 + THREAD; i < count) out[i] = x[i] + y[i];
}
KERNEL(softmax) {
  __attribute__((shared)) float powers[128];
  if (THREAD >= count) return;
  powers[THREAD] = __nvvm_ex2_approx_f(x[BLOCK * count + THREAD] * 1.44269504f);
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < count; i++) sum += powers[i];
  out[BLOCK * count + THREAD] = powers[THREAD] / sum;
}
"""


def by_nvrtc(folder):
    (folder / "kernels.cu").write_text(KERNELS)
    return ["kernels.cu"]


def by_clang(folder):
    flags = "--no-default-config --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_86 -O2 -w -S"
    subprocess.run(
        [tools.llvm().clang, *flags.split(), *by_nvrtc(folder), "-o", "kernels.ptx"], cwd=folder, check=True
    )
    return ["kernels.ptx"]


def by_triton(folder):
    package_folder("triton")
    environment = os.environ | {"TRITON_CACHE_DIR": str(folder)}
    subprocess.run([sys.executable, HERE / "triton_kernels.py"], cwd=folder, env=environment, check=True)
    return ["add.ptx", "softmax.ptx"]


@pytest.mark.parametrize("device", [WAVE32, WAVE64])
@pytest.mark.parametrize("compile", [by_nvrtc, by_clang, pytest.param(by_triton, marks=pytest.mark.slow)])
def test_kernels(compile, device, tmp_path):
    command = [sys.executable, HERE / "python_user.py", *compile(tmp_path)]
    done = scalepy("run", "--device", device, "--", *command, cwd=tmp_path)
    assert done.stdout == "done\n", done.stderr
