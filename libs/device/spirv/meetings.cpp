// Shuffles, votes and barriers, through mailboxes in shared memory. schedule_threads.py calls these.
#include "abi/services.h"
#include "ptx/routine.h"

namespace {

using Warp = PTX_SHARED scalepy::spirv::WarpMailboxes;

consteval u32 kind(const char *wanted) {
  u32 number = 0;
#define MEETING(name)                                     \
  if (__builtin_strcmp(name, wanted) == 0) return number; \
  number++;
#include "abi/meetings.def"
#undef MEETING
  __builtin_unreachable();
}

// The places that are none in the code.
constexpr u32 kHeld = 0, kEnded = 1;

// A warp's summary is a sum of these, and so is a block's.
constexpr u32 kBusy = 1, kAlive = 1 << 6, kFailed = 1 << 12, kVote = 1 << 18;

PTX_INLINE u32 threads() {
  const auto info = scalepy::launch_info();
  return info.block[0] * info.block[1] * info.block[2];
}

PTX_INLINE Warp *warps() {
  return (Warp *)(__scalepy_dynamic_shared + (scalepy::launch_info().dynamic_shared_bytes + 15) / 16 * 16);
}

PTX_INLINE Warp &own_warp() { return warps()[thread_number() / kWarpSize]; }

PTX_INLINE u32 existing_lanes() {
  const u32 count = threads() - thread_number() / kWarpSize * kWarpSize;
  return count >= kWarpSize ? ~0u : (1u << count) - 1;
}

template <class Action> PTX_INLINE void for_lanes(u32 lanes, Action action) {
#pragma nounroll
  for (; lanes; lanes &= lanes - 1) action(u32(__builtin_ctz(lanes)));
}

PTX_INLINE u32 combine(u32 meeting, u32 a, u32 b) {
  switch (meeting) {
    case kind("reduce_add"): return a + b;
    case kind("reduce_and"): return a & b;
    case kind("reduce_or"): return a | b;
    case kind("reduce_xor"): return a ^ b;
    case kind("reduce_min_u32"): return a < b ? a : b;
    case kind("reduce_max_u32"): return a > b ? a : b;
    case kind("reduce_min_s32"): return s32(a) < s32(b) ? a : b;
    default: return s32(a) > s32(b) ? a : b;
  }
}

// Those before it in abi/meetings.def give each lane a result of its own.
constexpr u32 kFirstWithOneResult = kind("ballot");

// What a lane gets from a meeting of the group.
PTX_INLINE u32 outcome(const Warp &warp, u32 meeting, u32 group, u32 lane, u32 source) {
  if (meeting < kind("read_wave_lane")) return 0;
  if (meeting == kind("read_wave_lane")) return warp.lanes[source % kWarpSize].value;
  const u64 own = warp.lanes[lane].value;
  if (meeting > kind("all_equal")) {
    u32 total = own;
    for_lanes(group & ~(1u << lane),
              [&](u32 other) { total = combine(meeting, total, warp.lanes[other].value); });
    return total;
  }
  u32 agreeing = 0;
  for_lanes(group, [&](u32 other) {
    const u64 theirs = warp.lanes[other].value;
    agreeing |= u32(meeting == kind("ballot") ? theirs != 0 : theirs == own) << other;
  });
  return meeting == kind("all_equal") ? agreeing == group : agreeing;
}

// The lanes among `waiting` that have come to the same meeting as the first. A mask joins different places.
PTX_INLINE u32 group_of_first(const Warp &warp, u32 waiting, u32 &earliest) {
  const auto &first = warp.lanes[__builtin_ctz(waiting)];
  const u32 mask = first.mask, meeting = first.kind, place = first.place;
  u32 group = 0;
  earliest = place;
  for_lanes(waiting, [&](u32 lane) {
    const auto &other = warp.lanes[lane];
    if (other.mask != mask || other.kind != meeting || (mask == kWhoeverComes && other.place != place))
      return;
    group |= 1u << lane;
    earliest = other.place < earliest ? other.place : earliest;
  });
  return group;
}

// The earliest meetings that are complete come first, so lanes that have parted come together again. Then
// those who pause go on. Programs name lanes in a mask that never come: rather than hang, such a meeting
// takes place without them.
PTX_INLINE u32 choose(const Warp &warp, u32 alive, u32 waiting, u32 pausing) {
  constexpr u32 kIncomplete = 1u << 31;
  u32 chosen = 0, best = ~0u;
  while (waiting) {
    u32 rank;
    const u32 group = group_of_first(warp, waiting, rank);
    if (warp.lanes[__builtin_ctz(group)].mask & alive & ~group) rank |= kIncomplete;
    chosen = rank < best ? group : rank == best ? chosen | group : chosen;
    best = rank < best ? rank : best;
    waiting &= ~group;
  }
  return pausing && best >= kIncomplete ? pausing : chosen;
}

PTX_INLINE void hold_meetings(Warp &warp, u32 lanes) {
  while (lanes) {
    u32 ignored, result = 0;
    const u32 group = group_of_first(warp, lanes, ignored), first = __builtin_ctz(group);
    const u32 meeting = warp.lanes[first].kind;
    for_lanes(group, [&](u32 lane) {
      if (lane == first || meeting < kFirstWithOneResult)
        result = outcome(warp, meeting, group, lane, warp.lanes[lane].lane);
      warp.lanes[lane].mask = result;
    });
    lanes &= ~group;
  }
}

// A trap or a failed assertion ends the whole kernel, since other threads might wait for that one for ever.
PTX_INLINE bool has_failed() {
  using Services = __attribute__((address_space(1))) scalepy::services::Services;
  Services *const services = (Services *)scalepy::launch_info().services;
  return services && __scoped_atomic_load_n(&services->has_failed, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// One lane does this for its warp.
PTX_INLINE void decide(Warp &warp) {
  u32 alive = 0, waiting = 0, pausing = 0, votes = 0;
  for_lanes(existing_lanes(), [&](u32 lane) {
    const u32 meeting = warp.lanes[lane].kind;
    alive |= u32(meeting != kind("finished")) << lane;
    pausing |= u32(meeting == kind("pause")) << lane;
    waiting |= u32(meeting > kind("block_count")) << lane;
    votes += meeting == kind("block_count") && warp.lanes[lane].value;
  });
  const u32 released = choose(warp, alive, waiting, pausing);
  hold_meetings(warp, released & waiting);
  warp.released = released;
  warp.summary =
      (released ? kBusy : 0) + (alive ? kAlive : 0) + (pausing && has_failed() ? kFailed : 0) + votes * kVote;
}

// Of the block that is this many rows further on in the work-group.
PTX_INLINE u32 block_summary(s64 rows = 0) {
  const s64 room = scalepy::hidden_arguments().room * scalepy::spirv::number("room_unit");
  const Warp *const all = (Warp *)((PTX_SHARED char *)warps() + rows * room);
  u32 sum = 0;
#pragma nounroll
  for (u32 warp = 0; warp * kWarpSize < threads(); warp++) sum += all[warp].summary;
  return sum;
}

}  // namespace

// For a meeting that all threads of the block come to together.
SPIRV_ROUTINE(u32, meet_all)(u32 meeting, u32 mask, u64 value, u32 source) {
  if (meeting == kind("block_barrier") || meeting == kind("gate") || meeting == kind("warp_barrier")) {
    primitive::barrier();
    return 0;
  }
  Warp &warp = own_warp();
  warp.lanes[warp_lane()].value = value;
  primitive::barrier();
  u32 result;
  if (meeting == kind("block_count")) {
    if (warp_lane() == 0)
      warp.summary = __builtin_popcount(outcome(warp, kind("ballot"), existing_lanes(), 0, 0));
    primitive::barrier();
    result = block_summary();
  } else {
    result =
        outcome(warp, meeting, (mask == kWhoeverComes ? ~0u : mask) & existing_lanes(), warp_lane(), source);
  }
  primitive::barrier();
  return result;
}

SPIRV_ROUTINE(u32, post)(u32 place, u32 meeting, u32 mask, u64 value, u32 source) {
  auto &own = own_warp().lanes[warp_lane()];
  own.value = value;
  own.mask = mask;
  own.lane = source;
  own.kind = meeting;
  own.place = place;
  return 0;
}

// All threads call this together. It gives the place at which the caller goes on.
SPIRV_ROUTINE(u32, end_round)() {
  Warp &warp = own_warp();
  primitive::barrier();
  if (warp_lane() == 0) decide(warp);
  primitive::barrier();
  u32 summary = 0, of_any = 0;
#pragma nounroll
  for (u64 row = 0; row < scalepy::hidden_arguments().blocks_in_group; row++) {
    const u32 found = block_summary(row - primitive::block_in_group());
    summary = row == primitive::block_in_group() ? found : summary;
    of_any |= found;
  }
  if (of_any % kFailed < kAlive || of_any % kVote >= kFailed) return kEnded;
  auto &own = warp.lanes[warp_lane()];
  if (summary % kAlive) return warp.released >> warp_lane() & 1 ? own.place : kHeld;
  // All that are left have come to a barrier.
  own.mask = summary / kVote;
  return own.place;
}

SPIRV_ROUTINE(u32, result)() { return own_warp().lanes[warp_lane()].mask; }
