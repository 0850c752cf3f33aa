// Shared memory as a kernel's spilled variant sees it (spill_dynamic_shared.py). The static variables are in
// the hardware's, and the dynamic array is the block's slot of global memory. A generic pointer to either is
// an ordinary one. The array's 32-bit addresses lie above all of the hardware's.
#include "ptx/routine.h"

#define SPILL_ROUTINE(result, name) extern "C" __attribute__((always_inline)) result __scalepy_spilled_##name

using scalepy::extra_launch_info;

namespace {

// All stay below 2^18, as on NVIDIA. A program may keep an address that lies a little before the array.
constexpr u32 kWindowStart = scalepy::abi::most_shared_bytes_that_spill, kWindowEnd = 1 << 18;
constexpr u32 kArrayStart = kWindowStart + (16 << 10);

PTX_INLINE bool is_in_hardware(char *pointer) {
  return __builtin_amdgcn_is_shared((__attribute__((address_space(0))) char *)pointer);
}

PTX_INLINE char *slot() {
  const auto &grid = scalepy::launch_info().grid;
  const auto &extra = extra_launch_info();
  const u32 row = __builtin_amdgcn_workgroup_id_z() * grid[1] + __builtin_amdgcn_workgroup_id_y();
  const u32 block = row * grid[0] + __builtin_amdgcn_workgroup_id_x();
  return (char *)(__attribute__((address_space(1))) char *)extra.spill_slots +
         u64(block) * extra.spill_slot_bytes;
}

}  // namespace

SPILL_ROUTINE(PTX_SHARED char *, array)() { return (PTX_SHARED char *)kArrayStart; }

SPILL_ROUTINE(char *, to_generic)(PTX_SHARED char *pointer) {
  const u32 address = bit_cast<u32>(pointer);
  return address >= kWindowStart && address < kWindowEnd ? slot() + s32(address - kArrayStart)
                                                         : (char *)pointer;
}

SPILL_ROUTINE(PTX_SHARED char *, to_shared)(char *pointer) {
  if (!pointer || is_in_hardware(pointer)) return (PTX_SHARED char *)pointer;
  return bit_cast<PTX_SHARED char *>(kArrayStart + u32(u64(pointer) - u64(slot())));
}

SPILL_ROUTINE(bool, is_shared)(char *pointer) {
  return is_in_hardware(pointer) || u64(pointer) - u64(slot()) < extra_launch_info().spill_slot_bytes;
}

SPILL_ROUTINE(u32, block_y)() {
  return __builtin_amdgcn_workgroup_id_y() + extra_launch_info().first_block_y;
}

SPILL_ROUTINE(u32, block_z)() {
  return __builtin_amdgcn_workgroup_id_z() + extra_launch_info().first_block_z;
}
