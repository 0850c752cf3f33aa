// Views of memory, in which the classic API and the graph API both describe their work.
#pragma once

#include <cudnn.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "cuda_x/common/library.h"

namespace scalepy::cuda_x::cudnn {

using Sizes = std::vector<long>;
using Type = cudnnDataType_t;

// Two types that need no memory: every element is one number, or is its own offset.
constexpr Type uniform_type = Type(30), counting_type = Type(31);

// Throws for the types that our kernels cannot read.
size_t bytes_of(Type type);
// Reads one element in the host's memory.
double number_at(const void *address, Type type);
inline bool is_narrow(Type type) { return type == CUDNN_DATA_HALF || type == CUDNN_DATA_BFLOAT16; }

struct Tensor {
  Type type = CUDNN_DATA_FLOAT;
  Sizes sizes, strides;
  char *data = nullptr;

  int rank() const { return sizes.size(); }
  long count() const;
  // From the first element to the end of the last.
  size_t bytes() const;
  bool is_in_memory() const { return type < uniform_type; }
  // From the longest stride to the shortest.
  std::vector<int> axes_in_memory() const;
  // The one stride that walks the axes from `first` to `last`, if there is one.
  std::optional<long> run_stride(int first, int last) const;

  Tensor at(const void *address) const;
  Tensor slice(int axis, long first, long length, long step = 1) const;
  Tensor permuted(const std::vector<int> &axes) const;
  Tensor transposed() const;  // in the last two axes
  Tensor with_axis(int axis) const;
  Tensor without_axis(int axis) const;
  Tensor split(int axis, long outer) const;
  // Axes of size 1 are repeated.
  Tensor broadcast(const Sizes &wanted) const;
  // The same sizes and order of axes, without gaps and without memory.
  Tensor dense(Type new_type) const;
};

Tensor packed(Type type, const Sizes &sizes);
Tensor packed(Type type, const Sizes &sizes, const std::vector<int> &axes_in_memory);
Tensor uniform(double value);
Tensor index_along(const Sizes &sizes, int axis);

// Where a size of `few` divides that of `many`, splits the axis in both, so that `few` can be broadcast.
void match_groups(Tensor &few, Tensor &many);

// Float, or double for data that a float cannot hold.
Type arithmetic_for(std::initializer_list<Type> types);

// A tensor with memory of its own, for the length of a call.
class Temporary : public Tensor {
 public:
  Temporary(cudaStream_t stream, const Tensor &shape) : Tensor(shape), memory_(shape.bytes(), stream) {
    data = memory_.data();
  }

 private:
  Scratch<char> memory_;
};

// A result is stored as alpha * result + beta * what was there. With a beta of zero, that is not read.
struct Blend {
  double alpha = 1, beta = 0;
};

}  // namespace scalepy::cuda_x::cudnn
