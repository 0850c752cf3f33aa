// flags: -lnvrtc -lcuda
// NVRTC gives machine code for a real architecture alone, and with -rdc gives PTX that links with other PTX.
#include <nvrtc.h>

#include <string>

#include "../api/check.h"

struct Outputs {
  std::string ptx, cubin;
};

Outputs compile(const char *source, std::vector<const char *> options, bool wants_cubin) {
  nvrtcProgram program;
  Outputs outputs;
  size_t size = 0;
  OK(nvrtcCreateProgram(&program, source, "unit.cu", 0, nullptr, nullptr));
  OK(nvrtcCompileProgram(program, options.size(), options.data()));
  OK(nvrtcGetPTXSize(program, &size));
  outputs.ptx.resize(size);
  OK(nvrtcGetPTX(program, outputs.ptx.data()));
  if (!wants_cubin) return outputs;
  OK(nvrtcGetCUBINSize(program, &size));
  outputs.cubin.resize(size);
  if (size != 0) OK(nvrtcGetCUBIN(program, outputs.cubin.data()));
  return outputs;
}

int result_of(const void *image) {
  CUmodule module;
  CUfunction kernel;
  int *value = upload({4});
  void *arguments[] = {&value};
  if (cuModuleLoadData(&module, image) || cuModuleGetFunction(&kernel, module, "run")) return -1;
  OK(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
  return fetch(value, 1)[0];
}

int main() {
  cudaDeviceProp device;
  OK(cudaFree(nullptr));
  OK(cudaGetDeviceProperties(&device, 0));
  const std::string real = "-arch=sm_" + std::to_string(device.major * 10 + device.minor);
  const Outputs whole =
      compile(R"(extern "C" __global__ void run(int *value) { *value *= 5; })", {real.c_str()}, true);
  EXPECT(whole.cubin.find(".version") != 0 && whole.cubin.find(whole.ptx.c_str()) == std::string::npos);
  EXPECT(result_of(whole.cubin.data()) == 20);

  EXPECT(whole.cubin.back() == 0);

  // With no host compiler in sight, CCCL leaves the host's headers alone.
  const Outputs with_cccl = compile(R"(
    #if defined __GNUC__ || defined __NVCC__ || defined __linux__
    #error
    #endif
    #include <cub/block/block_reduce.cuh>
    #include <cuda/barrier>
    #include <cuda/std/tuple>
    #include <cuda_pipeline.h>
    #include <curand_kernel.h>
    int twice(int x) { return 2 * x; }
    extern "C" __global__ void run(int *value) {
      *value = cub::BlockReduce<int, 1>().Sum(twice(cuda::std::get<0>(cuda::std::make_tuple(*value))));
    })",
      {"-default-device", "-I/usr/local/cuda/include", "-I/usr/local/cuda/include/cccl"}, false);
  EXPECT(result_of(with_cccl.ptx.data()) == 8);

  Outputs parts[] = {compile(R"(extern __device__ int step;
                                __device__ int twice(int);
                                extern "C" __global__ void run(int *value) { *value = twice(*value) + step; })",
                             {"-arch=compute_75", "-rdc=true"}, true),
                     compile("__device__ int step = 3; __device__ int twice(int x) { return 2 * x; }",
                             {"--device-c"}, false)};
  EXPECT(parts[0].cubin.empty());
  CUlinkState link;
  void *linked = nullptr;
  size_t size;
  OK(cuLinkCreate(0, nullptr, nullptr, &link));
  for (Outputs &part : parts)
    OK(cuLinkAddData(link, CU_JIT_INPUT_PTX, part.ptx.data(), part.ptx.size(), "part", 0, nullptr, nullptr));
  OK(cuLinkComplete(link, &linked, &size));
  EXPECT(result_of(linked) == 11);
  puts("done");
}
