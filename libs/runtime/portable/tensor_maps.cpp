// Describes tensors to the copies of libs/device/ptx/bulk_copies.cpp.
#include <cstring>

#include "abi/tensor_map.h"
#include "portable/functions.h"

namespace scalepy::portable {
namespace {

unsigned char bytes_of(CUtensorMapDataType type) {
  switch (type) {
    case CU_TENSOR_MAP_DATA_TYPE_UINT8: return 1;
    case CU_TENSOR_MAP_DATA_TYPE_UINT16:
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT16:
    case CU_TENSOR_MAP_DATA_TYPE_BFLOAT16: return 2;
    case CU_TENSOR_MAP_DATA_TYPE_UINT64:
    case CU_TENSOR_MAP_DATA_TYPE_INT64:
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT64: return 8;
    default: return 4;
  }
}

unsigned long long address_of(void *tensor) {
  const auto address = reinterpret_cast<uintptr_t>(tensor);
  require(address % 16 == 0);
  return address;
}

}  // namespace

void TensorMapEncodeTiled(CUtensorMap *result, CUtensorMapDataType type, cuuint32_t rank, void *tensor,
                          const cuuint64_t *sizes, const cuuint64_t *strides, const cuuint32_t *box,
                          const cuuint32_t *steps, CUtensorMapInterleave interleave,
                          CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                          CUtensorMapFloatOOBfill fill) {
  require(result && sizes && box && steps && rank >= 1 && rank <= TensorMap::most_dimensions &&
          (strides || rank == 1));
  // The later types and swizzles are those of capability 10.0.
  require(unsigned(type) <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ &&
          unsigned(swizzle) <= CU_TENSOR_MAP_SWIZZLE_128B);
  require(unsigned(interleave) <= CU_TENSOR_MAP_INTERLEAVE_32B &&
          unsigned(promotion) <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B);
  require(
      fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE ||
      (fill == CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA && type >= CU_TENSOR_MAP_DATA_TYPE_FLOAT16));
  TensorMap map = {.address = address_of(tensor),
                   .rank = static_cast<unsigned char>(rank),
                   .element_bytes = bytes_of(type),
                   .swizzle_bytes = static_cast<unsigned char>(16 << swizzle),
                   .fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE,
                   .rounds_to_tf32 = type >= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32};
  for (unsigned axis = 0; axis < TensorMap::most_dimensions; ++axis) {
    map.sizes[axis] = map.box[axis] = map.steps[axis] = 1;
    if (axis >= rank) continue;
    require(sizes[axis] >= 1 && sizes[axis] <= 1ull << 32);
    require(box[axis] >= 1 && box[axis] <= 256 && steps[axis] >= 1 && steps[axis] <= 8);
    require(axis == 0 || (strides[axis - 1] % 16 == 0 && strides[axis - 1] < 1ull << 40));
    map.sizes[axis] = sizes[axis];
    map.strides[axis] = axis == 0 ? map.element_bytes : strides[axis - 1];
    map.box[axis] = (box[axis] + steps[axis] - 1) / steps[axis];
    map.steps[axis] = steps[axis];
  }
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE || steps[0] != 1) {
    fail(CUDA_ERROR_NOT_SUPPORTED,
         "on " + these_gpus() +
             ", a tensor map cannot be interleaved, or skip elements of its first dimension");
  }
  const unsigned line_bytes = box[0] * map.element_bytes;
  require(line_bytes % 16 == 0 && (swizzle == CU_TENSOR_MAP_SWIZZLE_NONE || line_bytes <= map.swizzle_bytes));
  *result = {};
  std::memcpy(result, &map, sizeof map);
}

void TensorMapReplaceAddress(CUtensorMap *map, void *tensor) {
  static_assert(offsetof(TensorMap, address) == 0);
  given(map).opaque[0] = address_of(tensor);
}

}  // namespace scalepy::portable
