// The operations on memory that OpenCL lacks. call_routines.py calls them.
#include "ptx/routine.h"

PTX_ROUTINE(u32, is_shared)(char *pointer);

namespace {

template <int Order, class Change> PTX_INLINE u32 update(u32 *word, Change change) {
  u32 seen = __scoped_atomic_load_n(word, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);
  while (!__scoped_atomic_compare_exchange_n(word, &seen, change(seen), false, Order, __ATOMIC_RELAXED,
                                             __MEMORY_SCOPE_SYSTEM)) {
  }
  return seen;
}

// In global memory it flushes denormals, as NVIDIA's does.
template <int Order> PTX_INLINE float add(u32 *word, float amount) {
  const bool is_shared = __scalepy_ptx_is_shared((char *)word);
  return bit_cast<float>(update<Order>(word, [=](u32 bits) {
    const float old = bit_cast<float>(bits);
    return bit_cast<u32>(is_shared ? old + amount : flushed(flushed(old) + flushed(amount)));
  }));
}

template <int Order> PTX_INLINE u32 increment(u32 *word, u32 limit) {
  return update<Order>(word, [=](u32 old) { return old >= limit ? 0 : old + 1; });
}

template <int Order> PTX_INLINE u32 decrement(u32 *word, u32 limit) {
  return update<Order>(word, [=](u32 old) { return old == 0 || old > limit ? limit : old - 1; });
}

}  // namespace

#define SPIRV_UPDATE(T, name, function)                                                                     \
  SPIRV_ROUTINE(T, name##_relaxed)(u32 * word, T value) { return function<__ATOMIC_RELAXED>(word, value); } \
  SPIRV_ROUTINE(T, name##_ordered)(u32 * word, T value) { return function<__ATOMIC_SEQ_CST>(word, value); }
SPIRV_UPDATE(float, fadd_float, add)
SPIRV_UPDATE(u32, uinc_wrap_i32, increment)
SPIRV_UPDATE(u32, udec_wrap_i32, decrement)

SPIRV_ROUTINE(void, memset)(u8 *target, u8 value, u64 size) {
#pragma nounroll
  for (u64 index = 0; index < size; index++) target[index] = value;
}

SPIRV_ROUTINE(void, memmove)(u8 *target, const u8 *source, u64 size) {
  const bool forwards = u64(target) < u64(source);
#pragma nounroll
  for (u64 done = 0; done < size; done++) {
    const u64 index = forwards ? done : size - 1 - done;
    target[index] = source[index];
  }
}
