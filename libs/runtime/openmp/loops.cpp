// Shares out loops and sections. Clang numbers their rounds from `lower` to `upper`, inclusive, in steps of
// one.
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>
#include <vector>

#include "gomp.h"

using namespace scalepy::openmp;

namespace {

enum ClangSchedule {
  static_chunked = 33,
  dynamic_chunked = 35,
  guided_chunked = 36,
  chosen_at_run_time = 37,
  simd_chunked = 45,
  ordered_offset = 32,
  first_ordered = static_chunked + ordered_offset,
  teams_chunked = 91,
  teams_static = 92,
};

int without_modifiers(int schedule) { return schedule & 0xff; }

template <class T>
void share_statically(int schedule, int *is_last, T *lower, T *upper, std::make_signed_t<T> *stride,
                      T chunk) {
  const bool among_teams = schedule == teams_chunked || schedule == teams_static;
  const T taker = among_teams ? omp_get_team_num() : omp_get_thread_num();
  const T takers = among_teams ? omp_get_num_teams() : omp_get_num_threads();
  const T count = *upper - *lower + 1;
  if (count > 0 && (schedule == static_chunked || schedule == simd_chunked || schedule == teams_chunked)) {
    chunk = std::clamp<T>(chunk, 1, count);
    const T last_chunk = (count - 1) / chunk;
    *is_last = last_chunk % takers == taker;
    // Neither goes further than it must to pass the end, since a large chunk would overflow.
    *stride = chunk * std::min<T>(takers, last_chunk + 1);
    *lower = taker > last_chunk ? *upper + 1 : *lower + chunk * taker;
    if (taker <= last_chunk) *upper = *lower + chunk - 1;
    return;
  }
  *is_last = taker == std::min(count, takers) - 1;
  *stride = count;
  *lower += taker * (count / takers) + std::min(taker, count % takers);
  *upper = *lower + count / takers + (taker < count % takers) - 1;
}

// A loop that GCC's runtime shares out. A thread is in at most one for each level of nested regions.
struct Loop {
  Loop *outer;
  int level;
  bool is_ordered;
  long end, first = 0, last = 0;
  bool is_fresh = true, has_work = false;
};
thread_local Loop *innermost_loop = nullptr;

void start_loop(int schedule, long lower, long upper, long chunk) {
  const bool is_ordered = schedule >= first_ordered;
  schedule -= is_ordered * ordered_offset;
  long kind = omp_sched_static;
  if (schedule == dynamic_chunked) kind = omp_sched_dynamic;
  if (schedule == guided_chunked) kind = omp_sched_guided;
  if (schedule == chosen_at_run_time) kind = 0;
  chunk = kind == omp_sched_static && schedule != static_chunked ? 0 : std::max(chunk, 1L);
  Loop &loop = *(innermost_loop = new Loop{innermost_loop, omp_get_level(), is_ordered, upper + 1});
  loop.has_work = (is_ordered ? GOMP_loop_ordered_start : GOMP_loop_start)(
      lower, loop.end, 1, kind, chunk, &loop.first, &loop.last, nullptr, nullptr);
}

void end_loop() {
  GOMP_loop_end_nowait();
  delete std::exchange(innermost_loop, innermost_loop->outer);
}

template <class T> int take_chunk(int *is_last, T *lower, T *upper, std::make_signed_t<T> *stride) {
  Loop &loop = *innermost_loop;
  const auto next = loop.is_ordered ? GOMP_loop_ordered_runtime_next : GOMP_loop_runtime_next;
  if (!(std::exchange(loop.is_fresh, false) ? loop.has_work : next(&loop.first, &loop.last))) {
    end_loop();
    return 0;
  }
  *lower = loop.first, *upper = loop.last - 1, *stride = 1, *is_last = loop.last == loop.end;
  return 1;
}

int cancel(int clangs_construct, bool is_request) {
  const int construct = 1 << (clangs_construct - 1);
  if (!GOMP_cancel(construct, is_request)) return 0;
  // The caller jumps out, and asks for no further chunk.
  if (construct == cancelled_loop && innermost_loop && innermost_loop->level == omp_get_level()) end_loop();
  return 1;
}

struct Dimension {
  int64_t lower, count, step;
};

// Which rounds of an `ordered(n)` nest have passed their `depend(source)`.
class Progress {
 public:
  Progress(const Dimension *dimensions, int depth) : dimensions_(dimensions, dimensions + depth) {
    size_t rounds = 1;
    for (const Dimension &dimension : dimensions_) rounds *= std::max<int64_t>(dimension.count, 0);
    passed_ = std::make_unique<std::atomic<uint8_t>[]>(rounds / 8 + 1);
  }

  void post(const int64_t *round) {
    if (const int64_t at = position(round); at >= 0) passed_[at / 8] |= 1 << at % 8;
  }

  void wait(const int64_t *round) const {
    const int64_t at = position(round);
    while (at >= 0 && !(passed_[at / 8] >> at % 8 & 1)) sched_yield();
  }

  void leave() {
    if (--threads_ == 0) delete this;
  }

 private:
  // Negative for a round that is not in the nest.
  int64_t position(const int64_t *round) const {
    int64_t at = 0;
    for (const Dimension &dimension : dimensions_) {
      if (*round < 0 || *round >= dimension.count) return -1;
      at = at * dimension.count + *round++;
    }
    return at;
  }

  std::vector<Dimension> dimensions_;
  std::unique_ptr<std::atomic<uint8_t>[]> passed_;
  std::atomic<int> threads_ = omp_get_num_threads();
};

struct Nest {
  Nest *outer;
  Progress *progress;
};
thread_local Nest *innermost_nest = nullptr;

}  // namespace

extern "C" {

#define LOOPS(suffix, T)                                                                                  \
  ENTRY void __kmpc_for_static_init_##suffix(void *, int, int schedule, int *is_last, T *lower, T *upper, \
                                             std::make_signed_t<T> *stride, T, T chunk) {                 \
    share_statically(without_modifiers(schedule), is_last, lower, upper, stride, chunk);                  \
  }                                                                                                       \
  ENTRY void __kmpc_dispatch_init_##suffix(void *, int, int schedule, T lower, T upper, T, T chunk) {     \
    start_loop(without_modifiers(schedule), lower, upper, chunk);                                         \
  }                                                                                                       \
  ENTRY int __kmpc_dispatch_next_##suffix(void *, int, int *is_last, T *lower, T *upper,                  \
                                          std::make_signed_t<T> *stride) {                                \
    return take_chunk(is_last, lower, upper, stride);                                                     \
  }                                                                                                       \
  ENTRY void __kmpc_dispatch_fini_##suffix(void *, int) {}
LOOPS(4, int32_t)
LOOPS(4u, uint32_t)
LOOPS(8, int64_t)
LOOPS(8u, uint64_t)

ENTRY void __kmpc_for_static_fini(void *, int) {}
ENTRY void __kmpc_dispatch_deinit(void *, int) {}
ENTRY void __kmpc_ordered(void *, int) { GOMP_ordered_start(); }
ENTRY void __kmpc_end_ordered(void *, int) { GOMP_ordered_end(); }
ENTRY int __kmpc_cancel(void *, int, int construct) { return cancel(construct, true); }
ENTRY int __kmpc_cancellationpoint(void *, int, int construct) { return cancel(construct, false); }

ENTRY void __kmpc_doacross_init(void *, int, int depth, const Dimension *dimensions) {
  innermost_nest = new Nest{innermost_nest, from_one_thread([&] { return new Progress(dimensions, depth); })};
}

ENTRY void __kmpc_doacross_post(void *, int, const int64_t *round) { innermost_nest->progress->post(round); }
ENTRY void __kmpc_doacross_wait(void *, int, const int64_t *round) { innermost_nest->progress->wait(round); }

ENTRY void __kmpc_doacross_fini(void *, int) {
  innermost_nest->progress->leave();
  delete std::exchange(innermost_nest, innermost_nest->outer);
}
}
