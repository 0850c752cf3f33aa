// A runtime may act on whether a program links these calls. So their wrappers are in an archive, which the
// linker uses only for a program that makes one.
#include "call_timer.h"

#define TIMED(name)
#define TIMED_APART WRAP
#include "timed_calls.inc"
