// What the wrappers of the timed calls share.
#pragma once

#include <stdint.h>

#include <atomic>

namespace call_timer {

// The runtime takes only integers, pointers and structures of those. Passing on more words than any of
// its functions has therefore forwards registers and stack alike, with no need for the signatures.
using Word = uintptr_t;
#define PARAMETERS                                                                                        \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, \
      Word n
#define ARGUMENTS a, b, c, d, e, f, g, h, i, j, k, l, m, n

struct Tally {
  const char *name;
  std::atomic<int64_t> nanoseconds{0}, count{0};
};

#define TIMED(name) inline Tally tally_of_##name{#name};
#include "timed_calls.inc"
#undef TIMED

class Stopwatch {
 public:
  explicit Stopwatch(Tally &tally);
  ~Stopwatch();

 private:
  Tally &tally_;
  int64_t start_ = 0;
};

}  // namespace call_timer

using namespace call_timer;

#define WRAP(name)                            \
  extern "C" Word __real_##name(PARAMETERS);  \
  extern "C" Word __wrap_##name(PARAMETERS) { \
    Stopwatch stopwatch(tally_of_##name);     \
    return __real_##name(ARGUMENTS);          \
  }
