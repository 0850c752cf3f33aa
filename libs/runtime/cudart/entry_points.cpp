// The symbols of the runtime API, and each thread's last error.
#include <utility>

#include "core/ignored_faults.h"
#include "cudart/registry.h"
#include "interface/signatures.h"
#include "interface/unsupported.h"
#include "layers/trace.h"

namespace scalepy::cudart {
namespace {

constinit thread_local cudaError_t last_error = cudaSuccess;

const ErrorText &text_of(cudaError_t error) {
  static constexpr ErrorText unknown = {0, "unrecognized error code", nullptr, "unrecognized error code"};
  note_error_examined(error);
  const ErrorText *text = find_error(error);
  return text && text->runtime_name ? *text : unknown;
}

inline void need_nothing() {}
inline void need_driver() { start_driver(); }

namespace is_nvidia_only {
#define FUNCTION(name, symbol, suffix, arity, kind) constexpr bool name = std::string_view(#kind) == "nvidia";
#include "interface/driver_functions.def"
#undef FUNCTION
}  // namespace is_nvidia_only

// The driver would refuse too, but under a name that the program does not use.
void need_nvidia(const char *function) {
  const BackendInfo *backend = __scalepyBackend();
  if (!backend || std::string_view(backend->name) != "nvidia") fail(refuse(function));
}

template <class Function> auto call_with(Function function) {
  return [function](auto... arguments) { call(function, arguments...); };
}

// Out of line, so that the hundreds of entry points share one exception handler.
__attribute__((noinline)) cudaError_t enter(void (*prepare)(), void (*body)(const void *),
                                            const void *closure) {
  const auto error = static_cast<cudaError_t>(attempt([&] {
    prepare();
    body(closure);
  }));
  if (error == cudaSuccess || error == cudaErrorNotReady) return error;
  note_error_returned(error);
  last_error = error;
  return error;
}

template <class Body> cudaError_t enter(void (*prepare)(), const Body &body) {
  return enter(prepare, [](const void *closure) { (*static_cast<const Body *>(closure))(); }, &body);
}

}  // namespace
}  // namespace scalepy::cudart

using namespace scalepy::cudart;

#define PER_THREAD_none(name, arity)
#define PER_THREAD_ptds(name, arity) PER_THREAD(name, name##_ptds, arity)
#define PER_THREAD_ptsz(name, arity) PER_THREAD(name, name##_ptsz, arity)
#define PER_THREAD(declared, symbol, arity)                 \
  cudaError_t symbol(SCALEPY_PARAMETERS(arity, declared)) { \
    scalepy::PerThreadCall call;                            \
    return declared(SCALEPY_ARGUMENTS(arity));              \
  }

#define ENTRY(name, suffix, arity, need, body)                              \
  cudaError_t cuda##name(SCALEPY_PARAMETERS(arity, cuda##name)) {           \
    SCALEPY_TRACED("cuda" #name, arity, enter(need_##need, [&] { body; })); \
  }                                                                         \
  PER_THREAD_##suffix(cuda##name, arity)

#define OWN(name, suffix, arity, need) ENTRY(name, suffix, arity, need, name(SCALEPY_ARGUMENTS(arity)))
#define ENTRY_OVER(name, function, suffix, arity, need, body) \
  ENTRY(name, suffix, arity, need, if (is_nvidia_only::function) need_nvidia("cuda" #name); body)
#define OVER(name, function, suffix, arity, need) \
  ENTRY_OVER(name, function, suffix, arity, need, name(SCALEPY_ARGUMENTS(arity)))
#define SAME(name, function, suffix, arity, need) \
  ENTRY_OVER(name, function, suffix, arity, need, \
             call_with(scalepy::driver().function)(SCALEPY_ARGUMENTS(arity)))

extern "C" {
#include "cudart/runtime_functions.def"

cudaError_t __scalepyBestBlockSize(int *grid_size, int *block_size, const void *kernel,
                                   size_t (*shared_bytes_of)(void *, int), void *state, int limit,
                                   unsigned flags) {
  // The driver's callback carries no state.
  static thread_local std::pair<size_t (*)(void *, int), void *> sizer;
  sizer = {shared_bytes_of, state};
  return enter(need_context, [&] {
    scalepy::check(scalepy::driver().OccupancyMaxPotentialBlockSizeWithFlags(
        grid_size, block_size, function_of(kernel),
        [](int threads) { return sizer.first(sizer.second, threads); }, 0, limit, flags));
  });
}

const scalepy::BackendInfo *__scalepyBackend() { return scalepy::core().backend_info(); }

void *__scalepyShared(const char *name, void *(*make)()) { return scalepy::core().shared(name, make); }

// NVIDIA's library exports these, though no header declares them and nvcc never calls them.
int __cudaGetProcAddress() { return scalepy::refuse("__cudaGetProcAddress"); }
void __cudaRegisterHostVar() { scalepy::refuse("__cudaRegisterHostVar"); }
void __cudaRegisterUnifiedTable() { scalepy::refuse("__cudaRegisterUnifiedTable"); }

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return last_error; }
const char *cudaGetErrorName(cudaError_t error) { return text_of(error).runtime_name; }
const char *cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
}
