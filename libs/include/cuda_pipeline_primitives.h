// The C interface to asynchronous copies from global to shared memory.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#if __SCALEPY_DECLARED_FROM(800)

// `size` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are zeroed, not read.
__SCALEPY_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  switch (size) {
    case 4: return __nv_memcpy_async_shared_global_4(to, from, 4 - zeros);
    case 8: return __nv_memcpy_async_shared_global_8(to, from, 8 - zeros);
    case 16: return __nv_memcpy_async_shared_global_16(to, from, 16 - zeros);
    default: __trap();
  }
}

__SCALEPY_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" ::: "memory"); }

namespace __scalepy {
// The instruction takes only a constant.
template <unsigned Limit> __SCALEPY_DEVICE void wait_for_copies(size_t pending) {
  if (pending < Limit) return wait_for_copies<Limit - 1>(pending);
  asm volatile("cp.async.wait_group %0;" ::"n"(Limit) : "memory");
}
template <> __SCALEPY_DEVICE void wait_for_copies<0>(size_t) {
  asm volatile("cp.async.wait_group 0;" ::: "memory");
}
}  // namespace __scalepy

// Waits until at most `pending` of the latest committed batches are unfinished.
__SCALEPY_DEVICE void __pipeline_wait_prior(size_t pending) { __scalepy::wait_for_copies<8>(pending); }

// Holds the barrier's phase open until this thread's copies are done.
__SCALEPY_DEVICE void __pipeline_arrive_on(__mbarrier_t *barrier) {
  asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(__scalepy::shared_address(barrier))
               : "memory");
}

#else

// Before the instructions existed, a copy is done when it returns, and there is nothing to wait for.
__SCALEPY_DEVICE void __pipeline_memcpy_async(void *to, const void *from, size_t size, size_t zeros = 0) {
  memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4), size - zeros);
  memset(static_cast<char *>(to) + (size - zeros), 0, zeros);
}
__SCALEPY_DEVICE void __pipeline_commit() {}
__SCALEPY_DEVICE void __pipeline_wait_prior(size_t) {}
__SCALEPY_DEVICE void __pipeline_arrive_on(__mbarrier_t *) {}

#endif

#endif
#endif
