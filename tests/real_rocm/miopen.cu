// flags: -lcudnn
// Prints a digest of each kind of convolution, on small integers, which every method must get exactly.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cudnn.h>

#include <cstdio>
#include <cstdlib>

void succeed(int status) {
  if (status != 0) std::exit(1);
}

template <class T>
void convolve(cudnnHandle_t handle, cudnnDataType_t type, cudnnTensorFormat_t format, int taps, int stride,
              int groups) {
  constexpr int batch = 2, inputs = 16, outputs = 32, size = 8, room = 8192;
  cudnnTensorDescriptor_t x, y;
  cudnnFilterDescriptor_t w;
  cudnnConvolutionDescriptor_t how;
  succeed(cudnnCreateTensorDescriptor(&x) || cudnnCreateTensorDescriptor(&y) ||
          cudnnCreateFilterDescriptor(&w) || cudnnCreateConvolutionDescriptor(&how) ||
          cudnnSetTensor4dDescriptor(x, format, type, batch, inputs, size, size) ||
          cudnnSetTensor4dDescriptor(y, format, type, batch, outputs, size / stride, size / stride) ||
          cudnnSetFilter4dDescriptor(w, type, format, outputs, inputs / groups, taps, taps) ||
          cudnnSetConvolution2dDescriptor(how, taps / 2, taps / 2, stride, stride, 1, 1,
                                          CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT) ||
          cudnnSetConvolutionGroupCount(how, groups));
  T *a;
  succeed(cudaMallocManaged(&a, 3 * room * sizeof(T)));
  T *const b = a + room, *const c = b + room;
  for (unsigned index = 0; index < 3 * room; ++index)
    a[index] = (index * index * 2654435761u >> 16) % 3 - 1.f;
  const auto show = [&](cudnnStatus_t status) {
    succeed(status || cudaDeviceSynchronize());
    unsigned digest = 0;
    for (int index = 0; index < room; ++index) digest = digest * 31 + std::lround(float(c[index]));
    std::printf("%08x\n", digest);
  };
  const float one = 1, zero = 0;
  show(cudnnConvolutionForward(handle, &one, x, a, w, b, how, {}, nullptr, 0, &zero, y, c));
  show(cudnnConvolutionBackwardData(handle, &one, w, a, y, b, how, {}, nullptr, 0, &zero, x, c));
  show(cudnnConvolutionBackwardFilter(handle, &one, x, a, y, b, how, {}, nullptr, 0, &zero, w, c));
}

int main() {
  cudnnHandle_t handle;
  succeed(cudnnCreate(&handle));
  convolve<float>(handle, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, 1);
  convolve<float>(handle, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 3, 2, 2);
  convolve<__nv_bfloat16>(handle, CUDNN_DATA_BFLOAT16, CUDNN_TENSOR_NCHW, 1, 1, 1);
  convolve<__half>(handle, CUDNN_DATA_HALF, CUDNN_TENSOR_NCHW, 3, 1, 1);
  convolve<__half>(handle, CUDNN_DATA_HALF, CUDNN_TENSOR_NHWC, 3, 1, 1);
  succeed(cudnnDestroy(handle));
}
