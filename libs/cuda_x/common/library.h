// What the host code of the CUDA-X libraries shares. An implementation returns nothing, and throws a Problem.
#pragma once

#include <cuda_runtime.h>
#include <library_types.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>

namespace scalepy::cuda_x {

// Each library has its own numbers for these, which its `status_of` gives.
enum class Problem { none, bad_handle, bad_value, no_memory, not_supported, failed };

[[noreturn]] void fail(Problem problem);

// Thrown in place of Problem::not_supported, where the function's name would not tell the cause.
struct Unsupported {
  const char *reason;
};

inline void require(bool condition, Problem problem = Problem::bad_value) {
  if (!condition) fail(problem);
}

inline void check(cudaError_t error) {
  require(error == cudaSuccess, error == cudaErrorMemoryAllocation ? Problem::no_memory : Problem::failed);
}

template <class T> T &given(T *pointer, Problem problem = Problem::bad_value) {
  require(pointer != nullptr, problem);
  return *pointer;
}

// Each function is named once.
void report_unsupported(const char *function, const char *reason = nullptr);
void report_choice(const char *library, const char *choice);
std::string setting(const char *variable);
bool is_on_nvidia();

// A reference to a callable. With it, the hundreds of entry points share one copy of the code around them.
template <class Result, class... Parameters> class Callback {
 public:
  template <class Callable>
  Callback(const Callable &callable)
      : callable_(&callable), call_([](const void *erased, Parameters... arguments) {
          return (*static_cast<const Callable *>(erased))(arguments...);
        }) {}
  Result operator()(Parameters... arguments) const { return call_(callable_, arguments...); }

 private:
  const void *callable_;
  Result (*call_)(const void *, Parameters...);
};

template <class... Arguments> void unsupported(Arguments...) { fail(Problem::not_supported); }

template <int Major, int Minor, int Patch> void get_property(libraryPropertyType type, int *value) {
  require(unsigned(type) <= PATCH_LEVEL);
  given(value) = type == MAJOR_VERSION ? Major : type == MINOR_VERSION ? Minor : Patch;
}

template <auto Value> auto constant() { return Value; }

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
