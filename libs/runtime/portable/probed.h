// Code with probes, for the emulator's checker and debugger.
#pragma once

#include "portable/devices.h"

namespace scalepy::portable {

// A fat binary to load in place of one of ours, built from the bitcode that -lineinfo and -G leave in it.
// Empty unless SCALEPY_PROBES asks for that, and it can be done.
std::string with_probes(const void *binary, const Device &device);

}  // namespace scalepy::portable
