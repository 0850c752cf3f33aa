#include "cudart/registry.h"

#include <set>

namespace scalepy::cudart {
namespace {

struct FatBinary {
  void *wrapper;  // first, because the handle that programs hold is a pointer to it
  CUlibrary library = nullptr;
  std::vector<const void *> addresses = {};    // of its symbols
  std::vector<void **> managed_pointers = {};  // in a program that nvcc built
};

struct Symbol {
  FatBinary *binary;
  const char *name;
  bool is_kernel;
  CUkernel kernel = nullptr;
  void *managed = nullptr;
  unsigned contexts_destroyed = 0;  // when `managed` was looked up
};

struct Registry {
  std::recursive_mutex mutex;
  std::set<unsigned long long> loaded_contexts;  // those that eager loading has given every fat binary
  // Several files may each register a weak symbol, all behind one host address. The first serves.
  std::unordered_map<const void *, std::vector<Symbol>> symbols;
  std::unordered_map<const void *, void **> linked;        // the handle of each result of a device link
  std::unordered_map<const void *, const void *> shadows;  // by the address of a __managed__ variable
};

CUlibrary library_of(FatBinary &binary) {
  CUlibraryOption option = CU_LIBRARY_BINARY_IS_PRESERVED;
  void *value = reinterpret_cast<void *>(1);
  if (!binary.library)
    check(driver().LibraryLoadData(&binary.library, binary.wrapper, nullptr, nullptr, 0, &option, &value, 1));
  return binary.library;
}

Symbol *find_symbol(const void *address, bool is_kernel) {
  const auto entry = the<Registry>().symbols.find(address);
  const bool found = entry != the<Registry>().symbols.end() && entry->second.front().is_kernel == is_kernel;
  return found ? &entry->second.front() : nullptr;
}

void add_symbol(void **binary, const void *address, const char *name, bool is_kernel) {
  std::lock_guard lock(the<Registry>().mutex);
  the<Registry>().loaded_contexts.clear();
  auto *const owner = reinterpret_cast<FatBinary *>(binary);
  owner->addresses.push_back(address);
  the<Registry>().symbols[address].push_back({owner, name, is_kernel});
}

}  // namespace

CUkernel kernel_of(const void *function) {
  std::lock_guard lock(the<Registry>().mutex);
  Symbol *symbol = find_symbol(function, true);
  if (!symbol) {
    const char *name;
    const auto kernel = as<CUkernel>(function);
    require(is_kernel_handle(kernel) && driver().KernelGetName(&name, kernel) == CUDA_SUCCESS,
            function ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
    return kernel;
  }
  if (!symbol->kernel)
    check(driver().LibraryGetKernel(&symbol->kernel, library_of(*symbol->binary), symbol->name));
  return symbol->kernel;
}

CUfunction function_of(const void *function) {
  CUfunction result;
  check(driver().KernelGetFunction(&result, kernel_of(function)));
  return result;
}

void load_if_eager() {
  unsigned long long context;
  if (!loads_eagerly() || driver().CtxGetId(nullptr, &context) != CUDA_SUCCESS) return;
  Registry &registry = the<Registry>();
  std::lock_guard lock(registry.mutex);
  if (!registry.loaded_contexts.insert(context).second) return;
  std::set<FatBinary *> binaries;
  for (const auto &[address, symbols] : registry.symbols) binaries.insert(symbols.front().binary);
  for (FatBinary *binary : binaries) {
    CUmodule module;
    // One that cannot be loaded fails again where it is used, and that call returns the error.
    attempt([&] { check(driver().LibraryGetModule(&module, library_of(*binary))); });
  }
}

void *host_function_of(CUfunction function) {
  std::lock_guard lock(the<Registry>().mutex);
  for (const auto &[address, symbols] : the<Registry>().symbols) {
    if (symbols.front().kernel && function_of(address) == function) return const_cast<void *>(address);
  }
  return function;
}

DeviceVariable variable_of(const void *address) {
  Registry &registry = the<Registry>();
  std::lock_guard lock(registry.mutex);
  Symbol *symbol =
      find_symbol(registry.shadows.contains(address) ? registry.shadows[address] : address, false);
  require(symbol != nullptr, cudaErrorInvalidSymbol);
  DeviceVariable variable;
  const CUresult status =
      driver().LibraryGetGlobal(&variable.address, &variable.size, library_of(*symbol->binary), symbol->name);
  require(status != CUDA_ERROR_NOT_FOUND, cudaErrorInvalidSymbol);
  check(status);
  return variable;
}

void *address_in(const void *symbol, size_t offset, size_t bytes) {
  const auto [address, size] = variable_of(symbol);
  require(offset <= size && bytes <= size - offset);
  return to_pointer(address + offset);
}

void GetSymbolAddress(void **address, const void *symbol) {
  given(address) = to_pointer(variable_of(symbol).address);
}
void GetSymbolSize(size_t *size, const void *symbol) { given(size) = variable_of(symbol).size; }

// What the compiler's start-up code calls.
extern "C" {

void **__cudaRegisterFatBinary(void *wrapper) {
  core().note_binary(wrapper);
  return &(new FatBinary{wrapper})->wrapper;
}

void __cudaRegisterFatBinaryEnd(void **) {}

void __cudaUnregisterFatBinary(void **handle) {
  const std::unique_ptr<FatBinary> binary(reinterpret_cast<FatBinary *>(handle));
  std::lock_guard lock(the<Registry>().mutex);
  auto &all = the<Registry>().symbols;
  for (const void *address : binary->addresses) {
    std::erase_if(all[address], [&](const Symbol &symbol) { return symbol.binary == binary.get(); });
    if (all[address].empty()) all.erase(address);
  }
  std::erase_if(the<Registry>().shadows, [&](const auto &entry) { return !all.contains(entry.second); });
  if (binary->library) driver().LibraryUnload(binary->library);
}

// Each object of a device link calls this, with the function that registers its own kernels and variables.
void __scalepyRegisterLinked(void *binary, void (*register_symbols)(void **)) {
  std::lock_guard lock(the<Registry>().mutex);
  void **&handle = the<Registry>().linked[binary];
  if (!handle) handle = __cudaRegisterFatBinary(binary);
  register_symbols(handle);
}

// When the result of a device link is unloaded. Another library may later lie at its address.
void __scalepyUnregisterLinked(void *binary) {
  std::lock_guard lock(the<Registry>().mutex);
  if (const auto entry = the<Registry>().linked.extract(binary)) __cudaUnregisterFatBinary(entry.mapped());
}

void __cudaRegisterFunction(void **binary, const void *stub, char *, const char *name, int, void *, void *,
                            void *, void *, int *) {
  add_symbol(binary, stub, name, true);
}

void __cudaRegisterVar(void **binary, void *shadow, char *, const char *name, int, size_t, int, int) {
  add_symbol(binary, shadow, name, false);
}

// In nvcc's programs, host code reaches a __managed__ variable through a pointer, which the next function
// sets.
void __cudaRegisterManagedVar(void **binary, void **pointer, char *, const char *name, int, size_t, int,
                              int) {
  add_symbol(binary, pointer, name, false);
  reinterpret_cast<FatBinary *>(binary)->managed_pointers.push_back(pointer);
}

void *__scalepyManagedAddress(void *shadow);

char __cudaInitModule(void **binary) {
  for (void **pointer : reinterpret_cast<FatBinary *>(binary)->managed_pointers) {
    void *const address = __scalepyManagedAddress(pointer);
    if (address == pointer) return false;
    *pointer = address;
  }
  return true;
}

void __cudaRegisterTexture(void **binary, const void *reference, const void *, const char *name, int, int,
                           int) {
  add_symbol(binary, reference, name, false);
}

void __cudaRegisterSurface(void **binary, const void *reference, const void *, const char *name, int, int) {
  add_symbol(binary, reference, name, false);
}

// Host code reaches a __managed__ variable through this. Without a GPU it gets the shadow itself, so that
// the program goes on to report the error of its first CUDA call.
void *__scalepyManagedAddress(void *shadow) {
  Registry &registry = the<Registry>();
  std::lock_guard lock(registry.mutex);
  Symbol *symbol = find_symbol(shadow, false);
  if (!symbol) return shadow;
  const unsigned destroyed = core().contexts_destroyed;
  if (symbol->managed && symbol->contexts_destroyed == destroyed) return symbol->managed;
  symbol->contexts_destroyed = destroyed;
  const CUresult status = attempt([&] {
    need_context();
    registry.shadows.erase(symbol->managed);
    symbol->managed = to_pointer(variable_of(shadow).address);
    registry.shadows[symbol->managed] = shadow;
  });
  return status == CUDA_SUCCESS ? symbol->managed : symbol->managed = shadow;
}
}

}  // namespace scalepy::cudart
