// The kernels that have variants or may get some, as they are loaded in one context.
#pragma once

#include <atomic>
#include <unordered_set>

#include "backends/nvidia/occasion.h"
#include "backends/nvidia/specialized_images.h"
#include "backends/nvidia/teams.h"
#include "interface/handles.h"

namespace scalepy::nvidia {

inline constinit const Drivers *without_variants = nullptr;
inline const Driver &plain() { return without_variants->tables[0]; }

struct VariedModule {
  Specialization &specialization;
  unsigned long long context = 0;
  std::unordered_map<std::string_view, const fatbin::Kernel *> kernels = {};
  std::unordered_set<std::string_view> hidden = {};  // the variants' symbols
  std::mutex loading = {};

  bool is_current() const {
    unsigned long long current;
    return plain().CtxGetId(nullptr, &current) == CUDA_SUCCESS && current == context;
  }
};

struct VariedKernel {
  std::shared_ptr<VariedModule> module;
  const fatbin::Kernel &kernel;
  std::list<Team> teams = {};
  std::atomic<bool> is_pinned = false;  // it has a setting that its variants have not
};

using VariedModules = Handles<VariedModule>;
using VariedKernels = Handles<VariedKernel>;

// Null if the function must run as it is.
inline std::shared_ptr<VariedKernel> find_varied(CUfunction function) {
  const auto varied = the<VariedKernels>().find(function);
  return varied && !varied->is_pinned && varied->module->is_current() ? varied : nullptr;
}

}  // namespace scalepy::nvidia
