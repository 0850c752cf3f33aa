// Runs one kernel launch to its end, on the calling thread and on helpers.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "isa/observer.h"
#include "loader/code_object.h"

namespace emulator {

struct Launch {
  const GpuModel *model;
  GpuSet gpu;
  std::shared_ptr<CodeObject> code;
  uint64_t kernel;  // The address of its descriptor.
  Dimensions grid;  // In threads.
  Dimensions block;
  uint32_t shared_size, stack_size;
  uint64_t arguments, packet, queue, id;

  Dimensions blocks() const;
  std::string kernel_name() const;
};

struct Failure {
  Fault fault;
  std::string message;  // With the kernel, the thread and the place in the code.
};

// The checker, the profiler or the debugger, for one launch.
class Tool {
 public:
  virtual ~Tool() = default;
  // Null if that block is of no interest. Several threads may call this at once.
  virtual std::unique_ptr<Observer> observe(uint64_t block) = 0;
  // Whether it reports this itself.
  virtual bool takes(const Failure &) { return false; }
};

// After a failure, or when the GPU is halted, the rest of the launch is abandoned.
std::optional<Failure> run(const Launch &launch, Tool *tool);

}  // namespace emulator
