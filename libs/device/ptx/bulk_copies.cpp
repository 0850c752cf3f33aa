// Hopper's copies between global and shared memory, which here the calling thread makes, and the layouts of
// shared memory that they have in common with wgmma.
#include "abi/tensor_map.h"
#include "ptx/routine.h"

namespace {

using scalepy::TensorMap;
using Chunk = u32 __attribute__((ext_vector_type(4)));
using Corner = s32[TensorMap::most_dimensions];

constexpr u32 kNotANumber = 0x7ff77ff7;  // in every floating-point type

// Chunks of 16 bytes change places within each run of `bytes`, by a pattern that moves on every 128 bytes.
PTX_INLINE u32 swizzled(u32 address, u32 bytes, u32 first_pattern = 0) {
  return address ^ ((address / 128 - first_pattern) * 16 & (bytes - 1));
}

PTX_INLINE PTX_SHARED u8 *in_shared(u32 address) { return (PTX_SHARED u8 *)u64(address); }

PTX_INLINE u32 to_tf32(u32 bits) {
  const bool is_nan = bits << 1 > 0xff000000;
  return is_nan ? 0x7fffe000 : (bits + 0xfff + (bits >> 13 & 1)) & ~0x1fffu;
}

// Gives each chunk of a box to `visit`: in shared memory, in the tensor, and which of its bytes the tensor
// has. Returns the bytes of the box.
template <class Visit>
PTX_INLINE u32 visit_box(const TensorMap &map, u32 box, const Corner &corner, Visit visit) {
  const u32 line_bytes = map.box[0] * map.element_bytes,
            lines = map.box[1] * map.box[2] * map.box[3] * map.box[4];
  const u32 pitch = line_bytes < map.swizzle_bytes ? map.swizzle_bytes : line_bytes;
  const s64 first_byte = s64(corner[0]) * map.element_bytes;
#pragma nounroll
  for (u32 line = 0; line < lines; line++) {
    u64 start = map.address, size = map.sizes[0] * map.element_bytes;
    u32 rest = line;
#pragma unroll
    for (u32 axis = 1; axis < TensorMap::most_dimensions; axis++) {
      const u64 coordinate = s64(corner[axis]) + rest % map.box[axis] * map.steps[axis];
      start += coordinate * map.strides[axis];
      size = coordinate < map.sizes[axis] ? size : 0;
      rest /= map.box[axis];
    }
#pragma nounroll
    for (u32 offset = 0; offset < line_bytes; offset += sizeof(Chunk)) {
      const u64 place = first_byte + offset;
      visit(in_shared(swizzled(box + line * pitch + offset, map.swizzle_bytes)),
            (u8 *)(__attribute__((address_space(1))) u8 *)(start + place),
            [&](u32 byte) { return place + byte < size; });
    }
  }
  return lines * line_bytes;
}

PTX_INLINE bool is_aligned(const u8 *chunk) { return u64(chunk) % sizeof(Chunk) == 0; }

}  // namespace

PTX_ROUTINE(void, bulk_copy)(Chunk *to, const Chunk *from, u32 bytes) {
  for (u32 index = 0; index < bytes / sizeof(Chunk); index++) to[index] = from[index];
}

PTX_ROUTINE(u32, load_box)(const TensorMap *pointer, u32 box, s32 x, s32 y, s32 z, s32 u, s32 v) {
  const TensorMap map = *pointer;
  const u32 filler = map.fills_with_nan ? kNotANumber : 0;
  return visit_box(map, box, {x, y, z, u, v}, [&](PTX_SHARED u8 *to, const u8 *from, auto has) {
    if (is_aligned(from) && has(0) && has(sizeof(Chunk) - 1)) {
      *(PTX_SHARED Chunk *)to = *(const Chunk *)from;
    } else {
#pragma nounroll
      for (u32 byte = 0; byte < sizeof(Chunk); byte++)
        to[byte] = has(byte) ? from[byte] : filler >> byte % 4 * 8;
    }
#pragma nounroll
    for (u32 byte = 0; map.rounds_to_tf32 && byte < sizeof(Chunk); byte += 4) {
      if (has(byte)) *(PTX_SHARED u32 *)(to + byte) = to_tf32(*(const u32 *)(from + byte));
    }
  });
}

PTX_ROUTINE(u32, store_box)(const TensorMap *pointer, u32 box, s32 x, s32 y, s32 z, s32 u, s32 v) {
  const TensorMap map = *pointer;
  return visit_box(map, box, {x, y, z, u, v}, [&](const PTX_SHARED u8 *from, u8 *to, auto has) {
    // NVIDIA too writes all of a chunk in which the line ends.
    if (is_aligned(to) && has(0)) {
      *(Chunk *)to = *(const PTX_SHARED Chunk *)from;
      return;
    }
#pragma nounroll
    for (u32 byte = 0; byte < sizeof(Chunk); byte++) {
      if (has(byte)) to[byte] = from[byte];
    }
  });
}

PTX_ROUTINE(void, set_global_address)(TensorMap *map, u64 address) { map->address = address; }

PTX_ROUTINE(void, set_global_dim)(TensorMap *map, u32 axis, u32 size) {
  if (axis < map->rank) map->sizes[axis] = size;
}

PTX_ROUTINE(void, set_global_stride)(TensorMap *map, u32 axis, u64 bytes) {
  if (axis + 1 < map->rank) map->strides[axis + 1] = bytes;
}

// Where wgmma finds 16 bytes of a factor: a line of the strip for a `run` of 8 rows or columns and a `step`
// of the depth. The line goes along the depth, unless it is transposed.
PTX_ROUTINE(u32, matrix_line)(u64 descriptor, u32 run, u32 step, u32 line, u32 is_transposed) {
  const auto field = [&](u32 first_bit) { return u32(descriptor >> first_bit & 0x3fff) * 16; };
  const u32 start = field(0), leading = field(16), stride = field(32), mode = descriptor >> 62;
  if (mode == 0) return start + run * stride + step * leading + line * 16;
  const u32 bytes = 256 >> mode, runs_in_panel = bytes / 16;
  const u32 offset = is_transposed
                         ? (run >> (4 - mode)) * leading + (run & (runs_in_panel - 1)) * 16 + step * stride
                         : run * stride + step * 16;
  return swizzled(start + offset + line * bytes, bytes, descriptor >> 49 & 7);
}
