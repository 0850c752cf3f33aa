#include "cuda_x/cudnn/tensors.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <bit>
#include <numeric>

namespace scalepy::cuda_x::cudnn {

size_t bytes_of(Type type) {
  switch (type) {
    case CUDNN_DATA_INT8:
    case CUDNN_DATA_UINT8:
    case CUDNN_DATA_BOOLEAN: return 1;
    case CUDNN_DATA_HALF:
    case CUDNN_DATA_BFLOAT16: return 2;
    case CUDNN_DATA_FLOAT:
    case CUDNN_DATA_INT32: return 4;
    case CUDNN_DATA_DOUBLE:
    case CUDNN_DATA_INT64: return 8;
    default: fail(Problem::not_supported);
  }
}

double number_at(const void *address, Type type) {
  const auto as = [&]<class T>(T) { return given(static_cast<const T *>(address)); };
  switch (type) {
    case CUDNN_DATA_INT8: return as(int8_t());
    case CUDNN_DATA_UINT8:
    case CUDNN_DATA_BOOLEAN: return as(uint8_t());
    case CUDNN_DATA_HALF: return __half2float(as(__half()));
    case CUDNN_DATA_BFLOAT16: return __bfloat162float(as(__nv_bfloat16()));
    case CUDNN_DATA_FLOAT: return as(float());
    case CUDNN_DATA_INT32: return as(int());
    case CUDNN_DATA_DOUBLE: return as(double());
    case CUDNN_DATA_INT64: return as(long());
    default: fail(Problem::not_supported);
  }
}

long Tensor::count() const {
  long product = 1;
  for (const long size : sizes)
    require(!__builtin_mul_overflow(product, size, &product), Problem::not_supported);
  return product;
}

size_t Tensor::bytes() const {
  long last = 0;
  for (int axis = 0; axis < rank(); ++axis) last += (sizes[axis] - 1) * std::abs(strides[axis]);
  return count() == 0 ? 0 : (last + 1) * bytes_of(type);
}

std::vector<int> Tensor::axes_in_memory() const {
  std::vector<int> axes(rank());
  std::iota(axes.begin(), axes.end(), 0);
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) { return strides[a] > strides[b]; });
  return axes;
}

std::optional<long> Tensor::run_stride(int first, int last) const {
  long stride = 1, length = 1;
  for (int axis = last; axis >= first; --axis) {
    if (sizes[axis] == 1) continue;
    if (length == 1) stride = strides[axis];
    if (strides[axis] != stride * length) return {};
    length *= sizes[axis];
  }
  return stride;
}

Tensor Tensor::at(const void *address) const {
  require(address != nullptr);
  return {type, sizes, strides, static_cast<char *>(const_cast<void *>(address))};
}

Tensor Tensor::slice(int axis, long first, long length, long step) const {
  Tensor view = *this;
  view.data += first * strides[axis] * long(bytes_of(type));
  view.sizes[axis] = length;
  view.strides[axis] *= step;
  return view;
}

Tensor Tensor::permuted(const std::vector<int> &axes) const {
  Tensor view = {type, {}, {}, data};
  for (const int axis : axes) {
    view.sizes.push_back(sizes[axis]);
    view.strides.push_back(strides[axis]);
  }
  return view;
}

Tensor Tensor::transposed() const {
  require(rank() >= 2);
  Tensor view = *this;
  std::swap(view.sizes[rank() - 2], view.sizes.back());
  std::swap(view.strides[rank() - 2], view.strides.back());
  return view;
}

Tensor Tensor::with_axis(int axis) const {
  Tensor view = *this;
  view.sizes.insert(view.sizes.begin() + axis, 1);
  view.strides.insert(view.strides.begin() + axis, 0);
  return view;
}

Tensor Tensor::without_axis(int axis) const {
  Tensor view = *this;
  view.sizes.erase(view.sizes.begin() + axis);
  view.strides.erase(view.strides.begin() + axis);
  return view;
}

Tensor Tensor::split(int axis, long outer) const {
  require(sizes[axis] % outer == 0);
  Tensor view = with_axis(axis);
  view.sizes[axis] = outer;
  view.sizes[axis + 1] /= outer;
  view.strides[axis] = view.sizes[axis + 1] * strides[axis];
  return view;
}

Tensor Tensor::broadcast(const Sizes &wanted) const {
  if (count() == 1) return {type, wanted, Sizes(wanted.size()), data};
  require(wanted.size() == sizes.size());
  Tensor view = {type, wanted, strides, data};
  for (int axis = 0; axis < rank(); ++axis) {
    require(sizes[axis] == 1 || sizes[axis] == wanted[axis]);
    if (sizes[axis] == 1) view.strides[axis] = 0;
  }
  return view;
}

Tensor Tensor::dense(Type new_type) const { return packed(new_type, sizes, axes_in_memory()); }

Tensor packed(Type type, const Sizes &sizes, const std::vector<int> &axes_in_memory) {
  Tensor tensor = {type, sizes, sizes};
  long stride = 1;
  for (int place = tensor.rank() - 1; place >= 0; --place) {
    tensor.strides[axes_in_memory[place]] = stride;
    require(!__builtin_mul_overflow(stride, sizes[axes_in_memory[place]], &stride), Problem::not_supported);
  }
  return tensor;
}

Tensor packed(Type type, const Sizes &sizes) { return Tensor{type, sizes, Sizes(sizes.size())}.dense(type); }

Tensor uniform(double value) { return {uniform_type, {}, {}, std::bit_cast<char *>(value)}; }

Tensor index_along(const Sizes &sizes, int axis) {
  Tensor index = {counting_type, sizes, Sizes(sizes.size())};
  require(axis >= 0 && axis < index.rank());
  index.strides[axis] = 1;
  return index;
}

void match_groups(Tensor &few, Tensor &many) {
  require(few.rank() == many.rank());
  for (int axis = few.rank() - 1; axis >= 0; --axis) {
    if (few.sizes[axis] == 1 || few.sizes[axis] == many.sizes[axis]) continue;
    many = many.split(axis, few.sizes[axis]);
    few = few.with_axis(axis + 1);
  }
}

Type arithmetic_for(std::initializer_list<Type> types) {
  const auto is_wide = [](Type type) {
    return type == CUDNN_DATA_DOUBLE || type == CUDNN_DATA_INT32 || type == CUDNN_DATA_INT64;
  };
  return std::any_of(types.begin(), types.end(), is_wide) ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
}

}  // namespace scalepy::cuda_x::cudnn
