// Which lanes may go on, in a kernel that scalepy/passes/forward_progress has rebuilt.
#include "ptx/routine.h"

namespace {

// What a lane waits for. Any other value is a kind of meeting.
constexpr u32 kNothing = 0, kFinished = 1, kWholeBlock = 1 << 8;
constexpr u32 kWait = 0, kGo = 1, kLeave = 2;

}  // namespace

// Every lane that is still in the scheduler's loop calls this at once.
PTX_ROUTINE(u32, next_turn)(u32 awaited, u32 mask) {
  const bool live = awaited != kFinished, for_block = awaited & kWholeBlock;
  const u32 expected = warp_ballot(live) & mask;
  bool ready = awaited == kNothing;
  for (WaveMask pending = wave_ballot(live && !ready); pending;) {
    const u32 lane = __builtin_ctzg(pending);
    const bool same = awaited == u32(__builtin_amdgcn_readlane(awaited, lane)) &&
                      mask == u32(__builtin_amdgcn_readlane(mask, lane));
    const WaveMask group = wave_ballot(same), absent = wave_ballot(live && !same);
    const bool complete = for_block ? absent == 0 : (expected & ~own_warp(group)) == 0;
    ready |= same & complete;
    pending &= ~group;
  }
  // Programs name lanes in a mask that never come. Rather than hang, such a meeting goes on without them.
  const bool stuck = wave_ballot(ready) == 0, only_barriers = wave_ballot(live && !for_block) == 0;
  ready |= stuck & (only_barriers | !for_block);
  return !live ? kLeave : ready ? kGo : kWait;
}
