#include "cuda_x/cudnn/tiles.h"

#include <mma.h>

#include "cuda_x/common/kernels.h"

namespace scalepy::cuda_x::cudnn {
namespace {

namespace wmma = nvcuda::wmma;

constexpr int threads = 256, most_blocks_across = 65535;

template <class T> using Sum = std::conditional_t<sizeof(T) == 8, double, float>;

struct Place {
  int offset, coordinates[3];
  bool exists;
};

// The coordinates of space are the last three of a pixel, and the first three of a tap.
template <int FirstOfSpace> __device__ Place locate(const Numbering &numbering, int number) {
  unsigned rest = number;
  int digits[4];
  for (int axis = 3; axis > 0; --axis) digits[axis] = numbering.sizes[axis - 1].take(rest);
  digits[0] = number < numbering.count ? rest : 0;
  Place place = {0, {}, number < numbering.count};
  for (int axis = 0; axis < 4; ++axis) place.offset += digits[axis] * numbering.strides[axis];
  for (int axis = 0; axis < 3; ++axis)
    place.coordinates[axis] = digits[FirstOfSpace + axis] * numbering.steps[axis] + numbering.starts[axis];
  return place;
}

__device__ bool is_inside(const Product &product, const Place &pixel, const Place &tap) {
  bool inside = pixel.exists && tap.exists;
  for (int axis = 0; axis < 3; ++axis)
    inside &= unsigned(pixel.coordinates[axis] + tap.coordinates[axis]) < unsigned(product.extents[axis]);
  return inside;
}

// A slab of one factor in shared memory, as it lies in global memory: by rows of the result in a forward
// product, and by depth in one for a filter. A vector of padding spreads the lines over the banks.
template <class T, bool ByDepth> struct Slab {
  static constexpr int vector = vector_bytes / sizeof(T), depth = 4 * vector;
  static constexpr int lines = ByDepth ? depth : tile_size, length = ByDepth ? tile_size : depth;
  static constexpr int stride = length + vector;

  alignas(32) T elements[lines * stride];

  __device__ const T *at(int outer, int inner) const {
    return elements + (ByDepth ? inner * stride + outer : outer * stride + inner);
  }

  // Each thread brings two vectors.
  static __device__ int line(int number) { return threadIdx.x / (length / vector) + number * (lines / 2); }
  static __device__ int position() { return threadIdx.x % (length / vector) * vector; }
  __device__ void put(int number, uint4 value) {
    *reinterpret_cast<uint4 *>(elements + line(number) * stride + position()) = value;
  }
};

// Where a block's sums go.
template <class T> struct Output {
  const Product &product;
  long start;
  int first_row, first_column;

  __device__ int rows() const { return product.result_rows.count - first_row; }
  __device__ int columns() const { return product.channels - first_column; }
  __device__ Place row(int number) const { return locate<1>(product.result_rows, first_row + number); }

  template <class Stored> __device__ Stored *address(const Place &row, int column) const {
    return reinterpret_cast<Stored *>(product.result) + start +
           (row.offset + (first_column + column) * product.result_stride);
  }

  template <class Stored> __device__ void store_as(const Place &row, int column, Sum<T> sum) const {
    const Sum<T> alpha = product.blend.alpha, beta = product.blend.beta;
    Stored &target = *address<Stored>(row, column);
    target = Stored(beta == 0 ? alpha * sum : alpha * sum + beta * Sum<T>(target));
  }

  __device__ void store(const Place &row, int column, Sum<T> sum) const {
    if (!row.exists || column >= columns()) return;
    if (sizeof(T) == 2 && product.is_result_narrow) return store_as<T>(row, column, sum);
    store_as<Sum<T>>(row, column, sum);
  }
};

// Half and bfloat16, on the matrix units. A warp has 64 rows by 32 columns.
template <class T, bool ByDepth> struct WarpSums {
  using Factor = Slab<T, ByDepth>;
  using Rows = std::conditional_t<ByDepth, wmma::col_major, wmma::row_major>;
  using Columns = std::conditional_t<ByDepth, wmma::row_major, wmma::col_major>;

  // The shuffle shows the compiler that a warp's lanes branch together.
  const int warp = __shfl_sync(~0u, threadIdx.x / 32, 0), first_row = warp % 2 * 64,
            first_column = warp / 2 * 32;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[4][2];

  __device__ WarpSums() {
#pragma unroll
    for (int index = 0; index < 8; ++index) wmma::fill_fragment(sums[index / 2][index % 2], 0.f);
  }

  __device__ void add(const Factor &a, const Factor &b) {
#pragma unroll
    for (int inner = 0; inner < Factor::depth; inner += 16) {
      wmma::fragment<wmma::matrix_b, 16, 16, 16, T, Columns> right[2];
#pragma unroll
      for (int across = 0; across < 2; ++across)
        wmma::load_matrix_sync(right[across], b.at(first_column + 16 * across, inner), Factor::stride);
#pragma unroll
      for (int down = 0; down < 4; ++down) {
        wmma::fragment<wmma::matrix_a, 16, 16, 16, T, Rows> left;
        wmma::load_matrix_sync(left, a.at(first_row + 16 * down, inner), Factor::stride);
#pragma unroll
        for (int across = 0; across < 2; ++across)
          wmma::mma_sync(sums[down][across], left, right[across], sums[down][across]);
      }
    }
  }

  // Sixteen rows at a time pass through shared memory, from which a lane takes runs of eight columns.
  __device__ void store(const Output<T> &output, void *shared) const {
    constexpr int stride = 36;
    float *const staged = static_cast<float *>(shared) + warp * 16 * stride;
#pragma unroll
    for (int down = 0; down < 4; ++down) {
      __syncwarp();
#pragma unroll
      for (int across = 0; across < 2; ++across)
        wmma::store_matrix_sync(staged + 16 * across, sums[down][across], stride, wmma::mem_row_major);
      __syncwarp();
#pragma unroll 1
      for (int turn = 0; turn < 2; ++turn) {
        const int run = turn * 32 + threadIdx.x % 32;
        const bool is_along_row = output.product.result_stride == 1;
        const int row = is_along_row ? run / 4 : run % 16, column = (is_along_row ? run % 4 : run / 16) * 8;
        store_run(output, output.row(first_row + 16 * down + row), first_column + column,
                  staged + row * stride + column);
      }
    }
  }

  static __device__ void store_run(const Output<T> &output, const Place &row, int column, const float *sums) {
    const Product &product = output.product;
    T *const target = output.template address<T>(row, column);
    if (!ByDepth && product.is_result_narrow && product.result_stride == 1 && product.blend.beta == 0 &&
        row.exists && column + 8 <= output.columns() &&
        reinterpret_cast<uintptr_t>(target) % vector_bytes == 0) {
      struct alignas(vector_bytes) Vector {
        T elements[8];
      } vector;
#pragma unroll
      for (int index = 0; index < 8; ++index)
        vector.elements[index] = T(float(product.blend.alpha) * sums[index]);
      *reinterpret_cast<uint4 *>(target) = __builtin_bit_cast(uint4, vector);
    } else {
#pragma unroll 1
      for (int index = 0; index < 8; ++index) output.store(row, column + index, sums[index]);
    }
  }
};

// Float and double, by multiplying and adding. A thread has 8 rows, and every 16th column.
template <class T, bool ByDepth> struct ThreadSums {
  using Factor = Slab<T, ByDepth>;

  const int first_row = threadIdx.x / 16 * 8, first_column = threadIdx.x % 16;
  T sums[8][8] = {};

  __device__ void add(const Factor &a, const Factor &b) {
#pragma unroll 1
    for (int start = 0; start < Factor::depth; start += Factor::vector) {
#pragma unroll
      for (int inner = 0; inner < Factor::vector; ++inner) {
        T right[8];
#pragma unroll
        for (int across = 0; across < 8; ++across)
          right[across] = *b.at(first_column + 16 * across, start + inner);
#pragma unroll
        for (int down = 0; down < 8; ++down) {
          const T left = *a.at(first_row + down, start + inner);
#pragma unroll
          for (int across = 0; across < 8; ++across) sums[down][across] += left * right[across];
        }
      }
    }
  }

  // The sums pass through shared memory, so that a short loop can store them.
  __device__ void store(const Output<T> &output, void *shared) const {
    T *const staged = static_cast<T *>(shared) + threadIdx.x;
#pragma unroll
    for (int across = 0; across < 8; ++across) {
#pragma unroll
      for (int down = 0; down < 8; ++down) staged[down * threads] = sums[down][across];
#pragma unroll 1
      for (int down = 0; down < 8; ++down)
        output.store(output.row(first_row + down), first_column + 16 * across, staged[down * threads]);
    }
  }
};

// A block computes a tile. While one pair of slabs is multiplied, the next is on its way into registers.
template <class T, bool ForFilter>
__global__ __launch_bounds__(threads, sizeof(T) == 8 ? 1 : 2) void multiply(Product product) {
  using Factor = Slab<T, ForFilter>;
  __shared__ Factor slabs[2][2];
  static_assert(sizeof slabs <= most_shared_bytes);
  const long group = blockIdx.y;
  const int across = (product.channels + tile_size - 1) / tile_size;
  const Output<T> output = {product,
                            group * product.result_group_stride + blockIdx.z * product.result_part_stride,
                            int(blockIdx.x / across * tile_size), int(blockIdx.x % across * tile_size)};
  const T *const images = reinterpret_cast<const T *>(product.images) + group * product.images_group_stride;
  const T *const matrix = reinterpret_cast<const T *>(product.matrix) + group * product.matrix_group_stride;
  const int begin = blockIdx.z * product.part_length;
  const int end = begin + min(product.part_length, (ForFilter ? product.pixels : product.taps).count - begin);

  uint4 fetched[2][2];
  const auto fetch = [&](int start) {
    const Place tap = locate<0>(product.taps, (ForFilter ? output.first_row : start) + Factor::position());
#pragma unroll
    for (int number = 0; number < 2; ++number) {
      const Place pixel =
          locate<1>(product.pixels, (ForFilter ? start : output.first_row) + Factor::line(number));
      const int line = (ForFilter ? start : output.first_column) + Factor::line(number);
      const int position = (ForFilter ? output.first_column : start) + Factor::position();
      fetched[0][number] = fetched[1][number] = {};
      if (is_inside(product, pixel, tap))
        fetched[0][number] = *reinterpret_cast<const uint4 *>(images + (pixel.offset + tap.offset));
      if ((ForFilter ? line : position) < end && (ForFilter ? position : line) < product.channels)
        fetched[1][number] =
            *reinterpret_cast<const uint4 *>(matrix + (line * product.matrix_stride + position));
    }
  };

  std::conditional_t<sizeof(T) == 2, WarpSums<T, ForFilter>, ThreadSums<T, ForFilter>> sums;
  const bool has_work = sums.first_row < output.rows() && sums.first_column < output.columns();
  fetch(begin);
  for (int start = begin, turn = 0; start < end; start += Factor::depth, turn ^= 1) {
#pragma unroll
    for (int index = 0; index < 4; ++index)
      slabs[turn][index / 2].put(index % 2, fetched[index / 2][index % 2]);
    __syncthreads();
    if (start + Factor::depth < end) fetch(start + Factor::depth);
    if (has_work) sums.add(slabs[turn][0], slabs[turn][1]);
  }
  __syncthreads();
  if (has_work) sums.store(output, slabs);
}

template <class Action> void with_element(Type type, Action action) {
  if (type == CUDNN_DATA_HALF) return action(__half());
  if (type == CUDNN_DATA_BFLOAT16) return action(__nv_bfloat16());
  type == CUDNN_DATA_FLOAT ? action(0.f) : action(0.);
}

}  // namespace

void multiply_tiles(cudaStream_t stream, const Product &product) {
  const auto tiles = [](long size) { return (size + tile_size - 1) / tile_size; };
  const int blocks = as_index(tiles(product.result_rows.count) * tiles(product.channels));
  with_element(product.type, [&]<class T>(T) {
    for (Product rest = product; rest.groups > 0; rest.groups -= most_blocks_across) {
      launch(product.is_for_filter ? multiply<T, true> : multiply<T, false>,
             dim3(blocks, min(rest.groups, most_blocks_across), product.parts), threads, stream, rest);
      rest.images += most_blocks_across * product.images_group_stride * sizeof(T);
      rest.matrix += most_blocks_across * product.matrix_group_stride * sizeof(T);
      rest.result += most_blocks_across * product.result_group_stride *
                     (product.is_result_narrow ? sizeof(T) : sizeof(Sum<T>));
    }
  });
}

void multiply_directly(cudaStream_t stream, const Product &product) {
  // Neighbouring threads take neighbouring groups if those are neighbours in memory, and else rows.
  const bool groups_are_inner = product.images_group_stride < product.pixels.strides[3];
  const Divider channels(product.channels),
      inner(groups_are_inner ? product.groups : product.result_rows.count),
      outer(groups_are_inner ? product.result_rows.count : product.groups);
  const int count =
      as_index(long(product.parts) * product.groups * product.result_rows.count * product.channels);
  with_element(product.type, [&]<class T>(T) {
    for_each(stream, count, [=] __device__(size_t index) {
      unsigned part = index;
      const int channel = channels.take(part), first = inner.take(part), second = outer.take(part);
      const int row = groups_are_inner ? second : first;
      const long group = groups_are_inner ? first : second;
      const T *const images =
          reinterpret_cast<const T *>(product.images) + group * product.images_group_stride;
      const T *const matrix =
          reinterpret_cast<const T *>(product.matrix) + group * product.matrix_group_stride;
      const bool for_filter = product.is_for_filter;
      const Place own = for_filter ? locate<0>(product.taps, row) : locate<1>(product.pixels, row);
      const int begin = part * product.part_length;
      const int end =
          begin + min(product.part_length, (for_filter ? product.pixels.count : product.taps.count) - begin);
      Sum<T> sum = 0;
#pragma unroll 1
      for (int step = begin; step < end; ++step) {
        const Place other = for_filter ? locate<1>(product.pixels, step) : locate<0>(product.taps, step);
        if (!is_inside(product, own, other)) continue;
        const int place =
            for_filter ? step * product.matrix_stride + channel : channel * product.matrix_stride + step;
        sum += Sum<T>(images[own.offset + other.offset]) * Sum<T>(matrix[place]);
      }
      const Output<T> output = {
          product, group * product.result_group_stride + part * product.result_part_stride, 0, 0};
      output.store(output.row(row), channel, sum);
    });
  });
}

}  // namespace scalepy::cuda_x::cudnn
