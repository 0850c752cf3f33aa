// What the routines behind PTX instructions share. inline_ptx/instructions says which calls which.
#pragma once

// Always inlined, so that the modifiers that arrive as constant arguments fold away.
#define PTX_ROUTINE(result, name) extern "C" __attribute__((always_inline)) result __scalepy_ptx_##name
#define PTX_INLINE static inline __attribute__((always_inline))
#define PTX_SHARED __attribute__((address_space(3)))

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using s32 = int;
using s64 = long long;

constexpr u32 kWarpSize = 32;
constexpr u32 kWaveSize = SCALEPY_WAVE_SIZE;

template <class To, class From> PTX_INLINE To bit_cast(From value) { return __builtin_bit_cast(To, value); }

// A wave holds consecutive threads, so on wave64 its low and high halves are two warps.
PTX_INLINE u32 wave_lane() {
  u32 lane = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  if (kWaveSize == 64) lane = __builtin_amdgcn_mbcnt_hi(~0u, lane);
  return lane & (kWaveSize - 1);
}

PTX_INLINE u32 warp_lane() { return wave_lane() % kWarpSize; }

#if SCALEPY_WAVE_SIZE == 64
using WaveMask = u64;
PTX_INLINE WaveMask wave_ballot(bool vote) { return __builtin_amdgcn_ballot_w64(vote); }
PTX_INLINE u32 own_warp(WaveMask lanes) { return u32(lanes >> (wave_lane() & kWarpSize)); }
#else
using WaveMask = u32;
PTX_INLINE WaveMask wave_ballot(bool vote) { return __builtin_amdgcn_ballot_w32(vote); }
PTX_INLINE u32 own_warp(WaveMask lanes) { return lanes; }
#endif

PTX_INLINE u32 warp_ballot(bool vote) { return own_warp(wave_ballot(vote)); }

// The lane is numbered within the wave, and may differ from thread to thread.
PTX_INLINE u32 read_wave_lane(u32 value, u32 lane) { return __builtin_amdgcn_ds_bpermute(lane << 2, value); }

// The lane is numbered within the caller's warp.
PTX_INLINE u32 read_warp_lane(u32 value, u32 lane) {
  return read_wave_lane(value, (wave_lane() & kWarpSize) | lane);
}
