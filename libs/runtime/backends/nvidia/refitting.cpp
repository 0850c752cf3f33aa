#include "backends/nvidia/refitting.h"

#include "backends/nvidia/borrowed_variables.h"
#include "backends/nvidia/capability.h"
#include "backends/nvidia/image_choice.h"
#include "backends/nvidia/launch_words.h"
#include "interface/backend.h"
#include "interface/handles.h"
#include "interface/outside_captures.h"

namespace scalepy::nvidia {
namespace {

constexpr unsigned registers_of_a_block = 1 << 16, largest_block = 1024, block_that_always_fits = 256;

constinit const Drivers *below = nullptr;
const Driver &unfitted() { return below->tables[0]; }

struct Copy {
  struct Constant {
    CUdeviceptr to, from;
    size_t size;
  };

  CUmodule module = nullptr;
  std::vector<Constant> constants;
};

struct Original {
  std::string binary;
  unsigned long long context = 0;
  std::mutex mutex = {};
  std::map<size_t, std::optional<Copy>> copies = {};  // by their registers; nothing if none can be made
};

using Originals = Handles<Original>;

unsigned long long current_context() {
  unsigned long long context;
  check(unfitted().CtxGetId(nullptr, &context));
  return context;
}

int attribute_of(CUfunction function, CUfunction_attribute attribute) {
  int value;
  check(unfitted().FuncGetAttribute(&value, attribute, function));
  return value;
}

// A quarter of the registers serves each fourth warp, in eights.
size_t registers_for(uint64_t threads) { return registers_of_a_block / round_up(threads, 128) / 8 * 8; }

Copy copy_of(CUmodule module, const std::string &binary, size_t registers) {
  const unsigned gpu = current_capability(unfitted());
  const auto rank_ptx = [&](const fatbin::Image &image) { return rank(image, gpu, false); };
  const auto is_ptx = [&](const fatbin::Summary &each) {
    return rank_ptx({each.kind, each.capability, each.target}) != 0;
  };
  require(std::ranges::any_of(fatbin::summarize(binary.data()), is_ptx));
  const fatbin::Image image = fatbin::choose(binary.data(), "", rank_ptx);
  const std::string_view ptx = image.code.data();
  // A pointer in the module's variables would lead to a function with the module's registers.
  require(ptx.find(".callprototype") == ptx.npos);
  std::map<std::string, CUdeviceptr> globals;
  for (const std::string &name : variables_in(ptx, ".global"))
    check(unfitted().ModuleGetGlobal(&globals[name], nullptr, module, name.c_str()));
  Copy copy;
  CUjit_option option = CU_JIT_MAX_REGISTERS;
  void *value = reinterpret_cast<void *>(registers);
  check(unfitted().ModuleLoadDataEx(&copy.module, with_addresses(ptx, globals).c_str(), 1, &option, &value));
  for (const std::string &name : variables_in(ptx, ".const")) {
    auto &[to, from, size] = copy.constants.emplace_back();
    check(unfitted().ModuleGetGlobal(&to, nullptr, copy.module, name.c_str()));
    check(unfitted().ModuleGetGlobal(&from, &size, module, name.c_str()));
  }
  return copy;
}

const Copy &copy_for(CUfunction function, uint64_t threads) {
  CUmodule module;
  check(unfitted().FuncGetModule(&module, function));
  const auto original = the<Originals>().at(module);
  require(original->context == current_context());
  const std::lock_guard lock(original->mutex);
  const auto [entry, is_new] = original->copies.try_emplace(registers_for(threads));
  if (is_new) {
    const OutsideCaptures relaxed(unfitted());
    entry->second = copy_of(module, original->binary, entry->first);
  }
  return entry->second.value();
}

void copy_settings(CUfunction to, CUfunction from) {
  for (const CUfunction_attribute setting :
       {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
        CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH}) {
    if (const int value = attribute_of(from, setting); value != attribute_of(to, setting))
      check(unfitted().FuncSetAttribute(to, setting, value));
  }
}

// Where no copy fits either, it is the function itself, which the driver then refuses.
template <int Table> CUfunction fitting(CUfunction function, uint64_t threads, CUstream stream) {
  if (threads <= block_that_always_fits || threads > largest_block) return function;
  attempt([&] {
    if (size_t(attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS)) <= registers_for(threads)) return;
    const Copy &copy = copy_for(function, threads);
    const char *name;
    CUfunction refitted;
    check(unfitted().FuncGetName(&name, function));
    check(unfitted().ModuleGetFunction(&refitted, copy.module, name));
    require(threads <= size_t(attribute_of(refitted, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)));
    copy_settings(refitted, function);
    for (const auto &[to, from, size] : copy.constants)
      check(below->tables[Table].MemcpyAsync(to, from, size, stream));
    function = refitted;
  });
  return function;
}

template <int Table>
CUresult launch_fitting(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **arguments, void **extra) {
  function = fitting<Table>(function, uint64_t(block_x) * block_y * block_z, stream);
  return below->tables[Table].LaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                           shared_bytes, stream, arguments, extra);
}

template <int Table>
CUresult launch_fitting_ex(const CUlaunchConfig *shape, CUfunction function, void **arguments, void **extra) {
  if (shape) function = fitting<Table>(function, threads_in(*shape), shape->hStream);
  return below->tables[Table].LaunchKernelEx(shape, function, arguments, extra);
}

void unload(CUmodule module) {
  const auto original = the<Originals>().find(module);
  check(unfitted().ModuleUnload(module));
  if (!original) return;
  the<Originals>().take_if([&](const Original &each) { return &each == original.get(); });
  for (const auto &[registers, copy] : original->copies) {
    if (copy) unfitted().ModuleUnload(copy->module);
  }
}

template <int Table> void add_fitting_launches(Driver &table) {
  table.LaunchKernel = launch_fitting<Table>;
  table.LaunchKernelEx = launch_fitting_ex<Table>;
  table.ModuleUnload = guarded<unload>;
}

}  // namespace

void note_registers(CUmodule module, const void *binary, const fatbin::Image *image) {
  if (the<Originals>().find(module)) the<Originals>().take(module);
  // Only the driver knows how many registers it gives to PTX.
  const auto may_not_fit = [&](const fatbin::Kernel &kernel) {
    return kernel.most_threads == 0 &&
           (image->kind == fatbin::Kind::ptx || kernel.registers > registers_for(largest_block));
  };
  if (image && std::ranges::any_of(image->kernels, may_not_fit))
    the<Originals>().add(
        module, std::make_shared<Original>(std::string(fatbin::bytes_of(binary)), current_context()));
}

void add_refitting(const Drivers &vendor, Drivers &own) {
  below = &vendor;
  add_fitting_launches<0>(own.tables[0]);
  add_fitting_launches<1>(own.tables[1]);
}

}  // namespace scalepy::nvidia
