// For each byte of some memory, its last write and two of the reads since.
#pragma once

#include <atomic>
#include <memory>
#include <span>

#include "check/streams.h"

namespace emulator::check {

// One clock serves the whole machine. It ticks whenever threads synchronise.
using Time = uint64_t;
Time now();
Time tick();

constexpr unsigned kBlockBits = 22;

struct Record {
  enum Manner : uint8_t { kPlain, kRelaxed, kRelaxedInBlock };

  Time time : 36;
  uint64_t thread : 10;
  uint64_t manner : 2;
  uint64_t value : 16;        // A hash of what a write stored, or 0 if that is unknown.
  uint64_t work : kWorkBits;  // 0 if there has been no access.
  uint64_t block : kBlockBits;
  uint64_t site : kSiteBits;
};
static_assert(sizeof(Record) == 16);

struct Cell {
  Record write, reads[2];
};

// A page has one cell until an access covers only part of it, and then one for each word or each byte.
class ShadowPage {
 public:
  static constexpr unsigned kBits = 10, kBytes = 1 << kBits;

  // Needs the lock, unless only one thread can reach the page.
  std::span<Cell> cells(unsigned offset, unsigned size) {
    if (!cells_ || (offset | size) & ((1u << shift_) - 1)) [[unlikely]]
      refine(offset | size);
    return {&cells_[offset >> shift_], size >> shift_};
  }

  void lock();
  void unlock() { is_locked_.store(false, std::memory_order_release); }

  // Less saves memory, if no access goes beyond it.
  uint16_t used_bytes = kBytes;

 private:
  void refine(unsigned bounds);

  std::unique_ptr<Cell[]> cells_;
  uint8_t shift_ = kBits;
  std::atomic<bool> is_locked_ = false;
};

// Calls `visit(page, offset, size)` for each page's part of a range.
inline void each_part(ShadowPage *pages, uint64_t offset, uint64_t size, auto visit) {
  for (const uint64_t end = offset + size; offset < end;) {
    const unsigned start = offset % ShadowPage::kBytes,
                   length = std::min<uint64_t>(end - offset, ShadowPage::kBytes - start);
    visit(pages[offset >> ShadowPage::kBits], start, length);
    offset += length;
  }
}

inline std::unique_ptr<ShadowPage[]> shadow_for(size_t bytes) {
  return std::make_unique<ShadowPage[]>(round_up(bytes, ShadowPage::kBytes) / ShadowPage::kBytes);
}

// With the thread, the kernel and the places in the code.
Side side_of(const Record &record, std::string what);
inline const char *verb_of(bool writes) { return writes ? "write" : "read"; }

}  // namespace emulator::check
