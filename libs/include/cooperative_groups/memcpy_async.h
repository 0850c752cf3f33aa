// A copy that the threads of a group share, and that may still be under way until they wait for it.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#include "cooperative_groups.h"
#include "cuda_pipeline.h"

namespace cooperative_groups {
namespace details {

template <unsigned Unit, class Group>
__SCALEPY_DEVICE void copy_in_units(const Group &group, char *to, const char *from, size_t bytes) {
  typedef typename __scalepy::__word_of_size<Unit>::__type Word;
  const bool asynchronous = Unit >= 4 && __isShared(to) && __isGlobal(from);
  for (size_t at = group.thread_rank() * size_t{Unit}; at < bytes; at += group.num_threads() * size_t{Unit}) {
    if (asynchronous)
      __pipeline_memcpy_async(to + at, from + at, Unit);
    else
      *reinterpret_cast<Word *>(to + at) = *reinterpret_cast<const Word *>(from + at);
  }
}

template <class Group>
__SCALEPY_DEVICE void start_copy(const Group &group, char *to, const char *from, size_t bytes) {
  const size_t alignment = reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes;
  if (alignment % 16 == 0)
    copy_in_units<16>(group, to, from, bytes);
  else if (alignment % 4 == 0)
    copy_in_units<4>(group, to, from, bytes);
  else
    copy_in_units<1>(group, to, from, bytes);
}

}  // namespace details

// The size is in bytes, and may be a cuda::aligned_size_t.
template <class Group, class Element, class Size>
__SCALEPY_DEVICE void memcpy_async(const Group &group, Element *to, const Element *from, const Size &size) {
  details::start_copy(group, reinterpret_cast<char *>(to), reinterpret_cast<const char *>(from), size);
  __pipeline_commit();
}

// These two sizes are in elements, and the lesser counts.
template <class Group, class Element, class ToCount, class FromCount>
__SCALEPY_DEVICE void memcpy_async(const Group &group, Element *to, const ToCount &to_count,
                                   const Element *from, const FromCount &from_count) {
  const size_t room = to_count, available = from_count;
  memcpy_async(group, to, from, (room < available ? room : available) * sizeof(Element));
}

template <unsigned Pending, class Group> __SCALEPY_DEVICE void wait_prior(const Group &group) {
  __pipeline_wait_prior(Pending);
  group.sync();
}
template <class Group> __SCALEPY_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

// The same, with a pipeline that numbers the copies.
template <class Group, class Element>
__SCALEPY_DEVICE void memcpy_async(Group &group, Element *to, size_t room, const Element *from,
                                   size_t available, nvcuda::experimental::pipeline &copies) {
  const size_t bytes = (room < available ? room : available) * sizeof(Element);
  details::start_copy(group, reinterpret_cast<char *>(to), reinterpret_cast<const char *>(from), bytes);
  copies.commit();
}
template <unsigned Pending, class Group>
__SCALEPY_DEVICE void wait_prior(Group &group, nvcuda::experimental::pipeline &) {
  wait_prior<Pending>(group);
}
template <class Group>
__SCALEPY_DEVICE void wait(Group &group, nvcuda::experimental::pipeline &copies, size_t batch) {
  copies.wait(batch);
  group.sync();
}

}  // namespace cooperative_groups

#endif
#endif
