// Barriers. The GPU has one, for all of a block. Those with a thread count, and mbarrier objects,
// are counters in shared memory.
#include "ptx/routine.h"

namespace {

// Those that PTX names, and one for each warpgroup.
constexpr u32 kBarriers = 16 + 8;

// A counted barrier is one word: from the lowest bit, the warps that have arrived, their votes, and the
// number of times that it has completed.
constexpr u32 kVote = 1 << 8, kRound = 1 << 20;

__attribute__((loader_uninitialized)) PTX_SHARED u32 counters[kBarriers];
__attribute__((loader_uninitialized)) PTX_SHARED u32 final_votes[kBarriers];
__attribute__((loader_uninitialized)) PTX_SHARED u32 block_votes;

// An mbarrier: the arrivals still pending, the bytes still pending, the arrivals that each phase expects, and
// in the top bit the phase. Bytes may come before they are expected, and then borrow from the next field.
constexpr u64 kCountMask = (1 << 20) - 1, kByte = 1 << 20, kExpected = 1ull << 42, kPhase = 1ull << 63;

template <class Pointer, class T> PTX_INLINE T add(Pointer word, T amount) {
  return __scoped_atomic_fetch_add(word, amount, __ATOMIC_ACQ_REL, __MEMORY_SCOPE_WRKGRP);
}

template <class Pointer> PTX_INLINE auto load(Pointer word) {
  return __scoped_atomic_load_n(word, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_WRKGRP);
}

template <class Pointer, class T> PTX_INLINE void store(Pointer word, T value) {
  __scoped_atomic_store_n(word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
}

PTX_INLINE u32 warps_of(u32 threads) {
  const auto &block = scalepy::launch_info().block;
  return ((threads ? threads : block[0] * block[1] * block[2]) + kWarpSize - 1) / kWarpSize;
}

// Ends the phase if nothing is pending afterwards. Returns the state from before.
PTX_INLINE u64 change_mbarrier(u64 *object, u64 change) {
  u64 before = add(object, change);
  u64 after = before + change;
  if (after % kExpected == 0) add(object, kPhase + (after / kExpected & kCountMask));
  // A wait often follows at once, and must not be able to run ahead of the lane that ends the phase.
  keep_lanes_in_step();
  return before;
}

}  // namespace

PTX_ROUTINE(void, block_barrier)() { block_barrier(); }

// Needs no state from the start of the kernel, and no particular thread to be still running.
PTX_ROUTINE(u32, block_count)(u32 vote) {
  store(&block_votes, 0u);
  block_barrier();
  WaveMask voters = wave_ballot(vote);
  if (wave_lane() == u32(__builtin_ctzg(voters, -1))) add(&block_votes, u32(__builtin_popcountg(voters)));
  block_barrier();
  u32 count = load(&block_votes);
  block_barrier();
  return uniform(count);
}

PTX_ROUTINE(void, reset_counted_barriers)() {
  // The first wave of a block may have fewer lanes than there are barriers.
  for (u32 barrier = 0; barrier < kBarriers; barrier++) store(&counters[barrier], 0u);
  block_barrier();
}

// As on NVIDIA, a warp counts as 32 threads however many of its lanes are running. Returns the round.
PTX_ROUTINE(u32, counted_barrier)(u32 barrier, u32 threads, u32 vote) {
  u32 leader = __builtin_ctzg(warp_ballot(true), 0);
  u32 arrival = 1 + kVote * __builtin_popcount(warp_ballot(vote));
  u32 before = 0;
  release_to_block();
  if (warp_lane() == leader) {
    before = add(&counters[barrier], arrival);
    u32 tally = (before + arrival) % kRound;
    if (tally % kVote == warps_of(threads)) {
      store(&final_votes[barrier], tally / kVote);
      add(&counters[barrier], kRound - tally);
    }
  }
  return read_warp_lane(before, leader) / kRound;
}

// Returns the votes.
PTX_ROUTINE(u32, wait_at_counted_barrier)(u32 barrier, u32 round) {
  while (load(&counters[barrier]) / kRound == round) pause();
  return final_votes[barrier];
}

PTX_ROUTINE(void, mbarrier_init)(u64 *object, u32 count) { store(object, count * kExpected + count); }

PTX_ROUTINE(u64, mbarrier_arrive)(u64 *object, u32 count, u32 drops) {
  return change_mbarrier(object, -(count + (drops ? count * kExpected : 0)));
}

// Bytes that have come count as fewer than none.
PTX_ROUTINE(void, mbarrier_expect)(u64 *object, s32 bytes) {
  if (bytes != 0) change_mbarrier(object, bytes * kByte);
}

PTX_ROUTINE(u32, mbarrier_has_passed)(u64 *object, u32 parity) { return load(object) / kPhase != parity; }
PTX_ROUTINE(u32, mbarrier_pending_count)(u64 state) { return u32(state & kCountMask); }
