#include "core/modules.h"

#include "interface/checker.h"
#include "interface/fatbin.h"
#include "interface/handles.h"
#include "interface/outside_captures.h"

namespace scalepy {
namespace {

constinit const Tables *below_modules = nullptr;
const Driver &next() { return below_modules->tables[0]; }

// Only modules that have managed variables are listed.
struct Storage {
  ContextId context;
  ManagedVariables variables;
};
using Storages = Handles<Storage>;

// A first launch may load its module in the middle of a stream capture, which must neither record nor
// refuse the work that the load does.
class SideStream {
 public:
  SideStream() { check(next().StreamCreate(&stream_, CU_STREAM_NON_BLOCKING)); }
  ~SideStream() { next().StreamDestroy(stream_); }

  void copy(CUdeviceptr target, CUdeviceptr source, size_t bytes) {
    check(next().MemcpyAsync(target, source, bytes, stream_));
    check(next().StreamSynchronize(stream_));
  }

 private:
  OutsideCaptures outside_{next()};
  CUstream stream_;
};

void load_with_options(CUmodule *module, const void *image, unsigned count, CUjit_option *names,
                       void **values) {
  require(module && (count == 0 || (names && values)));
  const LoadedModule loaded = below_modules->load(fatbin::unwrap(image), {count, names, values});
  if (!loaded.managed_variables.empty()) {
    auto storage = the<Storages>().add(loaded.module, std::make_shared<Storage>());
    storage->context = current_context_id();
    connect_managed_variables(loaded, storage->variables);
  }
  *module = loaded.module;
}

void load_image(CUmodule *module, const void *image) {
  load_with_options(module, image, 0, nullptr, nullptr);
}

void load_file(CUmodule *module, const char *path) { load_image(module, fatbin::read_file(path).c_str()); }

void unload_module(CUmodule module) {
  auto storage = the<Storages>().find(module);
  if (storage) the<Storages>().take(module);
  check(next().ModuleUnload(module));
  if (storage) free_managed_variables(storage->variables);
}

void get_module_global(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) {
  auto storage = the<Storages>().find(module);
  if (!storage || !name || !storage->variables.contains(name)) {
    return check(next().ModuleGetGlobal(address, size, module, name));
  }
  set_if_given(address, storage->variables.at(name).address);
  set_if_given(size, storage->variables.at(name).size);
}

void link_file(CUlinkState link, CUjitInputType type, const char *path, unsigned count, CUjit_option *names,
               void **values) {
  std::string contents = fatbin::read_file(path);
  const size_t size = contents.size() + (type == CU_JIT_INPUT_PTX);
  check(next().LinkAddData(link, type, contents.data(), size, path, count, names, values));
}

}  // namespace

ContextId current_context_id() {
  ContextId id;
  check(next().CtxGetId(nullptr, &id));
  return id;
}

void connect_managed_variables(const LoadedModule &loaded, ManagedVariables &managed) {
  if (loaded.managed_variables.empty()) return;
  SideStream stream;
  for (const std::string &name : loaded.managed_variables) {
    CUdeviceptr initial_value, pointer;
    if (!managed.contains(name)) {
      ManagedVariable variable{0, 0, current_context_id()};
      check(next().ModuleGetGlobal(&initial_value, &variable.size, loaded.module, name.c_str()));
      check(next().MemAllocManaged(&variable.address, variable.size, CU_MEM_ATTACH_GLOBAL));
      if (checker()) checker()->allocated(variable.address, variable.size, Checker::Memory::other);
      stream.copy(variable.address, initial_value, variable.size);
      managed[name] = variable;
    }
    check(next().ModuleGetGlobal(&pointer, nullptr, loaded.module, (name + "$managed").c_str()));
    stream.copy(pointer, to_address(&managed[name].address), sizeof(CUdeviceptr));
  }
}

void free_managed_variables(const ManagedVariables &managed) {
  for (const auto &[name, variable] : managed) next().MemFree(variable.address);
}

void forget_modules_of(ContextId context) {
  the<Storages>().take_if([&](const Storage &storage) { return storage.context == context; });
}

void add_module_functions(const Tables &next, Tables &own) {
  below_modules = &next;
  for (Driver &table : own.tables) {
    table.ModuleLoad = guarded<load_file>;
    table.ModuleLoadData = table.ModuleLoadFatBinary = guarded<load_image>;
    table.ModuleLoadDataEx = guarded<load_with_options>;
    table.ModuleUnload = guarded<unload_module>;
    table.ModuleGetGlobal = guarded<get_module_global>;
    table.LinkAddFile = guarded<link_file>;
  }
}

}  // namespace scalepy
