// Cooperative groups: sets of threads that synchronise and exchange values.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

// NVIDIA's header includes these, and programs rely on it. The same goes for others of our headers.
#if __cplusplus >= 201703L && !defined(__CUDACC_RTC__) && !defined(_CG_LIMIT_INCLUDED_DEPENDENCIES)
#include <cuda/atomic>
#include <cuda/std/type_traits>
#define _CG_HAS_STL_ATOMICS
#endif

// Programs test these.
#define _CG_VERSION 1000
#define _CG_CPP11_FEATURES
#define _CG_HAS_GRID_GROUP
#define _CG_HAS_MATCH_COLLECTIVE
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define _CG_HAS_CLUSTER_GROUP
#endif

#include "scalepy/groups/block_and_grid.h"
#include "scalepy/groups/coalesced.h"
#include "scalepy/groups/tiles.h"

namespace cooperative_groups {

template <class Group> __SCALEPY_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __SCALEPY_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group>
__SCALEPY_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> __SCALEPY_DEVICE auto group_size(const Group &group) -> decltype(group.num_threads()) {
  return group.num_threads();
}

template <class Group, class Function, class... Arguments>
__SCALEPY_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__SCALEPY_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
    -> __decay(decltype(function(static_cast<Arguments &&>(arguments)...))) {
  typedef __decay(decltype(function(static_cast<Arguments &&>(arguments)...))) Result;
  details::words<Result> result = {};
  if (group.thread_rank() == 0) result = details::to_words(function(static_cast<Arguments &&>(arguments)...));
  return details::from_words<Result>(group.shfl(result, 0));
}

}  // namespace cooperative_groups

#endif
#endif
