// Launches a block for which its kernel has too many registers.
//
// nvcc might have given the kernel fewer, and a program may count on that. So NVIDIA's driver compiles the
// module's PTX again with as many as fit. The copy uses the module's own global variables, and gets its
// constants before each launch.
#pragma once

#include "interface/driver.h"
#include "interface/fatbin.h"

namespace scalepy::nvidia {

// `own` begins as a copy of `vendor`, which lasts as long as the process.
void add_refitting(const Drivers &vendor, Drivers &own);

// For every module that is loaded, since it may have the handle of one that went with its context. `image` is
// null unless `binary` is one of our fat binaries.
void note_registers(CUmodule module, const void *binary, const fatbin::Image *image);

}  // namespace scalepy::nvidia
