// The classic API's operations on tensors, activation, pooling, softmax, LRN and dropout.
#include "cuda_x/cudnn/layers.h"

#include "cuda_x/cudnn/neighbours.h"
#include "cuda_x/cudnn/statistics.h"

namespace scalepy::cuda_x::cudnn {
namespace {

constexpr size_t state_bytes = 2 * sizeof(long);

// The classic API pads a shape with axes of size 1 at its end.
Tensor with_rank(Tensor tensor, int rank) {
  while (tensor.rank() < rank) tensor = tensor.with_axis(tensor.rank());
  return tensor;
}

void require_alike(std::initializer_list<Shape> shapes) {
  for (const Shape shape : shapes) require(shape_of(shape).sizes == shape_of(*shapes.begin()).sizes);
}

Pooling pooling_of(const cudnnPoolingStruct *pooling) {
  return {given(pooling).mode, pooling->nans == CUDNN_PROPAGATE_NAN, pooling->window, pooling->slides};
}

Tensor softmax_groups(cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode, Shape shape) {
  require(unsigned(algorithm) <= CUDNN_SOFTMAX_LOG && unsigned(mode) <= CUDNN_SOFTMAX_MODE_CHANNEL &&
          shape->rank() >= 2);
  Sizes sizes = shape->sizes;
  std::fill(sizes.begin() + 1, mode == CUDNN_SOFTMAX_MODE_CHANNEL ? sizes.begin() + 2 : sizes.end(), 1);
  return packed(arithmetic_for({shape->type}), sizes);
}

// What LRN raises to the power of -beta. `squares` is work space.
void lrn_bases(cudaStream_t stream, const cudnnLRNStruct &lrn, const Tensor &bases, const Tensor &squares,
               const Tensor &x) {
  require(x.rank() >= 2);
  apply(stream, {CUDNN_POINTWISE_MUL}, squares, x, x);
  sum_channels(stream, bases, squares, (lrn.size - 1) / 2, lrn.size / 2);
  apply(stream, {CUDNN_POINTWISE_ADD, lrn.alpha / lrn.size}, bases, bases, uniform(lrn.k));
}

bool gives_indices(const cudnnReduceTensorStruct *reduction) {
  const cudnnReduceTensorOp_t operation = given(reduction).operation;
  return reduction->indices == CUDNN_REDUCE_TENSOR_FLATTENED_INDICES &&
         operation >= CUDNN_REDUCE_TENSOR_MIN && operation <= CUDNN_REDUCE_TENSOR_AMAX;
}

Tensor mask_in(void *reserve, size_t bytes, Shape shape) {
  require(bytes >= size_t(shape->count()));
  return packed(CUDNN_DATA_UINT8, shape->sizes).at(reserve);
}

}  // namespace

void add_tensor(Handle handle, const void *alpha, Shape x_shape, const void *x, const void *beta,
                Shape y_shape, void *y) {
  const Tensor result = tensor(y_shape, y);
  copy(stream_of(handle), result, with_rank(tensor(x_shape, x), result.rank()), blend(alpha, beta, y_shape));
}

void transform_tensor(Handle handle, const void *alpha, Shape x_shape, const void *x, const void *beta,
                      Shape y_shape, void *y) {
  require_alike({x_shape, y_shape});
  add_tensor(handle, alpha, x_shape, x, beta, y_shape, y);
}

void fill_tensor(Handle handle, Shape shape, void *y, const void *value) {
  // The value has the tensor's own type.
  copy(stream_of(handle), tensor(shape, y), uniform(number_at(value, shape_of(shape).type)));
}

void scale_tensor(Handle handle, Shape shape, void *y, const void *alpha) {
  copy(stream_of(handle), tensor(shape, y), uniform(0), {1, factor(alpha, shape)});
}

void operate(Handle handle, const cudnnOpTensorStruct *descriptor, const void *a_scale, Shape a_shape,
             const void *a, const void *b_scale, Shape b_shape, const void *b, const void *beta,
             Shape c_shape, void *c) {
  constexpr cudnnPointwiseMode_t modes[] = {CUDNN_POINTWISE_ADD, CUDNN_POINTWISE_MUL,  CUDNN_POINTWISE_MIN,
                                            CUDNN_POINTWISE_MAX, CUDNN_POINTWISE_SQRT, CUDNN_POINTWISE_ADD};
  const cudnnOpTensorOp_t operation = given(descriptor).operation;
  const Tensor result = tensor(c_shape, c);
  Pointwise function = {modes[operation], factor(a_scale, c_shape)};
  function.keeps_nan = descriptor->nans == CUDNN_PROPAGATE_NAN;
  Tensor second = uniform(1);
  if (operation < CUDNN_OP_TENSOR_SQRT) {
    second = with_rank(tensor(b_shape, b), result.rank());
    function.second_scale = factor(b_scale, c_shape);
  }
  if (operation == CUDNN_OP_TENSOR_NOT) function.first_scale *= -1;  // which gives 1 - a
  apply(stream_of(handle), function, result, with_rank(tensor(a_shape, a), result.rank()), second, uniform(0),
        {1, factor(beta, c_shape)});
}

void indices_bytes(Handle, const cudnnReduceTensorStruct *reduction, Shape, Shape result, size_t *bytes) {
  given(bytes) = gives_indices(reduction) ? shape_of(result).count() * sizeof(unsigned) : 0;
}

void reduce_tensor(Handle handle, const cudnnReduceTensorStruct *descriptor, void *indices, size_t bytes,
                   void *, size_t, const void *alpha, Shape a_shape, const void *a, const void *beta,
                   Shape c_shape, void *c) {
  Reduction reduction = {given(descriptor).operation, descriptor->nans == CUDNN_PROPAGATE_NAN};
  if (gives_indices(descriptor)) {
    require(descriptor->index_type == CUDNN_32BIT_INDICES, Problem::not_supported);
    require(indices && bytes >= shape_of(c_shape).count() * sizeof(unsigned));
    reduction.indices = static_cast<unsigned *>(indices);
  }
  reduce(stream_of(handle), reduction, tensor(c_shape, c), tensor(a_shape, a), blend(alpha, beta, c_shape));
}

void bias_backward(Handle handle, const void *alpha, Shape dy_shape, const void *dy, const void *beta,
                   Shape db_shape, void *db) {
  const Tensor source = tensor(dy_shape, dy);
  reduce(stream_of(handle), {}, with_rank(tensor(db_shape, db), source.rank()), source,
         blend(alpha, beta, db_shape));
}

Pointwise function_of(const cudnnActivationStruct *activation) {
  constexpr cudnnPointwiseMode_t modes[] = {CUDNN_POINTWISE_SIGMOID_FWD, CUDNN_POINTWISE_RELU_FWD,
                                            CUDNN_POINTWISE_TANH_FWD,    CUDNN_POINTWISE_RELU_FWD,
                                            CUDNN_POINTWISE_ELU_FWD,     CUDNN_POINTWISE_IDENTITY,
                                            CUDNN_POINTWISE_SWISH_FWD};
  Pointwise function = {modes[given(activation).mode]};
  function.keeps_nan = activation->nans == CUDNN_PROPAGATE_NAN;
  if (activation->mode == CUDNN_ACTIVATION_CLIPPED_RELU) function.most = activation->coefficient;
  if (activation->mode == CUDNN_ACTIVATION_ELU) function.parameter = activation->coefficient;
  if (activation->mode == CUDNN_ACTIVATION_SWISH) function.parameter = activation->swish_beta;
  return function;
}

void activation_gradient(cudaStream_t stream, const cudnnActivationStruct *activation, const Tensor &dx,
                         const Tensor &dy, const Tensor &y, const Tensor &x, Blend blend) {
  Pointwise function = function_of(activation);
  // A layer that works in place has lost its x.
  const bool needs_x = function.mode == CUDNN_POINTWISE_SWISH_FWD;
  switch (function.mode) {
    case CUDNN_POINTWISE_RELU_FWD: function.mode = CUDNN_POINTWISE_RELU_BWD; break;
    case CUDNN_POINTWISE_SWISH_FWD: function.mode = CUDNN_POINTWISE_SWISH_BWD; break;
    case CUDNN_POINTWISE_SIGMOID_FWD: function.mode = sigmoid_gradient_by_result; break;
    case CUDNN_POINTWISE_TANH_FWD: function.mode = tanh_gradient_by_result; break;
    case CUDNN_POINTWISE_ELU_FWD: function.mode = elu_gradient_by_result; break;
    default: break;
  }
  require(!needs_x || x.is_in_memory(), Problem::not_supported);
  apply(stream, function, dx, dy, needs_x ? x : y, uniform(0), blend);
}

void activation_forward(Handle handle, const cudnnActivationStruct *activation, const void *alpha,
                        Shape x_shape, const void *x, const void *beta, Shape y_shape, void *y) {
  require_alike({x_shape, y_shape});
  apply(stream_of(handle), function_of(activation), tensor(y_shape, y), tensor(x_shape, x), uniform(0),
        uniform(0), blend(alpha, beta, y_shape));
}

void activation_backward(Handle handle, const cudnnActivationStruct *activation, const void *alpha,
                         Shape y_shape, const void *y, Shape dy_shape, const void *dy, Shape x_shape,
                         const void *x, const void *beta, Shape dx_shape, void *dx) {
  require_alike({y_shape, dy_shape, dx_shape});
  const Tensor input = x ? tensor(x_shape, x) : uniform(0);
  // ReLU's slope is the same function of either.
  const bool is_relu = function_of(activation).mode == CUDNN_POINTWISE_RELU_FWD;
  activation_gradient(stream_of(handle), activation, tensor(dx_shape, dx), tensor(dy_shape, dy),
                      is_relu && x ? input : tensor(y_shape, y), input, blend(alpha, beta, dx_shape));
}

void pooling_forward(Handle handle, const cudnnPoolingStruct *pooling, const void *alpha, Shape x_shape,
                     const void *x, const void *beta, Shape y_shape, void *y) {
  pool(stream_of(handle), pooling_of(pooling), tensor(y_shape, y), tensor(x_shape, x),
       blend(alpha, beta, y_shape));
}

void pooling_backward(Handle handle, const cudnnPoolingStruct *pooling, const void *alpha, Shape,
                      const void *, Shape dy_shape, const void *dy, Shape x_shape, const void *x,
                      const void *beta, Shape dx_shape, void *dx) {
  const Tensor result = tensor(dx_shape, dx);
  const Pooling own = pooling_of(pooling);
  pool_backward(stream_of(handle), own, result, tensor(dy_shape, dy),
                own.takes_maximum() ? tensor(x_shape, x) : result, blend(alpha, beta, dx_shape));
}

void softmax_forward(Handle handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                     const void *alpha, Shape x_shape, const void *x, const void *beta, Shape y_shape,
                     void *y) {
  require_alike({x_shape, y_shape});
  const Temporary totals(stream_of(handle), softmax_groups(algorithm, mode, x_shape));
  softmax(stream_of(handle), algorithm == CUDNN_SOFTMAX_LOG, tensor(y_shape, y), totals, tensor(x_shape, x),
          blend(alpha, beta, y_shape));
}

// With p for the probabilities, dx is g - p * sum(g), where g is dy for logarithms, and else dy * p.
void softmax_backward(Handle handle, cudnnSoftmaxAlgorithm_t algorithm, cudnnSoftmaxMode_t mode,
                      const void *alpha, Shape y_shape, const void *y, Shape dy_shape, const void *dy,
                      const void *beta, Shape dx_shape, void *dx) {
  require_alike({y_shape, dy_shape, dx_shape});
  const cudaStream_t stream = stream_of(handle);
  const Tensor output = tensor(y_shape, y), gradient = tensor(dy_shape, dy), result = tensor(dx_shape, dx);
  const Temporary sums(stream, softmax_groups(algorithm, mode, y_shape)),
      terms(stream, output.dense(sums.type));
  const Blend last = blend(alpha, beta, dx_shape);
  if (algorithm == CUDNN_SOFTMAX_LOG) {
    reduce(stream, {}, sums, gradient);
    apply(stream, {CUDNN_POINTWISE_EXP}, terms, output);
    apply(stream, {CUDNN_POINTWISE_MUL}, terms, terms, sums);
    apply(stream, {CUDNN_POINTWISE_SUB}, result, gradient, terms, uniform(0), last);
  } else {
    apply(stream, {CUDNN_POINTWISE_MUL}, terms, gradient, output);
    reduce(stream, {}, sums, terms);
    apply(stream, {CUDNN_POINTWISE_SUB}, terms, gradient, sums);
    apply(stream, {CUDNN_POINTWISE_MUL}, result, terms, output, uniform(0), last);
  }
}

void lrn_forward(Handle handle, const cudnnLRNStruct *lrn, cudnnLRNMode_t, const void *alpha, Shape x_shape,
                 const void *x, const void *beta, Shape y_shape, void *y) {
  require_alike({x_shape, y_shape});
  const cudaStream_t stream = stream_of(handle);
  const Tensor input = tensor(x_shape, x), wide = input.dense(arithmetic_for({input.type}));
  const Temporary bases(stream, wide), factors(stream, wide);
  lrn_bases(stream, given(lrn), bases, factors, input);
  apply(stream, {CUDNN_POINTWISE_POW}, factors, bases, uniform(-lrn->beta));
  apply(stream, {CUDNN_POINTWISE_MUL}, tensor(y_shape, y), input, factors, uniform(0),
        blend(alpha, beta, y_shape));
}

// dx = dy * base^-beta - 2 * alpha * beta / size * x * sum(dy * y / base), over the windows that hold x.
void lrn_backward(Handle handle, const cudnnLRNStruct *lrn, cudnnLRNMode_t, const void *alpha, Shape y_shape,
                  const void *y, Shape dy_shape, const void *dy, Shape x_shape, const void *x,
                  const void *beta, Shape dx_shape, void *dx) {
  require_alike({x_shape, y_shape, dy_shape, dx_shape});
  const cudaStream_t stream = stream_of(handle);
  const Tensor input = tensor(x_shape, x), gradient = tensor(dy_shape, dy),
               wide = input.dense(arithmetic_for({input.type}));
  const Temporary bases(stream, wide), terms(stream, wide), sums(stream, wide);
  lrn_bases(stream, given(lrn), bases, terms, input);
  apply(stream, {CUDNN_POINTWISE_MUL}, terms, gradient, tensor(y_shape, y));
  apply(stream, {CUDNN_POINTWISE_DIV}, terms, terms, bases);
  sum_channels(stream, sums, terms, lrn->size / 2, (lrn->size - 1) / 2);
  apply(stream, {CUDNN_POINTWISE_POW}, terms, bases, uniform(-lrn->beta));
  apply(stream, {CUDNN_POINTWISE_MUL}, terms, terms, gradient);
  apply(stream, {CUDNN_POINTWISE_MUL}, terms, input, sums, uniform(0),
        {-2 * lrn->alpha * lrn->beta / lrn->size, 1});
  copy(stream, tensor(dx_shape, dx), terms, blend(alpha, beta, dx_shape));
}

void dropout_state_bytes(Handle, size_t *bytes) { given(bytes) = state_bytes; }

// Programs round the size to whole elements.
void dropout_reserve_bytes(Shape shape, size_t *bytes) {
  given(bytes) = (shape_of(shape).count() + 15) / 16 * 16;
}

void restore_dropout(cudnnDropoutStruct *dropout, Handle, float probability, void *states, size_t bytes,
                     unsigned long long seed) {
  require(probability >= 0 && probability <= 1 && (!states || bytes >= state_bytes));
  given(dropout) = {probability, states, seed};
}

void set_dropout(cudnnDropoutStruct *dropout, Handle handle, float probability, void *states, size_t bytes,
                 unsigned long long seed) {
  restore_dropout(dropout, handle, probability, states, bytes, seed);
  const int words[] = {int(seed), int(seed >> 32), 0, 0};
  if (states) upload(stream_of(handle), static_cast<int *>(states), words, std::size(words));
}

void get_dropout(const cudnnDropoutStruct *dropout, Handle, float *probability, void **states,
                 unsigned long long *seed) {
  tell(probability, given(dropout).probability);
  tell(states, dropout->states);
  tell(seed, dropout->seed);
}

void draw_mask(cudaStream_t stream, const cudnnDropoutStruct &dropout, const Tensor &mask) {
  if (dropout.probability == 0) return copy(stream, mask, uniform(1));
  const Tensor states = packed(CUDNN_DATA_INT64, {2}).at(dropout.states), drawn = states.slice(0, 1, 1);
  draw(stream, {CUDNN_RNG_DISTRIBUTION_BERNOULLI, 1 - dropout.probability}, mask, states.slice(0, 0, 1),
       drawn);
  copy(stream, drawn, uniform(1), {1, 1});
}

void apply_mask(cudaStream_t stream, const cudnnDropoutStruct &dropout, const Tensor &y, const Tensor &x,
                const Tensor &mask) {
  apply(stream, {CUDNN_POINTWISE_BINARY_SELECT, 1 / (1. - dropout.probability)}, y, x, uniform(0), mask);
}

void dropout_backward(Handle handle, const cudnnDropoutStruct *dropout, Shape x_shape, const void *x,
                      Shape y_shape, void *y, void *reserve, size_t bytes) {
  require_alike({x_shape, y_shape});
  apply_mask(stream_of(handle), given(dropout), tensor(y_shape, y), tensor(x_shape, x),
             mask_in(reserve, bytes, x_shape));
}

void dropout_forward(Handle handle, const cudnnDropoutStruct *dropout, Shape x_shape, const void *x,
                     Shape y_shape, void *y, void *reserve, size_t bytes) {
  require_alike({x_shape, y_shape});
  draw_mask(stream_of(handle), given(dropout), mask_in(reserve, bytes, x_shape));
  dropout_backward(handle, dropout, x_shape, x, y_shape, y, reserve, bytes);
}

}  // namespace scalepy::cuda_x::cudnn
