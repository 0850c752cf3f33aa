// Kernels over the elements of tensors. Types are told apart as they run, so that few kernels serve them all.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cuda_x/common/kernels.h"
#include "cuda_x/cudnn/walks.h"

namespace scalepy::cuda_x::cudnn {

// Calls `action` with a zero of the type.
template <class Action> void with_arithmetic(Type type, Action action) {
  type == CUDNN_DATA_DOUBLE ? action(0.) : action(0.f);
}

// One element. In floats it may have any type but those for which `arithmetic_for` gives double.
struct Cell {
  char *data;
  long offset;
  Type type;

  static Cell first_of(const Tensor &tensor) {
    if (tensor.is_in_memory()) bytes_of(tensor.type);
    return {tensor.data, 0, tensor.type};
  }

  __device__ Cell operator+(long distance) const { return {data, offset + distance, type}; }
  template <class Stored> __device__ Stored &as() const { return reinterpret_cast<Stored *>(data)[offset]; }

  template <class T> __device__ T get() const {
    if (type == CUDNN_DATA_FLOAT) return as<float>();
    if (type == CUDNN_DATA_HALF) return __half2float(as<__half>());
    if (type == CUDNN_DATA_BFLOAT16) return __bfloat162float(as<__nv_bfloat16>());
    if (type == uniform_type) return __longlong_as_double(reinterpret_cast<long>(data));
    if (type == counting_type) return int(offset);
    if constexpr (sizeof(T) == 8) {
      if (type == CUDNN_DATA_DOUBLE) return as<double>();
      if (type == CUDNN_DATA_INT32) return as<int>();
      if (type == CUDNN_DATA_INT64) return as<long>();
    }
    return type == CUDNN_DATA_INT8 ? int(as<int8_t>()) : int(as<uint8_t>());
  }

  // Does nothing to a tensor that is not in memory. Bytes are rounded and saturated.
  template <class T> __device__ void set(T value) const {
    if (type == CUDNN_DATA_FLOAT) {
      as<float>() = value;
    } else if (type == CUDNN_DATA_HALF) {
      as<__half>() = __float2half(value);
    } else if (type == CUDNN_DATA_BFLOAT16) {
      as<__nv_bfloat16>() = __float2bfloat16(value);
    } else if (type == CUDNN_DATA_INT8 || type == CUDNN_DATA_UINT8) {
      const float least = type == CUDNN_DATA_INT8 ? -128 : 0;
      as<uint8_t>() = int(rintf(fminf(fmaxf(value, least), least + 255)));
    } else if (type == CUDNN_DATA_BOOLEAN) {
      as<uint8_t>() = value != 0;
    } else if constexpr (sizeof(T) == 8) {
      if (type == CUDNN_DATA_DOUBLE) as<double>() = value;
      if (type == CUDNN_DATA_INT32) as<int>() = value;
      if (type == CUDNN_DATA_INT64) as<long>() = value;
    }
  }

  template <class T> __device__ void set(T value, Blend blend) const {
    const T alpha = blend.alpha, beta = blend.beta;
    set<T>(beta == 0 ? alpha * value : alpha * value + beta * get<T>());
  }
};

// The elements of several tensors at one place.
template <int Count> struct Cells {
  Cell cells[Count];

  explicit Cells(std::span<const Tensor> tensors) {
    for (int number = 0; number < Count; ++number) cells[number] = Cell::first_of(tensors[number]);
  }

  __device__ Cell operator[](int number) const { return cells[number]; }

  __device__ Cells moved(const Walk<Count> &walk, unsigned index) const {
    Cells result = *this;
#pragma unroll 1
    for (int axis = 0; axis < walk.rank; ++axis) {
      const int coordinate = walk.sizes[axis].take(index);
#pragma unroll
      for (int number = 0; number < Count; ++number)
        result.cells[number].offset += coordinate * walk.strides[axis][number];
    }
    return result;
  }
};

// Throws if a kernel that computes in T could not read or write one of them.
template <class T> std::vector<Tensor> broadcast_to_first(std::span<const Tensor> tensors) {
  std::vector<Tensor> views;
  for (const Tensor &tensor : tensors) {
    require(sizeof(T) == 8 || arithmetic_for({tensor.type}) == CUDNN_DATA_FLOAT, Problem::not_supported);
    views.push_back(tensor.broadcast(tensors[0].sizes));
  }
  return views;
}

// Calls `body` with the Cells at each place of the first tensor, to which the others are broadcast.
template <class T, int Count, class Body>
void for_each_element(cudaStream_t stream, const Tensor (&tensors)[Count], Body body) {
  const std::vector<Tensor> views = broadcast_to_first<T>(tensors);
  const Walk<Count> walk(views[0].sizes, views);
  const Cells<Count> first(views);
  for_each(stream, walk.length, [=] __device__(size_t index) { body(first.moved(walk, index)); });
}

constexpr unsigned folding_threads = 256;

// A block folds a share of the elements of `width` groups. Neighbouring threads read neighbouring memory.
template <int Count> struct Folding {
  Cells<Count> first;
  Walk<Count> groups, within;
  unsigned width;
  bool groups_are_inner;
};

template <int Count, class Folder, class State>
__global__ __launch_bounds__(folding_threads) void fold_shares(Folding<Count> folding, Folder folder,
                                                               State *shares) {
  __shared__ State states[folding_threads];
  const unsigned width = folding.width, depth = folding_threads / width;
  const unsigned column = folding.groups_are_inner ? threadIdx.x % width : threadIdx.x / depth;
  const unsigned lane = folding.groups_are_inner ? threadIdx.x / width : threadIdx.x % depth;
  const unsigned group = blockIdx.x * width + column;
  const Cells<Count> start = folding.first.moved(folding.groups, group);
  State state = folder.nothing();
  if (group < folding.groups.length) {
#pragma unroll 1
    for (unsigned index = blockIdx.y * depth + lane; index < folding.within.length;
         index += gridDim.y * depth)
      state = folder.merge(state, folder.read(start.moved(folding.within, index)));
  }
  for (unsigned half = depth / 2; half != 0; half /= 2) {
    if (lane >= half && lane < 2 * half) states[column * depth + lane] = state;
    __syncthreads();
    if (lane < half) state = folder.merge(state, states[column * depth + lane + half]);
  }
  if (lane == 0 && group < folding.groups.length)
    shares[size_t(blockIdx.y) * folding.groups.length + group] = state;
}

// Folds the first tensor along the axes at which `kept` is 1, in an order that depends only on the shapes. A
// folder makes a state of `nothing` or by a `read` of Cells, can `merge` two, and will `finish` with the
// last.
template <class T, int Count, class Folder>
void fold(cudaStream_t stream, const Sizes &kept, const Tensor (&tensors)[Count], Folder folder) {
  using State = decltype(folder.nothing());
  const std::vector<Tensor> views = broadcast_to_first<T>(tensors);
  Sizes folded = views[0].sizes;
  require(kept.size() == folded.size());
  for (size_t axis = 0; axis < kept.size(); ++axis) {
    require(kept[axis] == 1 || kept[axis] == folded[axis]);
    folded[axis] /= kept[axis];
  }
  Folding<Count> folding = {Cells<Count>(views), {kept, views}, {folded, views}, 1};
  const unsigned groups = folding.groups.length, length = folding.within.length;
  folding.groups_are_inner = folding.groups.strides[0][0] < folding.within.strides[0][0];
  while (folding.groups_are_inner && folding.width < min(groups, 32u)) folding.width *= 2;
  while (folding.width < folding_threads && folding_threads / folding.width * 4 > length) folding.width *= 2;
  const unsigned blocks = (groups + folding.width - 1) / folding.width;
  const unsigned parts =
      max(1u, min(min(length / (folding_threads / folding.width * 16), 1024 / blocks), 256u));
  const Scratch<State> memory(size_t(groups) * parts, stream);
  State *const shares = memory.data();
  launch(fold_shares<Count, Folder, State>, dim3(blocks, parts), folding_threads, stream, folding, folder,
         shares);
  for_each(stream, groups, [=] __device__(size_t group) {
    State state = shares[group];
#pragma unroll 1
    for (size_t part = 1; part < parts; ++part) state = folder.merge(state, shares[part * groups + group]);
    folder.finish(state, folding.first.moved(folding.groups, group));
  });
}

}  // namespace scalepy::cuda_x::cudnn
