// Adds up the time that a program spends inside the CUDA runtime, whichever runtime it links.
//
// The linker's --wrap sends the program's calls here, for every function that timed_calls.inc names.
// --gc-sections drops the unused wrappers, so a runtime need not define them all. At exit the totals are
// appended to $BENCHMARK_CALLS_FILE, as lines of "call NANOSECONDS COUNT NAME" and "context NANOSECONDS".

#include "call_timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Named by label, because the wrappers below declare the same symbols with other types.
int untimed_free(void *) asm("__real_cudaFree");
int untimed_get_device(int *) asm("__real_cudaGetDevice");
int untimed_get_properties(void *, int) asm("__real_cudaGetDeviceProperties");
int untimed_reset() asm("__real_cudaDeviceReset");

namespace {

std::atomic<bool> has_context{false};
std::atomic<int64_t> context_nanoseconds{0};
char device_properties[4096];  // Larger than any cudaDeviceProp, which begins with the name.
thread_local int depth = 0;    // A runtime that calls its own entry points is counted once.

int64_t now() {
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * int64_t{1000000000} + time.tv_nsec;
}

// Runtimes create their context in different calls, so it is forced ahead of the first and timed apart.
void create_context() {
  if (getenv("BENCHMARK_CALLS_FILE")) {
    int64_t start = now();
    int status = untimed_free(nullptr), device = 0;
    context_nanoseconds += now() - start;
    if (status == 0 && getenv("BENCHMARK_NAME_DEVICE") && untimed_get_device(&device) == 0) {
      untimed_get_properties(device_properties, device);
    }
  }
  has_context = true;
}

void write_tally(FILE *file, const Tally &tally) {
  if (tally.count == 0) return;
  fprintf(file, "call %lld %lld %s\n", (long long)tally.nanoseconds, (long long)tally.count, tally.name);
}

// Runs after the program's static destructors, which may still free device memory.
__attribute__((destructor)) void write_totals() {
  const char *path = getenv("BENCHMARK_CALLS_FILE");
  FILE *file = path ? fopen(path, "a") : nullptr;
  if (!file) return;
  fprintf(file, "context %lld\n", (long long)context_nanoseconds);
  if (device_properties[0]) fprintf(file, "device %.255s\n", device_properties);
#define TIMED(name) write_tally(file, tally_of_##name);
#include "timed_calls.inc"
#undef TIMED
  fclose(file);
}

}  // namespace

Stopwatch::Stopwatch(Tally &tally) : tally_(tally) {
  if (depth++ > 0) return;
  if (!has_context) create_context();
  start_ = now();
}

Stopwatch::~Stopwatch() {
  if (--depth > 0) return;
  tally_.nanoseconds += now() - start_;
  tally_.count++;
}

#define TIMED WRAP
#include "timed_calls.inc"

// Destroying a context is left out like creating it, and the next call creates another.
extern "C" int __wrap_cudaDeviceReset() {
  depth++;
  int64_t start = now();
  int status = untimed_reset();
  context_nanoseconds += now() - start;
  has_context = false;
  depth--;
  return status;
}
