// Which lanes may go on, in a region that scalepy/passes/forward_progress has rebuilt.
#include "ptx/routine.h"

namespace {

// What a lane waits for, as in scheduler.py. Any other value is a kind of meeting.
constexpr u32 kNothing = 0, kFinished = 1, kWholeBlock = 32;

}  // namespace

PTX_ROUTINE(u64, lanes_where)(u32 vote) { return wave_ballot(vote); }

// How many of the lanes that are still in the region, and that the mask names, are not making this call.
PTX_ROUTINE(u32, missing_from_warp)(u64 live, u32 mask) {
  return __builtin_popcount(own_warp(WaveMask(live) & ~wave_ballot(true)) & mask);
}

PTX_ROUTINE(u32, missing_from_wave)(u64 live) {
  return __builtin_popcountg(WaveMask(live) & ~wave_ballot(true));
}

// Whether the caller's meeting can take place. All lanes that entered the region call this at once.
PTX_ROUTINE(u32, may_meet)(u32 awaited, u32 mask) {
  const bool live = awaited != kFinished, waits = awaited > kFinished, for_block = awaited & kWholeBlock;
  const u32 expected = warp_ballot(live) & mask;
  bool ready = false;
  for (WaveMask pending = wave_ballot(waits); pending;) {
    const u32 lane = __builtin_ctzg(pending);
    const bool same = (awaited == u32(__builtin_amdgcn_readlane(awaited, lane))) &
                      (mask == u32(__builtin_amdgcn_readlane(mask, lane)));
    const WaveMask group = wave_ballot(same), absent = wave_ballot(live & !same);
    const u32 missing = expected & ~own_warp(group);
    ready |= same & (for_block ? absent == 0 : missing == 0);
    pending &= ~group;
  }
  // Programs name lanes in a mask that never come. Rather than hang, such a meeting goes on without them.
  const bool stuck = wave_ballot(ready | (awaited == kNothing)) == 0;
  const bool only_barriers = wave_ballot(live & !for_block) == 0;
  return ready | (waits & stuck & (only_barriers | !for_block));
}

// The end of the thread's stack, whose size the launch chooses. The hardware's frames grow towards it.
PTX_ROUTINE(u32, stack_end)() {
  constexpr u32 kStackSizeWord = 6;
  return static_cast<const __attribute__((address_space(4))) u32 *>(
      __builtin_amdgcn_dispatch_ptr())[kStackSizeWord];
}
