// The ROCm back end: the driver API, on top of HIP. Each function has the parameters of the one of the same
// name in cuda.h, and throws a Failure in place of returning a code.
#pragma once

#include "core/backend.h"
#include "core/handles.h"
#include "rocm/hip.h"

namespace scalepy::rocm {

#define FUNCTION(name, symbol, suffix, arity, kind) Throwing<decltype(::symbol)>::Type name;
#include "core/driver_functions.def"
#undef FUNCTION

}  // namespace scalepy::rocm
