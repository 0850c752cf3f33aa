// The symbols of libscalepy_cuda.so.1. Each passes its call to the core.
#include "core/driver.h"
#include "core/signatures.h"
#include "core/trace.h"

#define PER_THREAD_none(name, symbol, arity)
#define PER_THREAD_ptds(name, symbol, arity) PER_THREAD(name, symbol, symbol##_ptds, arity)
#define PER_THREAD_ptsz(name, symbol, arity) PER_THREAD(name, symbol, symbol##_ptsz, arity)
#define PER_THREAD(name, declared, symbol, arity)                                             \
  CUresult symbol(SCALEPY_PARAMETERS(arity, declared)) {                                      \
    SCALEPY_TRACED(#symbol, arity,                                                            \
                   scalepy::core().drivers.load()->tables[1].name(SCALEPY_ARGUMENTS(arity))); \
  }

#define FUNCTION(name, symbol, suffix, arity, kind)                                           \
  CUresult symbol(SCALEPY_PARAMETERS(arity, symbol)) {                                        \
    SCALEPY_TRACED(#symbol, arity,                                                            \
                   scalepy::core().drivers.load()->tables[0].name(SCALEPY_ARGUMENTS(arity))); \
  }                                                                                           \
  PER_THREAD_##suffix(name, symbol, arity)

extern "C" {
#include "core/driver_functions.def"

// See cudart/entry_points.h.
char scalepy_has_driver_api;
}
