#include "cuda_x/cudnn/walks.h"

#include <bit>
#include <climits>

namespace scalepy::cuda_x::cudnn {

Divider::Divider(long by) : divisor(std::max(as_index(by), 1)), shift(std::bit_width(divisor - 1)) {
  multiplier = (((1ul << shift) - divisor) << 32) / divisor + 1;
}

int as_index(long number) {
  // A kernel may count a tile or a block past the end.
  require(std::abs(number) < INT_MAX - (1 << 20), Problem::not_supported);
  return number;
}

std::vector<Axis> merged_axes(const Sizes &sizes, std::span<const Tensor> tensors) {
  std::vector<Axis> axes;
  const std::vector<int> order = tensors[0].axes_in_memory();
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    if (sizes[*axis] == 1) continue;
    Axis next = {sizes[*axis], {}};
    bool continues = !axes.empty();
    for (size_t number = 0; number < tensors.size(); ++number) {
      next.strides.push_back(tensors[number].strides[*axis]);
      continues = continues && next.strides[number] == axes.back().strides[number] * axes.back().size;
    }
    if (continues) {
      axes.back().size *= next.size;
    } else {
      axes.push_back(next);
    }
  }
  require(axes.size() <= CUDNN_DIM_MAX, Problem::not_supported);
  return axes;
}

}  // namespace scalepy::cuda_x::cudnn
