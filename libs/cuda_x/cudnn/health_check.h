// What `scalepy doctor` calls: see common/health_check.cu.
#include <cudnn.h>

bool use_library(float *values, float &expected) {
  cudnnHandle_t handle;
  cudnnTensorDescriptor_t shape;
  const float factor = 7;
  expected = 7;
  return !cudnnCreate(&handle) && !cudnnCreateTensorDescriptor(&shape) &&
         !cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 2, 4, 4) &&
         !cudnnScaleTensor(handle, shape, values, &factor);
}
