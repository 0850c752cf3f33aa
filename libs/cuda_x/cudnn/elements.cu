#include "cuda_x/cudnn/elements.h"

#include "cuda_x/cudnn/cells.h"

namespace scalepy::cuda_x::cudnn {
namespace {

template <class T> __device__ T logistic(T x) { return 1 / (1 + exp(-x)); }

// An activation's value and slope.
template <class T> struct Point {
  T value, slope;
};

template <class T> __device__ Point<T> activate(cudnnPointwiseMode_t mode, const Pointwise &function, T x) {
  const T parameter = function.parameter, least = function.least, most = function.most;
  switch (mode) {
    case CUDNN_POINTWISE_RELU_FWD:
      if (x != x && function.keeps_nan) return {x, x};
      if (x > least) return x < most ? Point<T>{x, 1} : Point<T>{most, 0};
      return {parameter == 0 ? least : least + parameter * (x - least), parameter};
    case CUDNN_POINTWISE_TANH_FWD: {
      const T y = tanh(x);
      return {y, 1 - y * y};
    }
    case CUDNN_POINTWISE_ELU_FWD: {
      const T y = parameter * expm1(x);
      return x > 0 ? Point<T>{x, 1} : Point<T>{y, y + parameter};
    }
    case CUDNN_POINTWISE_GELU_FWD: {
      const T share = (1 + erf(x * T(M_SQRT1_2))) / 2;
      return {x * share, share + x * exp(-x * x / 2) * T(M_2_SQRTPI * M_SQRT1_2 / 2)};
    }
    case CUDNN_POINTWISE_SOFTPLUS_FWD:
      return {(fmax(parameter * x, T(0)) + log1p(exp(-fabs(parameter * x)))) / parameter,
              logistic(parameter * x)};
    default: break;
  }
  // The others are made of the logistic function: (1 + tanh(u)) / 2 is that of 2u.
  constexpr T root = 2 * M_2_SQRTPI * M_SQRT1_2, cubic = 0.044715;
  const bool is_gelu = mode == CUDNN_POINTWISE_GELU_APPROX_TANH_FWD,
             is_plain = mode == CUDNN_POINTWISE_SIGMOID_FWD;
  const T y = logistic(is_gelu ? root * (x + cubic * x * x * x) : is_plain ? x : parameter * x);
  if (is_plain) return {y, y * (1 - y)};
  return {x * y, y + x * y * (1 - y) * (is_gelu ? root * (1 + 3 * cubic * x * x) : parameter)};
}

template <class T> __device__ T evaluate(const Pointwise &function, T a, T b, T c) {
  const bool gives_nan = function.keeps_nan && (a != a || b != b);
  switch (int(function.mode)) {
    case CUDNN_POINTWISE_IDENTITY: return a;
    case CUDNN_POINTWISE_ADD: return a + b;
    case CUDNN_POINTWISE_SUB: return a - b;
    case CUDNN_POINTWISE_MUL: return a * b;
    case CUDNN_POINTWISE_DIV: return a / b;
    case CUDNN_POINTWISE_MOD: return fmod(a, b);
    case CUDNN_POINTWISE_POW: return pow(a, b);
    case CUDNN_POINTWISE_ATAN2: return atan2(a, b);
    case CUDNN_POINTWISE_ADD_SQUARE: return a + b * b;
    case CUDNN_POINTWISE_MIN: return gives_nan ? a + b : fmin(a, b);
    case CUDNN_POINTWISE_MAX: return gives_nan ? a + b : fmax(a, b);
    case CUDNN_POINTWISE_ABS: return fabs(a);
    case CUDNN_POINTWISE_NEG: return -a;
    case CUDNN_POINTWISE_CEIL: return ceil(a);
    case CUDNN_POINTWISE_FLOOR: return floor(a);
    case CUDNN_POINTWISE_RECIPROCAL: return 1 / a;
    case CUDNN_POINTWISE_SQRT: return sqrt(a);
    case CUDNN_POINTWISE_RSQRT: return rsqrt(a);
    case CUDNN_POINTWISE_EXP: return exp(a);
    case CUDNN_POINTWISE_LOG: return log(a);
    case CUDNN_POINTWISE_ERF: return erf(a);
    case CUDNN_POINTWISE_SIN:
    case CUDNN_POINTWISE_COS:
    case CUDNN_POINTWISE_TAN: {
      T sine, cosine;
      sincos(a, &sine, &cosine);
      if (function.mode == CUDNN_POINTWISE_TAN) return sine / cosine;
      return function.mode == CUDNN_POINTWISE_SIN ? sine : cosine;
    }
    case CUDNN_POINTWISE_CMP_EQ: return a == b;
    case CUDNN_POINTWISE_CMP_NEQ: return a != b;
    case CUDNN_POINTWISE_CMP_GT: return a > b;
    case CUDNN_POINTWISE_CMP_GE: return a >= b;
    case CUDNN_POINTWISE_CMP_LT: return a < b;
    case CUDNN_POINTWISE_CMP_LE: return a <= b;
    case CUDNN_POINTWISE_LOGICAL_AND: return a != 0 && b != 0;
    case CUDNN_POINTWISE_LOGICAL_OR: return a != 0 || b != 0;
    case CUDNN_POINTWISE_LOGICAL_NOT: return a == 0;
    case CUDNN_POINTWISE_BINARY_SELECT: return c != 0 ? a : b;
    case sigmoid_gradient_by_result: return a * b * (1 - b);
    case tanh_gradient_by_result: return a * (1 - b * b);
    case elu_gradient_by_result: return b > 0 ? a : a * (b + T(function.parameter));
    case keep_if_less: return b < c ? a : T(function.parameter);
  }
  constexpr int to_gradient = CUDNN_POINTWISE_RELU_BWD - CUDNN_POINTWISE_RELU_FWD;
  const bool is_gradient = function.mode >= CUDNN_POINTWISE_RELU_BWD;
  const auto mode = cudnnPointwiseMode_t(function.mode - (is_gradient ? to_gradient : 0));
  const Point<T> point = activate(mode, function, is_gradient ? b : a);
  if (!is_gradient) return point.value;
  return point.slope == 0 ? 0 : a * point.slope;
}

template <class T> struct Reducer {
  struct State {
    T value;
    unsigned index;
  };

  Reduction reduction;
  Blend blend;
  long count;

  __device__ bool is(cudnnReduceTensorOp_t operation) const { return reduction.operation == operation; }
  __device__ bool multiplies() const {
    return is(CUDNN_REDUCE_TENSOR_MUL) || is(CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS);
  }
  __device__ bool takes_magnitudes() const {
    return is(CUDNN_REDUCE_TENSOR_AMAX) || is(CUDNN_REDUCE_TENSOR_NORM1);
  }
  __device__ bool chooses() const {
    return is(CUDNN_REDUCE_TENSOR_MIN) || is(CUDNN_REDUCE_TENSOR_MAX) || is(CUDNN_REDUCE_TENSOR_AMAX);
  }

  __device__ State nothing() const {
    if (chooses()) return {is(CUDNN_REDUCE_TENSOR_MIN) ? INFINITY : -INFINITY, ~0u};
    return {T(multiplies()), 0};
  }

  __device__ State read(Cells<4> cells) const {
    T value = cells[0].get<T>();
    if (takes_magnitudes()) value = fabs(value);
    if (is(CUDNN_REDUCE_TENSOR_NORM2)) value *= value;
    if (is(CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS) && value == 0) value = 1;
    return {value, unsigned(cells[2].offset)};
  }

  __device__ State merge(State a, State b) const {
    if (!chooses()) return {multiplies() ? a.value * b.value : a.value + b.value, 0};
    if (isnan(a.value) != isnan(b.value)) return bool(isnan(a.value)) == reduction.keeps_nan ? a : b;
    if (a.value == b.value || isnan(a.value)) return a.index < b.index ? a : b;
    return (a.value < b.value) == is(CUDNN_REDUCE_TENSOR_MIN) ? a : b;
  }

  __device__ void finish(State state, Cells<4> cells) const {
    if (is(CUDNN_REDUCE_TENSOR_AVG)) state.value /= count;
    if (is(CUDNN_REDUCE_TENSOR_NORM2)) state.value = sqrt(state.value);
    cells[1].set(state.value, blend);
    if (reduction.indices && chooses()) reduction.indices[cells[3].offset] = state.index;
  }
};

// The last step of SplitMix64.
__device__ uint64_t scrambled(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

__device__ uint64_t bits_of(Cell cell) {
  return cell.type == CUDNN_DATA_INT64 ? cell.as<long>() : long(cell.get<double>());
}

}  // namespace

bool is_known(cudnnPointwiseMode_t mode) {
  const auto is_among = [&](int first, int last) { return mode >= first && mode <= last; };
  return is_among(CUDNN_POINTWISE_ADD, CUDNN_POINTWISE_ATAN2) ||
         is_among(CUDNN_POINTWISE_RELU_FWD, CUDNN_POINTWISE_GELU_APPROX_TANH_FWD) ||
         is_among(CUDNN_POINTWISE_RELU_BWD, CUDNN_POINTWISE_GELU_APPROX_TANH_BWD) ||
         is_among(CUDNN_POINTWISE_CMP_EQ, CUDNN_POINTWISE_CMP_LE) ||
         is_among(CUDNN_POINTWISE_LOGICAL_AND, CUDNN_POINTWISE_LOGICAL_NOT) ||
         mode == CUDNN_POINTWISE_BINARY_SELECT;
}

void apply(cudaStream_t stream, Pointwise function, const Tensor &result, const Tensor &first,
           const Tensor &second, const Tensor &third, Blend blend) {
  with_arithmetic(arithmetic_for({result.type, first.type, second.type, third.type}), [&]<class T>(T) {
    for_each_element<T>(stream, {result, first, second, third}, [=] __device__(Cells<4> cells) {
      const T a = T(function.first_scale) * cells[1].get<T>(),
              b = T(function.second_scale) * cells[2].get<T>();
      cells[0].set(evaluate(function, a, b, cells[3].get<T>()), blend);
    });
  });
}

void copy(cudaStream_t stream, const Tensor &result, const Tensor &source, Blend blend) {
  with_arithmetic(arithmetic_for({result.type, source.type}), [&]<class T>(T) {
    for_each_element<T>(stream, {result, source},
                        [=] __device__(Cells<2> cells) { cells[0].set(cells[1].get<T>(), blend); });
  });
}

void reduce(cudaStream_t stream, Reduction reduction, const Tensor &result, const Tensor &source,
            Blend blend) {
  require(result.rank() == source.rank() &&
          unsigned(reduction.operation) <= CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS);
  Tensor places = uniform(0), targets = uniform(0);
  if (reduction.indices) {
    Sizes folded = source.sizes;
    for (int axis = 0; axis < source.rank(); ++axis)
      folded[axis] = result.sizes[axis] == 1 ? folded[axis] : 1;
    places = packed(counting_type, folded);
    targets = packed(counting_type, result.sizes);
  }
  with_arithmetic(arithmetic_for({result.type, source.type}), [&]<class T>(T) {
    fold<T>(stream, result.sizes, {source, result, places, targets},
            Reducer<T>{reduction, blend, source.count() / result.count()});
  });
}

void draw(cudaStream_t stream, Distribution distribution, const Tensor &result, const Tensor &seed,
          const Tensor &offset) {
  const Tensor places = packed(counting_type, result.sizes);
  for_each_element<double>(stream, {result, places, seed, offset}, [=] __device__(Cells<4> cells) {
    constexpr uint64_t step = 0x9e3779b97f4a7c15;
    const uint64_t start = scrambled(scrambled(bits_of(cells[2]) + step) + step * bits_of(cells[3]));
    const uint64_t bits = scrambled(start + step * cells[1].offset);
    // Both are strictly between 0 and 1.
    const float share = ((bits >> 41) + 0.5f) * 0x1p-23f, turn = ((bits & 0x7fffff) + 0.5f) * 0x1p-23f;
    const auto [kind, first, second] = distribution;
    cells[0].set<double>(kind == CUDNN_RNG_DISTRIBUTION_BERNOULLI ? share < first
                         : kind == CUDNN_RNG_DISTRIBUTION_UNIFORM
                             ? first + (second - first) * share
                             : first + second * sqrtf(-2 * logf(share)) * cospif(2 * turn));
  });
}

void upload(cudaStream_t stream, int *target, const int *numbers, size_t count) {
  struct {
    int numbers[256];
  } part = {};
  for (size_t first = 0; first < count; first += std::size(part.numbers)) {
    const size_t length = min(count - first, std::size(part.numbers));
    std::copy_n(numbers + first, length, part.numbers);
    for_each(stream, length, [=] __device__(size_t index) { target[first + index] = part.numbers[index]; });
  }
}

}  // namespace scalepy::cuda_x::cudnn
