#include "cuda_x/common/binding.h"

#include "runtime/os/late_binding.h"

extern "C" [[gnu::used, gnu::visibility("hidden")]] void *scalepy_bind_target(
    scalepy::cuda_x::Function<void> &function) {
  return function.resolve(function);
}
