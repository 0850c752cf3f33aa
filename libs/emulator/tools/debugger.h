// Lets the host's own debugger follow one thread of each launch.
//
// The compiler makes a *mirror* of the device code for the host: functions with the same debug information,
// which hold the same variables and do nothing (scalepy/backends/amd/mirror.py). A host thread runs them in
// step with the chosen thread's probes, and its variables are copied in before each line and back after it.
#pragma once

#include "machine/launch.h"

namespace emulator {

// Null if the kernel has no mirror.
std::unique_ptr<Tool> debugger_for(const Launch &launch);

}  // namespace emulator
