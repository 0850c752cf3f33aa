// What programs may ask and say about a kernel: its attributes, and how many of its blocks fit.
#include "portable/children.h"
#include "portable/modules.h"
#include "portable/spilled_shared.h"

namespace scalepy::portable {
namespace {

// The device's attribute may have promised more than a kernel without a spilled variant can have.
void explain_shortage(const Function &function, int bytes) {
  const Device &device = function.module.context->device;
  if (has_spilled_variant(function) || function.kernel.ignores_dynamic_shared) return;
  explain(function.kernel.name + " asks for " + std::to_string(bytes) +
          " bytes of dynamic shared memory, but " + device.target() + " has room for " +
          std::to_string(shared_room(function)) +
          ", and the kernel has no variant that keeps it in global memory");
}

}  // namespace

int attribute_of(const Function &function, CUfunction_attribute attribute) {
  switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return function.most_threads();
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return function.kernel.shared_bytes;
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES: return function.code.constant_bytes;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return function.kernel.stack_bytes;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return function.kernel.registers;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return function.code.capability;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return function.most_dynamic_shared_bytes;
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT: return function.carveout;
    default: require(attribute >= 0 && attribute < CU_FUNC_ATTRIBUTE_MAX); return 0;
  }
}

int blocks_per_multiprocessor(const Function &function, int threads, size_t dynamic_shared_bytes) {
  require(threads > 0);
  if (unsigned(threads) > function.most_threads() ||
      dynamic_shared_bytes > size_t(function.most_dynamic_shared_bytes))
    return 0;
  if (int(dynamic_shared_bytes) > hardware_shared_room(function)) return 1;
  const int blocks = platform().blocks_per_multiprocessor(function.native, threads, dynamic_shared_bytes);
  const auto &limits = function.module.context->device.attributes;
  const int whole_warps = round_up(threads, limits[CU_DEVICE_ATTRIBUTE_WARP_SIZE]);
  return std::min({blocks, limits[CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR],
                   limits[CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] / whole_warps});
}

void FuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  given(value) = attribute_of(*function_at(function), attribute);
}

void FuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  const auto function = function_at(handle);
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    if (value > shared_room(*function)) explain_shortage(*function, value);
    require(value >= 0 && value <= shared_room(*function));
    function->most_dynamic_shared_bytes = value;
  } else {
    require(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT && value >= -1 && value <= 100);
    function->carveout = value;
  }
  describe_to_parents(*function);
}

// Shared memory and cache are separate and fixed, and CUDA lets a GPU ignore both preferences.
void FuncSetCacheConfig(CUfunction function, CUfunc_cache configuration) {
  function_at(function);
  require(unsigned(configuration) <= CU_FUNC_CACHE_PREFER_EQUAL);
}

void FuncSetSharedMemConfig(CUfunction function, CUsharedconfig configuration) {
  function_at(function);
  require(unsigned(configuration) <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);
}

void FuncGetModule(CUmodule *module, CUfunction function) {
  given(module) = reinterpret_cast<CUmodule>(&function_at(function)->module);
}

void FuncGetName(const char **name, CUfunction function) {
  given(name) = function_at(function)->kernel.name.c_str();
}

void FuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size) {
  const auto &parameters = function_at(function)->kernel.parameters;
  require(index < parameters.size());
  given(offset) = parameters[index].offset;
  set_if_given(size, parameters[index].size);
}

// A kernel is loaded before the program is given its handle.
void FuncLoad(CUfunction function) { function_at(function); }

void FuncIsLoaded(CUfunctionLoadingState *state, CUfunction function) {
  function_at(function);
  given(state) = CU_FUNCTION_LOADING_STATE_LOADED;
}

void OccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                               size_t shared_bytes) {
  given(blocks) = blocks_per_multiprocessor(*function_at(function), threads, shared_bytes);
}

void OccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction function, int threads,
                                                        size_t shared_bytes, unsigned flags) {
  require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  OccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared_bytes);
}

void OccupancyMaxPotentialBlockSize(int *grid_size, int *block_size, CUfunction handle,
                                    CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes, int limit) {
  const auto function = function_at(handle);
  require(grid_size && block_size && limit >= 0);
  const int most = limit == 0 ? function->most_threads() : std::min<int>(limit, function->most_threads());
  int best_blocks = 0, best_threads = 0;
  for (int threads = most; threads > 0; threads = (threads - 1) / 32 * 32) {
    const int blocks = blocks_per_multiprocessor(*function, threads,
                                                 shared_bytes_of ? shared_bytes_of(threads) : shared_bytes);
    if (blocks * threads > best_blocks * best_threads) best_blocks = blocks, best_threads = threads;
  }
  *grid_size =
      best_blocks * function->module.context->device.attributes[CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT];
  *block_size = best_threads;
}

void OccupancyMaxPotentialBlockSizeWithFlags(int *grid_size, int *block_size, CUfunction function,
                                             CUoccupancyB2DSize shared_bytes_of, size_t shared_bytes,
                                             int limit, unsigned flags) {
  require(flags <= CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
  OccupancyMaxPotentialBlockSize(grid_size, block_size, function, shared_bytes_of, shared_bytes, limit);
}

void OccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction handle, int blocks, int threads) {
  const auto function = function_at(handle);
  require(bytes && blocks > 0 && blocks_per_multiprocessor(*function, threads, 0) >= blocks);
  size_t fits = 0, too_much = function->most_dynamic_shared_bytes + 1;
  while (too_much - fits > 1) {
    const size_t middle = (fits + too_much) / 2;
    (blocks_per_multiprocessor(*function, threads, middle) >= blocks ? fits : too_much) = middle;
  }
  *bytes = fits;
}

}  // namespace scalepy::portable
