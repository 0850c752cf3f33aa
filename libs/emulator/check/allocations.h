// The program's allocations, live and freed, each with its shadow.
#pragma once

#include "check/shadow.h"

namespace emulator::check {

using Memory = scalepy::Checker::Memory;

struct Allocation {
  uint64_t start, size;
  Memory kind;
  bool is_poisoned;  // It was filled with kPoison, so reading what nothing has written can be told.
  // Memory is given and taken in the order of the host's calls, while earlier work may still be queued.
  WorkNumber first_work;
  std::atomic<WorkNumber> end_work = UINT32_MAX;
  HostStack allocated_at, freed_at;
  std::shared_ptr<ShadowPage[]> shadow;
  std::shared_ptr<Allocation> predecessor;  // In a pool, the last at this address.
  Record allocated_by = {}, freed_by = {};  // In a heap.

  bool is_live_for(const Work &work) const { return work.number < end_work; }
  // Where it was allocated, and freed if it has been.
  void add_sides(std::vector<Side> &sides) const;
};

class Allocations {
 public:
  void add(uint64_t start, size_t size, Memory kind);
  void free(uint64_t start);
  void abandon(uint64_t start);
  // Call when all the work that has been queued is done.
  void drop_freed_shadows();
  void report_leaks();

  // The memory that kernels divide up with malloc.
  void add_heap(uint64_t start, size_t size);
  bool is_in_heap(uint64_t address);
  void add_to_heap(uint64_t start, size_t size, const Record &call);
  // False if nothing is allocated there.
  bool free_in_heap(uint64_t address, const Record &call);
  // A kernel without probes may allocate and free unseen.
  void give_up_heaps();

  struct Found {
    std::shared_ptr<const Allocation> allocation;
    std::shared_ptr<ShadowPage[]> shadow;  // Null unless that work may use the address.
  };
  // The allocation that holds the address, or else the nearest if one is near.
  Found find(uint64_t address, const Work &work);

 private:
  void insert(const std::shared_ptr<Allocation> &allocation);

  std::shared_mutex mutex_;
  std::map<uint64_t, size_t> heaps_;
  std::map<uint64_t, std::shared_ptr<Allocation>> by_start_;
  std::vector<std::shared_ptr<Allocation>> newly_freed_;
};

}  // namespace emulator::check
