// What the CUDA runtime knows of the devices.
#include "cuda_x/nvidia-ml/devices.h"

#include <atomic>

namespace scalepy::cuda_x::nvml {

static std::atomic<int> users = 0;

nvmlReturn_t status_of(Problem problem) {
  constexpr nvmlReturn_t results[] = {NVML_SUCCESS,
                                      NVML_ERROR_UNINITIALIZED,
                                      NVML_ERROR_INVALID_ARGUMENT,
                                      NVML_ERROR_MEMORY,
                                      NVML_ERROR_NOT_SUPPORTED,
                                      NVML_ERROR_DRIVER_NOT_LOADED,
                                      NVML_ERROR_NOT_FOUND,
                                      NVML_ERROR_INSUFFICIENT_SIZE,
                                      NVML_ERROR_ARGUMENT_VERSION_MISMATCH,
                                      NVML_ERROR_NO_PERMISSION};
  return results[int(problem)];
}

unsigned device_count() {
  int count;
  require(users > 0, Problem::bad_handle);
  check(cudaGetDeviceCount(&count));
  return count;
}

// A handle is the device's number plus one.
nvmlDevice_t device_at(unsigned index) {
  require(index < device_count());
  return reinterpret_cast<nvmlDevice_t>(uintptr_t(index) + 1);
}

int index_of(nvmlDevice_t device) {
  const uintptr_t index = reinterpret_cast<uintptr_t>(device) - 1;
  require(index < device_count());
  return index;
}

int attribute_of(nvmlDevice_t device, cudaDeviceAttr attribute) {
  int value;
  check(cudaDeviceGetAttribute(&value, attribute, index_of(device)));
  return value;
}

void give_text(const std::string &text, char *buffer, unsigned room) {
  require(buffer);
  require(text.size() < room, too_small);
  buffer[text.copy(buffer, room)] = '\0';
}

namespace {

void start(unsigned = 0) {
  int count;
  check(cudaGetDeviceCount(&count));
  users++;
}

void shut_down() {
  device_count();
  users--;
}

void get_count(unsigned *count) { given(count) = device_count(); }
void get_handle(unsigned index, nvmlDevice_t *device) { given(device) = device_at(index); }
void get_version(int *version) { check(cudaDriverGetVersion(&given(version))); }

// Programs tell by this number which CUDA they have. It is the first series of drivers for the one that we
// present.
constexpr char driver_version[] = "580.00.00";

template <bool OfLibrary> void get_version_text(char *version, unsigned room) {
  device_count();
  give_text(std::string(OfLibrary ? NVML_API_VERSION_STR "." : "") + driver_version, version, room);
}

cudaDeviceProp properties_of(int index) {
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, index));
  return properties;
}

std::string uuid_of(int index) {
  std::string text = "GPU";
  for (int place = 0; const unsigned char byte : properties_of(index).uuid.bytes) {
    if (place == 0 || (place >= 4 && place <= 10 && place % 2 == 0)) text += '-';
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    place++;
  }
  return text;
}

void find_by_uuid(const char *uuid, nvmlDevice_t *device) {
  for (unsigned index = 0; index < device_count(); index++) {
    if (uuid_of(index) == &given(uuid)) return get_handle(index, device);
  }
  throw not_found;
}

void find_on_bus(const char *bus_id, nvmlDevice_t *device) {
  int index;
  require(cudaDeviceGetByPCIBusId(&index, &given(bus_id)) == cudaSuccess, not_found);
  get_handle(index, device);
}

void get_index(nvmlDevice_t device, unsigned *index) { given(index) = index_of(device); }
void get_name(nvmlDevice_t device, char *name, unsigned room) {
  give_text(properties_of(index_of(device)).name, name, room);
}
void get_uuid(nvmlDevice_t device, char *uuid, unsigned room) {
  give_text(uuid_of(index_of(device)), uuid, room);
}

void get_capability(nvmlDevice_t device, int *major, int *minor) {
  given(major) = attribute_of(device, cudaDevAttrComputeCapabilityMajor);
  given(minor) = attribute_of(device, cudaDevAttrComputeCapabilityMinor);
}

template <cudaDeviceAttr Attribute, class T> void get_attribute(nvmlDevice_t device, T *value) {
  given(value) = T(attribute_of(device, Attribute));
}

// For what is the same on every GPU that is not NVIDIA's.
template <auto Value, class T> void get_constant(nvmlDevice_t device, T *value) {
  index_of(device);
  given(value) = Value;
}

const char *description_of(nvmlReturn_t result) {
  switch (result) {
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "Uninitialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "Invalid Argument";
    case NVML_ERROR_NOT_SUPPORTED: return "Not Supported";
    case NVML_ERROR_NO_PERMISSION: return "Insufficient Permissions";
    case NVML_ERROR_NOT_FOUND: return "Not Found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "Insufficient Size";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "Driver Not Loaded";
    case NVML_ERROR_MEMORY: return "Insufficient Memory";
    case NVML_ERROR_ARGUMENT_VERSION_MISMATCH: return "Argument Version Mismatch";
    default: return "Unknown Error";
  }
}

}  // namespace
}  // namespace scalepy::cuda_x::nvml
