// The checks of one workgroup: block.cpp follows its probes, accesses.cpp its memory, and barriers.cpp its
// barriers.
#pragma once

#include "check/allocations.h"
#include "check/ordering.h"
#include "isa/observer.h"

namespace emulator::check {

// What the blocks of a launch share.
struct LaunchState {
  const Launch &launch;
  Work &work;
  Publications publications = {};
  std::atomic<bool> has_invalid_access = false;
};

class Block final : public Observer {
 public:
  Block(LaunchState &state, uint64_t number);

  void access(const Wave &wave, const Request &request, uint64_t lanes, const Addresses &addresses) override;
  void probe(const Wave &wave, const Probe &probe) override;
  void finish() override;

 private:
  // What the lanes of one instruction have in common.
  struct Access {
    Record record;
    bool writes, needs_value;
  };

  // Memory in which every access is valid. Without a shadow it is not the program's, and is not followed.
  struct Area {
    uint64_t start = 0, size = 0;
    const std::byte *bytes = nullptr;
    std::shared_ptr<ShadowPage[]> shadow = nullptr;
    std::shared_ptr<const Allocation> allocation = nullptr;

    bool holds(uint64_t address, uint64_t length) const {
      return address - start < size && length <= size - (address - start);
    }
  };

  struct Thread {
    uint32_t barriers = 0, barrier_number = 0;
    Site barrier = kNoSite;
    Site last_access = kNoSite;  // Since that barrier.
    Site missed_meeting = kNoSite;
    uint16_t missed_thread = 0;  // One that was there.
    // A bit for each group of addresses at which it has stored what another thread had just stored.
    uint64_t repeated = 0;
  };

  // block.cpp
  Site site_of(const Wave &wave);
  Record record_at(Site site, unsigned thread) const;
  Side side(std::string what, Site site, unsigned thread) const;
  void check_bounds(const Wave &wave, const Probe &probe);
  void use_heap(const Wave &wave, const Probe &probe);

  // accesses.cpp
  template <bool kWrites> void check_lanes(const Wave &wave, const Probe &probe);
  const Area *area_of(const Wave &wave, const Access &access, uint64_t address, uint64_t size);
  void report_invalid(const Access &access, uint64_t address, uint64_t size, const Allocation *nearest);
  template <bool kWrites>
  bool follow(const Access &access, const Area &area, uint64_t address, uint64_t size);
  bool read(const Record &record, Cell &cell, const Area &area, uint64_t address);
  void write(const Record &record, Cell &cell, const Area &area, uint64_t address);
  void note_read(const Record &record, Cell &cell) const;
  void check_pair(const Record &earlier, bool earlier_writes, const Record &later, bool later_writes,
                  const Area &area, uint64_t address);
  void report_unset(const Access &access, const Area &area, uint64_t address, uint64_t size);
  void hold(ShadowPage *page);

  // barriers.cpp
  void pass_barrier(const Wave &wave, const Probe &probe);
  void meet(const Wave &wave, const Probe &probe);
  void check_attendance(unsigned warp, uint32_t arrived, uint32_t mask, Site site);

  LaunchState &state_;
  const uint32_t number_;
  const bool has_probes_;
  Ordering ordering_;
  std::vector<Thread> threads_;
  uint64_t repeated_by_all_ = 0, repeated_by_any_ = 0;
  uint32_t barriers_ = 0, generation_ = 0;

  Area shared_, stack_, in_heap_, recent_[8];
  unsigned next_recent_ = 0;
  ShadowPage *held_ = nullptr;
  std::array<std::pair<uint64_t, Site>, 64> known_sites_{};
  std::pair<uint64_t, Site> last_race_{};
};

// Calls `visit(warp, lanes)` for each warp of the wave that has an active lane.
inline void each_warp(const Wave &wave, auto visit) {
  for (unsigned first = 0; first < wave.lanes; first += kWarpLanes) {
    if (const uint32_t lanes = wave.exec() >> first)
      visit((wave.index * wave.lanes + first) / kWarpLanes, lanes);
  }
}

}  // namespace emulator::check
