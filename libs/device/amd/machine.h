// What the routines that all back ends share ask of the GPU. ptx/routine.h includes it.
#pragma once

namespace scalepy {

// The compiler marks the kernels that can reach this function.
const __attribute__((address_space(4))) ExtraLaunchInfo &extra_launch_info() __asm__(
    "__scalepy_extra_launch_info");

__attribute__((always_inline)) inline const __attribute__((address_space(4))) LaunchInfo &launch_info() {
  using Pointer = const __attribute__((address_space(4))) LaunchInfo *;
  return *reinterpret_cast<Pointer>(
      static_cast<const __attribute__((address_space(4))) char *>(__builtin_amdgcn_implicitarg_ptr()) -
      sizeof(LaunchInfo));
}

}  // namespace scalepy

constexpr u32 kWaveSize = SCALEPY_WAVE_SIZE;

// A wave holds consecutive threads, so on wave64 its low and high halves are two warps.
PTX_INLINE u32 wave_lane() {
  u32 lane = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  if (kWaveSize == 64) lane = __builtin_amdgcn_mbcnt_hi(~0u, lane);
  return lane & (kWaveSize - 1);
}

PTX_INLINE u32 warp_lane() { return wave_lane() % kWarpSize; }

#if SCALEPY_WAVE_SIZE == 64
using WaveMask = u64;
PTX_INLINE WaveMask wave_ballot(bool vote) { return __builtin_amdgcn_ballot_w64(vote); }
PTX_INLINE u32 own_warp(WaveMask lanes) { return u32(lanes >> (wave_lane() & kWarpSize)); }
#else
using WaveMask = u32;
PTX_INLINE WaveMask wave_ballot(bool vote) { return __builtin_amdgcn_ballot_w32(vote); }
PTX_INLINE u32 own_warp(WaveMask lanes) { return lanes; }
#endif

PTX_INLINE u32 warp_ballot(bool vote) { return own_warp(wave_ballot(vote)); }

// The lane is numbered within the wave, and may differ from thread to thread.
PTX_INLINE u32 read_wave_lane(u32 value, u32 lane) { return __builtin_amdgcn_ds_bpermute(lane << 2, value); }

// The lane is numbered within the caller's warp.
PTX_INLINE u32 read_warp_lane(u32 value, u32 lane) {
  return read_wave_lane(value, (wave_lane() & kWarpSize) | lane);
}

PTX_INLINE u32 thread_index(u32 axis) {
  if (axis == 0) return __builtin_amdgcn_workitem_id_x();
  return axis == 1 ? __builtin_amdgcn_workitem_id_y() : __builtin_amdgcn_workitem_id_z();
}

// Within the part of the grid that has been launched.
PTX_INLINE u32 block_index(u32 axis) {
  if (axis == 0) return __builtin_amdgcn_workgroup_id_x();
  return axis == 1 ? __builtin_amdgcn_workgroup_id_y() : __builtin_amdgcn_workgroup_id_z();
}

PTX_INLINE void release_to_block() { __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"); }

PTX_INLINE void block_barrier() {
  release_to_block();
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Binds only the compiler: lanes that are in step before it stay so.
PTX_INLINE void keep_lanes_in_step() { __builtin_amdgcn_wave_barrier(); }
// Tells the compiler that all lanes have the same value.
PTX_INLINE u32 uniform(u32 value) { return __builtin_amdgcn_readfirstlane(value); }
PTX_INLINE void pause() { __builtin_amdgcn_s_sleep(1); }
// ROCm ends the process on a hardware trap, so the wave just stops.
[[noreturn]] PTX_INLINE void stop_thread() { __builtin_amdgcn_endpgm(); }

// Each byte of the selector, from 0 to 7, chooses a byte of the pair.
PTX_INLINE u32 choose_bytes(u32 high, u32 low, u32 selector) {
  return __builtin_amdgcn_perm(high, low, selector);
}

// value = mantissa(value) * 2^exponent(value), with the mantissa's magnitude in [0.5, 1).
PTX_INLINE float mantissa(float value) { return __builtin_amdgcn_frexp_mantf(value); }
PTX_INLINE double mantissa(double value) { return __builtin_amdgcn_frexp_mant(value); }
PTX_INLINE s32 exponent(float value) { return __builtin_amdgcn_frexp_expf(value); }
PTX_INLINE s32 exponent(double value) { return __builtin_amdgcn_frexp_exp(value); }

// Within about an ulp. Denormal operands and results are flushed.
PTX_INLINE float rough_reciprocal(float value) { return __builtin_amdgcn_rcpf(value); }
PTX_INLINE float rough_sqrt(float value) { return __builtin_amdgcn_sqrtf(value); }
PTX_INLINE float rough_rsqrt(float value) { return __builtin_amdgcn_rsqf(value); }
PTX_INLINE float rough_exp2(float value) { return __builtin_amdgcn_exp2f(value); }
