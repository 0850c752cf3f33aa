// The part of OpenCL's API that we use. It is loaded at run time, so building needs no header of its own.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace scalepy::opencl::cl {

using Status = int32_t;
using Driver = struct OpaqueDriver *;  // which OpenCL calls a platform
using Device = struct OpaqueDevice *;
using Context = struct OpaqueContext *;
using CommandQueue = struct OpaqueCommandQueue *;
using Program = struct OpaqueProgram *;
using Kernel = struct OpaqueKernel *;

// As the specification names them, without CL_.
enum : uint32_t {
  PLATFORM_NAME = 0x902,
  PLATFORM_ICD_SUFFIX_KHR = 0x920,
  DEVICE_TYPE_CPU = 2,
  DEVICE_TYPE_GPU = 4,
  DEVICE_TYPE_ALL = 0xffffffff,
  DEVICE_TYPE = 0x1000,
  DEVICE_MAX_COMPUTE_UNITS = 0x1002,
  DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
  DEVICE_ADDRESS_BITS = 0x100d,
  DEVICE_SINGLE_FP_CONFIG = 0x101b,
  DEVICE_GLOBAL_MEM_CACHE_SIZE = 0x101e,
  DEVICE_GLOBAL_MEM_SIZE = 0x101f,
  DEVICE_LOCAL_MEM_SIZE = 0x1023,
  DEVICE_NAME = 0x102b,
  DEVICE_EXTENSIONS = 0x1030,
  DEVICE_HOST_UNIFIED_MEMORY = 0x1035,
  DEVICE_IL_VERSION = 0x105b,
  DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT = 0x1069,
  FP_DENORM = 1,
  PROGRAM_BUILD_LOG = 0x1183,
  KERNEL_WORK_GROUP_SIZE = 0x11b0,
  KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL = 0x4200,
  KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL = 0x4201,
  KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL = 0x4202,
};

#define CORE(Result, name, parameters) inline Result(*name) parameters;
#define EXTENSION CORE
#include "backends/opencl/functions.def"
#undef CORE
#undef EXTENSION

// Gives the loader's folder, or throws Unavailable.
std::string load();
// The extensions then are this driver's.
void use_driver(Driver driver);

std::vector<Driver> drivers();
std::vector<Device> devices_of(Driver driver);

// Zero if the device does not know.
uint64_t number_of(Device device, uint32_t property);

// The answer of one of the Get...Info functions.
template <class Query, class... Subject> std::string text_of(Query query, Subject... subject) {
  size_t size = 0;
  query(subject..., 0, nullptr, &size);
  std::string text(size, '\0');
  query(subject..., size, text.data(), nullptr);
  return text.c_str();
}

bool has_extension(Device device, const char *name);

// Throws a Failure unless the status is success.
void check(Status status, const char *action);

}  // namespace scalepy::opencl::cl
