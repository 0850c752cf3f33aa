#include "machine/page_table.h"

#include <cstdlib>
#include <mutex>
#include <new>

#include "machine/support.h"
#include "os/system.h"

namespace emulator {
namespace {

constexpr size_t kGap = 1 << 20;
// ROCm aligns large allocations to this, and its device-side malloc relies on it.
constexpr size_t kLargePage = 2 << 20;

std::mutex updating;

}  // namespace

template <class Change> void PageTable::update(const void *start, size_t size, Change change) {
  const std::lock_guard lock(updating);
  const uint64_t first = reinterpret_cast<uint64_t>(start), end = first + size;
  for (uint64_t address = first & -kPageSize; address < end && !(address >> kAddressBits);
       address += kPageSize) {
    std::atomic<Page *> &leaf = leaves_[address >> kLeafBits];
    if (!leaf) leaf = static_cast<Page *>(std::calloc(kPagesInLeaf, sizeof(Page)));
    if (!leaf) stop("out of memory for the page table");
    change(leaf[(address >> kPageBits) % kPagesInLeaf], end - address);
  }
}

void PageTable::map(const void *start, size_t size, GpuSet gpus, bool host_visible) {
  update(start, size, [&](Page &page, uint64_t remaining) {
    page.readers = page.writers = gpus;
    page.unused_tail = gpus && remaining < kPageSize ? kPageSize - remaining : 0;
    page.host_visible = host_visible;
  });
}

void PageTable::set_access(const void *start, size_t size, GpuSet gpus, bool read, bool write) {
  update(start, size, [&](Page &page, uint64_t) {
    page.readers = read ? page.readers | gpus : page.readers & ~gpus;
    page.writers = write ? page.writers | gpus : page.writers & ~gpus;
  });
}

void PageTable::set_host_visible(const void *start, size_t size) {
  update(start, size, [](Page &page, uint64_t) { page.host_visible = true; });
}

void PageTable::add_pins(const void *start, size_t size, int count) {
  update(start, size, [&](Page &page, uint64_t) { page.pins += count; });
}

Mapping::Mapping(size_t size, GpuSet gpus, bool host_visible) : size_(size) {
  const size_t alignment = size >= kLargePage ? kLargePage : kPageSize;
  size_t reserved;
  if (__builtin_add_overflow(size, 2 * kGap + alignment, &reserved)) throw std::bad_alloc();
  reservation_ = os::reserve(reserved, os::Access::kReadWrite);
  if (reservation_.empty()) throw std::bad_alloc();
  data_ = reinterpret_cast<std::byte *>(
      round_up(reinterpret_cast<uint64_t>(reservation_.data()) + kGap, alignment));
  // A huge page would make a small allocation cost two megabytes.
  if (size < kLargePage) os::avoid_huge_pages(reservation_);
  PageTable::map(data_, size, gpus, host_visible);
}

Mapping::~Mapping() {
  PageTable::unmap(data_, size_);
  if (!reuses_addresses && os::make_inaccessible(reservation_)) return;
  os::release(reservation_);
}

}  // namespace emulator
