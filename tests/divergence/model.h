// What harness.cu needs to be a host program. Each thread is a coroutine, and meetings follow PTX's rules.
#include <ucontext.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <vector>

#define __device__
#define __global__
#define __forceinline__ inline
#define __noinline__
#define __shared__ static

using u32 = unsigned;
struct dim3 {
  u32 x, y;
  dim3(u32 x = 0, u32 y = 0) : x(x), y(y) {}
} threadIdx, blockDim;

namespace model {

struct Coroutine {
  ucontext_t context;
  bool has_ended, waits;
  u32 group, value;
  std::vector<u32> values;  // of its last meeting, by thread
  char stack[1 << 16];
} threads[96];
ucontext_t scheduler;
u32 current, count;

inline void give_way() { swapcontext(&threads[current].context, &scheduler); }

constexpr u32 kWholeBlock = 0;
inline bool takes_part(u32 thread, u32 group) {
  const bool is_named = group == kWholeBlock || (thread / 32 == current / 32 && group >> thread % 32 & 1);
  return is_named && !threads[thread].has_ended;
}

// Folds the values of all who take part, once they have come.
template <class Fold> u32 meet(u32 group, u32 value, Fold fold) {
  Coroutine &self = threads[current];
  self.waits = true, self.group = group, self.value = value;
  std::vector<u32> members;
  while (self.waits) {
    members.clear();
    for (u32 thread = 0; thread < count; thread++)
      if (takes_part(thread, group)) members.push_back(thread);
    if (std::ranges::all_of(members,
                            [&](u32 each) { return threads[each].waits && threads[each].group == group; })) {
      std::vector<u32> values;
      for (const u32 each : members) values.insert(values.end(), {each % 32, threads[each].value});
      for (const u32 each : members) threads[each].values = values, threads[each].waits = false;
    }
    give_way();
  }
  u32 total = 0;
  for (size_t i = 0; i < self.values.size(); i += 2) total = fold(total, self.values[i], self.values[i + 1]);
  return total;
}

template <class Memory> void launch(void (*kernel)(Memory *), dim3 block, Memory *memory) {
  static void (*body)(Memory *);
  static Memory *argument;
  body = kernel, argument = memory, blockDim = block, count = block.x * block.y;
  for (Coroutine *thread = threads; thread != threads + count; thread++) {
    getcontext(&thread->context);
    thread->context.uc_stack = {thread->stack, 0, sizeof thread->stack};
    thread->context.uc_link = &scheduler;
    thread->has_ended = thread->waits = false;
    makecontext(&thread->context, [] { body(argument), threads[current].has_ended = true; }, 0);
  }
  while (!std::all_of(threads, threads + count, [](const Coroutine &each) { return each.has_ended; })) {
    for (current = 0; current < count; current++) {
      threadIdx = {current % block.x, current / block.x};
      if (!threads[current].has_ended) swapcontext(&scheduler, &threads[current].context);
    }
  }
}

}  // namespace model

#define MEET(group, own, expression) \
  model::meet(group, own, [&](u32 total, u32 lane, u32 value) -> u32 { return expression; })
inline u32 __shfl_sync(u32 mask, u32 own, u32 from) { return MEET(mask, own, lane == from ? value : total); }
inline u32 __ballot_sync(u32 mask, bool vote) { return MEET(mask, vote, total | value << lane); }
inline u32 __any_sync(u32 mask, bool vote) { return MEET(mask, vote, total | value); }
inline u32 __match_any_sync(u32 mask, u32 own) { return MEET(mask, own, total | u32(value == own) << lane); }
inline u32 __reduce_add_sync(u32 mask, u32 own) { return MEET(mask, own, total + value); }
inline u32 __reduce_max_sync(u32 mask, u32 own) { return MEET(mask, own, std::max(total, value)); }
inline void __syncwarp(u32 mask) { MEET(mask, 0, 0); }
inline u32 barrier_count(u32 vote) { return MEET(model::kWholeBlock, vote, total + value); }
inline void barrier() { barrier_count(0); }
inline void counted_barrier(u32) { barrier(); }

inline u32 poll(u32 *word) { return model::give_way(), *word; }
inline u32 atomicExch(u32 *word, u32 value) { return model::give_way(), std::swap(*word, value), value; }
inline u32 atomicAdd(u32 *word, u32 value) { return model::give_way(), (*word += value) - value; }
inline u32 atomicCAS(u32 *word, u32 expected, u32 value) {
  const u32 old = poll(word);
  if (old == expected) *word = value;
  return old;
}
inline void __threadfence() {}
inline void __nanosleep(u32) {}
inline u32 __ffs(u32 value) { return __builtin_ffs(value); }
using std::min;

#define LAUNCH model::launch
#define cudaDeviceSetLimit(limit, value)
#define cudaMalloc(pointer, size) *(pointer) = static_cast<Memory *>(std::malloc(size))
#define cudaMemcpy(to, from, size, direction) std::memcpy(to, from, size)
#define cudaGetLastError() 0
#define cudaSuccess 0
