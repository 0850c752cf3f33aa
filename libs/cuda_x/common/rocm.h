// Calls into ROCm's math libraries. Handles and descriptions stay ours, so any call that ROCm's library
// lacks or declines can still go to our kernels.
#pragma once

#include <dlfcn.h>

#include <climits>
#include <cstring>
#include <optional>

#include "abi/backend.h"
#include "cuda_x/common/library.h"

namespace scalepy::cuda_x {

// Ends the attempt to use ROCm's library.
struct Declined {};

inline void decline_unless(bool condition) {
  if (!condition) throw Declined();
}

// False if the action was declined, and so has queued no work.
template <class Action> bool accepted(Action action) {
  try {
    action();
    return true;
  } catch (Declined) {
    return false;
  }
}

class RocmLibrary {
 public:
  // What three of the library's statuses mean. Any other but zero is a failure.
  struct Statuses {
    int no_memory, bad_value, not_supported;
  };

  // It must lie beside the HIP in use, or it might belong to another.
  RocmLibrary(const char *name, std::initializer_list<int> versions, Statuses statuses, int flags = 0)
      : statuses_(statuses) {
    const BackendInfo *const backend = __scalepyBackend();
    if (!backend || backend->name != std::string_view("rocm") || setting("SCALEPY_LIBRARIES") == "own")
      return;
    const std::string path =
        std::string(std::getenv("SCALEPY_ROCM_LIBRARIES") ?: backend->folder) + "/lib" + name + ".so.";
    for (const int version : versions)
      library_ = library_ ?: dlopen((path + std::to_string(version)).c_str(), RTLD_LAZY | flags);
    if (library_) report_choice(name, "ROCm's library, and scalepy's kernels for what that lacks");
  }

  // HIP's stream for one of ours. A capture would not see the work of ROCm's library.
  void *stream_of(cudaStream_t stream) const {
    decline_unless(library_);
    static const auto get_attribute = [] {
      void *function = nullptr;
      cudaGetDriverEntryPointByVersion("cuStreamGetAttribute", &function, CUDART_VERSION, cudaEnableDefault,
                                       nullptr);
      return reinterpret_cast<int (*)(cudaStream_t, int, cudaStreamAttrValue *)>(function);
    }();
    cudaStreamCaptureStatus capture;
    cudaStreamAttrValue value;
    check(cudaStreamIsCapturing(stream, &capture));
    decline_unless(capture == cudaStreamCaptureStatusNone &&
                   !get_attribute(stream, native_stream_attribute, &value));
    void *found;
    std::memcpy(&found, &value, sizeof found);
    return found;
  }

  void *find(const std::string &function) const {
    return library_ ? dlsym(library_, function.c_str()) : nullptr;
  }

  // The arguments must have the types of the function's parameters.
  template <class... Arguments> void operator()(const std::string &function, Arguments... arguments) const {
    const auto found = reinterpret_cast<int (*)(Arguments...)>(find(function));
    decline_unless(found);
    check_status(found(arguments...));
  }

  void check_status(int status) const {
    decline_unless(status != statuses_.not_supported);
    require(status != statuses_.no_memory, Problem::no_memory);
    require(status != statuses_.bad_value);
    require(status == 0, Problem::failed);
  }

  // An object of the library, which `destroy` ends when the last copy goes.
  template <class... Arguments>
  std::shared_ptr<void> make(const char *create, const char *destroy, Arguments... arguments) const {
    void *object = nullptr;
    (*this)(create, &object, arguments...);
    return {object, reinterpret_cast<int (*)(void *)>(dlsym(library_, destroy))};
  }

 private:
  void *library_ = nullptr;
  Statuses statuses_;
};

// The two vendors number their data types alike, up to this one.
inline int for_rocm(cudaDataType type) {
  decline_unless(type <= CUDA_C_16BF);
  return type;
}

}  // namespace scalepy::cuda_x
