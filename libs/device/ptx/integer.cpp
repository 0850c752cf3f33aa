// Integer and data-movement instructions that take more than a few operations.
#include "ptx/routine.h"

namespace {

PTX_INLINE u32 byte_of(u32 word, u32 index, bool is_signed) {
  u8 byte = u8(word >> 8 * index);
  return is_signed ? u32(static_cast<signed char>(byte)) : byte;
}

// Moves the four nibbles of the low half into the low halves of four bytes.
PTX_INLINE u32 spread_nibbles(u32 word) {
  word = (word & 0xff) | (word & 0xff00) << 8;
  return (word | word << 4) & 0x0f0f0f0f;
}

template <u32 Words> PTX_INLINE void copy_words(void *destination, const void *source, u32 valid_bytes) {
  using Chunk = u32 __attribute__((ext_vector_type(Words)));
  Chunk chunk = 0;
  // An aligned chunk lies within one page, so if any of it may be read, all of it can be.
  if (valid_bytes) chunk = *static_cast<const Chunk *>(source);
#pragma unroll
  for (u32 word = 0; word < Words; word++) {
    s32 kept = s32(valid_bytes - 4 * word);
    chunk[word] &= kept >= 4 ? ~0u : kept <= 0 ? 0 : ~(~0u << 8 * kept);
  }
  *static_cast<Chunk *>(destination) = chunk;
}

}  // namespace

PTX_ROUTINE(u32, dp4a)(u32 a, u32 b, u32 total, u32 a_is_signed, u32 b_is_signed) {
#if __has_builtin(__builtin_amdgcn_udot4)
  if (!a_is_signed && !b_is_signed) return __builtin_amdgcn_udot4(a, b, total, false);
#endif
#if __has_builtin(__builtin_amdgcn_sudot4)
  if (a_is_signed && b_is_signed) return __builtin_amdgcn_sudot4(true, a, true, b, total, false);
  return __builtin_amdgcn_sudot4(true, a_is_signed ? a : b, false, a_is_signed ? b : a, total, false);
#elif __has_builtin(__builtin_amdgcn_sdot4)
  if (a_is_signed && b_is_signed) return __builtin_amdgcn_sdot4(a, b, total, false);
#endif
#pragma unroll
  for (u32 index = 0; index < 4; index++)
    total += byte_of(a, index, a_is_signed) * byte_of(b, index, b_is_signed);
  return total;
}

// The top bit of a selector's nibble asks for the byte's sign in place of the byte.
PTX_ROUTINE(u32, prmt)(u32 low, u32 high, u32 selector) {
  u32 bytes = choose_bytes(high, low, spread_nibbles(selector & 0x7777));
  u32 signs = (bytes >> 7 & 0x01010101) * 0xff;
  u32 wanted = spread_nibbles(selector >> 3 & 0x1111) * 0xff;
  return (bytes & ~wanted) | (signs & wanted);
}

PTX_ROUTINE(u32, fns)(u32 mask, u32 base, s32 offset) {
  if (u32(offset) == 1u << 31) return 0;  // as on the H100
  if (base > 31) return ~0u;
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  bool upward = offset > 0;
  u32 candidates = upward ? mask >> base : __builtin_bitreverse32(mask << (31 - base));
  u32 skipped = (upward ? u32(offset) : -u32(offset)) - 1;
  if (skipped >= u32(__builtin_popcount(candidates))) return ~0u;
  u32 distance = 0;
#pragma unroll
  for (u32 step = 16; step; step /= 2) {
    if (u32(__builtin_popcount(candidates & ~(~0u << (distance + step)))) <= skipped) distance += step;
  }
  return upward ? base + distance : base - distance;
}

// cp.async. The bytes past `valid_bytes` become zero.
PTX_ROUTINE(void, copy)(void *destination, const void *source, u32 bytes, u32 valid_bytes) {
  if (bytes == 4) copy_words<1>(destination, source, valid_bytes);
  if (bytes == 8) copy_words<2>(destination, source, valid_bytes);
  if (bytes == 16) copy_words<4>(destination, source, valid_bytes);
}
