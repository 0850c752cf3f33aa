// Makes the launches that its arguments name, in order, and prints the status of each.
#include <cuda.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <string>

struct Fields {
  char unused;
  int step;
};

// Its blocks are light, and it counts down from `from`.
extern "C" __global__ void shift(float *to, const float *from, int count, float factor, Fields fields) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) to[i] = from[-long(i % fields.step)] * factor;
}

extern "C" __global__ void idle() {}

extern "C" __global__ void sum_rows(float *to, int length) {
  float *row = to + ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) * length;
  for (int i = 1; i < length; i++) row[0] += row[i];
}

constexpr int length = 1 << 22;
volatile sig_atomic_t heard_of_child = false;

std::map<std::string, cudaLaunchAttribute> attributes = {
    {"dependent", {.id = cudaLaunchAttributeProgrammaticStreamSerialization,
                   .val = {.programmaticStreamSerializationAllowed = 1}}},
    {"cooperative", {.id = cudaLaunchAttributeCooperative, .val = {.cooperative = 1}}},
    {"clustered", {.id = cudaLaunchAttributeClusterDimension, .val = {.clusterDim = {2, 1, 1}}}}};

cudaError_t launch(const std::string &how, float *first, float *second) {
  float *to = first, *from = second + 8, factor = 3;
  dim3 grid(length / 128), block(128);
  Fields fields{1, 4};
  int count = length;
  cudaStream_t stream = nullptr;
  if (how == "reset") return cudaDeviceReset();
  if (how == "count") count--;
  if (how == "factor") factor = 3.0000002f;
  if (how == "field") fields.step++;
  if (how == "unused") fields.unused++;
  if (how == "grid") grid.x--;
  if (how == "block") block.y++;
  if (how == "misaligned") to++;
  if (how == "moved") to += 4;
  if (how == "shared") from = first + length + 8;
  if (how == "end") from = first + length + 16;
  if (how == "unknown") from = reinterpret_cast<float *>(16);
  if (how == "captured")
    cudaStreamCreate(&stream), cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  if (how == "raised") cudaFuncSetAttribute(shift, cudaFuncAttributeMaxDynamicSharedMemorySize, 64 << 10);
  if (const auto found = attributes.find(how); found != attributes.end()) {
    const cudaLaunchConfig_t shape{grid, block, 0, stream, &found->second, 1};
    return cudaLaunchKernelEx(&shape, shift, to, from, count, factor, fields);
  }
  shift<<<grid, block, how == "raised" || how == "too_much" ? 64 << 10 : 0, stream>>>(to, from, count, factor,
                                                                                      fields);
  return cudaGetLastError();
}

int look_up_variant() {
  CUfunction function;
  CUmodule module;
  cudaGetFuncBySymbol(&function, (const void *)shift);
  cuFuncGetModule(&module, function);
  return cuModuleGetFunction(&function, module, "shift$1");
}

int main(int count, char **arguments) {
  signal(SIGCHLD, [](int) { heard_of_child = true; });
  float *first, *second;
  cudaMalloc(&first, (length + 16) * sizeof(float));
  cudaMalloc(&second, 64);
  for (int index = 1; index < count; index++) {
    const std::string word = arguments[index];
    if (word == "pause") {
      fflush(stdout);
      getchar();
    } else if (word == "children") {
      printf("%d\n", heard_of_child || waitpid(-1, nullptr, WNOHANG) != -1 || errno != ECHILD);
    } else if (word == "idle") {
      idle<<<1, 1>>>();
    } else if (word == "rows" || word == "more_rows") {
      sum_rows<<<word == "rows" ? 101 : 102, dim3(50, 4)>>>(first, 100);
    } else {
      printf("%d\n", word == "look_up" ? look_up_variant() : launch(word, first, second));
    }
  }
}
