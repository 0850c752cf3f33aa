// What the CUDA-X libraries share. Each is CUDA source, which the driver compiles for a program's own
// targets. On NVIDIA every call goes to NVIDIA's library if it is installed. Otherwise the kernels here do
// the work.
#pragma once

#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <new>
#include <set>
#include <string>

#include "runtime/core/signatures.h"

namespace scalepy::cuda_x {

// Each library has its own numbers for these.
enum class Problem { none, bad_handle, bad_value, no_memory, not_supported, failed };

inline void require(bool condition, Problem problem = Problem::bad_value) {
  if (!condition) throw problem;
}

inline void check(cudaError_t error) {
  require(error == cudaSuccess, error == cudaErrorMemoryAllocation ? Problem::no_memory : Problem::failed);
}

template <class T> T &given(T *pointer, Problem problem = Problem::bad_value) {
  require(pointer != nullptr, problem);
  return *pointer;
}

inline void report_unsupported(const char *function) {
  static std::mutex mutex;
  static auto *const reported = new std::set<std::string>;
  std::lock_guard lock(mutex);
  if (reported->insert(function).second) {
    std::fprintf(stderr, "scalepy: %s is not supported, or not with these arguments\n", function);
  }
}

inline std::string setting(const char *variable) { return std::getenv(variable) ?: ""; }

inline void report_choice(const char *library, const char *choice) {
  if (setting("SCALEPY_LIBRARIES") == "report")
    std::fprintf(stderr, "scalepy: %s: using %s\n", library, choice);
}

// NVIDIA's library, or null if our own kernels are to be used. SCALEPY_LIBRARIES is `own` or `report`.
inline void *open_vendor(const char *name, std::initializer_list<const char *> versions) {
  int version;
  cudaDriverGetVersion(&version);  // makes the runtime choose and load a driver
  const bool on_nvidia =
      dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) && setting("SCALEPY_BACKEND") != "rocm";
  void *library = nullptr;
  for (const char *suffix : versions) {
    for (const std::string folder : {"", "/usr/local/cuda/lib64/"}) {
      if (library || !on_nvidia || setting("SCALEPY_LIBRARIES") == "own") continue;
      library =
          dlopen((folder + "lib" + name + ".so." + suffix).c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
    }
  }
  report_choice(name, library ? "NVIDIA's library" : "scalepy's implementation");
  return library;
}

template <class Action> Problem attempt(const char *function, Action action) {
  try {
    action();
    return Problem::none;
  } catch (Problem problem) {
    if (problem == Problem::not_supported) report_unsupported(function);
    return problem;
  } catch (const std::bad_alloc &) {
    return Problem::no_memory;
  }
}

template <class... Arguments> void unsupported(Arguments...) { throw Problem::not_supported; }

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, cudaStream_t stream,
            Arguments... arguments) {
  [&](Parameters... converted) {
    void *pointers[] = {&converted...};
    check(cudaLaunchKernel(reinterpret_cast<const void *>(kernel), grid, block, pointers, 0, stream));
  }(arguments...);
}

template <class Body> __global__ void for_each_kernel(size_t count, Body body) {
  const size_t step = size_t(gridDim.x) * blockDim.x;
  for (size_t index = size_t(blockIdx.x) * blockDim.x + threadIdx.x; index < count; index += step)
    body(index);
}

template <class Body> void for_each(cudaStream_t stream, size_t count, Body body) {
  constexpr size_t threads = 128, most_blocks = 1 << 20;
  const size_t blocks = (count + threads - 1) / threads;
  if (count != 0) launch(for_each_kernel<Body>, min(blocks, most_blocks), threads, stream, count, body);
}

// Device memory for the length of a call.
template <class T> class Scratch {
 public:
  Scratch(size_t count, cudaStream_t stream) : stream_(stream) {
    check(cudaMallocAsync(&data_, count * sizeof(T), stream));
  }
  ~Scratch() {
    if (data_) cudaFreeAsync(data_, stream_);
  }
  Scratch(const Scratch &) = delete;

  T *data() const { return data_; }

 private:
  T *data_ = nullptr;
  cudaStream_t stream_;
};

}  // namespace scalepy::cuda_x

// Defines a function of a library's header. The library provides `vendor()` and `status_of(Problem)`.
#define SCALEPY_ENTRY(symbol, arity, ...)                                                   \
  extern "C" decltype(status_of({})) symbol(SCALEPY_PARAMETERS(arity, symbol)) {            \
    static const auto forwarded =                                                           \
        reinterpret_cast<decltype(&symbol)>(vendor() ? dlsym(vendor(), #symbol) : nullptr); \
    if (forwarded) return forwarded(SCALEPY_ARGUMENTS(arity));                              \
    return status_of(scalepy::cuda_x::attempt(#symbol, [&] {                                \
      scalepy::cuda_x::require(!vendor(), scalepy::cuda_x::Problem::not_supported);         \
      __VA_ARGS__(SCALEPY_ARGUMENTS(arity));                                                \
    }));                                                                                    \
  }
