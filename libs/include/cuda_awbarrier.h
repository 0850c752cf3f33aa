// nvcuda::experimental::awbarrier, the class over cuda_awbarrier_primitives.h. cuda::barrier succeeds it.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_

#include "cuda_awbarrier_primitives.h"

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  class arrival_token {
   public:
    arrival_token() = default;
    __SCALEPY_DEVICE unsigned pending_count() const { return __mbarrier_token_pending_count(token_); }

   private:
    __SCALEPY_DEVICE arrival_token(__mbarrier_token_t token) : token_(token) {}
    __mbarrier_token_t token_;
    friend class awbarrier;
  };

  awbarrier() = default;
  awbarrier(const awbarrier &) = delete;
  awbarrier &operator=(const awbarrier &) = delete;

  static __host__ __device__ constexpr unsigned(max)() { return (1u << 14) - 1; }
  __SCALEPY_DEVICE arrival_token arrive() { return __mbarrier_arrive(&state_); }
  __SCALEPY_DEVICE arrival_token arrive_and_drop() { return __mbarrier_arrive_and_drop(&state_); }
  __SCALEPY_DEVICE bool try_wait(arrival_token token, unsigned nanoseconds) {
    return __mbarrier_try_wait(&state_, token.token_, nanoseconds);
  }
  __SCALEPY_DEVICE bool try_wait_parity(bool parity, unsigned nanoseconds) {
    return __mbarrier_try_wait_parity(&state_, parity, nanoseconds);
  }
  __SCALEPY_DEVICE bool timed_wait(arrival_token token, unsigned nanoseconds) {
    return try_wait(token, nanoseconds);
  }
  __SCALEPY_DEVICE bool timed_wait_parity(bool parity, unsigned nanoseconds) {
    return try_wait_parity(parity, nanoseconds);
  }
  __SCALEPY_DEVICE void wait(arrival_token token) {
    while (!__mbarrier_test_wait(&state_, token.token_)) {
    }
  }
  __SCALEPY_DEVICE void arrive_and_wait() { wait(arrive()); }

 private:
  __mbarrier_t state_;

  friend __device__ void init(awbarrier *barrier, unsigned expected);
  friend __device__ void inval(awbarrier *barrier);
  friend class pipeline;
};

__SCALEPY_DEVICE void init(awbarrier *barrier, unsigned expected) {
  __mbarrier_init(&barrier->state_, expected);
}
__SCALEPY_DEVICE void inval(awbarrier *barrier) { __mbarrier_inval(&barrier->state_); }

}  // namespace experimental
}  // namespace nvcuda

#endif
#endif
