// The state that instructions act on: one wave, and what it shares with the rest of its workgroup.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "machine/gpu_model.h"
#include "machine/page_table.h"
#include "machine/support.h"

namespace emulator {

constexpr unsigned kMaxLanes = 64;
using Lanes = std::array<uint32_t, kMaxLanes>;

// Indices into Wave::scalar. Up to EXEC they are the hardware's own.
enum ScalarRegister : uint16_t {
  kVcc = 106,
  kTtmp = 108,
  kM0 = 124,
  kExec = 126,
  kFlatScratch = 128,
  kXnackMask = 130,
  kScc = 132,
  kZero = 133,     // Never written.
  kDiscard = 134,  // Where writes to "null" go.
  kScalarRegisters = kDiscard + 16,
};

// Indices into Wave::vector.
enum VectorRegister : uint16_t {
  kAccumulators = 256,
  kPermuted = 512,  // Two registers that hold a DPP instruction's first source after its permutation.
  kVectorRegisters = kPermuted + 2,
};

// Fields of the MODE register. The two-bit fields come in pairs: float first, then half and double.
enum ModeBits : uint32_t {
  kRoundingShift = 0,
  kDenormalShift = 4,
  kFloatModeMask = 0xff,
  kUsualFloatMode = 0xf0,  // Round to nearest, and keep denormals.
  kClampNanToZero = 1 << 8,
  kIeee = 1 << 9,
  kSaturateHalf = 1 << 23,
};

// Thrown by an instruction that cannot go on.
struct Fault {
  enum Kind { kMemory, kTrap, kUnsupported };
  Kind kind;
  std::string what;
  int lane = -1;  // Negative when the whole wave is at fault.
  uint64_t address = 0;
};

// A workgroup's barrier. Waves that have ended count as having arrived.
struct Barrier {
  unsigned live = 0;
  unsigned arrived = 0;
  unsigned generation = 0;

  void release_if_complete() {
    if (arrived < live) return;
    arrived = 0;
    ++generation;
  }
};

// What waves did since the scheduler last looked, from which it tells work from waiting.
struct Activity {
  bool progressed = false;   // Changed memory, or read a clock.
  bool polled = false;       // Slept, or looked at memory in the way that a waiting loop does.
  bool polled_host = false;  // That memory was the host's to change.
};

// Fills what a kernel has not written: registers always, and memory in strict mode or for the checker.
constexpr uint8_t kPoison = 0xcd;

class Observer;

struct Wave {
  enum class State : uint8_t { kRunning, kYielded, kAtBarrier, kEnded };

  uint64_t pc;           // While a stretch of instructions runs, the address after its last.
  uint64_t instruction;  // The address of the one that runs.
  State state;
  unsigned lanes;
  uint32_t mode;
  uint32_t indexed_operands;  // Set by s_set_gpr_idx_on: bits for source 0, 1 and 2, then the destination.
  int branches_left;          // Until the next wave's turn.
  int branches_after_poll;
  unsigned barrier_generation;
  uint64_t grid_barrier_ticket;  // Non-zero while waiting in ds_gws_barrier.
  unsigned index;                // Within the workgroup.
  uint32_t hardware_id, chiplet;
  GpuSet gpu;
  bool strict;
  Observer *observer;  // Null if there is none.
  bool reports_accesses;
  Barrier *barrier;
  Activity *activity;
  std::span<std::byte> shared;
  std::byte *stacks;  // One after the other, for each lane.
  uint32_t stack_size;
  std::array<uint32_t, kScalarRegisters> scalar;
  alignas(64) std::array<Lanes, kVectorRegisters> vector;

  uint64_t pair(unsigned first) const { return load<uint64_t>(&scalar[first]); }
  void set_pair(unsigned first, uint64_t value) { store(&scalar[first], value); }

  // A lane mask takes one register or two, by the size of the wave.
  uint64_t mask(unsigned first) const { return lanes == 64 ? pair(first) : scalar[first]; }
  void set_mask(unsigned first, uint64_t value) {
    if (lanes == 64) return set_pair(first, value);
    scalar[first] = value;
  }
  uint64_t exec() const { return mask(kExec); }

  uint64_t lane_pair(unsigned first, unsigned lane) const {
    return vector[first][lane] | uint64_t{vector[first + 1][lane]} << 32;
  }

  // Waves take turns at branches only, so a loop is always interrupted in the same few places.
  void jump(uint64_t target) {
    pc = target;
    if (--branches_left <= 0) state = State::kYielded;
  }

  void note_poll() {
    activity->polled = true;
    branches_left = std::min(branches_left, branches_after_poll);
  }
};

template <class Visit> [[gnu::always_inline]] inline void for_each_lane(uint64_t mask, Visit visit) {
  for (; mask; mask &= mask - 1) visit(unsigned(std::countr_zero(mask)));
}

}  // namespace emulator
