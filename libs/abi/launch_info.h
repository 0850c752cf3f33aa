// The hidden last argument of every kernel but NVIDIA's. The runtime fills it in, and device code reads it.
#pragma once

#include "abi/constants.h"

namespace scalepy {

// It follows the declared arguments at the next multiple of 8 bytes. Its size is a multiple of 8, so it
// ends where ROCm's own hidden arguments begin, and any function can find it from there.
// Part of the fat binary format: see docs/formats.md.
struct LaunchInfo {
  unsigned grid[3];  // gridDim of the whole launch
  unsigned block[3];
  unsigned first_block_x;  // added to the workgroup index when a grid is launched in parts
  unsigned dynamic_shared_bytes;
  unsigned long long services;        // address of the printf buffer, assert flag and heap
  unsigned long long grid_workspace;  // %envreg1 (high half) and %envreg2: zero unless cooperative
};
static_assert(sizeof(LaunchInfo) == abi::launch_info_bytes &&
              alignof(LaunchInfo) == abi::launch_info_alignment);
static_assert(__builtin_offsetof(LaunchInfo, first_block_x) == abi::first_block_offset);

// What few kernels need. Those that read it are marked in the fat binary, and take a LongLaunchInfo.
struct ExtraLaunchInfo {
  unsigned long long nanoseconds_per_tick;  // of the GPU's constant counter, times 2^32

  // For a variant whose dynamic shared memory has spilled into global memory. Its grid is launched in parts
  // that are whole rows and planes, or less than one, and the blocks of a part have a slot each, in order.
  unsigned long long spill_slots;
  unsigned spill_slot_bytes;
  unsigned first_block_y, first_block_z;

  // For a kernel that uses the runtime API. All but the queue are the context's settings.
  unsigned cache_configuration;
  unsigned long long child_queue;
  unsigned long long stack_limit, printf_limit, heap_limit, pending_launch_limit;
};

struct LongLaunchInfo {
  ExtraLaunchInfo extra;
  LaunchInfo common;
};
static_assert(sizeof(LongLaunchInfo) == abi::long_launch_info_bytes);

}  // namespace scalepy
