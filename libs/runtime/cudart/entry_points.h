// Defines the runtime API's symbols from the rows of runtime_functions.def. They are in two files, so that
// a static link shows whether the program can run work on several streams at once.
#pragma once

#include "core/signatures.h"
#include "core/trace.h"
#include "cudart/functions.h"

namespace scalepy::cudart {

inline void need_nothing() {}
inline void need_driver() { start_driver(); }
inline void need_driver_and_overlaps() { start_driver(); }
inline void need_context_and_overlaps() { need_context(); }

// Out of line, so that the hundreds of entry points share one exception handler.
cudaError_t enter(void (*prepare)(), void (*body)(const void *), const void *closure);

template <class Body> cudaError_t enter(void (*prepare)(), const Body &body) {
  return enter(prepare, [](const void *closure) { (*static_cast<const Body *>(closure))(); }, &body);
}

}  // namespace scalepy::cudart

using namespace scalepy::cudart;

// The file that includes this defines SERIAL and CONCURRENT: one keeps its arguments and the other drops
// them.
#define PLACE_nothing SERIAL
#define PLACE_driver SERIAL
#define PLACE_context SERIAL
#define PLACE_driver_and_overlaps CONCURRENT
#define PLACE_context_and_overlaps CONCURRENT

#define PER_THREAD_none(name, arity)
#define PER_THREAD_ptds(name, arity) PER_THREAD(name, name##_ptds, arity)
#define PER_THREAD_ptsz(name, arity) PER_THREAD(name, name##_ptsz, arity)
#define PER_THREAD(declared, symbol, arity)                 \
  cudaError_t symbol(SCALEPY_PARAMETERS(arity, declared)) { \
    scalepy::PerThreadCall call;                            \
    return declared(SCALEPY_ARGUMENTS(arity));              \
  }

#define ENTRY(name, suffix, arity, need, body)                                 \
  PLACE_##need(cudaError_t cuda##name(SCALEPY_PARAMETERS(arity, cuda##name)) { \
    SCALEPY_TRACED("cuda" #name, arity, enter(need_##need, [&] { body; }));    \
  }) CONCURRENT(PER_THREAD_##suffix(cuda##name, arity))

#define OWN(name, suffix, arity, need) ENTRY(name, suffix, arity, need, name(SCALEPY_ARGUMENTS(arity)))
#define SAME(name, function, suffix, arity, need) \
  ENTRY(name, suffix, arity, need,                \
        [](auto... arguments) { call(scalepy::driver().function, arguments...); }(SCALEPY_ARGUMENTS(arity)))
