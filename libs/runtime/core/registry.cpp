// The one place that names the back ends and the layers.
#include <algorithm>
#include <array>

#include "backends/nvidia/open.h"
#include "backends/opencl/open.h"
#include "backends/rocm/open.h"
#include "core/stack.h"
#include "interface/program_code.h"
#include "layers/gpu_times.h"
#include "layers/trace.h"
#include "os/process.h"
#include "portable/open.h"

namespace scalepy {
namespace {

struct Candidate {
  const char *name;  // for SCALEPY_BACKEND
  const char *vendor;
  fatbin::Kind own_images;
  Backend (*open)();
  bool needs_own_images = false;  // or else it is tried only when it is named
};

// They are tried in this order, but those that the program has no code for come last.
constexpr Candidate backends[] = {
    {"nvidia", "NVIDIA", fatbin::Kind::cubin, nvidia::open},
    {"rocm", "AMD", fatbin::Kind::code_object, [] { return portable::open(rocm::open()); }},
    {"opencl", "OpenCL", fatbin::Kind::spirv, [] { return portable::open(opencl::open()); }, true},
};

// From the back end upwards. Below the core's two, a launch has a CUfunction and never a CUkernel.
constexpr Layer *layers[] = {timeline::add_gpu_times, trace::save_modules, add_module_functions,
                             add_library_functions};

bool has_code_for(const Candidate &candidate) {
  return std::ranges::any_of(noted_images(), [&](const fatbin::Summary &image) {
    return image.kind == candidate.own_images ||
           (image.kind == fatbin::Kind::ptx && !candidate.needs_own_images);
  });
}

}  // namespace

OpenedBackend open_backend() {
  const std::string wanted(os::setting("SCALEPY_BACKEND"));
  std::string names, reasons;
  CUresult code = CUDA_ERROR_NO_DEVICE;
  auto candidates = std::to_array(backends);
  std::ranges::stable_partition(candidates, has_code_for);
  for (const Candidate &candidate : candidates) {
    names += (names.empty() ? "" : " or ") + std::string(candidate.name);
    if (!wanted.empty() && wanted != candidate.name) continue;
    if (wanted.empty() && candidate.needs_own_images && !has_code_for(candidate)) continue;
    try {
      return {candidate.open(), candidate.name};
    } catch (const Unavailable &unavailable) {
      reasons += " " + std::string(candidate.vendor) + ": " + unavailable.reason + ".";
      if (unavailable.code != CUDA_ERROR_NO_DEVICE) code = unavailable.code;
    }
  }
  if (reasons.empty()) throw Unavailable{"SCALEPY_BACKEND is '" + wanted + "'; it must be " + names};
  throw Unavailable{"no GPU is usable." + reasons, code};
}

const Tables &stack_layers(const Tables &bottom) {
  static Tables stacked[std::size(layers)];
  const Tables *next = &bottom;
  for (Tables *own = stacked; Layer *layer : layers) {
    *own = *next;
    layer(*next, *own);
    next = own++;
  }
  return *next;
}

}  // namespace scalepy
