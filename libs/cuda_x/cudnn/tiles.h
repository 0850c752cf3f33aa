// The kernels of convolution. Images are never unfolded in memory: their matrix of patches, with a row for
// each output pixel and a column for each tap and channel, is gathered as it is multiplied.
#pragma once

#include "cuda_x/cudnn/walks.h"

namespace scalepy::cuda_x::cudnn {

constexpr int vector_bytes = 16, most_shared_bytes = 48 << 10;

// The part of a result that one block computes.
struct Tile {
  int rows, columns;

  long count(long all_rows, long all_columns) const {
    return (all_rows + rows - 1) / rows * ((all_columns + columns - 1) / columns);
  }
  bool operator==(const Tile &) const = default;
};

constexpr Tile slim_tile = {128, 64}, wide_tile = {128, 128};

constexpr __host__ __device__ int threads_for(int rows, int columns) { return rows * columns / 64; }

// Turns the number of a row or a column into four coordinates, the last the fastest, and those into a place.
struct Numbering {
  int count;
  Divider sizes[3];  // of all but the first coordinate
  int strides[4];
  int steps[3], starts[3];  // from the coordinates of space to the place in the image
};

// A forward product is patches x filters^T. That for a filter's gradient is patches^T x dy.
struct Product {
  bool is_for_filter;
  Type type;             // of both factors, whose channels lie side by side in whole vectors
  int groups, channels;  // of the result, in each group

  const char *images;
  Numbering pixels, taps;
  int extents[3];

  const char *matrix;  // the filters or dy
  int matrix_stride;

  // Its type is the factors', or that of the sums. A gradient's depth is cut into parts, each with a result.
  char *result;
  bool is_result_narrow;
  bool stores_vectors;  // It has the factors' type and form, and what it held is not needed.
  Numbering result_rows;
  int result_stride, parts, part_length;
  Blend blend;

  long images_group_stride, matrix_group_stride, result_group_stride, result_part_stride;
};

Tile tile_for(const Product &product);
void multiply_tiles(cudaStream_t stream, const Product &product);

// For groups with so few channels that a tile would be nearly empty, as in a depthwise convolution. It needs
// no vectors, but the matrix's elements must lie side by side.
void multiply_directly(cudaStream_t stream, const Product &product);

}  // namespace scalepy::cuda_x::cudnn
