// The routines that tell of the hardware, and the exchanges that matrix instructions make.
#include "ptx/routine.h"

using scalepy::hidden_arguments;

namespace {

// OpenCL has no clock, so the runtime keeps one in memory.
PTX_INLINE u64 nanoseconds() {
  using Pointer = __attribute__((address_space(1))) u64 *;
  return __scoped_atomic_load_n(Pointer(primitive::clock()), __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
}

PTX_INLINE u32 shared_bytes() {
  return u64(__scalepy_dynamic_shared) + scalepy::launch_info().dynamic_shared_bytes;
}

}  // namespace

PTX_ROUTINE(u32, wave_lane)() { return wave_lane(); }
PTX_ROUTINE(u32, read_wave_lane)(u32 value, u32 lane) { return read_warp_lane(value, lane); }
PTX_ROUTINE(u32, ballot)(u32 vote) { return warp_ballot(vote); }

// OpenCL does not say where a block runs.
PTX_ROUTINE(u32, smid)() { return 0; }
PTX_ROUTINE(u32, nsmid)() { return 1; }
PTX_ROUTINE(u64, gridid)() { return hidden_arguments().number; }
PTX_ROUTINE(u32, total_smem_size)() { return shared_bytes(); }

// Devices report a clock of 1 GHz.
PTX_ROUTINE(u64, clock64)() { return nanoseconds(); }
PTX_ROUTINE(u64, globaltimer)() { return nanoseconds(); }
// PTX allows any time up to twice the one asked for.
PTX_ROUTINE(void, nanosleep)(u32) { pause(); }

PTX_ROUTINE(u32, is_shared)(char *pointer) {
  const u64 start = u64((char *)__scalepy_dynamic_shared) - u64(__scalepy_dynamic_shared);
  return u64(pointer) - start < shared_bytes();
}

// PTX may keep only 32 bits of a constant's address. The address of the image's data supplies the rest.
PTX_ROUTINE(u64, whole_constant_address)(u64 address) {
  const u64 data = hidden_arguments().data;
  return address >> 32 ? address : data + s32(u32(address) - u32(data));
}
