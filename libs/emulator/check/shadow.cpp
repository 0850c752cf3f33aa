#include "check/shadow.h"

#include <thread>

namespace emulator::check {
namespace {

constinit std::atomic<Time> clock = 1;

}  // namespace

Time now() { return clock.load(std::memory_order_acquire); }
Time tick() { return ++clock; }

void ShadowPage::lock() {
  while (is_locked_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
}

void ShadowPage::refine(unsigned bounds) {
  const unsigned shift = bounds % 4 ? 0 : bounds % kBytes ? 2 : kBits;
  const unsigned count = round_up(used_bytes, 1u << shift) >> shift;
  auto finer = std::make_unique_for_overwrite<Cell[]>(count);
  for (unsigned index = 0; index < count; ++index)
    finer[index] = cells_ ? cells_[index << shift >> shift_] : Cell{};
  cells_ = std::move(finer);
  shift_ = shift;
}

Side side_of(const Record &record, std::string what) {
  const Work &work = immortal<Streams>().work(record.work);
  if (record.site == kNoSite) return {.what = what + " by a copy or fill", .host = work.host};
  return {record.manner == Record::kPlain ? what : "atomic or volatile " + what, work.kernel,
          to_string(unflatten(record.thread, work.block)) + " in block " +
              to_string(unflatten(record.block, work.blocks)),
          Site(record.site), work.host};
}

}  // namespace emulator::check
