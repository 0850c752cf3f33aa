// The checker, as the rest of the emulator sees it. The runtime's side is libs/abi/checker.h.
#pragma once

#include "machine/launch.h"

namespace emulator::check {

struct Work;

// The launch that this thread is queueing for the runtime, if it is doing that.
Work *work_being_queued();
std::unique_ptr<Tool> tool_for(const Launch &launch, Work *work);

}  // namespace emulator::check
