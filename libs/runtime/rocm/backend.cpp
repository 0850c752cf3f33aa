// Builds the back end's tables, and wraps each function in the checks that its kind calls for.
#include "rocm/contexts.h"
#include "rocm/graphs.h"
#include "rocm/modules.h"

namespace scalepy::rocm {
namespace {

struct CurrentContext {
  CurrentContext() { current_context()->check_health(); }
};

template <auto Implementation, class Precondition> inline constexpr auto with_precondition = nullptr;
template <class... Parameters, void (*Implementation)(Parameters...), class Precondition>
inline constexpr void (*with_precondition<Implementation, Precondition>)(Parameters...) =
    [](Parameters... arguments) {
      [[maybe_unused]] Precondition held;
      Implementation(arguments...);
    };

template <auto Slot, class... Parameters> void use_per_thread_stream(CUresult (*&function)(Parameters...)) {
  function = [](Parameters... arguments) {
    PerThreadCall call;
    return (vendor().*Slot)(arguments...);
  };
}

}  // namespace

std::optional<Backend> open() {
  void *library = hip::load();
  if (!library || !find_devices()) return std::nullopt;
  watch_for_faults(library);

  Backend result{};
  auto &[legacy, per_thread] = result.tables;
#define AS_core(name) nullptr
#define AS_nvidia(name) Always<CUDA_ERROR_NOT_SUPPORTED>()
#define AS_started(name) guarded<name>
#define AS_stream(name) guarded<name>
#define AS_context(name) guarded<with_precondition<name, CurrentContext>>
#define AS_graph(name) guarded<with_precondition<name, GraphLock>>
#define STREAM_none(name) per_thread.name = legacy.name
#define STREAM_ptds(name) use_per_thread_stream<&Driver::name>(per_thread.name)
#define STREAM_ptsz STREAM_ptds
#define FUNCTION(name, symbol, suffix, arity, kind) \
  legacy.name = AS_##kind(name);                    \
  STREAM_##suffix(name);
#include "core/driver_functions.def"
#undef FUNCTION
  result.load = load_module;
  result.version = CUDA_VERSION;
  result.before_exit = hip::prepare_for_exit;
  return result;
}

}  // namespace scalepy::rocm
