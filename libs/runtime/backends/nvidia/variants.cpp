#include "backends/nvidia/variants.h"

#include "backends/nvidia/varied_graphs.h"
#include "backends/nvidia/varied_kernels.h"
#include "interface/backend.h"
#include "os/background.h"

namespace scalepy::nvidia {
namespace {

// Launches

template <int Table> bool may_capture(CUstream stream) {
  if (stream == CU_STREAM_LEGACY || (!stream && Table == 0)) return false;
  CUstreamCaptureStatus status;
  return without_variants->tables[Table].StreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

// `start` launches a function with a shape.
template <int Table, class Start>
CUresult launch_best(CUfunction function, const CUlaunchConfig &shape, void **arguments, Start start) {
  const auto varied = find_varied(function);
  if (!varied || may_capture<Table>(shape.hStream)) return start(function, shape);
  const LaunchWords words(shape, varied->kernel, arguments);
  Occasion occasion(plain(), words.all());
  Specialization &specialization = varied->module->specialization;
  bool was_foreseen = false;
  for (Team &team : varied->teams) {
    if (!occasion.fits(*team.members[0].record)) continue;
    was_foreseen = true;
    if (team.members.size() == 1)
      specialization.note_unrivalled(varied->kernel, *team.members[0].record, ++team.launches);
    if (threads_in(shape) > team.most_threads) continue;
    const auto start_member = [&](size_t number) {
      return start(team.members[number].function, team.members[number].reshaped(shape));
    };
    const Driver &table = without_variants->tables[Table];
    return team.contest ? team.contest->launch(table, shape.hStream, start_member) : start_member(0);
  }
  const CUresult status = start(function, shape);
  if (status == CUDA_SUCCESS && !was_foreseen)
    specialization.note(varied->kernel, words.all(), Launched::directly);
  return status;
}

template <int Table>
void launch_kernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
                   void **arguments, void **extra) {
  const auto start = [&](CUfunction chosen, const CUlaunchConfig &shape) {
    return without_variants->tables[Table].LaunchKernel(
        chosen, shape.gridDimX, shape.gridDimY, shape.gridDimZ, shape.blockDimX, shape.blockDimY,
        shape.blockDimZ, shared_bytes, stream, arguments, extra);
  };
  const CUlaunchConfig shape{grid_x,  grid_y,       grid_z, block_x, block_y,
                             block_z, shared_bytes, stream, nullptr, 0};
  check(extra ? start(function, shape) : launch_best<Table>(function, shape, arguments, start));
}

// Whether it means the same for any code and any grid.
bool suits_variants(const CUlaunchAttribute &attribute) {
  switch (attribute.id) {
    case CU_LAUNCH_ATTRIBUTE_IGNORE:
    case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
    case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
    case CU_LAUNCH_ATTRIBUTE_PRIORITY:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
    case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
    case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return true;
    case CU_LAUNCH_ATTRIBUTE_COOPERATIVE: return !attribute.value.cooperative;
    default: return false;
  }
}

template <int Table>
void launch_kernel_ex(const CUlaunchConfig *shape, CUfunction function, void **arguments, void **extra) {
  const Driver &driver = without_variants->tables[Table];
  if (!shape || extra || (shape->numAttrs && !shape->attrs) ||
      !std::ranges::all_of(std::span(shape->attrs, shape->numAttrs), suits_variants))
    return check(driver.LaunchKernelEx(shape, function, arguments, extra));
  check(launch_best<Table>(function, *shape, arguments, [&](CUfunction chosen, const CUlaunchConfig &own) {
    return driver.LaunchKernelEx(&own, chosen, arguments, nullptr);
  }));
}

// Contests

// Another context's events may have gone with it.
void close_contests(VariedKernel &kernel) {
  for (Team &team : kernel.teams) {
    if (team.contest && kernel.module->is_current()) team.contest->close();
  }
}

void close_all_contests() {
  for (const auto &kernel : the<VariedKernels>().all()) close_contests(*kernel);
}

template <auto Driver::*End, class Handle> CUresult end_context(Handle handle) {
  attempt(close_all_contests);
  return (plain().*End)(handle);
}

// It is made after the driver has started, and so ends before that does.
struct LastContests {
  LastContests() {
    os::at_own_exit([] {
      attempt(close_all_contests);
      attempt(Specialization::save_standings);
    });
  }
};

// Modules and their functions

// Loading may wait for running kernels, so the variants are loaded when the program expects that: now.
void get_function(CUfunction *function, CUmodule handle, const char *name) {
  const auto module = the<VariedModules>().find(handle);
  require(!module || !function || !name || !module->hidden.contains(name), CUDA_ERROR_NOT_FOUND);
  check(plain().ModuleGetFunction(function, handle, name));
  if (!module || !module->kernels.contains(name)) return;
  // Another thread may be setting the kernel's attributes, which all of its variants must get.
  std::lock_guard lock(module->loading);
  if (const auto known = the<VariedKernels>().find(*function); known && known->module == module) return;
  const auto varied = std::make_shared<VariedKernel>(module, *module->kernels.at(name));
  varied->is_pinned = CUDA_SUCCESS != attempt([&] {
                        Standings &standings = module->specialization.standings();
                        varied->teams = load_teams(plain(), handle, *function, varied->kernel, standings);
                      });
  if (!varied->teams.empty()) the<LastContests>();
  the<VariedKernels>().add(*function, varied);
}

void count_functions(unsigned *count, CUmodule handle) {
  check(plain().ModuleGetFunctionCount(count, handle));
  if (const auto module = the<VariedModules>().find(handle)) *count -= module->hidden.size();
}

void enumerate_functions(CUfunction *functions, unsigned room, CUmodule handle) {
  const auto module = the<VariedModules>().find(handle);
  if (!module || module->hidden.empty() || !functions || room == 0)
    return check(plain().ModuleEnumerateFunctions(functions, room, handle));
  unsigned count;
  check(plain().ModuleGetFunctionCount(&count, handle));
  std::vector<CUfunction> all(count);
  check(plain().ModuleEnumerateFunctions(all.data(), count, handle));
  for (unsigned found = 0; const CUfunction function : all) {
    const char *name;
    check(plain().FuncGetName(&name, function));
    if (found < room && !module->hidden.contains(name)) get_function(&functions[found++], handle, name);
  }
}

void forget_module(CUmodule handle) {
  if (const auto module = the<VariedModules>().find(handle)) {
    the<VariedModules>().take(handle);
    const auto is_its = [&](const VariedKernel &kernel) { return kernel.module == module; };
    for (const auto &kernel : the<VariedKernels>().take_if(is_its)) close_contests(*kernel);
  }
}

void unload_varied(CUmodule handle) {
  forget_module(handle);
  check(plain().ModuleUnload(handle));
}

template <class Apply> void apply_to_all(CUfunction function, bool is_for_variants, Apply apply) {
  check(apply(function));
  const auto varied = the<VariedKernels>().find(function);
  if (!varied || !varied->module->is_current()) is_for_variants = false;
  const auto succeeds = [&](const Team &team) {
    return std::ranges::all_of(team.members, [&](const Member &each) {
      return !each.function || apply(each.function) == CUDA_SUCCESS;
    });
  };
  if (varied && !(is_for_variants && std::ranges::all_of(varied->teams, succeeds))) varied->is_pinned = true;
}

void set_function_attribute(CUfunction function, CUfunction_attribute attribute, int value) {
  const bool is_of_memory = attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
                            attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT;
  apply_to_all(function, is_of_memory,
               [&](CUfunction each) { return plain().FuncSetAttribute(each, attribute, value); });
}

void set_function_cache(CUfunction function, CUfunc_cache cache) {
  apply_to_all(function, true, [&](CUfunction each) { return plain().FuncSetCacheConfig(each, cache); });
}

template <int Table> void add_launches(Drivers &own) {
  own.tables[Table].LaunchKernel = guarded<launch_kernel<Table>>;
  own.tables[Table].LaunchKernelEx = guarded<launch_kernel_ex<Table>>;
}

}  // namespace

void note_module(CUmodule handle, Specialization *specialization) {
  forget_module(handle);
  if (!specialization) return;
  const auto module = std::make_shared<VariedModule>(*specialization);
  check(plain().CtxGetId(nullptr, &module->context));
  for (const fatbin::Kernel &kernel : specialization->kernels()) {
    module->kernels[kernel.name] = &kernel;
    for (const fatbin::Variant &variant : kernel.variants) {
      if (variant.symbol != kernel.name) module->hidden.insert(variant.symbol);
    }
  }
  the<VariedModules>().add(handle, module);
}

void add_variants(const Drivers &vendor, Drivers &own) {
  without_variants = &vendor;
  add_launches<0>(own);
  add_launches<1>(own);
  add_graph_variants(own);
  for (Driver &table : own.tables) {
    table.CtxDestroy = end_context<&Driver::CtxDestroy>;
    table.DevicePrimaryCtxRelease = end_context<&Driver::DevicePrimaryCtxRelease>;
    table.DevicePrimaryCtxReset = end_context<&Driver::DevicePrimaryCtxReset>;
    table.ModuleGetFunction = guarded<get_function>;
    table.ModuleGetFunctionCount = guarded<count_functions>;
    table.ModuleEnumerateFunctions = guarded<enumerate_functions>;
    table.ModuleUnload = guarded<unload_varied>;
    table.FuncSetAttribute = guarded<set_function_attribute>;
    table.FuncSetCacheConfig = guarded<set_function_cache>;
  }
}

}  // namespace scalepy::nvidia
