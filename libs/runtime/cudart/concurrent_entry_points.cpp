// The symbols through which a program can make work overlap. See entry_points.h.
#include "cudart/entry_points.h"

#define SERIAL(...)
#define CONCURRENT(...) __VA_ARGS__

extern "C" {
#include "cudart/runtime_functions.def"

char scalepy_has_streams;
}
