// Counts what each instruction of a launch does, for the page that `scalepy profile` writes.
#pragma once

#include "machine/launch.h"

namespace emulator {

std::unique_ptr<Tool> profiler_for(const Launch &launch);

}  // namespace emulator
