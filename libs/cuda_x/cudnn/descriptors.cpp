#include "cuda_x/cudnn/descriptors.h"

#include <algorithm>

namespace scalepy::cuda_x::cudnn {
namespace {

thread_local cudnnStatus_t last_failure = CUDNN_STATUS_SUCCESS;

Sizes positive(const int *numbers, int count) {
  require(numbers != nullptr && count > 0);
  require(count <= CUDNN_DIM_MAX, Problem::not_supported);
  for (int index = 0; index < count; ++index) require(numbers[index] > 0);
  return Sizes(numbers, numbers + count);
}

Tensor in_format(cudnnTensorFormat_t format, Type type, const Sizes &sizes) {
  require(unsigned(format) <= CUDNN_TENSOR_NCHW_VECT_C);
  require(format != CUDNN_TENSOR_NCHW_VECT_C, Problem::not_supported);
  bytes_of(type);
  std::vector<int> axes = packed(type, Sizes(sizes.size(), 1)).axes_in_memory();
  if (format == CUDNN_TENSOR_NHWC && axes.size() > 2)
    std::rotate(axes.begin() + 1, axes.begin() + 2, axes.end());
  return packed(type, sizes, axes);
}

void tell_each(int *places, int room, const Sizes &values) {
  for (int index = 0; places && index < room && index < std::ssize(values); ++index)
    places[index] = values[index];
}

void tell_four(const int (&values)[4], int *a, int *b, int *c, int *d) {
  for (int index = 0; int *place : {a, b, c, d}) tell(place, values[index++]);
}

std::vector<Slide> slides_of(int rank, const int *paddings, const int *strides, const int *dilations) {
  require(paddings != nullptr);
  positive(strides, rank);
  std::vector<Slide> slides;
  for (int axis = 0; axis < rank; ++axis) {
    slides.push_back({paddings[axis], strides[axis], dilations ? dilations[axis] : 1});
    require(slides.back().padding >= 0 && slides.back().dilation > 0);
  }
  return slides;
}

void tell_slides(const std::vector<Slide> &slides, int room, int *paddings, int *strides, int *dilations) {
  for (int axis = 0; axis < room && axis < std::ssize(slides); ++axis) {
    if (paddings) paddings[axis] = slides[axis].padding;
    if (strides) strides[axis] = slides[axis].stride;
    if (dilations) dilations[axis] = slides[axis].dilation;
  }
}

}  // namespace

cudnnStatus_t status_of(Problem problem) {
  const cudnnStatus_t status =
      status_among({CUDNN_STATUS_SUCCESS, CUDNN_STATUS_BAD_PARAM, CUDNN_STATUS_BAD_PARAM,
                    CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, CUDNN_STATUS_NOT_SUPPORTED,
                    CUDNN_STATUS_EXECUTION_FAILED},
                   problem);
  if (status != CUDNN_STATUS_SUCCESS) last_failure = status;
  return status;
}

const char *error_string(cudnnStatus_t status) {
  switch (status) {
#define NAME(name) \
  case CUDNN_STATUS_##name: return "CUDNN_STATUS_" #name;
    NAME(SUCCESS)
    NAME(NOT_INITIALIZED)
    NAME(BAD_PARAM)
    NAME(BAD_PARAM_NOT_FINALIZED)
    NAME(BAD_PARAM_ATTRIBUTE_TYPE)
    NAME(NOT_SUPPORTED)
    NAME(INTERNAL_ERROR)
    NAME(INTERNAL_ERROR_HOST_ALLOCATION_FAILED)
    NAME(INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED)
    NAME(EXECUTION_FAILED)
#undef NAME
    default: break;
  }
  // We give no other status, so the name of its category will do.
  const auto category = cudnnStatus_t(CUDNN_STATUS_CATEGORY(status));
  return category != status && status >= CUDNN_STATUS_BAD_PARAM ? error_string(category)
                                                                : "CUDNN_UNKNOWN_STATUS";
}

void last_error_string(char *text, size_t room) {
  if (text) std::snprintf(text, room, "%s", last_failure ? error_string(last_failure) : "");
  last_failure = CUDNN_STATUS_SUCCESS;
}

// The parts of our library are always of one version.
void check_version() {}

void create_handle(Handle *handle) {
  require_that(cudaFree(nullptr) == cudaSuccess, CUDNN_STATUS_NOT_INITIALIZED);
  create(handle);
}

void set_stream(Handle handle, cudaStream_t stream) { given(handle).stream = stream; }
void get_stream(Handle handle, cudaStream_t *stream) { given(stream) = stream_of(handle); }

void set_tensor(Tensor *shape, Type type, int rank, const int *sizes, const int *strides) {
  bytes_of(type);
  given(shape) = {type, positive(sizes, rank), positive(strides, rank)};
}

void set_tensor_in_format(Tensor *shape, cudnnTensorFormat_t format, Type type, int rank, const int *sizes) {
  given(shape) = in_format(format, type, positive(sizes, rank));
}

void set_tensor_4d(Tensor *shape, cudnnTensorFormat_t format, Type type, auto... sizes) {
  set_tensor_in_format(shape, format, type, 4, std::array{sizes...}.data());
}

void set_tensor_4d_with_strides(Tensor *shape, Type type, int n, int c, int h, int w, auto... strides) {
  set_tensor(shape, type, 4, std::array{n, c, h, w}.data(), std::array{strides...}.data());
}

void get_tensor(const Tensor *shape, int room, Type *type, int *rank, int *sizes, int *strides) {
  require(room >= 0);
  tell(type, given(shape).type);
  tell(rank, shape->rank());
  tell_each(sizes, room, shape->sizes);
  tell_each(strides, room, shape->strides);
}

void get_tensor_4d(const Tensor *shape, Type *type, int *n, int *c, int *h, int *w, auto... stride_places) {
  int sizes[4] = {}, strides[4] = {};
  get_tensor(shape, 4, type, nullptr, sizes, strides);
  tell_four(sizes, n, c, h, w);
  tell_four(strides, stride_places...);
}

void get_bytes(const Tensor *shape, size_t *bytes) { given(bytes) = shape_of(shape).bytes(); }

void set_filter(cudnnFilterStruct *filter, Type type, cudnnTensorFormat_t format, int rank,
                const int *sizes) {
  set_tensor_in_format(filter, format, type, rank, sizes);
  filter->format = format;
}

void set_filter_4d(cudnnFilterStruct *filter, Type type, cudnnTensorFormat_t format, auto... sizes) {
  set_filter(filter, type, format, 4, std::array{sizes...}.data());
}

void get_filter(const cudnnFilterStruct *filter, int room, Type *type, cudnnTensorFormat_t *format, int *rank,
                int *sizes) {
  get_tensor(filter, room, type, rank, sizes, nullptr);
  tell(format, filter->format);
}

void get_filter_4d(const cudnnFilterStruct *filter, Type *type, cudnnTensorFormat_t *format, auto... places) {
  int sizes[4] = {};
  get_filter(filter, 4, type, format, nullptr, sizes);
  tell_four(sizes, places...);
}

void set_convolution(cudnnConvolutionStruct *convolution, int rank, const int *paddings, const int *strides,
                     const int *dilations, cudnnConvolutionMode_t mode, Type arithmetic) {
  require(dilations != nullptr && unsigned(mode) <= CUDNN_CROSS_CORRELATION);
  given(convolution).slides = slides_of(rank, paddings, strides, dilations);
  convolution->mode = mode;
  convolution->arithmetic = arithmetic;
}

void set_convolution_2d(cudnnConvolutionStruct *convolution, int pad_h, int pad_w, int stride_h, int stride_w,
                        int dilation_h, int dilation_w, cudnnConvolutionMode_t mode, Type arithmetic) {
  const int paddings[] = {pad_h, pad_w}, strides[] = {stride_h, stride_w},
            dilations[] = {dilation_h, dilation_w};
  set_convolution(convolution, 2, paddings, strides, dilations, mode, arithmetic);
}

void get_convolution(const cudnnConvolutionStruct *convolution, int room, int *rank, int *paddings,
                     int *strides, int *dilations, cudnnConvolutionMode_t *mode, Type *arithmetic) {
  tell(rank, given(convolution).slides.size());
  tell_slides(convolution->slides, room, paddings, strides, dilations);
  tell(mode, convolution->mode);
  tell(arithmetic, convolution->arithmetic);
}

void get_convolution_2d(const cudnnConvolutionStruct *convolution, int *pad_h, int *pad_w, int *stride_h,
                        int *stride_w, int *dilation_h, int *dilation_w, cudnnConvolutionMode_t *mode,
                        Type *arithmetic) {
  int slides[4] = {}, dilations[2] = {};
  get_convolution(convolution, 2, nullptr, slides, slides + 2, dilations, mode, arithmetic);
  tell_four(slides, pad_h, pad_w, stride_h, stride_w);
  tell(dilation_h, dilations[0]);
  tell(dilation_w, dilations[1]);
}

void set_groups(cudnnConvolutionStruct *convolution, int groups) {
  require(groups > 0);
  given(convolution).groups = groups;
}

template <auto Field> void set_field(auto *descriptor, auto value) { given(descriptor).*Field = value; }
template <auto Field> void get_field(const auto *descriptor, auto *value) {
  given(value) = given(descriptor).*Field;
}

void convolution_output(const cudnnConvolutionStruct *convolution, const Tensor *x, const Tensor *w, int rank,
                        int *sizes) {
  const std::vector<Slide> &slides = given(convolution).slides;
  require(sizes && shape_of(x).rank() == rank && shape_of(w).rank() == rank &&
          rank == std::ssize(slides) + 2);
  require(x->sizes[1] == w->sizes[1] * convolution->groups);
  sizes[0] = x->sizes[0];
  sizes[1] = w->sizes[0];
  for (int axis = 2; const Slide &slide : slides) {
    sizes[axis] = slide.outputs(x->sizes[axis], w->sizes[axis], slide.padding);
    ++axis;
  }
}

void convolution_output_2d(const cudnnConvolutionStruct *convolution, const Tensor *x, const Tensor *w,
                           auto... places) {
  int sizes[4];
  convolution_output(convolution, x, w, 4, sizes);
  tell_four(sizes, places...);
}

void set_pooling(cudnnPoolingStruct *pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans, int rank,
                 const int *window, const int *paddings, const int *strides) {
  require(unsigned(mode) <= CUDNN_POOLING_MAX_DETERMINISTIC);
  given(pooling) = {mode, nans, positive(window, rank), slides_of(rank, paddings, strides, nullptr)};
}

void set_pooling_2d(cudnnPoolingStruct *pooling, cudnnPoolingMode_t mode, cudnnNanPropagation_t nans,
                    auto... pairs) {
  const int numbers[] = {pairs...};
  set_pooling(pooling, mode, nans, 2, numbers, numbers + 2, numbers + 4);
}

void get_pooling(const cudnnPoolingStruct *pooling, int room, cudnnPoolingMode_t *mode,
                 cudnnNanPropagation_t *nans, int *rank, int *window, int *paddings, int *strides) {
  tell(mode, given(pooling).mode);
  tell(nans, pooling->nans);
  tell(rank, pooling->window.size());
  tell_each(window, room, pooling->window);
  tell_slides(pooling->slides, room, paddings, strides, nullptr);
}

void get_pooling_2d(const cudnnPoolingStruct *pooling, cudnnPoolingMode_t *mode, cudnnNanPropagation_t *nans,
                    int *height, int *width, auto... places) {
  int window[2] = {}, slides[4] = {};
  get_pooling(pooling, 2, mode, nans, nullptr, window, slides, slides + 2);
  tell(height, window[0]);
  tell(width, window[1]);
  tell_four(slides, places...);
}

void pooling_output(const cudnnPoolingStruct *pooling, const Tensor *x, int rank, int *sizes) {
  require(sizes && shape_of(x).rank() == rank && rank == std::ssize(given(pooling).slides) + 2);
  tell_each(sizes, 2, x->sizes);
  for (int axis = 2; axis < rank; ++axis) {
    const Slide &slide = pooling->slides[axis - 2];
    sizes[axis] = slide.outputs(x->sizes[axis], pooling->window[axis - 2], slide.padding);
  }
}

void pooling_output_2d(const cudnnPoolingStruct *pooling, const Tensor *x, auto... places) {
  int sizes[4];
  pooling_output(pooling, x, 4, sizes);
  tell_four(sizes, places...);
}

void set_activation(cudnnActivationStruct *activation, cudnnActivationMode_t mode, cudnnNanPropagation_t nans,
                    double coefficient) {
  require(unsigned(mode) <= CUDNN_ACTIVATION_SWISH);
  given(activation) = {mode, nans, coefficient, given(activation).swish_beta};
}

void get_activation(const cudnnActivationStruct *activation, auto *mode, auto *nans, double *coefficient) {
  tell(mode, given(activation).mode);
  tell(nans, activation->nans);
  tell(coefficient, activation->coefficient);
}

void set_lrn(cudnnLRNStruct *lrn, unsigned size, double alpha, double beta, double k) {
  require(size >= CUDNN_LRN_MIN_N && size <= CUDNN_LRN_MAX_N && beta >= CUDNN_LRN_MIN_BETA &&
          k >= CUDNN_LRN_MIN_K);
  given(lrn) = {size, alpha, beta, k};
}

void get_lrn(const cudnnLRNStruct *lrn, unsigned *size, double *alpha, double *beta, double *k) {
  tell(size, given(lrn).size);
  tell(alpha, lrn->alpha);
  tell(beta, lrn->beta);
  tell(k, lrn->k);
}

void set_operation(cudnnOpTensorStruct *descriptor, cudnnOpTensorOp_t operation, auto... rest) {
  require(unsigned(operation) <= CUDNN_OP_TENSOR_NOT);
  given(descriptor) = {operation, rest...};
}

void get_operation(const auto *descriptor, auto *operation, Type *arithmetic, cudnnNanPropagation_t *nans) {
  tell(operation, given(descriptor).operation);
  tell(arithmetic, descriptor->arithmetic);
  tell(nans, descriptor->nans);
}

void set_reduction(cudnnReduceTensorStruct *descriptor, cudnnReduceTensorOp_t operation, auto... rest) {
  require(unsigned(operation) <= CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS);
  given(descriptor) = {operation, rest...};
}

void get_reduction(const cudnnReduceTensorStruct *descriptor, auto *operation, Type *arithmetic, auto *nans,
                   auto *indices, auto *index_type) {
  get_operation(descriptor, operation, arithmetic, nans);
  tell(indices, descriptor->indices);
  tell(index_type, descriptor->index_type);
}

}  // namespace scalepy::cuda_x::cudnn
