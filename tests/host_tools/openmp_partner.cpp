// The part of openmp.cu that g++ builds.
#include <omp.h>
#include <unistd.h>

static void add_slowly(long *count) {
  const long before = *count;
  usleep(50);
  *count = before + 1;
}

void add_under_locks(long *unnamed, long *named) {
#pragma omp critical
  add_slowly(unnamed);
#pragma omp critical(tally) hint(omp_sync_hint_contended)
  add_slowly(named);
}

void run_in_team(void (*body)()) {
#pragma omp parallel num_threads(4)
  body();
}

void fulfil(omp_event_handle_t event) { omp_fulfill_event(event); }

void spawn_after(int *dependence, int *result) {
#pragma omp task depend(in : dependence[0])
  *result = *dependence;
}
