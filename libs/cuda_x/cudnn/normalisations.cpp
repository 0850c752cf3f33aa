// Batch normalisation, under both of the classic API's sets of names.
#include "cuda_x/cudnn/layers.h"
#include "cuda_x/cudnn/statistics.h"

namespace scalepy::cuda_x::cudnn {
namespace {

using Activation = const cudnnActivationStruct *;

// Both sets number their modes and their fused operations alike.
Sizes groups_of(int mode, Shape x) {
  require(mode >= 0 && mode <= CUDNN_BATCHNORM_SPATIAL_PERSISTENT && shape_of(x).rank() >= 2);
  Sizes sizes = x->sizes;
  sizes[0] = 1;
  if (mode != CUDNN_BATCHNORM_PER_ACTIVATION) std::fill(sizes.begin() + 2, sizes.end(), 1);
  return sizes;
}

Tensor if_given(Shape shape, const void *data) { return data ? tensor(shape, data) : uniform(0); }

// What follows the normalisation.
struct Epilogue {
  int operations;
  Activation activation;
  Shape z_shape;
  const void *z;

  void finish(cudaStream_t stream, const Tensor &y, const Tensor &x, const Moments &moments,
              const Tensor &scale, const Tensor &bias, Blend blend) const {
    if (operations == CUDNN_BATCHNORM_OPS_BN) return normalise(stream, y, x, moments, scale, bias, blend);
    const Temporary sums(stream, y.dense(arithmetic_for({y.type})));
    normalise(stream, sums, x, moments, scale, bias);
    if (operations == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION) copy(stream, sums, tensor(z_shape, z), {1, 1});
    apply(stream, function_of(activation), y, sums, uniform(0), uniform(0), blend);
  }
};

}  // namespace

void derive_shape(Tensor *derived, Shape x, int mode) {
  const Sizes sizes = groups_of(mode, x);
  given(derived) = packed(arithmetic_for({x->type}), sizes);
}

void derive_shapes(Tensor *parameters, Tensor *moments, Shape x, int mode, int groups) {
  require(groups == 1, Problem::not_supported);
  derive_shape(parameters, x, mode);
  derive_shape(moments, x, mode);
}

void norm_inference(Handle handle, int mode, int operations, int, const void *alpha, const void *beta,
                    Shape x_shape, const void *x, Shape parameters, const void *scale, const void *bias,
                    Shape moments, const void *mean, const void *variance, Shape z_shape, const void *z,
                    Activation activation, Shape y_shape, void *y, double epsilon, int groups) {
  const cudaStream_t stream = stream_of(handle);
  require(groups == 1, Problem::not_supported);
  require(epsilon >= 0 && shape_of(parameters).sizes == groups_of(mode, x_shape));
  const Temporary inverse(stream, shape_of(moments).dense(arithmetic_for({moments->type})));
  invert_deviation(stream, inverse, tensor(moments, variance), uniform(epsilon));
  Epilogue{operations, activation, z_shape, z}.finish(
      stream, tensor(y_shape, y), tensor(x_shape, x), {tensor(moments, mean), inverse},
      tensor(parameters, scale), tensor(parameters, bias), blend(alpha, beta, y_shape));
}

void batch_inference(Handle handle, int mode, const void *alpha, const void *beta, Shape x_shape,
                     const void *x, Shape y_shape, void *y, Shape parameters, const void *scale,
                     const void *bias, const void *mean, const void *variance, double epsilon) {
  norm_inference(handle, mode, CUDNN_BATCHNORM_OPS_BN, 0, alpha, beta, x_shape, x, parameters, scale, bias,
                 parameters, mean, variance, nullptr, nullptr, nullptr, y_shape, y, epsilon, 1);
}

void norm_training(Handle handle, int mode, int operations, int, const void *alpha, const void *beta,
                   Shape x_shape, const void *x, Shape parameters, const void *scale, const void *bias,
                   double momentum, Shape moments, void *running_mean, void *running_variance, double epsilon,
                   void *saved_mean, void *saved_inverse, Activation activation, Shape z_shape, const void *z,
                   Shape y_shape, void *y, void *, size_t, void *, size_t, int groups) {
  const cudaStream_t stream = stream_of(handle);
  require(groups == 1, Problem::not_supported);
  require(epsilon >= 0 && shape_of(parameters).sizes == groups_of(mode, x_shape));
  require(!running_mean == !running_variance && !saved_mean == !saved_inverse);
  const Tensor input = tensor(x_shape, x), mean = if_given(moments, running_mean),
               variance = if_given(moments, running_variance);
  const Measured measured(stream, parameters->sizes, input, true, uniform(epsilon),
                          {uniform(momentum), mean, variance, mean, variance});
  if (saved_mean) {
    copy(stream, tensor(moments, saved_mean), measured.mean);
    copy(stream, tensor(moments, saved_inverse), measured.inverse_deviation);
  }
  Epilogue{operations, activation, z_shape, z}.finish(stream, tensor(y_shape, y), input, measured,
                                                      tensor(parameters, scale), tensor(parameters, bias),
                                                      blend(alpha, beta, y_shape));
}

void batch_training_fused(Handle handle, int mode, int operations, const void *alpha, const void *beta,
                          Shape x_shape, const void *x, Shape z_shape, const void *z, Shape y_shape, void *y,
                          Shape parameters, const void *scale, const void *bias, double momentum,
                          void *running_mean, void *running_variance, double epsilon, void *saved_mean,
                          void *saved_inverse, Activation activation = nullptr, void * = nullptr, size_t = 0,
                          void * = nullptr, size_t = 0) {
  norm_training(handle, mode, operations, 0, alpha, beta, x_shape, x, parameters, scale, bias, momentum,
                parameters, running_mean, running_variance, epsilon, saved_mean, saved_inverse, activation,
                z_shape, z, y_shape, y, nullptr, 0, nullptr, 0, 1);
}

void batch_training(Handle handle, int mode, const void *alpha, const void *beta, Shape x_shape,
                    const void *x, auto... rest) {
  batch_training_fused(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, x_shape, x, nullptr, nullptr,
                       rest...);
}

void norm_backward(Handle handle, int mode, int operations, int, const void *alpha, const void *beta,
                   const void *parameters_alpha, const void *parameters_beta, Shape x_shape, const void *x,
                   Shape y_shape, const void *y, Shape dy_shape, const void *dy, Shape dz_shape, void *dz,
                   Shape dx_shape, void *dx, Shape parameters, const void *scale, const void *bias,
                   void *dscale, void *dbias, double epsilon, Shape moments_shape, const void *saved_mean,
                   const void *saved_inverse, Activation activation, void *, size_t, void *, size_t,
                   int groups) {
  const cudaStream_t stream = stream_of(handle);
  require(groups == 1, Problem::not_supported);
  require(shape_of(parameters).sizes == groups_of(mode, x_shape) && !saved_mean == !saved_inverse);
  const Tensor input = tensor(x_shape, x), factors = tensor(parameters, scale);
  std::optional<Measured> measured;
  const Moments moments =
      saved_mean ? Moments{tensor(moments_shape, saved_mean), tensor(moments_shape, saved_inverse)}
                 : Moments(measured.emplace(stream, parameters->sizes, input, true, uniform(epsilon)));
  Tensor gradient = tensor(dy_shape, dy);
  std::optional<Temporary> inner;
  if (operations != CUDNN_BATCHNORM_OPS_BN) {
    inner.emplace(stream, gradient.dense(arithmetic_for({gradient.type})));
    const bool adds = operations == CUDNN_BATCHNORM_OPS_BN_ADD_ACTIVATION;
    // Without an addition, the program need not give y.
    if (!adds)
      Epilogue{operations, activation}.finish(stream, *inner, input, moments, factors,
                                              tensor(parameters, bias), {});
    activation_gradient(stream, activation, *inner, gradient, adds ? tensor(y_shape, y) : Tensor(*inner),
                        uniform(0));
    gradient = *inner;
    if (adds) copy(stream, tensor(dz_shape, dz), gradient);
  }
  normalise_backward(stream,
                     {tensor(dx_shape, dx), if_given(parameters, dscale), if_given(parameters, dbias),
                      blend(alpha, beta, dx_shape), blend(parameters_alpha, parameters_beta, dx_shape)},
                     gradient, input, moments, true, factors);
}

void batch_backward_fused(Handle handle, int mode, int operations, const void *alpha, const void *beta,
                          const void *parameters_alpha, const void *parameters_beta, Shape x_shape,
                          const void *x, Shape y_shape, const void *y, Shape dy_shape, const void *dy,
                          Shape dz_shape, void *dz, Shape dx_shape, void *dx, Shape parameters,
                          const void *scale, const void *bias, void *dscale, void *dbias, double epsilon,
                          auto... rest) {
  norm_backward(handle, mode, operations, 0, alpha, beta, parameters_alpha, parameters_beta, x_shape, x,
                y_shape, y, dy_shape, dy, dz_shape, dz, dx_shape, dx, parameters, scale, bias, dscale, dbias,
                epsilon, parameters, rest..., 1);
}

void batch_backward(Handle handle, int mode, const void *alpha, const void *beta,
                    const void *parameters_alpha, const void *parameters_beta, Shape x_shape, const void *x,
                    Shape dy_shape, const void *dy, Shape dx_shape, void *dx, Shape parameters,
                    const void *scale, auto... rest) {
  batch_backward_fused(handle, mode, CUDNN_BATCHNORM_OPS_BN, alpha, beta, parameters_alpha, parameters_beta,
                       x_shape, x, nullptr, nullptr, dy_shape, dy, nullptr, nullptr, dx_shape, dx, parameters,
                       scale, nullptr, rest..., nullptr, nullptr, 0, nullptr, 0);
}

}  // namespace scalepy::cuda_x::cudnn
