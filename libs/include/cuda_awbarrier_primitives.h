// The C interface to a barrier in shared memory, at which arriving and waiting are separate steps.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#ifdef __CUDACC_RTC__
typedef unsigned long long __mbarrier_t;
#else
#include <stdint.h>
typedef uint64_t __mbarrier_t;
#endif
typedef __mbarrier_t __mbarrier_token_t;

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#include "scalepy/device.h"

__SCALEPY_HOST_DEVICE unsigned __mbarrier_maximum_count() { return (1u << 14) - 1; }

#if __SCALEPY_DECLARED_FROM(800)

namespace __scalepy {
__SCALEPY_DEVICE unsigned shared_address(const void *pointer) {
  return unsigned(__cvta_generic_to_shared(pointer));
}
}  // namespace __scalepy

__SCALEPY_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned expected) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(__scalepy::shared_address(barrier)), "r"(expected)
               : "memory");
}
__SCALEPY_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) {
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(__scalepy::shared_address(barrier)) : "memory");
}

#define __SCALEPY_ARRIVE(name, instruction)                         \
  __SCALEPY_DEVICE __mbarrier_token_t name(__mbarrier_t *barrier) { \
    __mbarrier_token_t token;                                       \
    asm volatile(instruction ".shared.b64 %0, [%1];"                \
                 : "=l"(token)                                      \
                 : "r"(__scalepy::shared_address(barrier))          \
                 : "memory");                                       \
    return token;                                                   \
  }
__SCALEPY_ARRIVE(__mbarrier_arrive, "mbarrier.arrive")
__SCALEPY_ARRIVE(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop")
#undef __SCALEPY_ARRIVE

#define __SCALEPY_TEST(name, instruction, Phase, operand)                                          \
  __SCALEPY_DEVICE bool name(__mbarrier_t *barrier, Phase phase) {                                 \
    unsigned complete;                                                                             \
    asm volatile("{ .reg .pred p; " instruction ".shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" \
                 : "=r"(complete)                                                                  \
                 : "r"(__scalepy::shared_address(barrier)), operand                                \
                 : "memory");                                                                      \
    return complete;                                                                               \
  }
__SCALEPY_TEST(__mbarrier_test_wait, "mbarrier.test_wait", __mbarrier_token_t, "l"(phase))
__SCALEPY_TEST(__mbarrier_test_wait_parity, "mbarrier.test_wait.parity", bool, "r"(unsigned(phase)))
#undef __SCALEPY_TEST

__SCALEPY_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) {
  unsigned pending;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(token));
  return pending;
}

#else

// Before the instructions existed. A barrier and a token hold the pending count in bits 0-15, the expected
// count in bits 16-31 and the phase in the rest.
namespace __scalepy {
__SCALEPY_DEVICE __mbarrier_token_t arrive(__mbarrier_t *barrier, unsigned long long change) {
  unsigned long long *const word = reinterpret_cast<unsigned long long *>(barrier);
  __threadfence_block();
  const unsigned long long before = atomicAdd(word, 0 - change);
  if ((before & 0xffff) == 1) atomicAdd(word, (1ull << 32) + ((before - change) >> 16 & 0xffff));
  return before;
}
}  // namespace __scalepy

__SCALEPY_DEVICE void __mbarrier_init(__mbarrier_t *barrier, unsigned expected) {
  *barrier = expected * 0x10001;
}
__SCALEPY_DEVICE void __mbarrier_inval(__mbarrier_t *barrier) { *barrier = 0; }
__SCALEPY_DEVICE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *barrier) {
  return __scalepy::arrive(barrier, 1);
}
__SCALEPY_DEVICE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *barrier) {
  return __scalepy::arrive(barrier, 0x10001);
}
__SCALEPY_DEVICE bool __mbarrier_test_wait_parity(__mbarrier_t *barrier, bool parity) {
  const bool complete = (*const_cast<volatile __mbarrier_t *>(barrier) >> 32 & 1) != parity;
  __threadfence_block();
  return complete;
}
__SCALEPY_DEVICE bool __mbarrier_test_wait(__mbarrier_t *barrier, __mbarrier_token_t token) {
  return __mbarrier_test_wait_parity(barrier, token >> 32 & 1);
}
__SCALEPY_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t token) { return token & 0xffff; }

#endif

namespace __scalepy {
__SCALEPY_DEVICE unsigned long long global_time() {
  unsigned long long nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}
template <class Test> __SCALEPY_DEVICE bool poll_for(unsigned nanoseconds, Test test) {
  const unsigned long long start = global_time();
  while (!test())
    if (global_time() - start >= nanoseconds) return false;
  return true;
}
}  // namespace __scalepy

__SCALEPY_DEVICE bool __mbarrier_try_wait(__mbarrier_t *barrier, __mbarrier_token_t token,
                                          unsigned nanoseconds) {
  return __scalepy::poll_for(nanoseconds, [&] { return __mbarrier_test_wait(barrier, token); });
}
__SCALEPY_DEVICE bool __mbarrier_try_wait_parity(__mbarrier_t *barrier, bool parity, unsigned nanoseconds) {
  return __scalepy::poll_for(nanoseconds, [&] { return __mbarrier_test_wait_parity(barrier, parity); });
}

#endif
#endif
