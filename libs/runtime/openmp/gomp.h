// The entry points of GCC's OpenMP runtime. The files of this folder give clang's OpenMP calls on top of
// them, so that CUDA sources and g++'s objects share threads, tasks and locks. Either may have begun the
// region that a call is made in. Clang's first two arguments are mostly a source location and a thread
// number, unused here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

#include "../../include/scalepy/openmp/omp.h"

// Each object gets a copy of the files that it needs, so that g++ can link it with nothing of ours.
#define ENTRY [[gnu::weak]]

extern "C" {
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end();
void GOMP_teams_reg(void (*body)(void *), void *data, unsigned teams, unsigned thread_limit, unsigned flags);

void GOMP_barrier();
bool GOMP_barrier_cancel();
bool GOMP_cancel(int construct, bool cancel);
bool GOMP_cancellation_point(int construct);
bool GOMP_single_start();
void *GOMP_single_copy_start();
void GOMP_single_copy_end(void *data);
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);
void GOMP_atomic_start();
void GOMP_atomic_end();

bool GOMP_loop_start(long start, long end, long step, long schedule, long chunk, long *first, long *last,
                     uintptr_t *reductions, void **memory);
bool GOMP_loop_ordered_start(long start, long end, long step, long schedule, long chunk, long *first,
                             long *last, uintptr_t *reductions, void **memory);
bool GOMP_loop_runtime_next(long *first, long *last);
bool GOMP_loop_ordered_runtime_next(long *first, long *last);
void GOMP_loop_end_nowait();
void GOMP_ordered_start();
void GOMP_ordered_end();

void GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long size, long alignment,
               bool may_defer, unsigned flags, void **dependences, int priority, void *event);
void GOMP_taskwait();
void GOMP_taskwait_depend(void **dependences);
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();

void GOMP_warning(const char *message, size_t length);
void GOMP_error(const char *message, size_t length);
}

namespace scalepy::openmp {

enum Cancelled {
  cancelled_parallel = 1,
  cancelled_loop = 2,
  cancelled_sections = 4,
  cancelled_taskgroup = 8
};

// Of the target region that this thread is in, if it has one.
inline thread_local int thread_limit = 0;

[[noreturn]] inline void fail(const char *message) {
  std::fprintf(stderr, "scalepy: %s\n", message);
  std::abort();
}

// Gives every thread of the team what `make` returns in one of them.
template <class Make> auto from_one_thread(Make make) {
  auto made = static_cast<decltype(make())>(GOMP_single_copy_start());
  if (!made) GOMP_single_copy_end(made = make());
  return made;
}

}  // namespace scalepy::openmp
