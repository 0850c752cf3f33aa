// The handle and the descriptors of the classic API.
#pragma once

#include <tuple>

#include "cuda_x/common/statuses.h"
#include "cuda_x/cudnn/windows.h"

struct cudnnContext {
  cudaStream_t stream = nullptr;
  std::shared_ptr<void> miopen;
};

struct cudnnTensorStruct : scalepy::cuda_x::cudnn::Tensor {};

struct cudnnFilterStruct : scalepy::cuda_x::cudnn::Tensor {
  cudnnTensorFormat_t format = CUDNN_TENSOR_NCHW;
};

struct cudnnConvolutionStruct {
  std::vector<scalepy::cuda_x::cudnn::Slide> slides;
  cudnnConvolutionMode_t mode = CUDNN_CONVOLUTION;
  cudnnDataType_t arithmetic = CUDNN_DATA_FLOAT;
  cudnnMathType_t math = CUDNN_DEFAULT_MATH;
  cudnnReorderType_t reorder = CUDNN_DEFAULT_REORDER;
  int groups = 1;
};

struct cudnnPoolingStruct {
  cudnnPoolingMode_t mode;
  cudnnNanPropagation_t nans;
  scalepy::cuda_x::cudnn::Sizes window;
  std::vector<scalepy::cuda_x::cudnn::Slide> slides;
};

struct cudnnActivationStruct {
  cudnnActivationMode_t mode;
  cudnnNanPropagation_t nans;
  double coefficient, swish_beta = 1;
};

struct cudnnLRNStruct {
  unsigned size = 5;
  double alpha = 1e-4, beta = 0.75, k = 2;
};

struct cudnnOpTensorStruct {
  cudnnOpTensorOp_t operation;
  cudnnDataType_t arithmetic;
  cudnnNanPropagation_t nans;
};

struct cudnnReduceTensorStruct {
  cudnnReduceTensorOp_t operation;
  cudnnDataType_t arithmetic;
  cudnnNanPropagation_t nans;
  cudnnReduceTensorIndices_t indices;
  cudnnIndicesType_t index_type;
};

// The states are the seed, and a count of the masks that have been drawn.
struct cudnnDropoutStruct {
  float probability;
  void *states;
  unsigned long long seed;
};

namespace scalepy::cuda_x::cudnn {

using Handle = cudnnHandle_t;
using Shape = const cudnnTensorStruct *;

cudnnStatus_t status_of(Problem problem);

inline cudaStream_t stream_of(Handle handle) { return given(handle).stream; }

// It must have been set.
inline const Tensor &shape_of(const Tensor *descriptor) {
  require(given(descriptor).rank() != 0);
  return *descriptor;
}

inline Tensor tensor(const Tensor *descriptor, const void *data) { return shape_of(descriptor).at(data); }

// Factors are doubles for a tensor of doubles, and floats for any other.
inline double factor(const void *number, const Tensor *of) {
  require(number != nullptr);
  return given(of).type == CUDNN_DATA_DOUBLE ? *static_cast<const double *>(number)
                                             : *static_cast<const float *>(number);
}

inline Blend blend(const void *alpha, const void *beta, const Tensor *of) {
  return {factor(alpha, of), factor(beta, of)};
}

template <class T> void create(T **object) { given(object) = new T(); }
template <class T> void destroy(T *object) { delete object; }

// Programs pass null for what they don't want to know.
template <class T, class Value> void tell(T *place, Value value) {
  if (place) *place = T(value);
}

// Our routines take their work space from the stream's pool. The size is the one argument of its type.
void no_space_needed(Handle handle, auto... arguments) {
  given(handle);
  given(std::get<size_t *>(std::tuple(arguments...))) = 0;
}

}  // namespace scalepy::cuda_x::cudnn
