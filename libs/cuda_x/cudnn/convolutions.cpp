// The classic API's convolutions. Every algorithm's number stands for our one method, which is deterministic.
#include "cuda_x/cudnn/layers.h"
#include "cuda_x/cudnn/miopen.h"

namespace scalepy::cuda_x::cudnn {
namespace {

using Filter = const cudnnFilterStruct *;
using Settings = const cudnnConvolutionStruct *;

constexpr int algorithms[] = {CUDNN_CONVOLUTION_FWD_ALGO_COUNT, CUDNN_CONVOLUTION_BWD_DATA_ALGO_COUNT,
                              CUDNN_CONVOLUTION_BWD_FILTER_ALGO_COUNT};

// Algorithm 1 of each kind is the general and deterministic one of NVIDIA's, which programs expect to find.
constexpr int preferred_algorithm = 1;

// The arguments that describe a problem, in the order of each kind's functions.
template <Wanted Kind>
Convolution problem(const Tensor *first, const Tensor *second, Settings settings, const Tensor *result) {
  const Tensor &x = shape_of(Kind == Wanted::x ? result : first),
               &y = shape_of(Kind == Wanted::y ? result : second);
  const Tensor &w = shape_of(Kind == Wanted::y ? second : Kind == Wanted::x ? first : result);
  const Convolution convolution = {
      Kind, x, w, y, given(settings).slides, settings->mode == CUDNN_CONVOLUTION};
  convolution.check();
  require(convolution.groups() == settings->groups);
  for (int axis = 2; const Slide &slide : settings->slides) {
    require(y.sizes[axis] == slide.outputs(x.sizes[axis], w.sizes[axis], slide.padding));
    ++axis;
  }
  return convolution;
}

void place(Convolution &convolution, const void *first, const void *second, void *result) {
  const Wanted kind = convolution.wanted;
  convolution.x = convolution.x.at(kind == Wanted::x ? result : first);
  convolution.y = convolution.y.at(kind == Wanted::y ? result : second);
  convolution.w = convolution.w.at(kind == Wanted::y ? second : kind == Wanted::x ? first : result);
}

float milliseconds_of(Handle handle, const Convolution &convolution) {
  const auto now = [&] {
    cudaEvent_t event;
    check(cudaEventCreate(&event));
    std::shared_ptr<CUevent_st> owned(event, cudaEventDestroy);
    check(cudaEventRecord(event, stream_of(handle)));
    return owned;
  };
  convolve_by_best(handle, convolution);  // which may first compile a kernel
  const auto start = now();
  convolve_by_best(handle, convolution);
  const auto end = now();
  float time;
  check(cudaEventSynchronize(end.get()));
  check(cudaEventElapsedTime(&time, start.get(), end.get()));
  return time;
}

}  // namespace

template <Wanted Kind>
void convolution(Handle handle, const void *alpha, const Tensor *first_shape, const void *first,
                 const Tensor *second_shape, const void *second, Settings settings, int algorithm, void *,
                 size_t, const void *beta, const Tensor *result_shape, void *result) {
  Convolution convolution = problem<Kind>(first_shape, second_shape, settings, result_shape);
  require(algorithm >= 0 && algorithm < algorithms[int(Kind)]);
  place(convolution, first, second, result);
  convolution.blend = blend(alpha, beta, result_shape);
  convolve_by_best(handle, convolution);
}

template <Wanted Kind> void count_algorithms(Handle, int *count) { given(count) = algorithms[int(Kind)]; }

template <Wanted Kind>
void work_bytes(Handle, const Tensor *first, const Tensor *second, Settings settings, const Tensor *result,
                int, size_t *bytes) {
  problem<Kind>(first, second, settings, result);
  given(bytes) = 0;
}

template <Wanted Kind, class Result>
void list_algorithms(Handle, const Tensor *first, const Tensor *second, Settings settings,
                     const Tensor *result, int room, int *count, Result *results, float time = -1) {
  problem<Kind>(first, second, settings, result);
  require(room > 0 && results);
  given(count) = std::min(room, algorithms[int(Kind)]);
  for (int place = 0; place < *count; ++place) {
    const auto algorithm = decltype(results->algo)((preferred_algorithm + place) % algorithms[int(Kind)]);
    results[place] = {algorithm, CUDNN_STATUS_SUCCESS, time, 0, CUDNN_DETERMINISTIC, settings->math};
  }
}

template <Wanted Kind>
void time_algorithms_on(Handle handle, const Tensor *first_shape, const void *first,
                        const Tensor *second_shape, const void *second, Settings settings,
                        const Tensor *result_shape, void *result, int room, int *count, auto *results, void *,
                        size_t) {
  Convolution convolution = problem<Kind>(first_shape, second_shape, settings, result_shape);
  place(convolution, first, second, result);
  list_algorithms<Kind>(handle, first_shape, second_shape, settings, result_shape, room, count, results,
                        milliseconds_of(handle, convolution));
}

template <Wanted Kind>
void time_algorithms(Handle handle, const Tensor *first_shape, const Tensor *second_shape, Settings settings,
                     const Tensor *result_shape, int room, int *count, auto *results) {
  const cudaStream_t stream = stream_of(handle);
  const Temporary first(stream, shape_of(first_shape)), second(stream, shape_of(second_shape)),
      result(stream, shape_of(result_shape));
  time_algorithms_on<Kind>(handle, &first, first.data, &second, second.data, settings, &result, result.data,
                           room, count, results, nullptr, 0);
}

void convolution_with_epilogue(Handle handle, const void *alpha, Shape x_shape, const void *x, Filter w_shape,
                               const void *w, Settings settings, int, void *, size_t, const void *z_scale,
                               Shape z_shape, const void *z, Shape bias_shape, const void *bias,
                               const cudnnActivationStruct *activation, Shape y_shape, void *y) {
  const cudaStream_t stream = stream_of(handle);
  Convolution convolution = problem<Wanted::y>(x_shape, w_shape, settings, y_shape);
  const Temporary sums(stream, y_shape->dense(arithmetic_for({y_shape->type})));
  const double share = factor(z_scale, y_shape);
  apply(stream, {CUDNN_POINTWISE_ADD, share}, sums, share == 0 ? uniform(0) : tensor(z_shape, z),
        tensor(bias_shape, bias));
  convolution.y = sums;
  place(convolution, x, w, sums.data);
  convolution.blend = {factor(alpha, y_shape), 1};
  convolve(stream, convolution);
  apply(stream, function_of(activation), tensor(y_shape, y), sums);
}

}  // namespace scalepy::cuda_x::cudnn
