// A CUtensorMap on GPUs other than NVIDIA's. The runtime fills it in, and the tensor copies of device code
// read it.
#pragma once

namespace scalepy {

struct TensorMap {
  static constexpr unsigned most_dimensions = 5;

  unsigned long long address;
  unsigned long long unused = 0;  // CUTLASS clears a bit here, to work round a fault in NVIDIA's driver
  // For each dimension, from the innermost. Those that the tensor lacks have a size, a box and a step of 1.
  unsigned long long sizes[most_dimensions] = {}, strides[most_dimensions] = {};  // in elements, and in bytes
  unsigned short box[most_dimensions] = {};   // the elements that are copied
  unsigned char steps[most_dimensions] = {};  // from each of those to the next
  unsigned char rank, element_bytes;
  unsigned char swizzle_bytes;  // 32, 64 or 128; or 16, which moves nothing
  bool fills_with_nan, rounds_to_tf32;
};
static_assert(sizeof(TensorMap) <= 128);

}  // namespace scalepy
