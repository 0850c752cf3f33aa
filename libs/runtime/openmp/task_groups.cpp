#include "task_groups.h"

#include <utility>

#include "gomp.h"

namespace scalepy::openmp {

inline Reduction::Reduction(const ReductionItem &item)
    : item_(item),
      is_used_(item.has_variable_length ? 0 : omp_get_num_threads()),
      copies_(allocate(is_used_.size() * padded(item.size))) {}

// A task inside another that takes part knows the variable by that task's copy.
inline bool Reduction::is_named_by(const void *address) const {
  const uintptr_t offset = uintptr_t(address) - uintptr_t(copies_.get());
  return address == item_.result || address == item_.original ||
         offset < is_used_.size() * padded(item_.size);
}

inline void *Reduction::copy_of_this_thread() {
  if (item_.has_variable_length) return item_.result;
  const size_t thread = omp_get_thread_num();
  void *copy = copies_.get() + thread * padded(item_.size);
  if (!std::exchange(is_used_[thread], true)) item_.initialize(copy, item_.original);
  return copy;
}

inline void Reduction::finish() {
  for (size_t thread = 0; thread < is_used_.size(); ++thread) {
    if (!is_used_[thread]) continue;
    void *copy = copies_.get() + thread * padded(item_.size);
    item_.combine(item_.result, copy);
    if (item_.destroy) item_.destroy(copy);
  }
}

extern "C" {

ENTRY void __kmpc_taskgroup(void *, int) {
  GOMP_taskgroup_start();
  innermost_group = new TaskGroup{innermost_group, innermost_group && innermost_group->is_serial, {}};
}

ENTRY void __kmpc_end_taskgroup(void *, int) {
  GOMP_taskgroup_end();
  const std::unique_ptr<TaskGroup> group(std::exchange(innermost_group, innermost_group->outer));
  for (Reduction &reduction : group->reductions) reduction.finish();
}

ENTRY TaskGroup *__kmpc_taskred_init(int, int count, const ReductionItem *items) {
  for (int index = 0; index < count; ++index) {
    innermost_group->reductions.emplace_back(items[index]);
    innermost_group->is_serial |= items[index].has_variable_length;
  }
  return innermost_group;
}

// For `reduction(task, ...)`: each thread's tasks reduce into that thread's own part.
ENTRY TaskGroup *__kmpc_taskred_modifier_init(void *, int, int, int count, const ReductionItem *items) {
  __kmpc_taskgroup(nullptr, 0);
  return __kmpc_taskred_init(0, count, items);
}

ENTRY void __kmpc_task_reduction_modifier_fini(void *, int, int) { __kmpc_end_taskgroup(nullptr, 0); }

ENTRY void *__kmpc_task_reduction_get_th_data(int, TaskGroup *group, void *address) {
  for (group = group ?: innermost_group; group; group = group->outer) {
    for (Reduction &reduction : group->reductions) {
      if (reduction.is_named_by(address)) return reduction.copy_of_this_thread();
    }
  }
  fail("an OpenMP in_reduction in a CUDA source needs its task_reduction to be in a CUDA source too");
}
}

}  // namespace scalepy::openmp
