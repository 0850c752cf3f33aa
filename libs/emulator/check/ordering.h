// Whether an earlier access happens before what a thread of one block does now.
//
// Barriers are followed exactly, and so are the meetings of a warp's lanes. Flags are followed loosely, at a
// cost that does not grow with the grid. An access is *published* once a fence has come after it, and then a
// volatile or atomic write in its block. It happens before whatever follows any later volatile or atomic
// read. That takes in every true ordering, so a race may be missed but none is made up.
#pragma once

#include <unordered_map>

#include "check/shadow.h"

namespace emulator::check {

constexpr unsigned kWarpLanes = 32;

// The accesses of one block that came before some times.
struct Horizon {
  Time all = 0;
  std::vector<Time> threads;  // Empty until there is a fence.

  bool covers(const Record &record) const {
    return record.time < all || (!threads.empty() && record.time < threads[record.thread]);
  }
};

// What the blocks of one launch have published to each other.
struct Publications {
  std::shared_mutex mutex;
  std::unordered_map<uint32_t, Horizon> by_block;
};

class Ordering {
 public:
  Ordering(Work &work, Publications &publications, uint32_t block, unsigned threads);

  // True for most records, and then for every thread of the block.
  bool is_settled(const Record &record) const {
    return record.work < settled_ || (is_own(record) && record.time < barrier_);
  }
  bool is_own(const Record &record) const { return record.work == number_ && record.block == block_; }
  bool precedes(const Record &record, unsigned thread) const;
  // Whether the thread has read a flag since, which with a fence would have been enough.
  bool has_listened_since(const Record &record, unsigned thread) const {
    return std::max(acquired_[thread], acquired_by_all_) > record.time;
  }

  void pass_barrier();
  void meet(unsigned warp, uint32_t arrived, uint32_t mask);
  void fence(unsigned warp, uint32_t lanes, bool reaches_device);
  void signal();
  void acquire(unsigned warp, uint32_t lanes);

 private:
  struct Warp {
    Time whole = 0;  // Of the last meeting of all lanes.
    // For each lane, the time before which it knows of each other's accesses. Empty until only some meet.
    std::vector<std::array<Time, kWarpLanes>> partial;

    Time known(unsigned lane, unsigned other) const {
      return partial.empty() ? whole : std::max(whole, partial[lane][other]);
    }
  };

  bool is_published(const Record &record) const;
  void extend(Horizon &horizon, unsigned warp, uint32_t lanes, Time time) const;

  Work &work_;
  Publications &publications_;
  const uint32_t number_, settled_, block_;
  Time barrier_ = 0, acquired_by_all_ = 0, acquired_by_any_ = 0;
  std::vector<Time> acquired_;
  std::vector<Warp> warps_;
  Horizon fenced_in_block_, fenced_in_device_, published_in_block_;
  bool has_new_fence_ = false, has_fence_in_block_only_ = false;
};

}  // namespace emulator::check
