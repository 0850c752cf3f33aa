// `error at(execution)`. It needs GCC 12's runtime, so only programs that use it link this file.
#include "gomp.h"

extern "C" ENTRY void __kmpc_error(void *, int severity, const char *message) {
  constexpr int warning = 1;
  (severity == warning ? GOMP_warning : GOMP_error)(message, message ? size_t(-1) : 0);
}
