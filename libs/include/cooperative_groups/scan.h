// Prefix sums and other scans over a tile or a coalesced group.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#include "scalepy/groups/collectives.h"

namespace cooperative_groups {

template <class Group, class Value, class Operator = plus<Value>>
__SCALEPY_DEVICE details::combined<Operator, Value> inclusive_scan(const Group &group, Value value,
                                                                   Operator combine = {}) {
  return details::collectives<Group>::scan(group, details::combined<Operator, Value>(value), combine);
}

// The first thread gets Value{}, whatever the operator.
template <class Group, class Value, class Operator = plus<Value>>
__SCALEPY_DEVICE details::combined<Operator, Value> exclusive_scan(const Group &group, Value value,
                                                                   Operator combine = {}) {
  return details::collectives<Group>::shifted(group, inclusive_scan(group, value, combine));
}

namespace details {

// The last thread combines the group's total into the atomic, and all learn what that held before.
template <class Group, class Atomic, class Value, class Operator>
__SCALEPY_DEVICE Value update_with_total(const Group &group, Atomic &atomic, Value scanned,
                                         Operator &combine) {
  const unsigned last = group.num_threads() - 1;
  if (group.thread_rank() == last) scanned = update(atomic, scanned, combine);
  return group.shfl(scanned, last);
}

}  // namespace details

template <class Group, class Atomic, class Value, class Operator = plus<Value>>
__SCALEPY_DEVICE details::combined<Operator, Value> inclusive_scan_update(const Group &group, Atomic &&atomic,
                                                                          Value value,
                                                                          Operator combine = {}) {
  const auto scanned = inclusive_scan(group, value, combine);
  return combine(details::update_with_total(group, atomic, scanned, combine), scanned);
}

template <class Group, class Atomic, class Value, class Operator = plus<Value>>
__SCALEPY_DEVICE details::combined<Operator, Value> exclusive_scan_update(const Group &group, Atomic &&atomic,
                                                                          Value value,
                                                                          Operator combine = {}) {
  const auto scanned = inclusive_scan(group, value, combine);
  const auto before = details::update_with_total(group, atomic, scanned, combine);
  return combine(before, details::collectives<Group>::shifted(group, scanned));
}

}  // namespace cooperative_groups

#endif
#endif
