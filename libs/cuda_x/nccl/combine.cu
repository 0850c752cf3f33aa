#include "cuda_x/nccl/combine.h"

#include "cuda_x/common/kernels.h"

namespace scalepy::cuda_x::nccl {
namespace {

// Integers are widened to an unsigned type, in which they may overflow.
template <class T, class Wide = uint64_t>
void combine_as(cudaStream_t stream, ncclRedOp_t operation, Contributions from, void *target) {
  for_each(stream, from.count, [=] __device__(size_t index) {
    constexpr bool is_integer = std::is_integral_v<T>;
    Wide result = 0;
#pragma unroll 1
    for (int rank = 0; rank < from.ranks; ++rank) {
      Wide value = Wide(static_cast<const T *>(from.runs)[rank * from.count + index]);
      if (from.weights) value *= Wide(*reinterpret_cast<const T *>(from.weights + rank));
      if (operation == ncclAvg && !is_integer) value *= Wide(1) / from.ranks;
      if (rank == 0) {
        result = value;
      } else if (operation == ncclProd) {
        result *= value;
      } else if (operation != ncclMax && operation != ncclMin) {
        result += value;
      } else if constexpr (is_integer) {
        if ((T(value) > T(result)) == (operation == ncclMax)) result = value;
      } else {
        result = operation == ncclMax ? fmax(result, value) : fmin(result, value);
      }
    }
    if constexpr (is_integer) {
      if (operation == ncclAvg) result = T(result) / from.ranks;
    }
    static_cast<T *>(target)[index] = T(result);
  });
}

}  // namespace

void combine(cudaStream_t stream, ncclDataType_t type, ncclRedOp_t operation, Contributions from,
             void *target) {
  constexpr decltype(&combine_as<int>) by_type[ncclNumTypes] = {combine_as<int8_t>,
                                                                combine_as<uint8_t>,
                                                                combine_as<int32_t>,
                                                                combine_as<uint32_t>,
                                                                combine_as<int64_t>,
                                                                combine_as<uint64_t>,
                                                                combine_as<__half, float>,
                                                                combine_as<float, float>,
                                                                combine_as<double, double>,
                                                                combine_as<__nv_bfloat16, float>,
                                                                combine_as<__nv_fp8_e4m3, float>,
                                                                combine_as<__nv_fp8_e5m2, float>};
  by_type[type](stream, operation, from, target);
}

void store_word(cudaStream_t stream, uint64_t *target, uint64_t value) {
  for_each(stream, 1, [=] __device__(size_t) { *target = value; });
}

}  // namespace scalepy::cuda_x::nccl
