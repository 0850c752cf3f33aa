"""What we ask of HIP, and where we correct it."""

from tests.support import WAVE32, build, output_of, run

SOURCE = """
int main() {
  return cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync) || cudaFree(nullptr) ||
         cudaSetDeviceFlags(cudaDeviceScheduleYield) || cudaDeviceEnablePeerAccess(1, 0) ||
         cudaDeviceDisablePeerAccess(1) || cudaDeviceEnablePeerAccess(1, 0) || cudaDeviceReset();
}
"""
MANY_REGISTERS = r"""
#include <cstdio>
__global__ void mix(float *cells, int rounds) {
  float kept[150];
#pragma unroll
  for (int index = 0; index < 150; index++) kept[index] = cells[index];
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int index = 0; index < 150; index++) kept[index] = kept[index] * kept[(index + 7) % 150] + round;
  }
#pragma unroll
  for (int index = 0; index < 150; index++) cells[index] = kept[index];
}
int main() {
  float *cells;
  cudaMalloc(&cells, 600);
  for (const int threads : {1024, 1025}) {
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, mix, threads, 0);
    mix<<<1, threads>>>(cells, 1);
    printf("%d %d\n", blocks, !cudaDeviceSynchronize() && !cudaGetLastError());
  }
}
"""


def test_occupancy_is_zero_only_for_a_block_that_cannot_run(tmp_path):
    (tmp_path / "a.cu").write_text(MANY_REGISTERS)
    assert output_of(build(tmp_path / "a.cu", tmp_path / "a", [WAVE32]), WAVE32) == "1 1\n0 0\n"


def test_waiting_and_peer_access(tmp_path):
    """Only real GPUs show the effect of these, but HIP's log shows that they reach it."""
    (tmp_path / "a.cu").write_text(SOURCE)
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    done = run(program, "emulator:gfx1100,gfx1100", {"AMD_LOG_LEVEL": "3"})
    assert done.returncode == 0
    assert done.stderr.count("hipSetDeviceFlags ( 4 )") == done.stderr.count("hipSetDeviceFlags ( 2 )") == 1
    assert done.stderr.count("hipDeviceDisablePeerAccess ( 1 )") == 2
