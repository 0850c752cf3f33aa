#include "cuda_x/cudnn/statistics.h"

#include "cuda_x/cudnn/cells.h"
#include "cuda_x/cudnn/elements.h"

namespace scalepy::cuda_x::cudnn {
namespace {

template <class T> struct Pair {
  T first, second;
};

// Of x: the maximum, and the sum of exp(x - maximum).
template <class T> struct Exponentials {
  __device__ Pair<T> nothing() const { return {-INFINITY, 0}; }
  __device__ Pair<T> read(Cells<4> cells) const { return {cells[0].get<T>(), 1}; }
  __device__ Pair<T> merge(Pair<T> a, Pair<T> b) const {
    const Pair<T> high = a.first > b.first ? a : b, low = a.first > b.first ? b : a;
    return {high.first,
            high.second + (low.first == -INFINITY ? 0 : low.second * exp(low.first - high.first))};
  }
  __device__ void finish(Pair<T> state, Cells<4> cells) const {
    cells[1].set(state.first);
    cells[2].set(log(state.second));
    cells[3].set(state.first + log(state.second));
  }
};

// Of x and its mean: the variance.
template <class T> struct Squares {
  long count;

  __device__ T nothing() const { return 0; }
  __device__ T read(Cells<3> cells) const {
    const T distance = cells[0].get<T>() - cells[1].get<T>();
    return distance * distance;
  }
  __device__ T merge(T a, T b) const { return a + b; }
  __device__ void finish(T sum, Cells<3> cells) const { cells[2].set(sum / count); }
};

template <class T, int Count> __device__ T normalised(Cells<Count> cells) {
  return (cells[1].template get<T>() - cells[2].template get<T>()) * cells[3].template get<T>();
}

// Of dy, x, its moments and a scale: the sums of the scaled dy, and of that times the normalised x.
template <class T> struct Projections {
  Blend blend;

  __device__ Pair<T> nothing() const { return {0, 0}; }
  __device__ Pair<T> read(Cells<7> cells) const {
    const T gradient = cells[0].get<T>() * cells[4].get<T>();
    return {gradient, gradient * normalised<T>(cells)};
  }
  __device__ Pair<T> merge(Pair<T> a, Pair<T> b) const { return {a.first + b.first, a.second + b.second}; }
  __device__ void finish(Pair<T> sums, Cells<7> cells) const {
    cells[5].set(sums.first, blend);
    cells[6].set(sums.second, blend);
  }
};

// Several measures of each group, of which `measure` gives one.
Tensor measures(int count, Type arithmetic, Sizes groups) {
  groups.insert(groups.begin(), count);
  return packed(arithmetic, groups);
}

Tensor measure(const Tensor &all, int number) { return all.slice(0, number, 1).without_axis(0); }

void move_towards(cudaStream_t stream, const Tensor &next, const Tensor &last, const Tensor &aim,
                  double factor, const Tensor &momentum) {
  for_each_element<double>(stream, {next, last, aim, momentum}, [=] __device__(Cells<4> cells) {
    const double share = cells[3].get<double>(), moved = share * factor * cells[2].get<double>();
    cells[0].set(share == 1 ? moved : moved + (1 - share) * cells[1].get<double>());
  });
}

}  // namespace

void invert_deviation(cudaStream_t stream, const Tensor &result, const Tensor &variance,
                      const Tensor &epsilon) {
  apply(stream, {CUDNN_POINTWISE_ADD}, result, variance, epsilon);
  apply(stream, {CUDNN_POINTWISE_RSQRT}, result, result);
}

void softmax(cudaStream_t stream, bool as_logarithm, const Tensor &y, const Tensor &totals, const Tensor &x,
             Blend blend) {
  require(x.sizes == y.sizes);
  const Temporary both(stream, measures(2, arithmetic_for({x.type, y.type}), totals.sizes));
  const Tensor maximum = measure(both, 0), rest = measure(both, 1);
  with_arithmetic(both.type, [&]<class T>(T) {
    fold<T>(stream, totals.sizes, {x, maximum, rest, totals}, Exponentials<T>());
    for_each_element<T>(stream, {y, x, maximum, rest}, [=] __device__(Cells<4> cells) {
      const T logarithm = cells[1].get<T>() - cells[2].get<T>() - cells[3].get<T>();
      cells[0].set(as_logarithm ? logarithm : exp(logarithm), blend);
    });
  });
}

Measured::Measured(cudaStream_t stream, const Sizes &groups, const Tensor &x, bool is_centred,
                   const Tensor &epsilon, const Running &running)
    : memory_(stream, measures(3, arithmetic_for({x.type, epsilon.type, running.momentum.type}), groups)) {
  mean = is_centred ? measure(memory_, 0) : uniform(0);
  inverse_deviation = measure(memory_, 1);
  const Tensor variance = measure(memory_, 2);
  const long count = x.count() / variance.count();
  if (is_centred) reduce(stream, {CUDNN_REDUCE_TENSOR_AVG}, mean, x);
  with_arithmetic(memory_.type,
                  [&]<class T>(T) { fold<T>(stream, groups, {x, mean, variance}, Squares<T>{count}); });
  if (running.next_mean.is_in_memory())
    move_towards(stream, running.next_mean, running.mean, mean, 1, running.momentum);
  if (running.next_variance.is_in_memory()) {
    const double unbiased = count / std::max(count - 1., 1.);
    move_towards(stream, running.next_variance, running.variance, variance, unbiased, running.momentum);
  }
  invert_deviation(stream, inverse_deviation, variance, epsilon);
}

void normalise(cudaStream_t stream, const Tensor &y, const Tensor &x, const Moments &moments,
               const Tensor &scale, const Tensor &bias, Blend blend) {
  require(x.sizes == y.sizes);
  with_arithmetic(arithmetic_for({x.type, y.type, scale.type, moments.inverse_deviation.type}), [&]<class T>(
                                                                                                    T) {
    for_each_element<T>(stream, {y, x, moments.mean, moments.inverse_deviation, scale, bias},
                        [=] __device__(Cells<6> cells) {
                          cells[0].set(normalised<T>(cells) * cells[4].get<T>() + cells[5].get<T>(), blend);
                        });
  });
}

void normalise_backward(cudaStream_t stream, const Gradients &gradients, const Tensor &dy, const Tensor &x,
                        const Moments &moments, bool is_centred, const Tensor &scale) {
  const auto &[mean, inverse] = moments;
  require(x.sizes == dy.sizes && x.sizes == gradients.x.sizes);
  const Temporary both(stream, measures(2, arithmetic_for({x.type, dy.type, inverse.type}), inverse.sizes));
  const Tensor average = is_centred ? measure(both, 0) : uniform(0), along_x = measure(both, 1);
  const Blend blend = gradients.of_x, as_average = {double(inverse.count()) / x.count()};
  with_arithmetic(both.type, [&]<class T>(T) {
    fold<T>(stream, inverse.sizes, {dy, x, mean, inverse, scale, average, along_x},
            Projections<T>{as_average});
    if (gradients.scale.is_in_memory() || gradients.bias.is_in_memory()) {
      fold<T>(stream, scale.sizes, {dy, x, mean, inverse, uniform(1), gradients.bias, gradients.scale},
              Projections<T>{gradients.of_parameters});
    }
    for_each_element<T>(stream, {gradients.x, x, mean, inverse, scale, dy, average, along_x},
                        [=] __device__(Cells<8> cells) {
                          const T free = cells[5].get<T>() * cells[4].get<T>() - cells[6].get<T>() -
                                         normalised<T>(cells) * cells[7].get<T>();
                          cells[0].set(free * cells[3].get<T>(), blend);
                        });
  });
}

}  // namespace scalepy::cuda_x::cudnn
