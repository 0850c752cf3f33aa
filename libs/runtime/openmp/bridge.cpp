// The calls that clang makes for OpenMP, on GCC's runtime, so that CUDA sources and g++'s objects share one
// team. Tasks and ordered loops are not here, and fail to link. This is all of libcudadevrt.a, which every
// build links.
#include <algorithm>
#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

extern "C" {
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*body)(void *), void *data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
bool GOMP_single_start();
void GOMP_critical_name_start(void **lock);
void GOMP_critical_name_end(void **lock);
bool GOMP_loop_dynamic_start(long start, long end, long step, long chunk, long *first, long *last);
bool GOMP_loop_dynamic_next(long *first, long *last);
void GOMP_loop_end_nowait();
int omp_get_thread_num();
int omp_get_num_threads();
}

namespace {

constexpr size_t most_captures = 64;
constexpr int static_chunked = 33;

struct Region {
  void (*body)();
  void *captures[most_captures];
};

thread_local unsigned requested_threads = 0;

// The body takes only as many captures as it has. The rest are ignored, as the calling convention allows.
template <size_t... Index> void run_region(const Region &region, std::index_sequence<Index...>) {
  int thread = omp_get_thread_num();
  reinterpret_cast<void (*)(int *, int *, decltype(Index, static_cast<void *>(nullptr))...)>(region.body)(
      &thread, &thread, region.captures[Index]...);
}

// Clang numbers a loop's rounds from `lower` to `upper`, inclusive, in steps of one.
template <class T>
void share_statically(int schedule, int *is_last, T *lower, T *upper, std::make_signed_t<T> *stride,
                      T chunk) {
  const T thread = omp_get_thread_num(), threads = omp_get_num_threads(), count = *upper - *lower + 1;
  if ((schedule & 0xff) == static_chunked) {
    chunk = std::max<T>(chunk, 1);
    *is_last = (count - 1) / chunk % threads == thread;
    *stride = chunk * threads;
    *lower += chunk * thread;
    *upper = *lower + chunk - 1;
    return;
  }
  *is_last = thread == std::min(count, threads) - 1;
  *stride = count;
  *lower += thread * (count / threads) + std::min(thread, count % threads);
  *upper = *lower + count / threads + (thread < count % threads) - 1;
}

// One for each level of nested parallel regions.
struct DynamicLoop {
  long first, last, end;
  bool is_fresh, has_work;
};
thread_local DynamicLoop *dynamic_loop = nullptr;

DynamicLoop &current_loop() {
  static thread_local DynamicLoop outside_regions;
  return dynamic_loop ? *dynamic_loop : outside_regions;
}

template <class T> int take_chunk(int *is_last, T *lower, T *upper, std::make_signed_t<T> *stride) {
  DynamicLoop &loop = current_loop();
  if (!(std::exchange(loop.is_fresh, false) ? loop.has_work
                                            : GOMP_loop_dynamic_next(&loop.first, &loop.last))) {
    GOMP_loop_end_nowait();
    return 0;
  }
  *lower = loop.first, *upper = loop.last - 1, *stride = 1, *is_last = loop.last == loop.end;
  return 1;
}

void **lock_of(void *storage) {
  return reinterpret_cast<void **>((reinterpret_cast<uintptr_t>(storage) + 7) & ~uintptr_t(7));
}

}  // namespace

extern "C" {

int __kmpc_global_thread_num(void *) { return 0; }
void __kmpc_push_num_threads(void *, int, int threads) { requested_threads = threads; }
void __kmpc_push_proc_bind(void *, int, int) {}

void __kmpc_fork_call(void *, int count, void (*body)(), ...) {
  if (size_t(count) > most_captures) {
    std::fprintf(stderr, "scalepy: an OpenMP region in a CUDA source may use at most %zu outer variables\n",
                 most_captures);
    std::abort();
  }
  Region region{body, {}};
  va_list captures;
  va_start(captures, body);
  for (int index = 0; index < count; ++index) region.captures[index] = va_arg(captures, void *);
  va_end(captures);
  const auto run = [](void *data) {
    DynamicLoop loop, *const outer = std::exchange(dynamic_loop, &loop);
    run_region(*static_cast<Region *>(data), std::make_index_sequence<most_captures>());
    dynamic_loop = outer;
  };
  GOMP_parallel(run, &region, std::exchange(requested_threads, 0), 0);
}

// For `if (false)`: clang calls the body itself, between these two.
void __kmpc_end_serialized_parallel(void *, int) { GOMP_parallel_end(); }

void __kmpc_serialized_parallel(void *, int) {
  requested_threads = 0;
  GOMP_parallel_start([](void *) {}, nullptr, 1);
}

void __kmpc_barrier(void *, int) { GOMP_barrier(); }
void __kmpc_flush(void *) { std::atomic_thread_fence(std::memory_order_seq_cst); }
int __kmpc_master(void *, int) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(void *, int) {}
int __kmpc_single(void *, int) { return GOMP_single_start(); }
void __kmpc_end_single(void *, int) {}
void __kmpc_critical(void *, int, void *lock) { GOMP_critical_name_start(lock_of(lock)); }
void __kmpc_end_critical(void *, int, void *lock) { GOMP_critical_name_end(lock_of(lock)); }

// The answer 1 has the caller add its own part, which the lock makes safe.
int __kmpc_reduce_nowait(void *, int, int, size_t, void *, void *, void *lock) {
  GOMP_critical_name_start(lock_of(lock));
  return 1;
}

void __kmpc_end_reduce_nowait(void *, int, void *lock) { GOMP_critical_name_end(lock_of(lock)); }
int __kmpc_reduce(void *, int, int, size_t, void *, void *, void *lock) {
  return __kmpc_reduce_nowait(nullptr, 0, 0, 0, nullptr, nullptr, lock);
}

void __kmpc_end_reduce(void *, int, void *lock) {
  GOMP_critical_name_end(lock_of(lock));
  GOMP_barrier();
}

void __kmpc_for_static_fini(void *, int) {}
void __kmpc_dispatch_deinit(void *, int) {}

// Guided, automatic and run-time schedules are all dynamic here.
#define LOOPS(suffix, T)                                                                                \
  void __kmpc_for_static_init_##suffix(void *, int, int schedule, int *is_last, T *lower, T *upper,     \
                                       std::make_signed_t<T> *stride, T, T chunk) {                     \
    share_statically(schedule, is_last, lower, upper, stride, chunk);                                   \
  }                                                                                                     \
  void __kmpc_dispatch_init_##suffix(void *, int, int, T lower, T upper, T, T chunk) {                  \
    DynamicLoop &loop = current_loop() = {0, 0, long(upper) + 1, true, false};                          \
    loop.has_work =                                                                                     \
        GOMP_loop_dynamic_start(lower, loop.end, 1, std::max<long>(chunk, 1), &loop.first, &loop.last); \
  }                                                                                                     \
  int __kmpc_dispatch_next_##suffix(void *, int, int *is_last, T *lower, T *upper,                      \
                                    std::make_signed_t<T> *stride) {                                    \
    return take_chunk(is_last, lower, upper, stride);                                                   \
  }
LOOPS(4, int32_t)
LOOPS(4u, uint32_t)
LOOPS(8, int64_t)
LOOPS(8u, uint64_t)
}
