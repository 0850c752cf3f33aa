"""Denormals in atomic sums, and the AMD variant whose atomic operations are single instructions."""

import json

import pytest

from tests.support import DEVICES, OPENCL, WAVE32, build, output_of, skip_without

DENORMALS = r"""
#include <cstdio>
__device__ __noinline__ void add(float *place, float term) { atomicAdd(place, term); }
__global__ void sum(float *sums, float old, float term, int last) {
  extern __shared__ float shared[];
  sums[0] = sums[1] = shared[0] = shared[last] = old;
  atomicAdd(sums, term), add(sums + 1, term), atomicAdd(shared, term), add(shared + last, term);
  sums[2] = shared[0], sums[3] = shared[last];
}
int main() {
  const float cases[][2] = {
      {0x1p-149f, 0x1p-149f}, {0x1p-126f, 0x1p-149f}, {-0x1.8p-126f, 0x1p-126f}, {0x1p-140f, 0}, {1, 2}};
  float *sums;
  unsigned bits[4];
  cudaMalloc(&sums, sizeof bits);
  cudaFuncSetAttribute(sum, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
  for (const auto &[old, term] : cases) {
    sum<<<1, 1, BYTES>>>(sums, old, term, BYTES / 4 - 1);
    cudaMemcpy(bits, sums, sizeof bits, cudaMemcpyDeviceToHost);
    printf("%x %x %x %x\n", bits[0], bits[1], bits[2], bits[3]);
  }
}
"""
PLACES = r"""
#include <cstdio>
template <int Case> __global__ void update(float *sums, int *most) {
  atomicAdd(sums + threadIdx.x % 2, 1.f);
  atomicMax(most, threadIdx.x);
}
template <int Case> void run(void *sums, void *most) {
  float host[2];
  int largest;
  cudaMemset(sums, 0, sizeof host);
  cudaMemset(most, 0, sizeof largest);
  cudaDeviceSynchronize();
  update<Case><<<3, 64>>>((float *)sums, (int *)most);
  cudaMemcpy(host, sums, sizeof host, cudaMemcpyDefault);
  cudaMemcpy(&largest, most, sizeof largest, cudaMemcpyDefault);
  printf("%g %g %d\n", host[0], host[1], largest);
}
alignas(4096) char registered[4096];
int main() {
  char *plain, *large, *pooled, *managed, *pinned, *mapped, *peers;
  cudaSetDevice(1);
  cudaMalloc(&peers, 64);
  cudaSetDevice(0);
  cudaDeviceEnablePeerAccess(1, 0);
  cudaMalloc(&plain, 64);
  cudaMalloc(&large, 600 << 20);
  cudaMallocAsync(&pooled, 64, 0);
  cudaMallocManaged(&managed, 64);
  cudaMallocHost(&pinned, 64);
  cudaHostRegister(registered, sizeof registered, 0);
  cudaHostGetDevicePointer(&mapped, registered, 0);
  run<0>(plain + 8, plain + 32);
  run<1>(pooled + 8, plain + 32);
  run<2>(large + (599 << 20), plain + 32);
  run<3>(managed + 8, plain + 32);
  run<4>(plain + 8, pinned + 32);
  run<5>(mapped + 8, plain + 32);
  run<6>(plain + 8, peers + 32);
}
"""
# Each thread has places of its own, so the order of threads does not matter.
EDGES = r"""
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cstdio>
constexpr int count = 16;
__constant__ unsigned edges[count] = {0, 1, 0x80000000, 0x80000001, 0x007fffff, 0x00800000, 0x80800001,
                                      0x3f800000, 0xbf800001, 0x7b7f7b7f, 0x03ff83ff, 0x04000001,
                                      0x0d000000, 0x8d000001, 0x8cffffff, 0x0c800000};
template <class T> __device__ T edge(int index) {
  const unsigned words[2] = {edges[index], edges[(index + 1) % count]};
  T value;
  memcpy(&value, words, sizeof value);
  return value;
}
template <class T, class Update> __global__ void apply(T *places, T *olds, Update update) {
  const int own = blockIdx.x * count + threadIdx.x;
  places[own] = edge<T>(blockIdx.x);
  olds[own] = update(places + own, edge<T>(threadIdx.x));
  update(places + own, edge<T>(count - 1 - threadIdx.x));
}
template <class T, class Update> void run(Update update) {
  T *memory;
  unsigned words[2 * count * count * sizeof(T) / 4];
  cudaMalloc(&memory, sizeof words);
  apply<<<count, count>>>(memory, memory + count * count, update);
  cudaMemcpy(words, memory, sizeof words, cudaMemcpyDeviceToHost);
  for (unsigned word : words) printf("%x ", word);
  puts("");
}
#define RUN(T, name) run<T>([] __device__(T * place, T value) { return name(place, value); })
int main() {
  RUN(float, atomicAdd), RUN(float, atomicAdd_block), RUN(double, atomicAdd);
  RUN(__half2, atomicAdd), RUN(__nv_bfloat162, atomicAdd);
  RUN(int, atomicMin), RUN(unsigned, atomicMax), RUN(long long, atomicMax), RUN(int, atomicMax_block);
  RUN(int, atomicAnd), RUN(int, atomicOr), RUN(unsigned long long, atomicXor);
  RUN(unsigned, atomicInc), RUN(unsigned, atomicDec);
}
"""


@pytest.mark.parametrize(
    ("device", "shared_bytes"), [*((each, 64) for each in (*DEVICES, OPENCL)), (WAVE32, 90_000)]
)
def test_sums_of_floats_flush_denormals_only_in_global_memory(tmp_path, device, shared_bytes):
    """As the PTX manual says of `atom.add.f32`, which is what nvcc makes of `atomicAdd`."""
    skip_without(device)
    (tmp_path / "a.cu").write_text(DENORMALS)
    program = build(tmp_path / "a.cu", tmp_path / "a", [device], [f"-DBYTES={shared_bytes}"])
    assert output_of(program, device).splitlines() == [
        "0 0 2 2",
        "800000 800000 800001 800001",
        "80000000 80000000 80400000 80400000",
        "0 0 200 200",
        "40400000 40400000 40400000 40400000",
    ]


def launches_of(program, device, counts, **settings):
    """What it prints, and the emulator's record of each of its own launches."""
    printed = output_of(program, device, {"SCALEPY_EMULATOR_COUNTS": str(counts), **settings})
    launches = map(json.loads, counts.read_text().splitlines())
    return printed, [each for each in launches if "rocclr" not in each["kernel"]]


def test_only_the_gpus_own_memory_takes_the_variant(tmp_path):
    (tmp_path / "a.cu").write_text(PLACES)
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    printed, launches = launches_of(program, "emulator:gfx1100,gfx1100", tmp_path / "counts")
    assert printed == "96 96 63\n" * 7
    assert [each["kernel"] for each in launches] == [
        f"void update<{case}>(float*, int*)" for case in range(7)
    ]
    assert [each["own"] for each in launches] == [True] * 3 + [False] * 4
    assert [each["near"] for each in launches[:4]] == [True, True, False, True]


@pytest.mark.parametrize(
    ("target", "flags", "helped"),
    [
        ("gfx1100", [], 11),
        ("gfx90a", [], 13),
        pytest.param("gfx1100", ["-ftz=true"], 11, marks=pytest.mark.slow),
        pytest.param("gfx90a", ["-ftz=true"], 13, marks=pytest.mark.slow),
        pytest.param("gfx1030", [], 9, marks=pytest.mark.slow),
    ],
)
def test_the_variant_gives_the_same_bits(tmp_path, target, flags, helped):
    (tmp_path / "a.cu").write_text(EDGES)
    device = f"emulator:{target}"
    program = build(tmp_path / "a.cu", tmp_path / "a", [device], ["--extended-lambda", *flags])
    printed, launches = launches_of(program, device, tmp_path / "with")
    expected, general = launches_of(program, device, tmp_path / "without", SCALEPY_SHORTCUTS="0")
    assert printed.splitlines() == expected.splitlines()
    assert [sum(each["own"] for each in run) for run in (launches, general)] == [helped, 0]
