// Arithmetic is in floats, or in doubles where the data need them, whatever precision a descriptor allows.
#include "cuda_x/cudnn/graph_operations.h"

#include "cuda_x/cudnn/elements.h"
#include "cuda_x/cudnn/miopen.h"
#include "cuda_x/cudnn/statistics.h"
#include "cuda_x/cudnn/walks.h"

namespace scalepy::cuda_x::cudnn {
namespace {

// One of the kinds of convolution, by its names for the same attributes.
struct ConvolutionNames {
  Wanted wanted;
  Attribute alpha, beta, settings, x, w, y;
};

Action convolution(Operation &operation, const ConvolutionNames &names) {
  const auto operand = [&](Wanted which, Attribute name) {
    return which == names.wanted ? operation.output(name) : operation.input(name);
  };
  const Operand x = operand(Wanted::x, names.x), w = operand(Wanted::w, names.w),
                y = operand(Wanted::y, names.y);
  Reader settings(operation.child(names.settings, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR));
  const Sizes before = settings.integers(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS),
              after = settings.integers(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS),
              strides = settings.integers(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES),
              dilations = settings.integers(CUDNN_ATTR_CONVOLUTION_DILATIONS);
  const size_t rank = settings.integer(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS);
  require(std::min({before.size(), after.size(), strides.size(), dilations.size()}) >= rank);
  Convolution problem = {names.wanted,
                         x.shape,
                         w.shape,
                         y.shape,
                         {},
                         settings.integer(CUDNN_ATTR_CONVOLUTION_CONV_MODE) == CUDNN_CONVOLUTION,
                         {operation.number(names.alpha, 1), operation.number(names.beta, 0)}};
  for (size_t axis = 0; axis < rank; ++axis) {
    require(strides[axis] > 0 && dilations[axis] > 0);
    problem.slides.push_back({as_index(before[axis]), as_index(strides[axis]), as_index(dilations[axis])});
  }
  problem.check();
  for (size_t axis = 0; axis < rank; ++axis)
    require(y.shape.sizes[2 + axis] ==
            problem.slides[axis].outputs(x.shape.sizes[2 + axis], w.shape.sizes[2 + axis], after[axis]));
  return [=](const Run &run) {
    convolve_by_best(run.handle, {problem.wanted, run[x], run[w], run[y], problem.slides,
                                  problem.flips_filter, problem.blend});
  };
}

double parameter_of(cudnnPointwiseMode_t mode, Reader &settings) {
  switch (mode) {
    case CUDNN_POINTWISE_ELU_FWD:
    case CUDNN_POINTWISE_ELU_BWD: return settings.number(CUDNN_ATTR_POINTWISE_ELU_ALPHA, 1);
    case CUDNN_POINTWISE_SOFTPLUS_FWD:
    case CUDNN_POINTWISE_SOFTPLUS_BWD: return settings.number(CUDNN_ATTR_POINTWISE_SOFTPLUS_BETA, 1);
    case CUDNN_POINTWISE_SWISH_FWD:
    case CUDNN_POINTWISE_SWISH_BWD: return settings.number(CUDNN_ATTR_POINTWISE_SWISH_BETA, 1);
    default: return settings.number(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP_SLOPE, 0);
  }
}

Action pointwise(Operation &operation) {
  Reader settings(
      operation.child(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, CUDNN_BACKEND_POINTWISE_DESCRIPTOR));
  const auto mode = cudnnPointwiseMode_t(settings.integer(CUDNN_ATTR_POINTWISE_MODE));
  Pointwise function = {mode,
                        operation.number(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA1, 1),
                        operation.number(CUDNN_ATTR_OPERATION_POINTWISE_ALPHA2, 1),
                        parameter_of(mode, settings),
                        settings.number(CUDNN_ATTR_POINTWISE_RELU_LOWER_CLIP, 0),
                        settings.number(CUDNN_ATTR_POINTWISE_RELU_UPPER_CLIP, INFINITY)};
  const bool is_gradient = mode >= CUDNN_POINTWISE_RELU_BWD && mode <= CUDNN_POINTWISE_GELU_APPROX_TANH_BWD;
  Operand first = operation.input(is_gradient ? CUDNN_ATTR_OPERATION_POINTWISE_DYDESC
                                              : CUDNN_ATTR_OPERATION_POINTWISE_XDESC);
  const Operand second = operation.input(
                    is_gradient ? CUDNN_ATTR_OPERATION_POINTWISE_XDESC : CUDNN_ATTR_OPERATION_POINTWISE_BDESC,
                    0),
                third = operation.input(CUDNN_ATTR_OPERATION_POINTWISE_TDESC, 0),
                result = operation.output(is_gradient ? CUDNN_ATTR_OPERATION_POINTWISE_DXDESC
                                                      : CUDNN_ATTR_OPERATION_POINTWISE_YDESC);
  if (mode == CUDNN_POINTWISE_GEN_INDEX) {
    first = {index_along(result.shape.sizes, settings.integer(CUDNN_ATTR_POINTWISE_AXIS))};
    function.mode = CUDNN_POINTWISE_IDENTITY;
  }
  require(is_known(function.mode), Problem::not_supported);
  for (const Operand &input : operation.inputs) input.shape.broadcast(result.shape.sizes);
  return
      [=](const Run &run) { apply(run.stream, function, run[result], run[first], run[second], run[third]); };
}

Action reduction(Operation &operation) {
  Reader settings(operation.child(CUDNN_ATTR_OPERATION_REDUCTION_DESC, CUDNN_BACKEND_REDUCTION_DESCRIPTOR));
  const Reduction kind = {cudnnReduceTensorOp_t(settings.integer(CUDNN_ATTR_REDUCTION_OPERATOR))};
  const Operand x = operation.input(CUDNN_ATTR_OPERATION_REDUCTION_XDESC),
                y = operation.output(CUDNN_ATTR_OPERATION_REDUCTION_YDESC);
  return [=](const Run &run) {
    Tensor result = run[y], source = run[x];
    match_groups(result, source);
    reduce(run.stream, kind, result, source);
  };
}

// The elements keep their order in memory, so strides can make it a transposition.
Action reshape(Operation &operation) {
  const Operand x = operation.input(CUDNN_ATTR_OPERATION_RESHAPE_XDESC),
                y = operation.output(CUDNN_ATTR_OPERATION_RESHAPE_YDESC);
  require(x.shape.count() == y.shape.count());
  return [=](const Run &run) {
    const Tensor result = run[y], as_source = x.shape.dense(result.type);
    if (result.bytes() == as_source.bytes()) return copy(run.stream, as_source.at(result.data), run[x]);
    const Temporary middle(run.stream, as_source);
    copy(run.stream, middle, run[x]);
    copy(run.stream, result, result.dense(result.type).at(middle.data));
  };
}

// Replaces what lies beyond each batch's length, along the rows (-2) or the columns (-1).
void mask(const Run &run, const Tensor &result, const Tensor &source, int axis, const Operand &lengths,
          double padding = 0) {
  apply(run.stream, {.mode = keep_if_less, .parameter = padding}, result, source,
        index_along(result.sizes, result.rank() + axis), run[lengths]);
}

// Lengths that are not given are infinite. Whatever lies beyond the others may be NaN, so it is never
// multiplied.
void multiply_within(const Run &run, const Tensor &c, const Tensor &a, const Tensor &b, const Operand &rows,
                     const Operand &columns, const Operand &depths) {
  if (depths.exists()) {
    const Temporary left(run.stream, a.dense(a.type)), right(run.stream, b.dense(b.type));
    mask(run, left, a, -1, depths);
    mask(run, right, b, -2, depths);
    multiply_matrices(run.stream, c, left, right);
  } else {
    multiply_matrices(run.stream, c, a, b);
  }
  if (rows.exists()) mask(run, c, c, -2, rows);
  if (columns.exists()) mask(run, c, c, -1, columns);
}

Action matmul(Operation &operation) {
  Reader settings(operation.child(CUDNN_ATTR_OPERATION_MATMUL_DESC, CUDNN_BACKEND_MATMUL_DESCRIPTOR));
  require(settings.number(CUDNN_ATTR_MATMUL_PADDING_VALUE, 0) == 0, Problem::not_supported);
  const Operand a = operation.input(CUDNN_ATTR_OPERATION_MATMUL_ADESC),
                b = operation.input(CUDNN_ATTR_OPERATION_MATMUL_BDESC),
                rows = operation.input(CUDNN_ATTR_OPERATION_MATMUL_GEMM_M_OVERRIDE_DESC, INFINITY),
                columns = operation.input(CUDNN_ATTR_OPERATION_MATMUL_GEMM_N_OVERRIDE_DESC, INFINITY),
                depths = operation.input(CUDNN_ATTR_OPERATION_MATMUL_GEMM_K_OVERRIDE_DESC, INFINITY),
                c = operation.output(CUDNN_ATTR_OPERATION_MATMUL_CDESC);
  return [=](const Run &run) { multiply_within(run, run[c], run[a], run[b], rows, columns, depths); };
}

Action attention(Operation &operation) {
  const Operand queries = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_QDESC),
                keys = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_KDESC),
                values = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_VDESC),
                scale = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_SCALEDESC, 1),
                query_counts = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_QDESC, INFINITY),
                key_counts = operation.input(CUDNN_ATTR_OPERATION_SDPA_FWD_SEQ_LEN_KVDESC, INFINITY),
                result = operation.output(CUDNN_ATTR_OPERATION_SDPA_FWD_ODESC),
                totals = operation.output_if_wanted(CUDNN_ATTR_OPERATION_SDPA_FWD_STATSDESC);
  require(queries.shape.rank() == 4 && keys.shape.rank() == 4);
  return [=](const Run &run) {
    Sizes sizes = queries.shape.sizes;
    sizes[3] = 1;
    const Temporary logarithms(run.stream, packed(CUDNN_DATA_FLOAT, sizes));
    sizes[3] = keys.shape.sizes[2];
    const Temporary scores(run.stream, packed(CUDNN_DATA_FLOAT, sizes)),
        shares(run.stream, packed(values.shape.type, sizes));
    multiply_within(run, scores, run[queries], run[keys].transposed(), query_counts, {}, {});
    apply(run.stream, {CUDNN_POINTWISE_MUL}, scores, scores, run[scale]);
    if (key_counts.exists()) mask(run, scores, scores, -1, key_counts, -INFINITY);
    softmax(run.stream, false, shares, logarithms, scores, {});
    multiply_within(run, run[result], shares, run[values], query_counts, {}, key_counts);
    if (totals.exists()) copy(run.stream, run[totals], logarithms);
  };
}

Action random_numbers(Operation &operation) {
  Reader settings(operation.child(CUDNN_ATTR_OPERATION_RNG_DESC, CUDNN_BACKEND_RNG_DESCRIPTOR));
  const auto kind = cudnnRngDistribution_t(settings.integer(CUDNN_ATTR_RNG_DISTRIBUTION));
  Distribution distribution = {kind, settings.number(CUDNN_ATTR_RNG_BERNOULLI_DIST_PROBABILITY, 0)};
  if (kind == CUDNN_RNG_DISTRIBUTION_UNIFORM)
    distribution = {kind, settings.number(CUDNN_ATTR_RNG_UNIFORM_DIST_MINIMUM, 0),
                    settings.number(CUDNN_ATTR_RNG_UNIFORM_DIST_MAXIMUM, 1)};
  if (kind == CUDNN_RNG_DISTRIBUTION_NORMAL)
    distribution = {kind, settings.number(CUDNN_ATTR_RNG_NORMAL_DIST_MEAN, 0),
                    settings.number(CUDNN_ATTR_RNG_NORMAL_DIST_STANDARD_DEVIATION, 1)};
  constexpr Attribute of_seed = CUDNN_ATTR_OPERATION_RNG_SEED;
  const bool is_tensor = operation.has(of_seed) && !operation.value(of_seed).descriptors.empty();
  const Operand seed = is_tensor ? operation.input(of_seed) : Operand{uniform(operation.integer(of_seed, 0))},
                offset = operation.input(CUDNN_ATTR_OPERATION_RNG_OFFSET_DESC, 0),
                y = operation.output(CUDNN_ATTR_OPERATION_RNG_YDESC);
  return [=](const Run &run) { draw(run.stream, distribution, run[y], run[seed], run[offset]); };
}

// The shape of the moments. Where the graph has none, the mode says which axes they span.
Sizes groups_of(long mode, const Operand &inverse, const Operand &x, const Operand &scale) {
  require(mode >= CUDNN_LAYER_NORM && mode <= CUDNN_ADA_LAYER_NORM && mode != CUDNN_GROUP_NORM,
          Problem::not_supported);
  if (inverse.exists()) return inverse.shape.sizes;
  Sizes sizes = x.shape.sizes;
  require(scale.shape.rank() == x.shape.rank());
  for (int axis = 0; axis < x.shape.rank(); ++axis) {
    const bool is_spanned = mode == CUDNN_BATCH_NORM ? axis != 1
                            : mode == CUDNN_INSTANCE_NORM
                                ? axis > 1
                                : scale.shape.sizes[axis] != 1 && (axis > 0 || mode != CUDNN_ADA_LAYER_NORM);
    if (is_spanned) sizes[axis] = 1;
  }
  return sizes;
}

Action norm_forward(Operation &operation) {
  const long mode = operation.integer(CUDNN_ATTR_OPERATION_NORM_FWD_MODE);
  const bool has_moments =
      operation.integer(CUDNN_ATTR_OPERATION_NORM_FWD_PHASE) == CUDNN_NORM_FWD_INFERENCE &&
      mode == CUDNN_BATCH_NORM;
  const auto moment = [&](Attribute name) {
    return has_moments ? operation.input(name) : operation.output_if_wanted(name);
  };
  const Operand x = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_XDESC),
                y = operation.output(CUDNN_ATTR_OPERATION_NORM_FWD_YDESC),
                scale = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_SCALE_DESC, 1),
                bias = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_BIAS_DESC, 0),
                mean = moment(CUDNN_ATTR_OPERATION_NORM_FWD_MEAN_DESC),
                inverse = moment(CUDNN_ATTR_OPERATION_NORM_FWD_INV_VARIANCE_DESC);
  if (has_moments)
    return [=](const Run &run) {
      normalise(run.stream, run[y], run[x], {run[mean], run[inverse]}, run[scale], run[bias]);
    };
  const Operand epsilon = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_EPSILON_DESC),
                momentum = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_EXP_AVG_FACTOR_DESC, 0),
                last_mean = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_INPUT_RUNNING_MEAN_DESC, 0),
                last_variance = operation.input(CUDNN_ATTR_OPERATION_NORM_FWD_INPUT_RUNNING_VAR_DESC, 0),
                next_mean =
                    operation.output_if_wanted(CUDNN_ATTR_OPERATION_NORM_FWD_OUTPUT_RUNNING_MEAN_DESC),
                next_variance =
                    operation.output_if_wanted(CUDNN_ATTR_OPERATION_NORM_FWD_OUTPUT_RUNNING_VAR_DESC);
  const Sizes groups = groups_of(mode, inverse, x, scale);
  return [=](const Run &run) {
    const Measured measured(
        run.stream, groups, run[x], mode != CUDNN_RMS_NORM, run[epsilon],
        {run[momentum], run[last_mean], run[last_variance], run[next_mean], run[next_variance]});
    if (mean.exists()) copy(run.stream, run[mean], measured.mean);
    if (inverse.exists()) copy(run.stream, run[inverse], measured.inverse_deviation);
    normalise(run.stream, run[y], run[x], measured, run[scale], run[bias]);
  };
}

Action norm_backward(Operation &operation) {
  const long mode = operation.integer(CUDNN_ATTR_OPERATION_NORM_BWD_MODE);
  const Operand x = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_XDESC),
                dy = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_DYDESC),
                scale = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_SCALE_DESC),
                mean = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_MEAN_DESC, 0),
                inverse = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_INV_VARIANCE_DESC, 0),
                epsilon = operation.input(CUDNN_ATTR_OPERATION_NORM_BWD_EPSILON_DESC, 0),
                dx = operation.output(CUDNN_ATTR_OPERATION_NORM_BWD_DXDESC),
                dscale = operation.output_if_wanted(CUDNN_ATTR_OPERATION_NORM_BWD_DSCALE_DESC),
                dbias = operation.output_if_wanted(CUDNN_ATTR_OPERATION_NORM_BWD_DBIAS_DESC);
  const Sizes groups = groups_of(mode, inverse, x, scale);
  const bool is_centred = mode != CUDNN_RMS_NORM;
  require(inverse.exists() ? mean.exists() == is_centred : epsilon.exists());
  return [=](const Run &run) {
    std::optional<Measured> measured;
    const Moments moments =
        inverse.exists() ? Moments{run[mean], run[inverse]}
                         : Moments(measured.emplace(run.stream, groups, run[x], is_centred, run[epsilon]));
    normalise_backward(run.stream, {run[dx], run[dscale], run[dbias]}, run[dy], run[x], moments, is_centred,
                       run[scale]);
  };
}

}  // namespace

Action action_of(Operation &operation) {
  switch (operation.type()) {
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR:
      return convolution(
          operation,
          {Wanted::y, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
           CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
           CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
           CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y});
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
      return convolution(
          operation,
          {Wanted::x, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
           CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA,
           CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
           CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY});
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR:
      return convolution(operation, {Wanted::w, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
                                     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA,
                                     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
                                     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
                                     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
                                     CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY});
    case CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR: return pointwise(operation);
    case CUDNN_BACKEND_OPERATION_REDUCTION_DESCRIPTOR: return reduction(operation);
    case CUDNN_BACKEND_OPERATION_RESHAPE_DESCRIPTOR: return reshape(operation);
    case CUDNN_BACKEND_OPERATION_MATMUL_DESCRIPTOR: return matmul(operation);
    case CUDNN_BACKEND_OPERATION_SDPA_FWD_DESCRIPTOR: return attention(operation);
    case CUDNN_BACKEND_OPERATION_RNG_DESCRIPTOR: return random_numbers(operation);
    case CUDNN_BACKEND_OPERATION_NORM_FORWARD_DESCRIPTOR: return norm_forward(operation);
    case CUDNN_BACKEND_OPERATION_NORM_BACKWARD_DESCRIPTOR: return norm_backward(operation);
    default: fail(Problem::not_supported);
  }
}

}  // namespace scalepy::cuda_x::cudnn
