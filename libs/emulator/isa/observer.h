// Watches one workgroup run, for the checker, the profiler or the debugger.
#pragma once

#include "isa/access.h"
#include "isa/decode.h"
#include "isa/probe.h"

namespace emulator {

// Each call concerns the instruction at `wave.instruction`.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void execute(const Wave &, InstructionClass) {}
  // Before each memory instruction, with the addresses as the GPU has them.
  virtual void access(const Wave &, const Request &, uint64_t /*lanes*/, const Addresses &) {}
  virtual void probe(const Wave &, const Probe &) {}
  // Every wave has ended.
  virtual void finish() {}

  // The first two cost time, and are called only if they are asked for.
  bool sees_instructions = false, sees_accesses = false;
};

}  // namespace emulator
