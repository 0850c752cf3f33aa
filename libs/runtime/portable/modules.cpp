#include "portable/modules.h"

#include <numeric>

#include "portable/children.h"
#include "portable/probed.h"
#include "portable/variants.h"

namespace scalepy::portable {
namespace {

using Modules = Handles<Module>;
using Functions = Handles<Function>;

void add_functions(Module &module, const Code &code, const fatbin::Image &image) {
  const int room = module.context->device.attributes[CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK];
  for (const fatbin::Kernel &kernel : image.kernels) {
    auto function = std::make_shared<Function>(module, code, kernel);
    function->native = find_function(code, kernel.name);
    find_variants(*function);
    function->most_dynamic_shared_bytes = std::max<int>(room - kernel.shared_bytes, 0);
    module.functions[kernel.name] = the<Functions>().add(function.get(), function);
  }
}

void add_variables(Module &module, Code &code, const fatbin::Image &image) {
  const auto find = [&](const std::string &name, size_t size) {
    void *const address = size == 0 ? nullptr : platform().find_variable(code.native, name);
    if (!address) return;
    auto allocation =
        std::make_shared<Allocation>(Allocation::Kind::variable, address, size, module.context->device);
    allocation->context = module.context;
    remember(module.variables[name] = allocation);
  };
  for (const fatbin::Variable &variable : image.variables) {
    find(variable.name, variable.size);
    if (variable.managed) find(variable.name + "$managed", sizeof(CUdeviceptr));
    if (variable.constant) code.constant_bytes += variable.size;
  }
}

fatbin::Image best_image(const void *binary, const Device &device) {
  return fatbin::choose(binary, device.target(), [&](const fatbin::Image &image) {
    return rank(device.description, image.kind, image.target, image.capability);
  });
}

void add_part(Module &module, unsigned part, const fatbin::Image &image) {
  Code loaded = {std::string(image.code), image.capability};
  loaded.native = platform().load(loaded.bytes);
  Code &code = module.parts[part] = std::move(loaded);
  add_functions(module, code, image);
  add_variables(module, code, image);
  for (const fatbin::Kernel &kernel : image.kernels) describe_to_parents(*module.functions[kernel.name]);
}

// Other threads may use the module while the parts compile.
void load_parts(Module &module, std::vector<unsigned> parts) {
  std::unique_lock lock(module.loading);
  std::erase_if(parts, [&](unsigned part) { return module.parts.contains(part); });
  if (parts.empty()) return;
  lock.unlock();
  const Device &device = module.context->device;
  const std::vector<std::string> binaries = compile_parts(module.outline, parts, device);
  lock.lock();
  require(the<Modules>().find(&module) != nullptr, CUDA_ERROR_INVALID_HANDLE);
  device.select();
  for (size_t index = 0; index < parts.size(); ++index) {
    if (!module.parts.contains(parts[index]))
      add_part(module, parts[index], best_image(binaries[index].data(), device));
  }
}

void load_all_parts(Module &module) {
  std::vector<unsigned> parts(module.outline.part_count);
  std::iota(parts.begin(), parts.end(), 0);
  load_parts(module, parts);
}

// One of a module's kernels or variables, once the part that holds it is loaded. Null if there is none.
template <class T>
std::shared_ptr<T> find_symbol(Module &module, const std::map<std::string, unsigned> &outlined,
                               const std::map<std::string, std::shared_ptr<T>> &loaded,
                               const std::string &name) {
  if (const auto entry = outlined.find(name); entry != outlined.end()) load_parts(module, {entry->second});
  std::lock_guard lock(module.loading);
  const auto entry = loaded.find(name);
  return entry == loaded.end() ? nullptr : entry->second;
}

void unload(Module &module) {
  std::lock_guard lock(module.loading);
  for (const auto &[name, function] : module.functions) the<Functions>().take(function.get());
  for (const auto &[name, variable] : module.variables) forget(*variable);
  destroy_references(module);
  for (const auto &[part, code] : module.parts) platform().unload(code.native);
}

}  // namespace

std::shared_ptr<Module> module_at(CUmodule handle) { return the<Modules>().at(handle); }
std::shared_ptr<Function> function_at(CUfunction handle) { return the<Functions>().at(handle); }

gpu::Function find_function(const Code &code, const std::string &symbol) {
  const gpu::Function function = platform().find_function(code.native, symbol);
  require(function != nullptr, platform().failure() ?: CUDA_ERROR_NOT_FOUND);
  return function;
}

std::shared_ptr<Allocation> find_variable(Module &module, const std::string &name) {
  return find_symbol(module, module.outline.variables, module.variables, name);
}

LoadedModule load_module(const void *binary, JitOptions options) {
  auto module = std::make_shared<Module>();
  module->context = current_context();
  module->context->check_health();
  const Device &device = module->context->device;
  const std::string probed = with_probes(binary, device);
  if (!probed.empty()) binary = probed.data();
  const fatbin::Format format = fatbin::format_of(binary);
  fatbin::Image image = {fatbin::Kind::ptx, 0, "", fatbin::bytes_of(binary)};
  if (format == fatbin::Format::ours) image = best_image(binary, device);
  std::vector<std::string> managed = image.managed_variables();
  Compiled compiled;
  if (image.kind == fatbin::Kind::ptx) {
    compiled = compile_module(image.code, device, options);
    module->outline = std::move(compiled.outline);
    if (!compiled.binary.empty()) image = best_image(compiled.binary.data(), device);
    // Only a fat binary's table tells which variables of its PTX are managed.
    if (format != fatbin::Format::ours)
      managed = compiled.binary.empty() ? module->outline.managed_variables : image.managed_variables();
  }
  if (module->outline.part_count == 0) add_part(*module, 0, image);
  const auto handle = the<Modules>().add<CUmodule>(module);
  // A part that cannot be loaded fails again where it is used, and that call returns the error.
  if (loads_eagerly()) attempt([&] { load_all_parts(*module); });
  return {handle, managed};
}

void unload_modules_of(Context &context) {
  const auto owned = [&](const Module &module) { return module.context.get() == &context; };
  for (const auto &module : the<Modules>().take_if(owned)) unload(*module);
}

void ModuleUnload(CUmodule handle) {
  const auto module = the<Modules>().take(handle);
  synchronize(*context_at(module->context->handle));
  unload(*module);
}

void ModuleGetFunction(CUfunction *function, CUmodule handle, const char *name) {
  const auto module = module_at(handle);
  const auto found = find_symbol(*module, module->outline.kernels, module->functions, &given(name));
  require(found != nullptr, CUDA_ERROR_NOT_FOUND);
  given(function) = reinterpret_cast<CUfunction>(found.get());
}

void ModuleGetFunctionCount(unsigned *count, CUmodule handle) {
  const auto module = module_at(handle);
  given(count) = module->outline.part_count ? module->outline.kernels.size() : module->functions.size();
}

void ModuleEnumerateFunctions(CUfunction *functions, unsigned room, CUmodule handle) {
  require(functions != nullptr);
  const auto module = module_at(handle);
  load_all_parts(*module);
  for (const auto &[name, function] : module->functions) {
    if (room-- == 0) return;
    *functions++ = reinterpret_cast<CUfunction>(function.get());
  }
}

void ModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule handle, const char *name) {
  const auto variable = find_variable(*module_at(handle), &given(name));
  require(variable != nullptr, CUDA_ERROR_NOT_FOUND);
  set_if_given(address, variable->start);
  set_if_given(size, variable->size);
}

void ModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  given(mode) = loads_eagerly() ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
}

}  // namespace scalepy::portable
