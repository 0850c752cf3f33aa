#include "backends/nvidia/variants.h"

#include <atomic>
#include <unordered_set>

#include "interface/backend.h"
#include "interface/handles.h"

namespace scalepy::nvidia {
namespace {

using fatbin::Condition;

constinit const Drivers *without_variants = nullptr;
const Driver &plain() { return without_variants->tables[0]; }

struct VariedModule {
  Specialization &specialization;
  unsigned long long context = 0;
  std::unordered_map<std::string_view, const fatbin::Kernel *> kernels = {};
  std::unordered_set<std::string_view> hidden = {};  // the variants' symbols
  std::mutex loading = {};
};

struct LoadedVariant {
  const fatbin::Variant &record;
  CUfunction function;
  uint64_t most_threads;  // 0 if it needs more of the GPU than it may
};

struct VariedKernel {
  std::shared_ptr<VariedModule> module;
  const fatbin::Kernel &kernel;
  std::vector<LoadedVariant> variants = {};
  std::atomic<bool> is_pinned = false;  // it has a setting that its variants have not
};

using VariedModules = Handles<VariedModule>;
using VariedKernels = Handles<VariedKernel>;

// Conditions

struct Extent {
  CUdeviceptr start = 0;
  size_t size = 0;
};

// Empty unless the memory has no second address, as virtual, registered and imported memory may.
Extent allocation_at(CUdeviceptr pointer) {
  Extent extent;
  unsigned is_plain = 0, is_managed = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                 CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                                 CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void *values[] = {&extent.start, &extent.size, &is_plain, &is_managed};
  const CUresult status = plain().PointerGetAttributes(std::size(names), names, values, pointer);
  return status == CUDA_SUCCESS && (is_plain || is_managed) ? extent : Extent{};
}

class Occasion {
 public:
  explicit Occasion(Words words) : words_(words) {}

  bool fits(const fatbin::Variant &variant) {
    return std::ranges::all_of(variant.conditions, [this](const Condition &each) { return holds(each); });
  }

 private:
  bool holds(const Condition &condition) {
    const uint32_t low = condition.value, high = condition.value >> 32;
    switch (condition.kind) {
      case Condition::Kind::bits:
        return condition.parameter < words_.size() && (words_[condition.parameter] & high) == low;
      case Condition::Kind::distinct:
        return is_outside(condition.parameter, low, high & 1) &&
               is_outside(low, condition.parameter, high & 2);
      case Condition::Kind::folded:
      case Condition::Kind::regrouped:
      case Condition::Kind::lean: return true;  // tested when the variant is loaded
      default: return false;                    // the others are written only for AMD
    }
  }

  // The start of one allocation may be meant as the end of the one before it, if the kernel counts down.
  bool is_outside(size_t word, size_t others_word, bool goes_back) {
    if (std::max(word, others_word) + 2 > words_.size()) return false;
    const Extent other = extent_at(pointer_at(others_word));
    return other.size != 0 && pointer_at(word) - other.start >= other.size + goes_back;
  }

  CUdeviceptr pointer_at(size_t word) const { return words_[word] | CUdeviceptr(words_[word + 1]) << 32; }

  Extent extent_at(CUdeviceptr pointer) {
    for (const Extent &extent : extents_) {
      if (pointer - extent.start < extent.size) return extent;
    }
    return extents_.emplace_back(allocation_at(pointer));
  }

  Words words_;
  std::vector<Extent> extents_;
};

// Launches

uint64_t threads_in(const CUlaunchConfig &shape) {
  return uint64_t(shape.blockDimX) * shape.blockDimY * shape.blockDimZ;
}

CUlaunchConfig reshaped(CUlaunchConfig shape, const fatbin::Variant &variant) {
  for (const Condition &condition : variant.conditions) {
    if (condition.kind == Condition::Kind::folded)
      shape.gridDimX = (shape.gridDimX - 1) / condition.value + 1;
    if (condition.kind == Condition::Kind::regrouped) {
      shape.gridDimX = (shape.gridDimX * threads_in(shape) - 1) / condition.value + 1;
      shape.blockDimX = condition.value;
      shape.blockDimY = shape.blockDimZ = 1;
    }
  }
  return shape;
}

bool is_current(const VariedModule &module) {
  unsigned long long context;
  return plain().CtxGetId(nullptr, &context) == CUDA_SUCCESS && context == module.context;
}

template <int Table> bool may_capture(CUstream stream) {
  if (stream == CU_STREAM_LEGACY || (!stream && Table == 0)) return false;
  CUstreamCaptureStatus status;
  return without_variants->tables[Table].StreamIsCapturing(stream, &status) != CUDA_SUCCESS ||
         status != CU_STREAM_CAPTURE_STATUS_NONE;
}

// `start` launches a function with a shape.
template <int Table, class Start>
CUresult launch_best(CUfunction function, const CUlaunchConfig &shape, void **arguments, Start start) {
  const auto varied = the<VariedKernels>().find(function);
  if (!varied || varied->is_pinned || !is_current(*varied->module) || may_capture<Table>(shape.hStream))
    return start(function, shape);
  const LaunchWords words(shape, varied->kernel, arguments);
  Occasion occasion(words.all());
  bool was_foreseen = false;
  for (const LoadedVariant &variant : varied->variants) {
    if (!occasion.fits(variant.record)) continue;
    if (threads_in(shape) <= variant.most_threads)
      return start(variant.function, reshaped(shape, variant.record));
    was_foreseen = true;
  }
  const CUresult status = start(function, shape);
  if (status == CUDA_SUCCESS && !was_foreseen)
    varied->module->specialization.note(varied->kernel, words.all());
  return status;
}

template <int Table>
void launch_kernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared_bytes, CUstream stream,
                   void **arguments, void **extra) {
  const auto start = [&](CUfunction chosen, const CUlaunchConfig &shape) {
    return without_variants->tables[Table].LaunchKernel(chosen, shape.gridDimX, grid_y, grid_z,
                                                        shape.blockDimX, shape.blockDimY, shape.blockDimZ,
                                                        shared_bytes, stream, arguments, extra);
  };
  const CUlaunchConfig shape{grid_x,  grid_y,       grid_z, block_x, block_y,
                             block_z, shared_bytes, stream, nullptr, 0};
  check(extra ? start(function, shape) : launch_best<Table>(function, shape, arguments, start));
}

// Clusters, cooperation and dependent launches are for the general kernel.
template <int Table>
void launch_kernel_ex(const CUlaunchConfig *shape, CUfunction function, void **arguments, void **extra) {
  const Driver &driver = without_variants->tables[Table];
  if (!shape || shape->numAttrs != 0 || extra)
    return check(driver.LaunchKernelEx(shape, function, arguments, extra));
  check(launch_best<Table>(function, *shape, arguments, [&](CUfunction chosen, const CUlaunchConfig &own) {
    return driver.LaunchKernelEx(&own, chosen, arguments, nullptr);
  }));
}

// Modules and their functions

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value;
  check(plain().FuncGetAttribute(&value, attribute, function));
  return value;
}

// Registers are given out in eights, and up to 32 never limit how many threads run at once.
int registers_taken(CUfunction function) {
  return std::max<int>(round_up(attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS), 8), 32);
}

// A launch that the kernel would refuse must not reach its variant.
LoadedVariant load_variant(const fatbin::Variant &record, CUmodule module, CUfunction kernel) {
  CUfunction variant;
  check(plain().ModuleGetFunction(&variant, module, record.symbol.c_str()));
  const auto both = [&](CUfunction_attribute name) {
    return std::pair(attribute_of(variant, name), attribute_of(kernel, name));
  };
  const auto [shared, kernels_shared] = both(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
  const auto [stack, kernels_stack] = both(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
  const auto [threads, kernels_threads] = both(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  const auto lean = std::ranges::find(record.conditions, Condition::Kind::lean, &Condition::kind);
  const bool is_lean = lean == record.conditions.end() ||
                       registers_taken(variant) <= std::max<int>(registers_taken(kernel), lean->value);
  const bool is_fit = shared == kernels_shared && stack <= kernels_stack && is_lean;
  return {record, variant, uint64_t(is_fit ? std::min(threads, kernels_threads) : 0)};
}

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
                        for (const fatbin::Variant &variant : varied->kernel.variants)
                          varied->variants.push_back(load_variant(variant, handle, *function));
                      });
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
    the<VariedKernels>().take_if([&](const VariedKernel &kernel) { return kernel.module == module; });
  }
}

void unload_varied(CUmodule handle) {
  forget_module(handle);
  check(plain().ModuleUnload(handle));
}

template <class Apply> void apply_to_all(CUfunction function, bool suits_variants, Apply apply) {
  check(apply(function));
  const auto varied = the<VariedKernels>().find(function);
  if (!varied || !is_current(*varied->module)) suits_variants = false;
  const auto succeeds = [&](const LoadedVariant &variant) { return apply(variant.function) == CUDA_SUCCESS; };
  if (varied && !(suits_variants && std::ranges::all_of(varied->variants, succeeds)))
    varied->is_pinned = true;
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
  for (Driver &table : own.tables) {
    table.ModuleGetFunction = guarded<get_function>;
    table.ModuleGetFunctionCount = guarded<count_functions>;
    table.ModuleEnumerateFunctions = guarded<enumerate_functions>;
    table.ModuleUnload = guarded<unload_varied>;
    table.FuncSetAttribute = guarded<set_function_attribute>;
    table.FuncSetCacheConfig = guarded<set_function_cache>;
  }
}

}  // namespace scalepy::nvidia
