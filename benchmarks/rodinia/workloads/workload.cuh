// What every workload needs: arguments, arrays, random input and a verdict.
//
// Only C headers are included, as in most benchmark programs, so that compile time is not that of
// the C++ standard library.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CUDA_CHECK(call) require_success((call), __FILE__, __LINE__)

inline void require_success(cudaError_t status, const char *file, int line) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "%s:%d: error: %s\n", file, line, cudaGetErrorString(status));
  exit(1);
}

// Hands out the command line's positive integers in order.
class Arguments {
 public:
  Arguments(int count, char **words) : count_(count), words_(words) {}

  int next(const char *name, int multiple = 1) {
    char *end = nullptr;
    long value = ++position_ < count_ ? strtol(words_[position_], &end, 10) : 0;
    if (value > 0 && value <= INT32_MAX && value % multiple == 0 && *end == '\0') return (int)value;
    fprintf(stderr, "error: argument %d (%s) must be a positive multiple of %d\n", position_, name, multiple);
    exit(2);
  }

 private:
  int count_;
  char **words_;
  int position_ = 0;
};

// A 64-bit linear congruential generator: the same input on every machine.
class Random {
 public:
  __host__ __device__ explicit Random(uint64_t seed = 1) : state_(seed) {}

  __host__ __device__ uint32_t bits() {
    state_ = state_ * 6364136223846793005ull + 1442695040888963407ull;
    return (uint32_t)(state_ >> 32);
  }
  int below(int limit) { return (int)((uint64_t)bits() * limit >> 32); }
  float between(float low, float high) { return low + (high - low) * ((bits() >> 8) / 16777216.0f); }

 private:
  uint64_t state_;
};

// Zero-filled pageable memory.
template <typename T> class HostArray {
 public:
  explicit HostArray(size_t size) : size_(size), data_((T *)calloc(size, sizeof(T))) {
    if (data_) return;
    fprintf(stderr, "error: out of host memory\n");
    exit(1);
  }
  HostArray(const HostArray &other) : HostArray(other.size_) {
    memcpy(data_, other.data_, size_ * sizeof(T));
  }
  HostArray &operator=(const HostArray &) = delete;
  ~HostArray() { free(data_); }

  operator T *() const { return data_; }
  size_t size() const { return size_; }
  void randomise(Random &random, float low, float high) {
    for (size_t i = 0; i < size_; i++) data_[i] = random.between(low, high);
  }

 private:
  size_t size_;
  T *data_;
};

template <typename T> class DeviceArray {
 public:
  explicit DeviceArray(size_t size) : bytes_(size * sizeof(T)) { CUDA_CHECK(cudaMalloc(&data_, bytes_)); }
  explicit DeviceArray(const HostArray<T> &host) : DeviceArray(host.size()) { upload(host); }
  DeviceArray(const DeviceArray &) = delete;
  DeviceArray &operator=(const DeviceArray &) = delete;
  ~DeviceArray() { CUDA_CHECK(cudaFree(data_)); }

  operator T *() const { return data_; }
  void clear() { CUDA_CHECK(cudaMemset(data_, 0, bytes_)); }
  void upload(const T *host) { CUDA_CHECK(cudaMemcpy(data_, host, bytes_, cudaMemcpyHostToDevice)); }
  // Also reports any launch since the last download that was refused.
  void download(T *host) const {
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(host, data_, bytes_, cudaMemcpyDeviceToHost));
  }

 private:
  size_t bytes_;
  T *data_ = nullptr;
};

// Collects comparisons, and prints the line that the manifest looks for.
class Verdict {
 public:
  void expect(const char *what, size_t index, double got, double wanted, double tolerance = 0) {
    compared_++;
    if (fabs(got - wanted) <= tolerance) return;  // Written so that NaN fails.
    if (wrong_++ < 5) printf("error: %s[%zu] is %.9g, expected %.9g\n", what, index, got, wanted);
  }

  int finish() const {
    bool passed = compared_ > 0 && wrong_ == 0;
    printf("%s: %zu of %zu values differ\n", passed ? "PASS" : "FAIL", wrong_, compared_);
    return passed ? 0 : 1;
  }

 private:
  size_t compared_ = 0, wrong_ = 0;
};

inline int blocks_for(int items, int per_block) { return (items + per_block - 1) / per_block; }

__host__ __device__ inline int clamp_index(int index, int size) {
  return index < 0 ? 0 : index >= size ? size - 1 : index;
}

// Where `index` falls in a pattern that is repeated in mirror image. No heat crosses a mirror line, so a
// stencil with insulated edges gives every copy the answer of the pattern alone: the CPU solves one
// small pattern and can still check every cell of a large grid.
inline int mirror_index(int index, int pattern) {
  return index / pattern % 2 ? pattern - 1 - index % pattern : index % pattern;
}
