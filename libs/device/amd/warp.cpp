// Shuffles, votes, matches and reductions over warps of 32 lanes.
//
// On wave64 the two warps of a wave may run a routine together or alone, so every result is cut down to
// the caller's own half.
#include "ptx/routine.h"

namespace {

// The lane must be the same for the whole wave.
PTX_INLINE u32 broadcast(u32 value, u32 lane) { return __builtin_amdgcn_readlane(value, lane); }
PTX_INLINE u64 broadcast(u64 value, u32 lane) {
  return u64(broadcast(u32(value >> 32), lane)) << 32 | broadcast(u32(value), lane);
}

// One round for each distinct value.
template <class T> PTX_INLINE u32 match(T value) {
  u32 peers = 0;
  WaveMask pending = wave_ballot(true);
  do {
    bool same = value == broadcast(value, __builtin_ctzg(pending));
    WaveMask group = wave_ballot(same);
    peers = same ? own_warp(group) : peers;
    pending &= ~group;
  } while (pending);
  return peers;
}

// From the lane whose number differs in one bit. Within a row of 16 lanes that needs no trip to the LDS.
template <u32 Bit> PTX_INLINE u32 exchange(u32 value) {
  constexpr u32 kSwapNeighbours = 0xb1, kSwapPairs = 0x4e, kMirrorEight = 0x141, kMirrorSixteen = 0x140;
  if constexpr (Bit == 16) {
    return __builtin_amdgcn_ds_swizzle(value, Bit << 10 | 0x1f);
  } else {
    // A mirror serves for bits 4 and 8, because by then each lower group of lanes holds one value.
    constexpr u32 kControl = Bit == 1   ? kSwapNeighbours
                             : Bit == 2 ? kSwapPairs
                             : Bit == 4 ? kMirrorEight
                                        : kMirrorSixteen;
    return __builtin_amdgcn_update_dpp(0u, value, kControl, 0xf, 0xf, true);
  }
}

template <class Combine> PTX_INLINE u32 reduce(u32 value, u32 mask, u32 identity, Combine combine) {
  WaveMask active = wave_ballot(true);
  u32 members = own_warp(active) & mask;
  if (wave_ballot(members != ~0u) == 0) {
    value = combine(value, exchange<1>(value));
    value = combine(value, exchange<2>(value));
    value = combine(value, exchange<4>(value));
    value = combine(value, exchange<8>(value));
    return combine(value, exchange<16>(value));
  }
  WaveMask own_members = WaveMask(members) << (wave_lane() & kWarpSize);
  u32 total = identity;
  do {
    u32 lane = __builtin_ctzg(active);
    u32 next = combine(total, broadcast(value, lane));
    total = own_members >> lane & 1 ? next : total;
    active &= active - 1;
  } while (active);
  return total;
}

}  // namespace

PTX_ROUTINE(u32, wave_lane)() { return wave_lane(); }
PTX_ROUTINE(u32, read_wave_lane)(u32 value, u32 lane) { return read_wave_lane(value, lane); }
PTX_ROUTINE(u32, ballot)(u32 vote) { return warp_ballot(vote); }
PTX_ROUTINE(u32, active_mask)() { return warp_ballot(true); }
PTX_ROUTINE(u32, match_b32)(u32 value) { return match(value); }
PTX_ROUTINE(u32, match_b64)(u64 value) { return match(value); }

PTX_ROUTINE(u32, all_equal)(u64 value, u32 members) {
  u32 first = __builtin_ctzg(members, 0);
  u64 theirs = u64(read_warp_lane(u32(value >> 32), first)) << 32 | read_warp_lane(u32(value), first);
  return (warp_ballot(value != theirs) & members) == 0;
}

#define PTX_REDUCTION(name, identity, expression)                                  \
  PTX_ROUTINE(u32, reduce_##name)(u32 value, u32 mask) {                           \
    return reduce(value, mask, identity, [](u32 a, u32 b) { return expression; }); \
  }
PTX_REDUCTION(add, 0, a + b)
PTX_REDUCTION(and, ~0u, a &b)
PTX_REDUCTION(or, 0, a | b)
PTX_REDUCTION(xor, 0, a ^ b)
PTX_REDUCTION(min_u32, ~0u, a < b ? a : b)
PTX_REDUCTION(max_u32, 0, a > b ? a : b)
PTX_REDUCTION(min_s32, 0x7fffffff, s32(a) < s32(b) ? a : b)
PTX_REDUCTION(max_s32, 0x80000000, s32(a) > s32(b) ? a : b)

// The lanes are in step already. What remains is to order their memory accesses.
PTX_ROUTINE(void, warp_barrier)() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
