// cuRAND's generators: their settings, and the memory that holds their states.
#pragma once

#include <curand.h>

#include <array>

#include "cuda_x/common/library.h"

namespace scalepy::cuda_x::curand {

// rocRAND's are others, and would give another sequence.
inline constexpr Unsupported no_scrambles = {"NVIDIA's scrambles of Sobol's sequences are not published"};

inline constexpr Problem odd_length = Problem(int(Problem::failed) + 1);
inline constexpr Problem wrong_type = Problem(int(Problem::failed) + 2);
curandStatus_t status_of(Problem problem);

inline constexpr unsigned sobol_dimensions = 20000;

// Where a generator works: on the host, or in a stream.
struct Place {
  bool is_host;
  cudaStream_t stream = nullptr;

  std::shared_ptr<void> allocate(size_t bytes) const;
  void clear(void *target, size_t bytes) const;
  void upload(void *target, const void *source, size_t bytes) const;
  // For work that depends on what the host knows now, which a graph would repeat wrongly.
  void refuse_capture() const;
};

}  // namespace scalepy::cuda_x::curand

struct curandGenerator_st {
  curandRngType_t type;
  scalepy::cuda_x::curand::Place place;
  curandOrdering_t order;
  unsigned long long seed = 0;
  // Of the next result. It moves on as results are made.
  unsigned long long offset = 0;
  unsigned dimensions = 1;

  std::shared_ptr<void> states;
  bool is_started = false;        // whether the states follow the settings
  unsigned long long start = 0;   // the offset when they began to
  bool has_waiting_seed = false;  // of MTGP32
  // MT19937's sequences are seeded one after another.
  size_t seeded_sequences = 0;
  std::array<unsigned, 624> next_sequence;

  bool is_quasi() const { return type >= CURAND_RNG_QUASI_DEFAULT; }
  bool is_twister() const { return type == CURAND_RNG_PSEUDO_MTGP32 || type == CURAND_RNG_PSEUDO_MT19937; }
};

namespace scalepy::cuda_x::curand {

using Generator = curandGenerator_st;
inline Generator &generator_at(Generator *handle) { return given(handle, Problem::bad_handle); }

}  // namespace scalepy::cuda_x::curand
