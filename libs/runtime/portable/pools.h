// Stream-ordered allocation, and the memory of graphs. The pools are ours, so that they behave the same
// on every platform and can be captured into our graphs.
#pragma once

#include <utility>

#include "portable/memory.h"
#include "portable/streams.h"

namespace scalepy::portable {

// Its memory is another process's, and may be on another GPU than the pool says.
bool is_imported(const Pool &pool);

// The memory of an allocation node. Its address is fixed, so it is held for as long as any graph has the
// node, or the allocation is live: made by a launch, and not yet freed.
struct GraphMemory {
  static std::shared_ptr<GraphMemory> create(const Device &device, size_t bytes);
  ~GraphMemory();

  void make_live(const std::shared_ptr<GraphMemory> &self) {
    std::lock_guard lock(mutex_);
    live_ = self;
  }
  bool is_live() {
    std::lock_guard lock(mutex_);
    return live_ != nullptr;
  }
  bool end_life() {
    std::lock_guard lock(mutex_);
    return std::exchange(live_, nullptr) != nullptr;
  }

  std::shared_ptr<Allocation> allocation;

 private:
  std::mutex mutex_;
  std::shared_ptr<GraphMemory> live_;
};

// Frees pooled or graph memory after the work that is in `stream`. With no stream, that work is done.
void free_in_order(const Allocation &allocation, Stream *stream);

// These wait for the device. The first leaves each pool its release threshold.
void release_spare_pool_memory(const Device &device);
void release_all_spare_pool_memory(const Device &device);

// Checks that a device can be given this access to another's memory, and gives it.
void grant_access(const CUmemAccessDesc &access, const Device &owner);
const Device &device_at(CUmemLocation location);

}  // namespace scalepy::portable
