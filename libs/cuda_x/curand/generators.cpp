#include "cuda_x/curand/generators.h"

#include <cstring>

namespace scalepy::cuda_x::curand {

curandStatus_t status_of(Problem problem) {
  constexpr curandStatus_t statuses[] = {CURAND_STATUS_SUCCESS,
                                         CURAND_STATUS_NOT_INITIALIZED,
                                         CURAND_STATUS_OUT_OF_RANGE,
                                         CURAND_STATUS_ALLOCATION_FAILED,
                                         CURAND_STATUS_TYPE_ERROR,
                                         CURAND_STATUS_LAUNCH_FAILURE,
                                         CURAND_STATUS_LENGTH_NOT_MULTIPLE,
                                         CURAND_STATUS_TYPE_ERROR};
  return statuses[int(problem)];
}

std::shared_ptr<void> Place::allocate(size_t bytes) const {
  if (is_host) return std::shared_ptr<char[]>(new char[bytes]);
  void *memory;
  check(cudaMalloc(&memory, bytes));
  return {memory, cudaFree};
}

void Place::clear(void *target, size_t bytes) const {
  if (!is_host) return check(cudaMemsetAsync(target, 0, bytes, stream));
  std::memset(target, 0, bytes);
}

void Place::upload(void *target, const void *source, size_t bytes) const {
  refuse_capture();
  if (!is_host) return check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, stream));
  std::memcpy(target, source, bytes);
}

void Place::refuse_capture() const {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  if (!is_host) check(cudaStreamIsCapturing(stream, &capture));
  require(capture == cudaStreamCaptureStatusNone, Problem::not_supported);
}

namespace {

template <bool OnHost> void create(Generator **handle, curandRngType_t type) {
  if (type == CURAND_RNG_PSEUDO_DEFAULT) type = CURAND_RNG_PSEUDO_XORWOW;
  if (type == CURAND_RNG_QUASI_DEFAULT) type = CURAND_RNG_QUASI_SOBOL32;
  Generator *&result = given(handle, Problem::bad_handle);
  switch (type) {
    case CURAND_RNG_PSEUDO_XORWOW:
    case CURAND_RNG_PSEUDO_MRG32K3A:
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10:
      result = new Generator{type, {OnHost}, CURAND_ORDERING_PSEUDO_DEFAULT};
      return;
    case CURAND_RNG_QUASI_SOBOL32:
    case CURAND_RNG_QUASI_SOBOL64:
      result = new Generator{type, {OnHost}, CURAND_ORDERING_QUASI_DEFAULT};
      return;
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL32:
    case CURAND_RNG_QUASI_SCRAMBLED_SOBOL64: throw no_scrambles;
    case CURAND_RNG_TEST: fail(Problem::not_supported);
    default: fail(wrong_type);
  }
}

void destroy(Generator *handle) { delete &generator_at(handle); }
void get_version(int *version) { given(version) = CURAND_VERSION; }
void set_stream(Generator *handle, cudaStream_t stream) { generator_at(handle).place.stream = stream; }

// The new sequence is not taken from its beginning. NVIDIA's Philox counts whole turns of four results as
// one.
void restart(Generator &generator) {
  const unsigned long long turns = generator.start + generator.offset / 4 - generator.start / 4;
  if (generator.type == CURAND_RNG_PSEUDO_PHILOX4_32_10 && generator.is_started && turns != 0)
    generator.offset = turns;
  generator.is_started = false;
}

void set_seed(Generator *handle, unsigned long long seed) {
  require(!generator_at(handle).is_quasi(), wrong_type);
  if (seed == handle->seed) return;
  // On a GPU, NVIDIA's MTGP32 first gives out the rest of the round that it has made.
  handle->has_waiting_seed = handle->type == CURAND_RNG_PSEUDO_MTGP32 && !handle->place.is_host;
  if (!handle->has_waiting_seed) restart(*handle);
  handle->seed = seed;
}

void set_offset(Generator *handle, unsigned long long offset) {
  require(!generator_at(handle).is_twister(), wrong_type);
  handle->offset = offset;
  if (!handle->is_quasi()) handle->is_started = false;
}

void set_dimensions(Generator *handle, unsigned dimensions) {
  require(generator_at(handle).is_quasi(), wrong_type);
  require(dimensions >= 1 && dimensions <= sobol_dimensions);
  handle->dimensions = dimensions;
  handle->is_started = false;
}

bool has_ordering(const Generator &generator, curandOrdering_t order) {
  if (generator.is_quasi()) return order == CURAND_ORDERING_QUASI_DEFAULT;
  switch (order) {
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY: return true;
    case CURAND_ORDERING_PSEUDO_SEEDED: return generator.type == CURAND_RNG_PSEUDO_XORWOW;
    case CURAND_ORDERING_PSEUDO_BEST:
      return generator.type != CURAND_RNG_PSEUDO_MT19937 || !generator.place.is_host;
    // NVIDIA's sequence differs from one GPU to the next, so the default one serves.
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
      return generator.type != CURAND_RNG_PSEUDO_MT19937 && !generator.place.is_host;
    default: return false;
  }
}

void set_ordering(Generator *handle, curandOrdering_t order) {
  require(has_ordering(generator_at(handle), order));
  if (order != handle->order) restart(*handle);
  handle->order = order;
}

}  // namespace
}  // namespace scalepy::cuda_x::curand
