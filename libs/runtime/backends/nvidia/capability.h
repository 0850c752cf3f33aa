// The compute capability of the current context's GPU.
#pragma once

#include "interface/driver.h"
#include "interface/failure.h"

namespace scalepy::nvidia {

inline unsigned current_capability(const Driver &driver) {
  CUdevice device;
  int major, minor;
  check(driver.CtxGetDevice(&device));
  check(driver.DeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  check(driver.DeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
  return major * 10 + minor;
}

}  // namespace scalepy::nvidia
