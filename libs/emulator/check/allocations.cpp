#include "check/allocations.h"

#include "machine/settings.h"
#include "os/system.h"

namespace emulator::check {
namespace {

// Filling an allocation makes the host find memory for all of it.
constexpr size_t kLargestPoisoned = 256 << 20;
// Half the gap between two mappings.
constexpr uint64_t kNear = 1 << 20;

void poison(Allocation &allocation) {
  if (allocation.size > kLargestPoisoned)
    return add_limit("uninitialised reads of allocations of more than 256 MiB");
  // Queued work may still be using the block.
  if (allocation.predecessor) return add_limit("uninitialised reads of memory that a pool gives out again");
  std::memset(reinterpret_cast<void *>(allocation.start), kPoison, allocation.size);
  allocation.is_poisoned = true;
}

void report_if_leaked(const Allocation &allocation) {
  if (allocation.kind == Memory::other || allocation.end_work != UINT32_MAX) return;
  // Every thread of a grid may have leaked at one place.
  if (allocation.kind == Memory::in_heap && !is_new("leak", allocation.allocated_by.site)) return;
  std::vector<Side> sides;
  allocation.add_sides(sides);
  add_finding("leak", format("Leaked %lu bytes at 0x%lx", allocation.size, allocation.start), sides);
}

}  // namespace

void Allocation::add_sides(std::vector<Side> &sides) const {
  if (kind == Memory::other) return;
  const auto side = [&](const char *what, const Record &call, const HostStack &host) {
    return kind == Memory::in_heap ? side_of(call, what) : Side{.what = what, .host = host};
  };
  sides.push_back(side("allocated", allocated_by, allocated_at));
  if (end_work != UINT32_MAX) sides.push_back(side("freed", freed_by, freed_at));
}

void Allocations::add(uint64_t start, size_t size, Memory kind) {
  const auto allocation =
      std::make_shared<Allocation>(start, size, kind, false, immortal<Streams>().next_number());
  allocation->allocated_at = os::call_stack();
  allocation->shadow = shadow_for(size);
  const std::lock_guard lock(mutex_);
  if (kind == Memory::pooled && by_start_.contains(start)) allocation->predecessor = by_start_[start];
  if (settings().checks_initialisation && kind <= Memory::pooled) poison(*allocation);
  insert(allocation);
}

void Allocations::insert(const std::shared_ptr<Allocation> &allocation) {
  const uint64_t start = allocation->start;
  by_start_.erase(by_start_.lower_bound(start), by_start_.lower_bound(start + allocation->size));
  by_start_[start] = allocation;
}

void Allocations::free(uint64_t start) {
  HostStack stack = os::call_stack();
  const std::lock_guard lock(mutex_);
  const auto found = by_start_.find(start);
  if (found == by_start_.end()) return;
  if (found->second->kind == Memory::other) return void(by_start_.erase(found));
  found->second->freed_at = std::move(stack);
  found->second->end_work = immortal<Streams>().next_number();
  newly_freed_.push_back(found->second);
}

void Allocations::drop_freed_shadows() {
  const std::lock_guard lock(mutex_);
  for (const auto &allocation : std::exchange(newly_freed_, {})) {
    allocation->shadow = nullptr;
    allocation->predecessor = nullptr;
  }
}

void Allocations::report_leaks() {
  const std::shared_lock lock(mutex_);
  for (const auto &[start, allocation] : by_start_) report_if_leaked(*allocation);
}

void Allocations::abandon(uint64_t start) {
  const std::shared_lock lock(mutex_);
  if (const auto found = by_start_.find(start); found != by_start_.end()) report_if_leaked(*found->second);
}

void Allocations::add_heap(uint64_t start, size_t size) {
  const std::lock_guard lock(mutex_);
  heaps_[start] = size;
}

bool Allocations::is_in_heap(uint64_t address) {
  const std::shared_lock lock(mutex_);
  return std::ranges::any_of(heaps_, [&](const auto &heap) { return address - heap.first < heap.second; });
}

void Allocations::add_to_heap(uint64_t start, size_t size, const Record &call) {
  if (!is_in_heap(start)) return;
  const auto allocation = std::make_shared<Allocation>(start, size, Memory::in_heap, false, 0);
  allocation->allocated_by = call;
  allocation->shadow = shadow_for(size);
  if (size < ShadowPage::kBytes && size > 0) allocation->shadow[0].used_bytes = size;
  if (settings().checks_initialisation) poison(*allocation);
  const std::lock_guard lock(mutex_);
  insert(allocation);
}

// An aligned block begins within what malloc gave.
bool Allocations::free_in_heap(uint64_t address, const Record &call) {
  const std::lock_guard lock(mutex_);
  if (heaps_.empty()) return true;
  const auto after = by_start_.upper_bound(address);
  if (after == by_start_.begin()) return false;
  Allocation &allocation = *std::prev(after)->second;
  if (allocation.kind != Memory::in_heap || address - allocation.start > allocation.size) return false;
  if (allocation.end_work == 0) return false;
  allocation.freed_by = call;
  allocation.end_work = 0;
  allocation.shadow = nullptr;
  return true;
}

void Allocations::give_up_heaps() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(heaps_, {}).empty()) return;
  add_limit("memory from malloc or new in a kernel");
  std::erase_if(by_start_, [](const auto &entry) { return entry.second->kind == Memory::in_heap; });
}

Allocations::Found Allocations::find(uint64_t address, const Work &work) {
  const std::shared_lock lock(mutex_);
  const auto after = by_start_.upper_bound(address);
  if (after != by_start_.begin()) {
    std::shared_ptr<Allocation> before = std::prev(after)->second;
    while (before->first_work > work.number && before->predecessor) before = before->predecessor;
    const uint64_t offset = address - before->start;
    if (offset < before->size) return {before, before->is_live_for(work) ? before->shadow : nullptr};
    if (offset < before->size + kNear) return {before, nullptr};
  }
  return {after != by_start_.end() && after->first - address < kNear ? after->second : nullptr, nullptr};
}

}  // namespace emulator::check
