// Runs one kernel launch to its end, on the calling thread and on helpers.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "loader/code_object.h"

namespace emulator {

using Dimensions = std::array<uint32_t, 3>;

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

// After a failure, or when the GPU is halted, the rest of the launch is abandoned.
std::optional<Failure> run(const Launch &launch);

}  // namespace emulator
