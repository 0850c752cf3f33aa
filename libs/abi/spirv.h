// What kernels for OpenCL devices share with the runtime. docs/formats.md says how they are launched.
#pragma once

#include "abi/launch_info.h"

namespace scalepy::spirv {

// One of abi/spirv.def.
consteval unsigned number(const char *wanted) {
#define NUMBER(name, value) \
  if (__builtin_strcmp(name, wanted) == 0) return value;
#include "abi/spirv.def"
#undef NUMBER
  __builtin_unreachable();
}

struct SpirvLaunchInfo {
  LaunchInfo common;
  unsigned long long data;    // the address of the image's variables
  unsigned long long clock;   // the address of the time in nanoseconds, for a kernel that needs it
  unsigned long long number;  // of this launch

  // A kernel that runs in rounds has a row of a work-group for each block.
  unsigned long long room;  // each block's shared memory
  unsigned long long blocks_in_group;
};
static_assert(sizeof(SpirvLaunchInfo) == 8 * number("hidden_words") &&
              __builtin_offsetof(SpirvLaunchInfo, data) == 8 * number("data_word") &&
              __builtin_offsetof(SpirvLaunchInfo, clock) == 8 * number("clock_word") &&
              __builtin_offsetof(SpirvLaunchInfo, room) == 8 * number("room_word"));

// What a thread tells the others of the meeting that it has come to.
struct Mailbox {
  unsigned long long value;
  unsigned mask;  // once the meeting has taken place, its result
  unsigned lane : 5, kind : 5, place : 22;
};

// One for each warp follows the dynamic shared memory, at a multiple of 16 bytes, if the kernel needs them.
struct WarpMailboxes {
  Mailbox lanes[32];
  unsigned released;  // the lanes that go on in the next round
  unsigned summary;   // for the other warps
};

}  // namespace scalepy::spirv
