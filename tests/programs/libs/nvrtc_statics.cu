// flags: -lnvrtc -lcuda
// Static variables of a module are set by name, and a constant is indexed directly and through a pointer.
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

const char source[] = R"(
static __constant__ int table[4][8];
static __device__ int results[4];
extern "C" __global__ void sum() {
  const int *volatile row = table[threadIdx.x];
  results[threadIdx.x] = table[threadIdx.x][1] + table[3 - threadIdx.x][7] + row[2];
})";

int main() {
  cudaFree(nullptr);
  nvrtcProgram program;
  size_t size = 0;
  nvrtcCreateProgram(&program, source, "statics.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 0, nullptr);
  nvrtcGetPTXSize(program, &size);
  std::string ptx(size, 0);
  nvrtcGetPTX(program, ptx.data());

  CUmodule module;
  CUfunction sum;
  CUdeviceptr table, results;
  int values[32];
  for (int index = 0; index < 32; index++) values[index] = index * index;
  if (cuModuleLoadData(&module, ptx.data()) || cuModuleGetFunction(&sum, module, "sum")) return 1;
  if (cuModuleGetGlobal(&table, &size, module, "table")) return 2;
  if (cuModuleGetGlobal(&results, &size, module, "results")) return 3;
  cuMemcpyHtoD(table, values, sizeof values);
  cuLaunchKernel(sum, 1, 1, 1, 4, 1, 1, 0, nullptr, nullptr, nullptr);
  cuMemcpyDtoH(values, results, size);
  printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
}
