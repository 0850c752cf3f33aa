#include "backends/opencl/api.h"

#include "interface/backend.h"
#include "os/process.h"
#include "os/system.h"

namespace scalepy::opencl::cl {

std::string load() {
  const std::string chosen(os::setting("SCALEPY_OPENCL_LIBRARY"));
  void *const library = open_library(chosen.empty() ? "libOpenCL.so.1" : chosen.c_str());
  if (!library) {
    throw Unavailable{"its loader cannot be loaded (" + loading_error() +
                      "); install it, or name it in SCALEPY_OPENCL_LIBRARY"};
  }
#define CORE(Result, name, parameters) \
  if (!find_symbol(library, "cl" #name, name)) throw Unavailable{"its loader is too old to have cl" #name};
#define EXTENSION(...)
#include "backends/opencl/functions.def"
#undef CORE
#undef EXTENSION
  return folder_of(library);
}

void use_driver(Driver driver) {
#define CORE(...)
#define EXTENSION(Result, name, parameters)                                                                 \
  name =                                                                                                    \
      reinterpret_cast<decltype(name)>(GetExtensionFunctionAddressForPlatform(driver, "cl" #name "INTEL")); \
  if (!name) throw Unavailable{"its driver lacks cl" #name "INTEL"};
#include "backends/opencl/functions.def"
#undef CORE
#undef EXTENSION
}

std::vector<Driver> drivers() {
  uint32_t count = 0;
  GetPlatformIDs(0, nullptr, &count);
  std::vector<Driver> all(count);
  if (count) GetPlatformIDs(count, all.data(), nullptr);
  return all;
}

std::vector<Device> devices_of(Driver driver) {
  uint32_t count = 0;
  GetDeviceIDs(driver, DEVICE_TYPE_ALL, 0, nullptr, &count);
  std::vector<Device> all(count);
  if (count) GetDeviceIDs(driver, DEVICE_TYPE_ALL, count, all.data(), nullptr);
  return all;
}

uint64_t number_of(Device device, uint32_t property) {
  uint64_t number = 0;  // a narrower answer fills its low bytes
  GetDeviceInfo(device, property, sizeof number, &number, nullptr);
  return number;
}

bool has_extension(Device device, const char *name) {
  const std::string all = " " + text_of(GetDeviceInfo, device, DEVICE_EXTENSIONS) + " ";
  return all.find(" " + std::string(name) + " ") != std::string::npos;
}

void check(Status status, const char *action) {
  if (status == 0) return;
  fail(CUDA_ERROR_UNKNOWN, "OpenCL could not " + std::string(action) + ": error " + std::to_string(status));
}

}  // namespace scalepy::opencl::cl
