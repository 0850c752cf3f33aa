// Times the convolutions of ResNet-50, and a call that does no work. Link with -lcudnn, and run it with and
// without SCALEPY_LIBRARIES=own; built by nvcc, it calls NVIDIA's library directly. Each layer takes its
// fastest algorithm. Usage: convolution [half|float]
#include <cuda_fp16.h>
#include <cudnn.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

constexpr int batch = 128, repeats = 10;
constexpr size_t room = size_t(1) << 30;

struct Layer {
  int count, size, inputs, outputs, taps, stride;
};

constexpr Layer layers[] = {
    {1, 224, 3, 64, 7, 2},     {1, 56, 64, 64, 1, 1},    {3, 56, 64, 64, 3, 1},    {4, 56, 64, 256, 1, 1},
    {2, 56, 256, 64, 1, 1},    {1, 56, 256, 128, 1, 1},  {1, 56, 128, 128, 3, 2},  {4, 28, 128, 512, 1, 1},
    {1, 56, 256, 512, 1, 2},   {3, 28, 512, 128, 1, 1},  {3, 28, 128, 128, 3, 1},  {1, 28, 512, 256, 1, 1},
    {1, 28, 256, 256, 3, 2},   {6, 14, 256, 1024, 1, 1}, {1, 28, 512, 1024, 1, 2}, {5, 14, 1024, 256, 1, 1},
    {5, 14, 256, 256, 3, 1},   {1, 14, 1024, 512, 1, 1}, {1, 14, 512, 512, 3, 2},  {3, 7, 512, 2048, 1, 1},
    {1, 14, 1024, 2048, 1, 2}, {2, 7, 2048, 512, 1, 1},  {2, 7, 512, 512, 3, 1}};

void succeed(int status) {
  if (status == 0) return;
  std::fprintf(stderr, "a call failed with status %d\n", status);
  std::exit(1);
}

// Read as halves or as floats, the values are small and varied.
__global__ void fill(__half *values) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] = (index * 2654435761u >> 22) / 1024.f - 0.5f;
}

template <class Call> float fastest(int algorithms, Call call) {
  cudaEvent_t start, end;
  succeed(cudaEventCreate(&start) || cudaEventCreate(&end));
  float best = 1e9, time;
  for (int algorithm = 0; algorithm < algorithms; ++algorithm) {
    if (call(algorithm) != CUDNN_STATUS_SUCCESS) continue;
    cudaEventRecord(start);
    for (int turn = 0; turn < repeats; ++turn) succeed(call(algorithm));
    succeed(cudaEventRecord(end) || cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end));
    best = std::min(best, time / repeats);
  }
  return best;
}

int main(int count, char **words) {
  const bool is_half = count < 2 || words[1] == std::string("half");
  const cudnnDataType_t type = is_half ? CUDNN_DATA_HALF : CUDNN_DATA_FLOAT;
  const cudnnTensorFormat_t format = is_half ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t x_shape, y_shape;
  cudnnFilterDescriptor_t w_shape;
  cudnnConvolutionDescriptor_t how;
  succeed(cudnnCreate(&handle) || cudnnCreateTensorDescriptor(&x_shape) ||
          cudnnCreateTensorDescriptor(&y_shape) || cudnnCreateFilterDescriptor(&w_shape) ||
          cudnnCreateConvolutionDescriptor(&how));
  __half *x, *w, *y, *result, *work;
  for (__half **memory : {&x, &w, &y, &result, &work}) {
    succeed(cudaMalloc(memory, room));
    fill<<<room / sizeof(__half) / 256, 256>>>(*memory);
  }

  const float one = 1, zero = 0;
  float totals[3] = {};
  std::puts("size inputs outputs taps stride: microseconds forward, for the data, for the filter");
  for (const auto [layer_count, size, inputs, outputs, taps, stride] : layers) {
    succeed(cudnnSetTensor4dDescriptor(x_shape, format, type, batch, inputs, size, size) ||
            cudnnSetTensor4dDescriptor(y_shape, format, type, batch, outputs, size / stride, size / stride) ||
            cudnnSetFilter4dDescriptor(w_shape, type, format, outputs, inputs, taps, taps) ||
            cudnnSetConvolution2dDescriptor(how, taps / 2, taps / 2, stride, stride, 1, 1,
                                            CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT) ||
            cudnnSetConvolutionMathType(how, is_half ? CUDNN_TENSOR_OP_MATH : CUDNN_FMA_MATH));
    const float times[] = {fastest(CUDNN_CONVOLUTION_FWD_ALGO_COUNT,
                                   [&](int algorithm) {
                                     return cudnnConvolutionForward(handle, &one, x_shape, x, w_shape, w, how,
                                                                    cudnnConvolutionFwdAlgo_t(algorithm),
                                                                    work, room, &zero, y_shape, result);
                                   }),
                           // Nothing needs the gradient of the image itself.
                           inputs == 3 ? 0
                                       : fastest(CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
                                                 [&](int algorithm) {
                                                   return cudnnConvolutionBackwardData(
                                                       handle, &one, w_shape, w, y_shape, y, how,
                                                       cudnnConvolutionBwdDataAlgo_t(algorithm), work, room,
                                                       &zero, x_shape, result);
                                                 }),
                           fastest(CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT, [&](int algorithm) {
                             return cudnnConvolutionBackwardFilter(handle, &one, x_shape, x, y_shape, y, how,
                                                                   cudnnConvolutionBwdFilterAlgo_t(algorithm),
                                                                   work, room, &zero, w_shape, result);
                           })};
    std::printf("%4d %6d %7d %4d %6d: %7.0f %7.0f %7.0f\n", size, inputs, outputs, taps, stride,
                1e3 * times[0], 1e3 * times[1], 1e3 * times[2]);
    for (int kind = 0; kind < 3; ++kind) totals[kind] += layer_count * times[kind];
  }
  std::printf("the network, in milliseconds: %.2f %.2f %.2f, in all %.2f\n", totals[0], totals[1], totals[2],
              totals[0] + totals[1] + totals[2]);

  constexpr int calls = 1'000'000;
  cudaStream_t stream;
  const auto start = std::chrono::steady_clock::now();
  for (int turn = 0; turn < calls; ++turn) succeed(cudnnGetStream(handle, &stream));
  std::printf(
      "cudnnGetStream: %.1f ns\n",
      std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / calls);
}
