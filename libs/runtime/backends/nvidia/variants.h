// Launches a kernel's variant in its place. docs/formats.md specifies their conditions.
//
// A variant is loaded with its kernel, is not among the module's functions, takes the kernel's settings, and
// is never seen in a graph.
#pragma once

#include "backends/nvidia/specialized_images.h"
#include "interface/driver.h"

namespace scalepy::nvidia {

// `own` begins as a copy of `vendor`, which lasts as long as the process.
void add_variants(const Drivers &vendor, Drivers &own);

// For every module that is loaded, since it may have the handle of one that went with its context.
void note_module(CUmodule module, Specialization *specialization);

}  // namespace scalepy::nvidia
