// A GPU starts blocks at a fixed rate, so a large grid of tiny ones leaves it idle. Where the compiler made
// a variant of the kernel that runs several blocks as one (passes/merged_blocks.py), this launches it.
#include <set>

#include "core/handles.h"
#include "nvidia/shortcuts.h"

namespace scalepy::nvidia {
namespace {

constexpr char variant_suffix[] = "$merged";
constexpr unsigned tiny_block = 64, merged_block = 256, most_merged = 64, large_grid = 8192;

struct Variant {
  CUmodule module;
  std::string name;
  std::atomic<CUfunction> function = nullptr;  // loading takes time, so it waits for a launch that needs it
};
using Variants = Handles<Variant>;                    // by the general kernel
using VariantNames = Handles<std::set<std::string>>;  // by module

bool is_variant(std::string_view name) { return name.ends_with(variant_suffix); }

void find_function(CUfunction *function, CUmodule module, const char *name) {
  check(real().ModuleGetFunction(function, module, name));
  const auto names = the<VariantNames>().find(module);
  const std::string variant = name + std::string(variant_suffix);
  the<Variants>().add(
      *function, names && names->contains(variant) ? std::make_shared<Variant>(module, variant) : nullptr);
}

std::vector<CUfunction> general_functions(CUmodule module) {
  unsigned count;
  check(real().ModuleGetFunctionCount(&count, module));
  std::vector<CUfunction> functions(count);
  if (count != 0) check(real().ModuleEnumerateFunctions(functions.data(), count, module));
  std::erase_if(functions, [](CUfunction function) {
    const char *name;
    check(real().FuncGetName(&name, function));
    the<Variants>().add(function, nullptr);
    return is_variant(name);
  });
  return functions;
}

void count_functions(unsigned *count, CUmodule module) { given(count) = general_functions(module).size(); }

void list_functions(CUfunction *functions, unsigned room, CUmodule module) {
  const auto found = general_functions(module);
  std::copy_n(found.begin(), std::min<size_t>(room, found.size()), &given(functions));
}

// A graph would show the variant to the program.
CUfunction variant_of(const Driver &driver, CUfunction general, CUstream stream) {
  const auto variant = the<Variants>().find(general);
  CUstreamCaptureStatus capture;
  if (!variant || driver.StreamIsCapturing(stream, &capture) || capture) return nullptr;
  CUfunction loaded;
  if (!variant->function && !driver.ModuleGetFunction(&loaded, variant->module, variant->name.c_str()))
    variant->function = loaded;
  return variant->function;
}

template <int Table>
void launch_merged(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x,
                   unsigned y, unsigned z, unsigned shared_bytes, CUstream stream, void **arguments,
                   void **extra) {
  const uint64_t threads = uint64_t(x) * y;
  if (z == 1 && threads && threads <= tiny_block && !shared_bytes && grid_x <= INT32_MAX &&
      uint64_t(grid_x) * grid_y >= large_grid) {
    unsigned merged = std::min<unsigned>(merged_block / threads, most_merged);
    while (grid_x % merged) merged--;
    if (const CUfunction variant = merged > 1 ? variant_of(real(Table), function, stream) : nullptr)
      function = variant, grid_x /= merged, z = merged;
  }
  check(real(Table).LaunchKernel(function, grid_x, grid_y, grid_z, x, y, z, shared_bytes, stream, arguments,
                                 extra));
}

}  // namespace

void note_kernels(CUmodule module, const std::vector<std::string> &names) {
  auto variants = std::make_shared<std::set<std::string>>();
  std::ranges::copy_if(names, std::inserter(*variants, variants->end()), is_variant);
  the<VariantNames>().add(module, variants);
}

void add_merged_launches(Drivers &drivers) {
  for (Driver &table : drivers.tables) {
    table.ModuleGetFunctionCount = guarded<count_functions>;
    table.ModuleEnumerateFunctions = guarded<list_functions>;
    table.ModuleGetFunction = guarded<find_function>;
  }
  if (!shortcuts_allowed()) return;
  drivers.tables[0].LaunchKernel = guarded<launch_merged<0>>;
  drivers.tables[1].LaunchKernel = guarded<launch_merged<1>>;
}

}  // namespace scalepy::nvidia
