// The special registers that tell of the hardware, and nanosleep.
#include "ptx/routine.h"

using scalepy::extra_launch_info;
using scalepy::launch_info;

namespace {

PTX_INLINE u64 nanoseconds() {
  const unsigned __int128 ticks = __builtin_readsteadycounter();
  return ticks * extra_launch_info().nanoseconds_per_tick >> 32;
}

PTX_INLINE u64 cycles() {
#if __has_builtin(__builtin_amdgcn_s_memtime)
  return __builtin_amdgcn_s_memtime();
#else
  // The cycle counter of these GPUs wraps after 20 bits, so count cycles of a nominal 2 GHz, with the
  // constant counter's usual 100 MHz.
  return 20 * __builtin_readsteadycounter();
#endif
}

// Some bits of a hardware register.
template <u32 number, u32 first, u32 count> PTX_INLINE u32 hardware_field() {
  return __builtin_amdgcn_s_getreg(number | first << 6 | (count - 1) << 11);
}

// What tells multiprocessors apart: the place in a shader array, the array, its engine, and the chiplet.
#if defined(__gfx942__) || defined(__gfx950__) || defined(__gfx9_4_generic__)
constexpr u32 kUnitBits = 12;
PTX_INLINE u32 unit() {
  return hardware_field<20, 0, 4>() << 8 | hardware_field<4, 8, 8>();
}  // XCC_ID, HW_ID
#elif defined(__GFX9__)
constexpr u32 kUnitBits = 8;
PTX_INLINE u32 unit() { return hardware_field<4, 8, 8>(); }  // HW_ID
#else
constexpr u32 kUnitBits = 8;
PTX_INLINE u32 unit() {  // HW_ID1
  return hardware_field<23, 18, 3>() << 5 | hardware_field<23, 16, 1>() << 4 | hardware_field<23, 10, 4>();
}
#endif

}  // namespace

PTX_ROUTINE(u32, smid)() { return unit(); }
PTX_ROUTINE(u32, nsmid)() { return 1u << kUnitBits; }
PTX_ROUTINE(u64, gridid)() {
  extern u64 dispatch_id() __asm("llvm.amdgcn.dispatch.id");
  return dispatch_id();
}

PTX_ROUTINE(u32, total_smem_size)() {
  return __builtin_amdgcn_groupstaticsize() + launch_info().dynamic_shared_bytes;
}

PTX_ROUTINE(u64, clock64)() { return cycles(); }
PTX_ROUTINE(u64, globaltimer)() { return nanoseconds(); }

// PTX allows any time up to twice the one asked for, and at most a millisecond.
PTX_ROUTINE(void, nanosleep)(u32 duration) {
  constexpr u32 kLongest = 1000000, kNanosecondsPerNap = 256;  // a nap is 8 * 64 cycles
  u32 left = __builtin_amdgcn_readfirstlane(duration < kLongest ? duration : kLongest);
#pragma nounroll
  for (; left >= kNanosecondsPerNap; left -= kNanosecondsPerNap) __builtin_amdgcn_s_sleep(8);
  __builtin_amdgcn_s_sleep(1);
}

// PTX may keep only 32 bits of a constant's address. Constants lie near the code, which supplies the rest.
PTX_ROUTINE(u64, whole_constant_address)(u64 address) {
  const u64 code = __builtin_amdgcn_s_getpc();
  return address >> 32 ? address : code + s32(u32(address) - u32(code));
}
