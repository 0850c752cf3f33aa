#include "cuda_x/cudnn/neighbours.h"

#include "cuda_x/cudnn/cells.h"

namespace scalepy::cuda_x::cudnn {
namespace {

struct Box {
  int first[3], end[3];

  __device__ int volume() const {
    return max(end[0] - first[0], 0) * max(end[1] - first[1], 0) * max(end[2] - first[2], 0);
  }

  template <class Action> __device__ void for_each(Action action) const {
#pragma unroll 1
    for (int z = first[0]; z < end[0]; ++z) {
#pragma unroll 1
      for (int y = first[1]; y < end[1]; ++y) {
#pragma unroll 1
        for (int x = first[2]; x < end[2]; ++x) action(int3{z, y, x});
      }
    }
  }
};

struct Space {
  int sizes[3];
  long strides[3];

  explicit Space(const Tensor &images) {
    for (int axis = 0; axis < 3; ++axis) {
      sizes[axis] = as_index(images.sizes[2 + axis]);
      strides[axis] = images.strides[2 + axis];
    }
  }

  __device__ long offset(int3 place) const {
    return place.x * strides[0] + place.y * strides[1] + place.z * strides[2];
  }
};

// The first element of each channel of each image.
Tensor origins(Tensor images) {
  std::fill(images.sizes.begin() + 2, images.sizes.end(), 1);
  return images;
}

struct Pool {
  int window[3];
  Slide slides[3];
  Space input, output;
  bool takes_maximum, counts_padding, keeps_nan;

  Pool(const Pooling &pooling, const Tensor &x, const Tensor &y)
      : input(x),
        output(y),
        takes_maximum(pooling.takes_maximum()),
        counts_padding(pooling.mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING),
        keeps_nan(pooling.keeps_nan) {
    require(x.sizes[0] == y.sizes[0] && x.sizes[1] == y.sizes[1]);
    std::copy_n(in_three_dimensions(pooling.window, 1L).begin(), 3, window);
    std::copy_n(in_three_dimensions(pooling.slides, {}).begin(), 3, slides);
  }

  __device__ Box inputs_of(int3 place) const {
    const int coordinates[] = {place.x, place.y, place.z};
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      const int start = coordinates[axis] * slides[axis].stride - slides[axis].padding;
      box.first[axis] = max(start, 0);
      box.end[axis] = min(start + window[axis], input.sizes[axis]);
    }
    return box;
  }

  __device__ Box outputs_of(int3 place) const {
    const int coordinates[] = {place.x, place.y, place.z};
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
      const int padded = coordinates[axis] + slides[axis].padding, stride = slides[axis].stride;
      box.first[axis] = max(padded - window[axis] + stride, 0) / stride;
      box.end[axis] = min(padded / stride + 1, output.sizes[axis]);
    }
    return box;
  }

  __device__ int divisor(const Box &box) const {
    return counts_padding ? window[0] * window[1] * window[2] : max(box.volume(), 1);
  }

  // The sum or the maximum of a window, and the offset of the maximum.
  template <class T> __device__ T scan(Cell origin, const Box &box, long &winner) const {
    T result = takes_maximum ? -INFINITY : 0;
    winner = input.offset({box.first[0], box.first[1], box.first[2]});
    box.for_each([&](int3 place) {
      const T value = (origin + input.offset(place)).get<T>();
      if (!takes_maximum) {
        result += value;
      } else if (value > result || (keeps_nan && isnan(value))) {
        result = value;
        winner = input.offset(place);
      }
    });
    return result;
  }
};

template <int Count> __device__ int3 place_of(Cells<Count> cells) {
  return {int(cells[1].offset), int(cells[2].offset), int(cells[3].offset)};
}

}  // namespace

void pool(cudaStream_t stream, const Pooling &pooling, const Tensor &y, const Tensor &x, Blend blend) {
  require(x.rank() == y.rank() && x.rank() == std::ssize(pooling.window) + 2);
  const Tensor input = in_three_dimensions(x), output = in_three_dimensions(y);
  const Pool pool(pooling, input, output);
  const auto along = [&](int axis) { return index_along(output.sizes, axis); };
  with_arithmetic(arithmetic_for({x.type, y.type}), [&]<class T>(T) {
    for_each_element<T>(stream, {output, along(2), along(3), along(4), origins(input)},
                        [=] __device__(Cells<5> cells) {
                          const Box box = pool.inputs_of(place_of(cells));
                          long winner;
                          const T result = pool.scan<T>(cells[4], box, winner);
                          cells[0].set(pool.takes_maximum ? result : result / pool.divisor(box), blend);
                        });
  });
}

void pool_backward(cudaStream_t stream, const Pooling &pooling, const Tensor &dx, const Tensor &dy,
                   const Tensor &x, Blend blend) {
  require(x.sizes == dx.sizes && x.rank() == dy.rank() && x.rank() == std::ssize(pooling.window) + 2);
  const Tensor result = in_three_dimensions(dx), input = in_three_dimensions(x),
               output = in_three_dimensions(dy);
  const Pool pool(pooling, input, output);
  const auto along = [&](int axis) { return index_along(result.sizes, axis); };
  with_arithmetic(arithmetic_for({dx.type, dy.type, x.type}), [&]<class T>(T) {
    for_each_element<T>(stream, {result, along(2), along(3), along(4), origins(input), origins(output)},
                        [=] __device__(Cells<6> cells) {
                          T sum = 0;
                          pool.outputs_of(place_of(cells)).for_each([&](int3 place) {
                            const Box box = pool.inputs_of(place);
                            const T gradient = (cells[5] + pool.output.offset(place)).get<T>();
                            if (pool.takes_maximum) {
                              long winner;
                              pool.scan<T>(cells[4], box, winner);
                              if (winner == pool.input.offset(place_of(cells))) sum += gradient;
                            } else {
                              sum += gradient / pool.divisor(box);
                            }
                          });
                          cells[0].set(sum, blend);
                        });
  });
}

void sum_channels(cudaStream_t stream, const Tensor &result, const Tensor &source, int before, int after) {
  const long channels = source.sizes[1], stride = source.strides[1];
  with_arithmetic(arithmetic_for({result.type, source.type}), [&]<class T>(T) {
    for_each_element<T>(
        stream, {result, source, index_along(result.sizes, 1)}, [=] __device__(Cells<3> cells) {
          const long own = cells[2].offset;
          T sum = 0;
#pragma unroll 1
          for (long channel = max(own - before, 0L); channel < min(own + after + 1, channels); ++channel)
            sum += (cells[1] + (channel - own) * stride).get<T>();
          cells[0].set(sum);
        });
  });
}

}  // namespace scalepy::cuda_x::cudnn
