// What the routines behind PTX instructions share. inline_ptx/instructions says which calls which.
#pragma once

#include "abi/launch_info.h"

// Always inlined, so that the modifiers that arrive as constant arguments fold away.
#define PTX_ROUTINE(result, name) extern "C" __attribute__((always_inline)) result __scalepy_ptx_##name
#define PTX_INLINE static inline __attribute__((always_inline))
#define PTX_SHARED __attribute__((address_space(3)))

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using s32 = int;
using s64 = long long;

constexpr u32 kWarpSize = 32;

template <class To, class From> PTX_INLINE To bit_cast(From value) { return __builtin_bit_cast(To, value); }

// The back end's own: amd/machine.h says what it holds.
#include "machine.h"
