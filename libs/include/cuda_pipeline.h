// nvcuda::experimental::pipeline, the class over cuda_pipeline_primitives.h. cuda::pipeline succeeds it.
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include "cuda_awbarrier.h"
#include "cuda_pipeline_primitives.h"

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

namespace nvcuda {
namespace experimental {

class pipeline {
 public:
  pipeline() = default;
  pipeline(const pipeline &) = delete;
  pipeline &operator=(const pipeline &) = delete;

  // Returns the number of the batch that it closes.
  __SCALEPY_DEVICE size_t commit() {
    __pipeline_commit();
    return committed_++;
  }
  __SCALEPY_DEVICE void wait(size_t batch) {
    __pipeline_wait_prior(committed_ > batch ? committed_ - batch - 1 : 0);
  }
  template <unsigned Pending> __SCALEPY_DEVICE void wait_prior() { __pipeline_wait_prior(Pending); }
  __SCALEPY_DEVICE void commit_and_wait() { wait(commit()); }
  __SCALEPY_DEVICE void arrive_on(awbarrier &barrier) { __pipeline_arrive_on(&barrier.state_); }
  // For a cuda::barrier of block scope, which is one of the hardware's.
  template <class Barrier, class = typename Barrier::__block_scope_barrier_base>
  __SCALEPY_DEVICE void arrive_on(Barrier &barrier) {
    __pipeline_arrive_on(reinterpret_cast<__mbarrier_t *>(&barrier));
  }

 private:
  size_t committed_ = 0;
};

// Views a pointer as one to arrays of Count elements.
template <size_t Count, class Element>
__SCALEPY_DEVICE auto segment(Element *elements) -> Element (*)[Count] {
  return reinterpret_cast<Element(*)[Count]>(elements);
}

// Elements that `from` lacks are zeroed.
template <class Element, size_t ToCount, size_t FromCount>
__SCALEPY_DEVICE void memcpy_async(Element (*to)[ToCount], const Element (*from)[FromCount], pipeline &) {
  static_assert(FromCount <= ToCount, "the source is larger than the destination");
  constexpr size_t size = sizeof *to, zeros = size - sizeof *from;
  const bool aligned = (reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from)) % size == 0;
  if ((size == 4 || size == 8 || size == 16) && aligned && __isShared(to) && __isGlobal(from))
    return __pipeline_memcpy_async(to, from, size, zeros);
  memcpy(to, from, sizeof *from);
  memset(*to + FromCount, 0, zeros);
}
template <class Element>
__SCALEPY_DEVICE void memcpy_async(Element &to, const Element &from, pipeline &copies) {
  memcpy_async(segment<1>(&to), segment<1>(&from), copies);
}

}  // namespace experimental
}  // namespace nvcuda

#endif
#endif
