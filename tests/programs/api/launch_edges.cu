// flags: -lcuda
// Launches that nest, that throw, and that name another context; stacks of every size; calls in a capture.
#include "check.h"

int *digits;

__global__ void count_threads(int *total, int) { atomicAdd(total, blockDim.x); }

int nest(int depth) {
  if (depth != 0) count_threads<<<1, depth>>>(digits, nest(depth - 1));
  return 0;
}

void configurations() {
  for (int times = 0; times < 100; times++) {
    try {
      append<<<1, 1>>>(digits, Ints().at(0));
    } catch (const std::exception &) {
    }
  }
  nest(40);
  OK(cudaGetLastError());
  EXPECT(fetch(digits, 1) == Ints{40 * 41 * 81 / 6});
}

void contexts() {
  CUcontext own, other;
  cudaKernel_t kernel;
  cudaStream_t stream;
  int digit = 0;
  void *arguments[] = {&digits, &digit};
  OK(cudaMemset(digits, 0, sizeof(int)));
  OK(cudaGetKernel(&kernel, append));
  OK(cudaStreamCreate(&stream));
  OK(cuCtxGetCurrent(&own));
  OK(cuCtxCreate(&other, nullptr, 0, 0));
  const CUlaunchConfig shape = {1, 1, 1, 1, 1, 1, 0, stream, nullptr, 0};
  for (const CUcontext current : {other, CUcontext(), own}) {
    CUcontext after;
    OK(cuCtxSetCurrent(current));
    if (!current) OK(cuCtxSetCurrent(current));  // each removes one from the thread's stack
    digit++;
    OK(cuLaunchKernel(CUfunction(kernel), 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
    OK(cuLaunchKernelEx(&shape, CUfunction(kernel), arguments, nullptr));
    OK(cuCtxGetCurrent(&after));
    EXPECT(after == current);
  }
  EXPECT(fetch(digits, 1) == Ints{112233});
}

template <int Words> __device__ __noinline__ int descend(int depth) {
  volatile int frame[Words];
  frame[depth] = frame[Words - 1 - depth] = depth;
  return (depth == 0 ? 0 : descend<Words>(depth - 1)) + frame[depth] + frame[Words - 1 - depth];
}

__device__ __noinline__ int with_large_frame(int index) {
  volatile int frame[3000];
  frame[0] = frame[index] = index;
  return frame[0] + frame[index];
}
__device__ int (*indirect)(int) = with_large_frame;

__global__ void recurse(int *result, int depth) { result[threadIdx.x] = descend<256>(depth + threadIdx.x); }
__global__ void call_indirectly(int *result, int index) {
  volatile int frame[5000];
  frame[0] = frame[index] = 1;
  *result = indirect(index / 2) + frame[0] + frame[index];
}

// The limit rises after the module has been loaded.
void stacks() {
  int *results = upload({0, 0});
  for (const int kilobytes : {8, 40, 100}) {
    const int depth = kilobytes * 3 / 4;
    OK(cudaDeviceSetLimit(cudaLimitStackSize, kilobytes << 10));
    recurse<<<1, 2>>>(results, depth - 1);
    EXPECT(fetch(results, 2) == Ints{(depth - 1) * depth, depth * (depth + 1)});
  }
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 40 << 10));
  call_indirectly<<<1, 1>>>(results, 4998);
  EXPECT(fetch(results, 1) == Ints{5000});
}

// Each of these calls spoils a capture.
void refused_in_a_capture() {
  static cudaStream_t stream, other;
  static int *managed;
  static char page[4096];
  cudaGraph_t graph;
  OK(cudaStreamCreate(&stream));
  OK(cudaStreamCreate(&other));
  OK(cudaMallocManaged(&managed, sizeof(int)));
  for (const auto call :
       {+[] { return cudaMemPrefetchAsync(managed, 4, {cudaMemLocationTypeDevice, 0}, 0, stream); },
        +[] { return cudaStreamAttachMemAsync(stream, managed); },
        +[] { return cudaHostRegister(page, sizeof page, 0); }, +[] { return cudaStreamQuery(other); },
        +[] { return cudaStreamSynchronize(other); }}) {
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    FAILS(call(), cudaErrorStreamCaptureUnsupported);
    FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  }
}

int main() {
  digits = upload({0});
  configurations(), contexts(), stacks(), refused_in_a_capture();
  puts("done");
}
