// What the routines that all back ends share ask of an OpenCL device. amd/machine.h says what each means.
#pragma once

#include "abi/spirv.h"

#define SPIRV_ROUTINE(result, name) extern "C" __attribute__((always_inline)) result __scalepy_spirv_##name

// The compiler knows these: see primitives.py, and schedule_threads.py for the meetings.
namespace primitive {
__attribute__((const)) u64 word(u32 number) __asm__("scalepy.spirv.word");
__attribute__((const)) u64 clock() __asm__("scalepy.spirv.clock");
__attribute__((const)) u64 thread_index(u32 axis) __asm__("scalepy.spirv.thread_index");
__attribute__((const)) u64 block_index(u32 axis) __asm__("scalepy.spirv.block_index");
__attribute__((const)) u64 block_in_group() __asm__("scalepy.spirv.block_in_group");
__attribute__((convergent)) void barrier() __asm__("scalepy.spirv.barrier");
[[noreturn]] void stop() __asm__("scalepy.spirv.stop");

__attribute__((convergent)) u32 ballot(u32 mask, u32 vote) __asm__("scalepy.meet.ballot");
__attribute__((convergent)) u32 read_wave_lane(u32 mask, u32 value,
                                               u32 lane) __asm__("scalepy.meet.read_wave_lane");
__attribute__((convergent)) void block_barrier(u32 mask) __asm__("scalepy.meet.block_barrier");
}  // namespace primitive

// As a mask: the lanes that are at the same place.
constexpr u32 kWhoeverComes = 0;

namespace scalepy {

PTX_INLINE spirv::SpirvLaunchInfo hidden_arguments() {
  struct {
    u64 all[spirv::number("hidden_words")];
  } words;
#pragma unroll
  for (u32 index = 0; index < spirv::number("hidden_words"); index++)
    words.all[index] = primitive::word(index);
  return bit_cast<spirv::SpirvLaunchInfo>(words);
}

PTX_INLINE LaunchInfo launch_info() { return hidden_arguments().common; }

}  // namespace scalepy

PTX_INLINE u32 thread_index(u32 axis) {
  const u64 index = primitive::thread_index(axis);
  __builtin_assume(index < 1024);
  return index;
}

PTX_INLINE u32 block_index(u32 axis) { return primitive::block_index(axis); }

PTX_INLINE u32 thread_number() {
  const auto info = scalepy::launch_info();
  return (thread_index(2) * info.block[1] + thread_index(1)) * info.block[0] + thread_index(0);
}

// A wave is a warp here, and has nothing to do with the device's sub-groups.
using WaveMask = u32;
PTX_INLINE u32 warp_lane() { return thread_number() % kWarpSize; }
PTX_INLINE u32 wave_lane() { return warp_lane(); }
PTX_INLINE u32 warp_ballot(bool vote) { return primitive::ballot(kWhoeverComes, vote); }
PTX_INLINE u32 wave_ballot(bool vote) { return warp_ballot(vote); }
PTX_INLINE u32 read_warp_lane(u32 value, u32 lane) {
  return primitive::read_wave_lane(kWhoeverComes, value, lane);
}

PTX_INLINE void release_to_block() { __scoped_atomic_thread_fence(__ATOMIC_RELEASE, __MEMORY_SCOPE_WRKGRP); }
PTX_INLINE void block_barrier() { primitive::block_barrier(~0u); }
// No lane runs ahead of another for long here, since each loop that waits gives way.
PTX_INLINE void keep_lanes_in_step() {}
PTX_INLINE u32 uniform(u32 value) { return value; }
PTX_INLINE void pause() { __scoped_atomic_thread_fence(__ATOMIC_SEQ_CST, __MEMORY_SCOPE_SINGLE); }
[[noreturn]] PTX_INLINE void stop_thread() { primitive::stop(); }

// All that a block has: its variables, the dynamic array, and then the mailboxes.
extern "C" PTX_SHARED char __scalepy_dynamic_shared[] __attribute__((aligned(16)));

PTX_INLINE u32 choose_bytes(u32 high, u32 low, u32 selector) {
  const u64 pair = u64(high) << 32 | low;
  u32 chosen = 0;
#pragma unroll
  for (u32 shift = 0; shift < 32; shift += 8) chosen |= u32(u8(pair >> 8 * (selector >> shift & 7))) << shift;
  return chosen;
}

PTX_INLINE float mantissa(float value, s32 ignored = 0) { return __builtin_frexpf(value, &ignored); }
PTX_INLINE double mantissa(double value, s32 ignored = 0) { return __builtin_frexp(value, &ignored); }

PTX_INLINE s32 exponent(float value) {
  s32 power;
  __builtin_frexpf(value, &power);
  return power;
}

PTX_INLINE s32 exponent(double value) {
  s32 power;
  __builtin_frexp(value, &power);
  return power;
}

PTX_INLINE float flushed(float value) {
  return __builtin_fabsf(value) < 0x1p-126f ? __builtin_copysignf(0, value) : value;
}

PTX_INLINE float rough_reciprocal(float value) { return flushed(1 / flushed(value)); }
PTX_INLINE float rough_sqrt(float value) { return __builtin_sqrtf(flushed(value)); }
PTX_INLINE float rough_rsqrt(float value) { return 1 / rough_sqrt(value); }
PTX_INLINE float rough_exp2(float value) { return flushed(__builtin_exp2f(value)); }
