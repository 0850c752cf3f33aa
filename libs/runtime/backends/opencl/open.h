// OpenCL devices that take SPIR-V, through the ICD loader.
#pragma once

#include "interface/platform.h"

namespace scalepy::opencl {

// Throws Unavailable if there is no usable device. Only GPUs count, unless the user has asked for OpenCL.
gpu::Platform &open();

}  // namespace scalepy::opencl
