// Loops over the 32 lanes of a pass, in the host's AVX2 registers.
#pragma once

#include <immintrin.h>

#include "isa/vector_operation.h"

namespace emulator {

constexpr unsigned kChunkLanes = 8;  // In one register.

[[gnu::always_inline]] inline void each_lane(auto visit) {
#pragma GCC ivdep
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kPassLanes; ++lane) visit(lane);
}

[[gnu::always_inline]] inline void each_chunk(auto visit) {
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kPassLanes; lane += kChunkLanes) visit(lane);
}

inline __m256i load_chunk(const uint32_t *words) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i *>(words));
}
inline void store_chunk(uint32_t *words, __m256i chunk) {
  _mm256_storeu_si256(reinterpret_cast<__m256i *>(words), chunk);
}

// All ones in the lanes whose bit is set.
inline __m256i chunk_mask(uint32_t mask, unsigned lane) {
  const __m256i bits = load_chunk(&kLaneBits[lane]);
  return _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(mask), bits), bits);
}

[[gnu::always_inline]] inline void broadcast(uint32_t *words, uint32_t value) {
  each_chunk([&](unsigned lane) { store_chunk(words + lane, _mm256_set1_epi32(value)); });
}

[[gnu::always_inline]] inline void copy_active(uint32_t *to, const uint32_t *from, uint32_t active) {
  if (active == ~0u)
    return each_chunk([&](unsigned lane) { store_chunk(to + lane, load_chunk(from + lane)); });
  each_chunk([&](unsigned lane) {
    store_chunk(to + lane,
                _mm256_blendv_epi8(load_chunk(to + lane), load_chunk(from + lane), chunk_mask(active, lane)));
  });
}

}  // namespace emulator
