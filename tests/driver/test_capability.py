"""SCALEPY_COMPUTE_CAPABILITY chooses what AMD GPUs present, to the compiler and to the program."""

import os
import subprocess

import pytest

from tests.support import WAVE32, nvcc, output_of, run, scalepy

SETTING = "SCALEPY_COMPUTE_CAPABILITY"
# Like many programs, this goes by the capability, and never asks how much shared memory there is.
SOURCE = r"""
#include <cstdio>
__global__ void report(int words) {
  extern __shared__ int cells[];
#ifdef __CUDA_ARCH__
  cells[words - 1 - threadIdx.x] = __CUDA_ARCH__;
  __syncthreads();
  if (threadIdx.x == 1) printf("%d %d\n", cells[words - 1], __CUDA_ARCH_LIST__);
#endif
}
int main() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const int bytes = (device.major >= 8 ? 99 : 64) * 1024;
  const cudaError_t status = cudaFuncSetAttribute(report, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  printf("%d.%d %s\n", device.major, device.minor, cudaGetErrorName(status));
  if (status == cudaSuccess) report<<<1, 2, bytes>>>(bytes / 4);
  return cudaDeviceSynchronize();
}
"""

pytestmark = pytest.mark.xdist_group("build systems")


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.cu").write_text(SOURCE)
    return tmp_path / "a.cu"


def ask(command, capability):
    done = scalepy(command, "--targets=gfx1100", env=os.environ | {SETTING: capability})
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_code_for_a_lower_capability_is_refused_what_it_cannot_spill(source):
    program = source.with_suffix("")
    nvcc("--targets=gfx1100", source, "-o", program, env=os.environ | {SETTING: "7.5"})
    done = run(program, WAVE32, {SETTING: "8.6"})
    assert done.stdout == "8.6 cudaErrorInvalidValue\n"
    assert "asks for 101376 bytes of dynamic shared memory, but gfx1100 has room for 65536" in done.stderr


def test_a_toolkit_keeps_the_setting_unless_it_is_given_anew(source):
    root, program = ask("toolkit", "75"), source.with_suffix("")
    assert ask("toolkit", "7.5") == root != ask("toolkit", "")
    for anew, architecture in [({}, 750), ({SETTING: "6.1"}, 610)]:
        subprocess.run([f"{root}/bin/nvcc", source, "-o", program], env=os.environ | anew, check=True)
        printed = output_of(program, WAVE32, {SETTING: "7.5"})
        assert printed == f"7.5 cudaSuccess\n{architecture} {architecture}\n"


@pytest.mark.parametrize("capability", ["7.5", "8.9"])
def test_a_program_is_told_what_it_was_built_for(source, capability):
    """The library is built once, at the default capability."""
    program, flags = source.with_suffix(""), ["-lcurand", "-Xlinker=--undefined=curandGetVersion"]
    nvcc("--targets=gfx1100", source, "-o", program, *flags, env=os.environ | {SETTING: capability})
    assert b"curandGetVersion" in program.read_bytes()
    assert output_of(program, WAVE32).startswith(f"{capability} cudaSuccess\n{capability.replace('.', '')}0 ")


def test_the_exports_carry_the_setting():
    assert f"export {SETTING}=7.5" in ask("env", "7.5").splitlines()
    assert SETTING not in ask("env", "")


def test_a_bad_setting_is_refused():
    done = scalepy("env", "--targets=gfx1100", env=os.environ | {SETTING: "10.0"})
    assert (done.returncode, done.stdout) == (1, "")
    assert f"{SETTING} is '10.0'; choose one of 6.0," in done.stderr
