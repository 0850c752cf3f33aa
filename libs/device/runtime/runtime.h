// What the functions of the runtime API for device code share. scalepy/device_runtime.h declares them.
#pragma once

#include "abi/children.h"
#include "include/driver_types.h"
#include "ptx/routine.h"

// A structure that the header passes by value arrives as a reference.
#define DEVICE_API(result, name) extern "C" result __cudaCDP2##name

// Makes it the thread's last error, and returns it.
extern "C" cudaError_t __scalepy_fail(cudaError_t error);

namespace scalepy::children {

inline Queue &queue() { return *reinterpret_cast<Queue *>(extra_launch_info().child_queue); }

// The elements of ChildKernel::attributes.
enum Attribute {
  kMostThreads,
  kSharedBytes,
  kConstantBytes,
  kLocalBytes,
  kRegisters,
  kPtxVersion,
  kBinaryVersion,
  kCacheMode,
  kMostDynamicSharedBytes,
  kCarveout
};

}  // namespace scalepy::children
