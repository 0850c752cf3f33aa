// The life of the core: before cuInit, the choice of a back end, and after the process has begun to exit.
#include <cstdlib>
#include <map>

#include "abi/newest_runtime.h"
#include "core/ignored_faults.h"
#include "core/stack.h"
#include "interface/checker.h"
#include "interface/handles.h"
#include "interface/program_code.h"
#include "layers/gpu_times.h"
#include "layers/timeline.h"

namespace scalepy {
namespace {

Core &own_core();
CUresult initialize(unsigned flags);
CUresult get_version(int *version);

// Tables in which only the functions that need no GPU work.
template <CUresult Code> Drivers refusing_drivers() {
  Driver table = {
#define FUNCTION(name, symbol, suffix, arity, kind) Always<Code>(),
#include "interface/driver_functions.def"
#undef FUNCTION
  };
  table.Init = initialize;
  table.DriverGetVersion = get_version;
  add_lookup_functions(table);
  return {{table, table}};
}

// So that it does not count as leaked.
CUresult note_free(CUdeviceptr address) {
  checker()->freed(address);
  return CUDA_SUCCESS;
}

// Static destructors release what their objects hold, and may check the result. The exit itself frees it.
void refuse_calls_from_now_on() {
  backend().before_exit();
  static Drivers drivers = refusing_drivers<CUDA_ERROR_DEINITIALIZED>();
  for (Driver &table : drivers.tables) {
    auto accept = [](auto &...functions) { ((functions = Always<CUDA_SUCCESS>()), ...); };
    accept(table.MemFree, table.MemFreeHost, table.MemFreeAsync, table.MemHostUnregister,
           table.MemPoolDestroy, table.ArrayDestroy, table.TexObjectDestroy, table.SurfObjectDestroy,
           table.StreamDestroy, table.EventDestroy, table.GraphDestroy, table.GraphExecDestroy,
           table.ModuleUnload, table.LibraryUnload, table.CtxDestroy, table.DevicePrimaryCtxRelease);
    if (checker()) {
      table.MemFree = note_free;
      table.MemFreeAsync = [](CUdeviceptr address, CUstream) { return note_free(address); };
      table.MemFreeHost = [](void *address) { return note_free(reinterpret_cast<CUdeviceptr>(address)); };
    }
    table.CtxGetId = started_drivers().tables[0].CtxGetId;
  }
  own_core().drivers = &drivers;
}

struct Choice {
  Choice() {
    try {
      status = attempt([this] { start(); });
    } catch (const Unavailable &unavailable) {
      status = unavailable.code;
      reason = unavailable.reason;
    }
  }

  void start() {
    backend = open_backend();
    info = {backend.name, backend.folder.c_str()};
    drivers = stack_layers(backend.offered);
    for (Driver &table : drivers.tables) {
      table.Init = initialize;
      table.DriverGetVersion = get_version;
      add_lookup_functions(table);
    }
    // Handlers run in reverse order, so this one runs before those of the library that was just loaded.
    if (backend.before_exit) std::atexit(refuse_calls_from_now_on);
    if (timeline::is_asked_for()) std::atexit(timeline::collect_gpu_times);
    watch_for_ignored_faults();
  }

  OpenedBackend backend{};
  BackendInfo info{};
  Drivers drivers = refusing_drivers<CUDA_ERROR_NOT_INITIALIZED>();
  CUresult status;
  std::string reason;  // why no back end could start
};

struct Unstarted : Drivers {
  Unstarted() : Drivers(refusing_drivers<CUDA_ERROR_NOT_INITIALIZED>()) {}
};

const BackendInfo *backend_info() { return initialize(0) == CUDA_SUCCESS ? &the<Choice>().info : nullptr; }

void *shared_object(const char *name, void *(*make)()) {
  struct Objects {
    std::recursive_mutex mutex;
    std::map<std::string, void *> by_name;
  };
  std::lock_guard lock(the<Objects>().mutex);
  void *&object = the<Objects>().by_name[name];
  if (!object) object = make();
  return object;
}

Core &own_core() {
  static Core instance{&the<Unstarted>(), 0, note_binary, backend_info, shared_object};
  return instance;
}

CUresult initialize(unsigned flags) {
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  const Choice &choice = the<Choice>();
  const Drivers *unstarted = &the<Unstarted>();
  own_core().drivers.compare_exchange_strong(unstarted, &choice.drivers);
  if (!choice.reason.empty()) explain(choice.reason);
  // The back end refuses a child that was forked after it started.
  return choice.status ?: choice.backend.offered.tables[0].Init(0);
}

CUresult get_version(int *version) {
  return attempt([&] { given(version) = std::max(backend().version, newest_runtime(shared_object).load()); });
}

}  // namespace

const Backend &backend() { return the<Choice>().backend; }
const Drivers &started_drivers() { return the<Choice>().drivers; }

}  // namespace scalepy

extern "C" __attribute__((visibility("hidden"), used)) scalepy::Core *scalepy_own_core(size_t table_bytes) {
  return table_bytes == sizeof(scalepy::Driver) ? &scalepy::own_core() : nullptr;
}
