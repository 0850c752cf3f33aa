// One workgroup: sets up its waves as the hardware would, and takes them through their instructions.
#pragma once

#include <memory>
#include <random>
#include <vector>

#include "machine/launch.h"

namespace emulator {

class Workgroup {
 public:
  // What a turn came to, from best to worst.
  enum class Status {
    kFinished,
    kWorking,
    kPolling,  // Changed no memory, and keeps looking at it. Others may yet let it go on.
    kStuck,    // Has come back to an earlier state, so only another's store can end its loop.
  };

  // Makes this the workgroup of that number, at its first instruction. Buffers are kept between uses.
  void start(const Launch &launch, uint64_t number, std::unique_ptr<Observer> observer);
  // Runs until the group ends, waits or has had its share of time. Throws a Failure.
  Status take_turn(InstructionCounts &counts);
  // Where each wave is, for a report of deadlock.
  std::string describe_waves() const;

 private:
  void start_wave(Wave &wave, unsigned index, const KernelDescriptor &descriptor);
  void set_scalar_inputs(Wave &wave, const KernelDescriptor &descriptor) const;
  void set_thread_indices(Wave &wave, const KernelDescriptor &descriptor) const;
  void run_wave(Wave &wave, InstructionCounts &counts);
  CodeObject &code_at(uint64_t address);
  bool run_round(InstructionCounts &counts);
  bool is_in_a_cycle();
  std::span<const std::unique_ptr<Wave>> waves() const { return std::span(waves_).first(wave_count_); }
  Dimensions thread_index(unsigned thread) const;
  std::string describe(const Wave &wave, int lane, uint64_t address) const;

  const Launch *launch_;
  Dimensions index_, size_;
  std::vector<std::unique_ptr<Wave>> waves_;  // The first wave_count_ are in use.
  unsigned wave_count_, registers_, multiprocessor_;
  std::vector<std::byte> shared_;
  std::unique_ptr<std::byte[]> stacks_;
  size_t stack_bytes_ = 0;
  std::vector<std::shared_ptr<CodeObject>> other_code_;
  std::unique_ptr<Observer> observer_;
  Barrier barrier_;
  Activity activity_;
  uint64_t quiet_rounds_, remembered_state_, remembered_round_ = 0, cycle_length_;
  std::minstd_rand jitter_;
};

}  // namespace emulator
