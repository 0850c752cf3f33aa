"""Which launches take the AMD variant with 32-bit offsets. test_programs.py checks the results with it."""

import json

import pytest

from scalepy.formats import fatbin
from scalepy.formats.elf import Elf
from tests.support import ROOT, WAVE32, build, output_of

SOURCE = ROOT / "tests/programs/core/address_forms.cu"
EDGES = r"""
#include <cuda.h>
#include <cstdio>
extern "C" __global__ void put(int *words) { words[threadIdx.x] = threadIdx.x; }
alignas(4096) int words[1024];
int main() {
  int *device;
  unsigned count;
  CUfunction function;
  CUmodule module;
  cudaMalloc(&device, sizeof words);
  put<<<1, 4>>>(device);
  cudaHostRegister(words, sizeof words, 0);
  cudaHostGetDevicePointer(&device, words, 0);
  put<<<1, 4>>>(device);
  cudaDeviceSynchronize();
  cudaGetFuncBySymbol(&function, (void *)put);
  cuFuncGetModule(&module, function);
  cuModuleGetFunctionCount(&count, module);
  const int status = cuModuleGetFunction(&function, module, "put$near");
  printf("%u kernel, status %d, value %d\n", count, status, words[3]);
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(SOURCE, tmp_path_factory.mktemp("near") / "program", [WAVE32])


def general_kernels(program, counts, **settings):
    """The kernels that ran without the variant, and the number that ran in all."""
    settings["SCALEPY_EMULATOR_COUNTS"] = str(counts)
    assert output_of(program, WAVE32, settings) == SOURCE.with_suffix(".expected").read_text()
    launches = map(json.loads, counts.read_text().splitlines())
    near = {each["kernel"]: each["near"] for each in launches if "rocclr" not in each["kernel"]}
    return {kernel for kernel in near if not near[kernel]}, len(near)


def test_only_pointers_past_the_limits_take_the_general_kernel(program, tmp_path):
    past_the_limits = {f"void limit<{case}>(int*, int)" for case in (2, 3, 4)}
    assert general_kernels(program, tmp_path / "counts") == (past_the_limits, 17)


def test_the_variant_is_hidden_and_spares_registered_memory(tmp_path):
    (tmp_path / "a.cu").write_text(EDGES)
    counts, program = tmp_path / "counts", build(tmp_path / "a.cu", tmp_path / "a", [WAVE32], ["-lcuda"])
    printed = output_of(program, WAVE32, {"SCALEPY_EMULATOR_COUNTS": str(counts)})
    launches = [each for each in map(json.loads, counts.read_text().splitlines()) if each["kernel"] == "put"]
    assert [each["near"] for each in launches] == [True, False]
    assert printed == "1 kernel, status 500, value 3\n"


def test_line_information_changes_no_instruction(program, tmp_path):
    def code_of(built):
        (images,) = fatbin.find_all(built.read_bytes())
        (image,) = (each for each in images if each.kind is fatbin.Kind.AMD)
        return Elf(image.code).contents(".text"), image.kernels

    assert code_of(build(SOURCE, tmp_path / "lines.o", [WAVE32], ["-lineinfo", "-c"])) == code_of(program)


def test_the_setting_turns_the_variant_off(program, tmp_path):
    general, count = general_kernels(program, tmp_path / "counts", SCALEPY_SHORTCUTS="0")
    assert len(general) == count == 17
