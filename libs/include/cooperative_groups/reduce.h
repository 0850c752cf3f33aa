// Reductions over a tile or a coalesced group.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#if __cplusplus >= 201703L && !defined(__CUDACC_RTC__) && !defined(_CG_LIMIT_INCLUDED_DEPENDENCIES)
#include <cuda/std/functional>
#endif

#include "scalepy/groups/collectives.h"

namespace cooperative_groups {

template <class Group, class Value, class Operator>
__SCALEPY_DEVICE details::combined<Operator, Value> reduce(const Group &group, Value value,
                                                           Operator combine) {
  return details::collectives<Group>::reduce(group, details::combined<Operator, Value>(value), combine);
}

template <class Group, class Atomic, class Value, class Operator>
__SCALEPY_DEVICE void reduce_update_async(const Group &group, Atomic &&atomic, Value value,
                                          Operator combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) details::update(atomic, total, combine);
}

template <class Group, class Atomic, class Value, class Operator>
__SCALEPY_DEVICE auto reduce_store_async(const Group &group, Atomic &&atomic, Value value, Operator combine)
    -> decltype(atomic.store(value)) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) atomic.store(total);
}

template <class Group, class Stored, class Value, class Operator>
__SCALEPY_DEVICE void reduce_store_async(const Group &group, Stored *to, Value value, Operator combine) {
  const auto total = reduce(group, value, combine);
  if (group.thread_rank() == 0) *to = total;
}

}  // namespace cooperative_groups

#endif
#endif
