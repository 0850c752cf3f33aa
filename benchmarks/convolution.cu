// Times the convolutions of ResNet-50, and a call that does no work. Link with -lcudnn, and run it with and
// without SCALEPY_LIBRARIES=own; built by nvcc, it calls NVIDIA's library directly. Each layer takes its
// fastest algorithm, and its digests must agree between the runs. Usage: convolution [half|float]
#include <cuda_fp16.h>
#include <cudnn.h>

#include <algorithm>
#include <chrono>
#include <cmath>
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

__device__ float varied(unsigned index) {
  const unsigned mixed = index * 2654435761u;
  return ((mixed ^ mixed >> 15) * 2246822519u >> 22) / 1024.f;
}

// Read as halves or as floats, the values are small and varied.
__global__ void fill(__half *values) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  values[index] = varied(index) - 0.5f;
}

// A sum of squares, whose weights tell one place from another.
template <class T> __global__ void digest(const T *values, size_t count, double *total) {
  double sum = 0;
  for (size_t index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += gridDim.x * blockDim.x)
    sum += double(float(values[index])) * float(values[index]) * (varied(index) < 0.01f);
  atomicAdd(total, sum);
}

// A call of NVIDIA's can take the host longer than the GPU. Queued behind this, only the GPU's time counts.
__global__ void hold_stream(long cycles) {
  for (const long end = clock64() + cycles; clock64() < end;) continue;
}

template <class Call> float milliseconds_of(int turns, Call call) {
  cudaEvent_t start, end;
  float time;
  succeed(cudaEventCreate(&start) || cudaEventCreate(&end));
  hold_stream<<<1, 1>>>(turns * 1'500'000L);
  succeed(cudaEventRecord(start));
  for (int turn = 0; turn < turns; ++turn) succeed(call());
  succeed(cudaEventRecord(end) || cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end));
  return time / turns;
}

template <class Call> float fastest(int algorithms, Call call) {
  float best = INFINITY;
  // Algorithm 1 is a good one, against which most others are seen to be slow at their first try.
  for (int number = 1; number <= algorithms; ++number) {
    const auto once = [&] { return call(number % algorithms); };
    if (once() != CUDNN_STATUS_SUCCESS || milliseconds_of(1, once) > 1.5 * best) continue;
    succeed(once());
    best = std::min(best, milliseconds_of(repeats, once));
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
  double *sums;
  succeed(cudaMalloc(&sums, sizeof *sums));

  const float one = 1, zero = 0;
  float totals[3] = {};
  std::puts("size inputs outputs taps stride: microseconds (digest) forward, for the filter, for the data");
  for (const Layer &layer : layers) {
    const auto [unused, size, inputs, outputs, taps, stride] = layer;
    succeed(cudnnSetTensor4dDescriptor(x_shape, format, type, batch, inputs, size, size) ||
            cudnnSetTensor4dDescriptor(y_shape, format, type, batch, outputs, size / stride, size / stride) ||
            cudnnSetFilter4dDescriptor(w_shape, type, format, outputs, inputs, taps, taps) ||
            cudnnSetConvolution2dDescriptor(how, taps / 2, taps / 2, stride, stride, 1, 1,
                                            CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT) ||
            cudnnSetConvolutionMathType(how, is_half ? CUDNN_TENSOR_OP_MATH : CUDNN_FMA_MATH));
    std::printf("%4d %6d %7d %4d %6d:", size, inputs, outputs, taps, stride);
    const auto measure = [&](float &total, size_t elements, int algorithms, auto call) {
      const float time = fastest(algorithms, call);
      double sum;
      succeed(call(1) || cudaMemset(sums, 0, sizeof sum));
      is_half ? digest<<<64, 256>>>(result, elements, sums)
              : digest<<<64, 256>>>(reinterpret_cast<float *>(result), elements, sums);
      succeed(cudaMemcpy(&sum, sums, sizeof sum, cudaMemcpyDefault));
      std::printf(" %7.0f (%.3e)", 1e3 * time, sum);
      total += layer.count * time;
    };
    const size_t pixels = batch * size * size;
    measure(totals[0], pixels / (stride * stride) * outputs, CUDNN_CONVOLUTION_FWD_ALGO_COUNT,
            [&](int algorithm) {
              return cudnnConvolutionForward(handle, &one, x_shape, x, w_shape, w, how,
                                             cudnnConvolutionFwdAlgo_t(algorithm), work, room, &zero, y_shape,
                                             result);
            });
    measure(totals[1], outputs * inputs * taps * taps, CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT,
            [&](int algorithm) {
              return cudnnConvolutionBackwardFilter(handle, &one, x_shape, x, y_shape, y, how,
                                                    cudnnConvolutionBwdFilterAlgo_t(algorithm), work, room,
                                                    &zero, w_shape, result);
            });
    // Nothing needs the gradient of the image itself.
    if (inputs != 3) {
      measure(totals[2], pixels * inputs, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT, [&](int algorithm) {
        return cudnnConvolutionBackwardData(handle, &one, w_shape, w, y_shape, y, how,
                                            cudnnConvolutionBwdDataAlgo_t(algorithm), work, room, &zero,
                                            x_shape, result);
      });
    }
    std::puts("");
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
