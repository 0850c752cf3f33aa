// The kernels of convolution. Images are never unfolded in memory: their matrix of patches, with a row for
// each output pixel and a column for each tap and channel, is gathered as it is multiplied.
#pragma once

#include "cuda_x/cudnn/walks.h"

namespace scalepy::cuda_x::cudnn {

constexpr int tile_size = 128, vector_bytes = 16, most_shared_bytes = 40 << 10;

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
  Numbering result_rows;
  int result_stride, parts, part_length;
  Blend blend;

  long images_group_stride, matrix_group_stride, result_group_stride, result_part_stride;
};

void multiply_tiles(cudaStream_t stream, const Product &product);

// For groups with so few channels that a tile would be nearly empty, as in a depthwise convolution. It needs
// no vectors, but the matrix's elements must lie side by side.
void multiply_directly(cudaStream_t stream, const Product &product);

}  // namespace scalepy::cuda_x::cudnn
