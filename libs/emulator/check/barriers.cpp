// Barriers and the meetings of warps: what they order, and whether the right threads come.
#include "check/block.h"

namespace emulator::check {

void Block::pass_barrier(const Wave &wave, const Probe &probe) {
  const Site site = site_of(wave);
  const unsigned first_thread = wave.index * wave.lanes;
  uint32_t most = 0;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    Thread &thread = threads_[first_thread + lane];
    if (thread.missed_meeting != kNoSite) [[unlikely]] {
      const Site missed = std::exchange(thread.missed_meeting, kNoSite);
      if (is_new("mask", missed)) {
        add_finding("mask",
                    "Barrier error detected. A mask names a thread that does not come, and waits at a "
                    "barrier instead",
                    {side("wait for it", missed, thread.missed_thread),
                     side("wait at a barrier", site, first_thread + lane)});
      }
    }
    thread.barrier = site;
    thread.barrier_number = probe.detail;
    thread.last_access = kNoSite;
    most = std::max(most, ++thread.barriers);
  });
  // A block of one wave has no barrier in its machine code.
  if (std::exchange(generation_, wave.barrier->generation) != wave.barrier->generation || most > barriers_) {
    barriers_ = std::max(barriers_, most);
    repeated_by_all_ = repeated_by_any_;
    ordering_.pass_barrier();
  }
  // Whole warps may meet at different instructions. The lanes of a warp may only where a barrier has no
  // number.
  each_warp(wave, [&](unsigned warp, uint32_t lanes) {
    const unsigned own = warp * kWarpLanes + std::countr_zero(lanes);
    for_each_lane(probe.detail ? ~lanes : 0, [&](unsigned lane) {
      const unsigned other = warp * kWarpLanes + lane;
      if (other >= threads_.size() || threads_[other].barriers != threads_[own].barriers) return;
      if (threads_[other].barrier_number == 0 || threads_[other].barrier_number == probe.detail) return;
      if (!is_new("barrier", threads_[other].barrier, site)) return;
      add_finding("barrier", "Barrier error detected. Divergent threads of a warp wait at different barriers",
                  {side("wait", threads_[other].barrier, other), side("wait", site, own)});
    });
  });
}

void Block::meet(const Wave &wave, const Probe &probe) {
  each_warp(wave, [&](unsigned warp, uint32_t lanes) {
    const unsigned first_lane = warp * kWarpLanes % wave.lanes;
    while (lanes) {
      const uint32_t mask = probe.value(wave, first_lane + std::countr_zero(lanes));
      uint32_t arrived = 0;
      for (unsigned lane = 0; lane < kWarpLanes; ++lane)
        arrived |= uint32_t{probe.value(wave, first_lane + lane) == mask} << lane;
      arrived &= lanes;
      lanes &= ~arrived;
      if (arrived != mask && !probe.has(probes::implied_mask))
        check_attendance(warp, arrived, mask, site_of(wave));
      ordering_.meet(warp, arrived, mask);
      if (repeated_by_any_ == repeated_by_all_) continue;
      for_each_lane(arrived,
                    [&](unsigned lane) { threads_[warp * kWarpLanes + lane].repeated = repeated_by_any_; });
    }
  });
}

// Lanes may come to one meeting by different instructions, and then pass their probes one group after
// another.
void Block::check_attendance(unsigned warp, uint32_t arrived, uint32_t mask, Site site) {
  const unsigned first = warp * kWarpLanes;
  if (const uint32_t strangers = arrived & ~mask; strangers && is_new("mask", site)) {
    add_finding("mask",
                format("Barrier error detected. Invalid arguments: the mask 0x%08x leaves out a thread that "
                       "makes the call",
                       mask),
                {side("call", site, first + std::countr_zero(strangers))});
  }
  bool were_expected = false;
  for_each_lane(arrived, [&](unsigned lane) {
    were_expected |= std::exchange(threads_[first + lane].missed_meeting, kNoSite) != kNoSite;
  });
  for_each_lane(were_expected ? 0 : mask & ~arrived & low_bits(threads_.size() - first), [&](unsigned lane) {
    threads_[first + lane].missed_meeting = site;
    threads_[first + lane].missed_thread = first + std::countr_zero(arrived);
  });
}

// A thread may end while others go on to a barrier. It may not pass the barrier by, which shows when it ends
// in the same code as one that waited.
void Block::finish() {
  if (barriers_ == 0) return;
  std::map<Site, unsigned> by_last_access;
  for (unsigned index = 0; index < threads_.size(); ++index) {
    const Thread &thread = threads_[index];
    if (thread.last_access == kNoSite) continue;
    const unsigned other = by_last_access.try_emplace(thread.last_access, index).first->second;
    if (threads_[other].barriers == thread.barriers) continue;
    const auto [skipper, waiter] =
        thread.barriers < threads_[other].barriers ? std::pair(index, other) : std::pair(other, index);
    if (!is_new("barrier", threads_[waiter].barrier)) continue;
    add_finding("barrier",
                "Barrier error detected. Divergent threads in a block: one passes by a barrier at which "
                "another waits",
                {side("wait", threads_[waiter].barrier, waiter),
                 side("later access, with no such wait,", thread.last_access, skipper)});
  }
}

}  // namespace emulator::check
