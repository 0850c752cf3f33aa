// The version of the newest static runtime of NVIDIA's that this process has had replaced, or zero. A program
// that finds the driver older than its own toolkit asks its compiler for machine code, in place of PTX.
#pragma once

#include <atomic>

#include "abi/backend.h"

namespace scalepy {

inline std::atomic<int> &newest_runtime(decltype(&__scalepyShared) shared) {
  const auto make = []() -> void * { return new std::atomic<int>(0); };
  return *static_cast<std::atomic<int> *>(shared("newest runtime", make));
}

}  // namespace scalepy
