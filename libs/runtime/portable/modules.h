// Loaded code objects, and the kernels in them.
#pragma once

#include <algorithm>

#include "portable/compile.h"
#include "portable/memory.h"
#include "portable/streams.h"

namespace scalepy::portable {

struct Module;
struct Reference;

// One code object.
struct Code {
  std::string bytes;
  unsigned capability;
  gpu::Module native = nullptr;
  size_t constant_bytes = 0;
};

struct Function {
  Function(Module &module, const Code &code, fatbin::Kernel kernel)
      : module(module), code(code), kernel(std::move(kernel)) {}

  // The most threads in a block, and the size of the declared parameters.
  unsigned most_threads() const { return kernel.most_threads ? std::min(kernel.most_threads, 1024u) : 1024; }
  size_t parameter_bytes() const {
    return kernel.parameters.empty() ? 0 : kernel.parameters.back().offset + kernel.parameters.back().size;
  }

  Module &module;
  const Code &code;
  const fatbin::Kernel kernel;
  gpu::Function native = nullptr;
  std::vector<std::pair<const fatbin::Variant *, gpu::Function>> variants;  // those that may be chosen
  std::atomic<int> most_dynamic_shared_bytes = 0;
  std::atomic<int> carveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;

  // What cuLaunchGrid uses.
  struct {
    unsigned block[3] = {1, 1, 1};
    unsigned shared_bytes = 0;
    std::vector<char> arguments;
  } stored;
};

struct Module {
  std::shared_ptr<Context> context;
  Outline outline;  // empty if it was loaded whole

  std::recursive_mutex loading;    // guards these three, which grow as parts are loaded
  std::map<unsigned, Code> parts;  // a whole module has one
  std::map<std::string, std::shared_ptr<Function>> functions;
  std::map<std::string, std::shared_ptr<Allocation>> variables;

  std::mutex mutex;  // guards `references`
  std::map<std::string, std::shared_ptr<Reference>> references;
};

std::shared_ptr<Module> module_at(CUmodule handle);
std::shared_ptr<Function> function_at(CUfunction handle);

gpu::Function find_function(const Code &code, const std::string &symbol);

// Null if the module has none of this name.
std::shared_ptr<Allocation> find_variable(Module &module, const std::string &name);

LoadedModule load_module(const void *image, JitOptions options);
void unload_modules_of(Context &context);

// Lets a module's kernels see the latest settings of its texture and surface references.
void bind_references(Module &module);
void destroy_references(Module &module);

int attribute_of(const Function &function, CUfunction_attribute attribute);
int blocks_per_multiprocessor(const Function &function, int threads, size_t dynamic_shared_bytes);

}  // namespace scalepy::portable
