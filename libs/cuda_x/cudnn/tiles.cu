#include "cuda_x/cudnn/tiles.h"

#include "cuda_x/common/kernels.h"
#include "cuda_x/cudnn/slabs.h"

namespace scalepy::cuda_x::cudnn {
namespace {

constexpr int most_blocks_across = 65535;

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

template <class Stored, class T> __device__ void store_as(const Product &product, long offset, T sum) {
  const T alpha = product.blend.alpha, beta = product.blend.beta;
  Stored &target = reinterpret_cast<Stored *>(product.result)[offset];
  target = Stored(beta == 0 ? alpha * sum : alpha * sum + beta * T(target));
}

template <class T> __device__ void store(const Product &product, long offset, Sum<T> sum) {
  if (sizeof(T) == 2 && product.is_result_narrow) return store_as<T>(product, offset, sum);
  store_as<Sum<T>>(product, offset, sum);
}

template <class T, bool ForFilter, int Rows, int Columns>
__device__ void store_tile(const Product &product, Sums<T, ForFilter, Rows, Columns> &sums, int first_row,
                           int first_column) {
  const long start = blockIdx.y * product.result_group_stride + blockIdx.z * product.result_part_stride;
  const int rows = product.result_rows.count - first_row;
  // Four lanes have the same rows, and each finds two of them.
  int offsets[8];
#pragma unroll
  for (int first = 0; first < 8; first += 4) {
    const int found = locate<1>(product.result_rows, first_row + sums.row(first + threadIdx.x % 4)).offset;
#pragma unroll
    for (int lane = 0; lane < 4; ++lane) offsets[first + lane] = __shfl_sync(~0u, found, lane, 4);
  }

  if (!ForFilter && product.stores_vectors && first_column + sums.column(7) < product.channels) {
    T *const target = reinterpret_cast<T *>(product.result) + start + (first_column + sums.column(0));
    const Sum<T> alpha = product.blend.alpha;
#pragma unroll
    for (int down = 0; down < 8; ++down) {
#pragma unroll
      for (int first = 0; first < 8; first += Vector<T>::length) {
        Vector<T> vector;
#pragma unroll
        for (int index = 0; index < Vector<T>::length; ++index)
          vector.elements[index] = T(alpha * sums.values[down][first + index]);
        if (sums.row(down) < rows)
          *reinterpret_cast<uint4 *>(target + offsets[down] + first) = __builtin_bit_cast(uint4, vector);
      }
    }
    return;
  }
  // Registers cannot be indexed, so each column moves into the place of the first.
#pragma unroll 1
  for (int across = 0; across < 8 && first_column + sums.column(across) < product.channels; ++across) {
    const long column = start + (first_column + sums.column(across)) * product.result_stride;
#pragma unroll
    for (int down = 0; down < 8; ++down) {
      if (sums.row(down) < rows) store<T>(product, column + offsets[down], sums.values[down][0]);
#pragma unroll
      for (int next = 1; next < 8; ++next) sums.values[down][next - 1] = sums.values[down][next];
    }
  }
}

// A block computes a tile. While one slab is multiplied, the next ones are on their way.
template <class T, bool ForFilter, int Rows, int Columns>
__global__ __launch_bounds__(threads_for(Rows, Columns),
                             (sizeof(T) == 8 ? 256 : 512) /
                                 threads_for(Rows, Columns)) void multiply(Product product) {
  using Factors = Slab<T, ForFilter, Rows, Columns>;
  constexpr int stages = SCALEPY_COPIES_IN_BACKGROUND ? most_shared_bytes / sizeof(Factors) : 2;
  __shared__ Factors slabs[stages];
  const long group = blockIdx.y;
  const int across = (product.channels + Columns - 1) / Columns;
  const int first_row = blockIdx.x / across * Rows, first_column = blockIdx.x % across * Columns;
  const T *const images = reinterpret_cast<const T *>(product.images) + group * product.images_group_stride;
  const T *const matrix = reinterpret_cast<const T *>(product.matrix) + group * product.matrix_group_stride;
  const int begin = blockIdx.z * product.part_length;
  const int end = begin + min(product.part_length, (ForFilter ? product.pixels : product.taps).count - begin);

  // A thread's vectors all have one depth, so a single place must be found again for each slab.
  Place rows[Factors::row_turns], columns[Factors::column_turns];
#pragma unroll
  for (int turn = 0; turn < Factors::row_turns; ++turn) {
    const int row = first_row + Factors::row_to_bring(turn);
    rows[turn] = ForFilter ? locate<0>(product.taps, row) : locate<1>(product.pixels, row);
  }
#pragma unroll
  for (int turn = 0; turn < Factors::column_turns; ++turn) {
    const int column = first_column + Factors::column_to_bring(turn);
    columns[turn].exists = column < product.channels;
    columns[turn].offset = (columns[turn].exists ? column : 0) * (ForFilter ? 1 : product.matrix_stride);
  }
  Delivery<Factors> delivery;
  const auto request = [&](Factors &slab, int start) {
    if (start >= end) return;
    const int depth = start + Factors::depth_to_bring();
    const Place step = ForFilter ? locate<1>(product.pixels, depth) : locate<0>(product.taps, depth);
    const int in_matrix = (step.exists ? depth : 0) * (ForFilter ? product.matrix_stride : 1);
#pragma unroll
    for (int turn = 0; turn < Factors::row_turns; ++turn)
      delivery.request(slab, turn, images + (rows[turn].offset + step.offset),
                       is_inside(product, rows[turn], step));
#pragma unroll
    for (int turn = 0; turn < Factors::column_turns; ++turn)
      delivery.request(slab, Factors::row_turns + turn, matrix + (columns[turn].offset + in_matrix),
                       columns[turn].exists && step.exists);
  };

  Sums<T, ForFilter, Rows, Columns> sums;
#pragma unroll 1
  for (int stage = 0; stage < stages - 1; ++stage) {
    request(slabs[stage], begin + stage * Factors::depth);
    delivery.close(slabs[stage]);
  }
#pragma unroll 1
  for (int start = begin, stage = 0, vacant = stages - 1; start < end; start += Factors::depth) {
    delivery.template wait_for_all_but<stages - 2>();
    __syncthreads();
    request(slabs[vacant], start + (stages - 1) * Factors::depth);
    sums.add(slabs[stage], product.result_rows.count - first_row, product.channels - first_column);
    delivery.close(slabs[vacant]);
    vacant = stage;
    stage = stage == stages - 1 ? 0 : stage + 1;
  }
  store_tile(product, sums, first_row, first_column);
}

template <class Action> void with_element(Type type, Action action) {
  if (type == CUDNN_DATA_HALF) return action(__half());
  if (type == CUDNN_DATA_BFLOAT16) return action(__nv_bfloat16());
  type == CUDNN_DATA_FLOAT ? action(0.f) : action(0.);
}

template <class T, int Rows, int Columns> auto kernel_for(const Product &product) {
  return product.is_for_filter ? multiply<T, true, Rows, Columns> : multiply<T, false, Rows, Columns>;
}

}  // namespace

// Only the matrix units are so fast that a wider tile, which reads less for each product, repays its cost.
Tile tile_for(const Product &product) {
  const int rest = product.channels % wide_tile.columns;
  return is_narrow(product.type) && (rest == 0 || rest > slim_tile.columns) ? wide_tile : slim_tile;
}

void multiply_tiles(cudaStream_t stream, const Product &product) {
  const Tile tile = tile_for(product);
  const int blocks = as_index(tile.count(product.result_rows.count, product.channels));
  with_element(product.type, [&]<class T>(T) {
    auto kernel = kernel_for<T, slim_tile.rows, slim_tile.columns>(product);
    if constexpr (sizeof(T) == 2) {
      if (tile == wide_tile) kernel = kernel_for<T, wide_tile.rows, wide_tile.columns>(product);
    }
    for (Product rest = product; rest.groups > 0; rest.groups -= most_blocks_across) {
      launch(kernel, dim3(blocks, min(rest.groups, most_blocks_across), product.parts),
             threads_for(tile.rows, tile.columns), stream, rest);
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
      store<T>(product,
               group * product.result_group_stride + part * product.result_part_stride +
                   locate<1>(product.result_rows, row).offset + channel * product.result_stride,
               sum);
    });
  });
}

}  // namespace scalepy::cuda_x::cudnn
