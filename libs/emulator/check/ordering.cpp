#include "check/ordering.h"

namespace emulator::check {

Ordering::Ordering(Work &work, Publications &publications, uint32_t block, unsigned threads)
    : work_(work),
      publications_(publications),
      number_(work.number),
      settled_(work.settled),
      block_(block),
      acquired_(round_up(threads, kWarpLanes)),
      warps_(acquired_.size() / kWarpLanes) {}

bool Ordering::precedes(const Record &record, unsigned thread) const {
  if (is_settled(record)) return true;
  if (record.work != number_) {
    Streams &streams = immortal<Streams>();
    const Work &other = streams.work(record.work);
    const bool is_copy = record.site == kNoSite;
    return streams.are_ordered(other, work_) || other.has_published_to_host ||
           ((is_copy || other.has_published) && has_listened_since(record, thread));
  }
  if (record.block == block_ && record.thread / kWarpLanes == thread / kWarpLanes) {
    const Warp &warp = warps_[thread / kWarpLanes];
    if (record.thread == thread || record.time < warp.known(thread % kWarpLanes, record.thread % kWarpLanes))
      return true;
  }
  // A flag itself needs no fence.
  return has_listened_since(record, thread) && (record.manner != Record::kPlain || is_published(record));
}

bool Ordering::is_published(const Record &record) const {
  if (record.block == block_) return published_in_block_.covers(record);
  const std::shared_lock lock(publications_.mutex);
  const auto found = publications_.by_block.find(record.block);
  return found != publications_.by_block.end() && found->second.covers(record);
}

void Ordering::pass_barrier() {
  barrier_ = tick();
  acquired_by_all_ = acquired_by_any_;
}

void Ordering::meet(unsigned index, uint32_t arrived, uint32_t mask) {
  Warp &warp = warps_[index];
  const Time time = tick();
  Time *const acquired = &acquired_[index * kWarpLanes];
  if (acquired_by_any_ > acquired_by_all_) {
    Time latest = 0;
    for_each_lane(mask, [&](unsigned lane) { latest = std::max(latest, acquired[lane]); });
    for_each_lane(arrived, [&](unsigned lane) { acquired[lane] = std::max(latest, acquired[lane]); });
  }
  if (mask == ~0u) {
    warp.whole = time;
    warp.partial.clear();
    return;
  }
  warp.partial.resize(kWarpLanes);
  std::array<Time, kWarpLanes> known{};
  for_each_lane(mask, [&](unsigned lane) {
    for (unsigned other = 0; other < kWarpLanes; ++other)
      known[other] = std::max(known[other], warp.partial[lane][other]);
    known[lane] = time;
  });
  for_each_lane(arrived & mask, [&](unsigned lane) { warp.partial[lane] = known; });
}

// A fence takes in all that its thread knows of.
void Ordering::extend(Horizon &horizon, unsigned index, uint32_t lanes, Time time) const {
  const Warp &warp = warps_[index];
  horizon.all = barrier_;
  horizon.threads.resize(acquired_.size());
  Time *const times = &horizon.threads[index * kWarpLanes];
  for_each_lane(warp.partial.empty() ? lanes & -lanes : lanes, [&](unsigned lane) {
    for (unsigned other = 0; other < kWarpLanes; ++other)
      times[other] = std::max(times[other], warp.known(lane, other));
  });
  for_each_lane(lanes, [&](unsigned lane) { times[lane] = time; });
}

void Ordering::fence(unsigned warp, uint32_t lanes, bool reaches_device) {
  const Time time = tick();
  has_new_fence_ = true;
  has_fence_in_block_only_ |= !reaches_device;
  extend(fenced_in_block_, warp, lanes, time);
  if (!reaches_device) return;
  extend(fenced_in_device_, warp, lanes, time);
  if (!has_fence_in_block_only_ || acquired_by_any_ == 0) return;
  for (unsigned thread = 0; thread < published_in_block_.threads.size(); ++thread)
    fenced_in_device_.threads[thread] =
        std::max(fenced_in_device_.threads[thread], published_in_block_.threads[thread]);
}

void Ordering::signal() {
  if (!std::exchange(has_new_fence_, false)) return;
  published_in_block_ = fenced_in_block_;
  if (fenced_in_device_.threads.empty()) return;
  work_.has_published = true;
  const std::lock_guard lock(publications_.mutex);
  publications_.by_block[block_] = fenced_in_device_;
}

void Ordering::acquire(unsigned warp, uint32_t lanes) {
  acquired_by_any_ = tick();
  for_each_lane(lanes, [&](unsigned lane) { acquired_[warp * kWarpLanes + lane] = acquired_by_any_; });
}

}  // namespace emulator::check
