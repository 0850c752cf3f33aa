// Ends a wave when another has failed.
#include "abi/services.h"
#include "ptx/routine.h"

using namespace scalepy::services;

// For spread_failures.py, which may call it where no kernel has services: their null address then serves as
// the flag.
extern "C" __attribute__((always_inline)) void __scalepy_stop_after_failure() {
  using GlobalWord = const __attribute__((address_space(1))) Word;
  const auto &address = scalepy::launch_info().services;
  const Word flag = address ? address + __builtin_offsetof(Services, has_failed) : Word(&address);
  const Word failed =
      __scoped_atomic_load_n(reinterpret_cast<GlobalWord *>(flag), __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  asm volatile("s_cmp_eq_u32 %0, 0\ns_cbranch_scc1 1\ns_endpgm" ::"s"(__builtin_amdgcn_readfirstlane(failed))
               : "scc");
}
