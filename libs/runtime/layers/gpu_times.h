// Puts kernels, copies and fills on the timeline, with a track for each stream. Events time them, so it works
// on any back end.
#pragma once

#include "interface/backend.h"

namespace scalepy::timeline {

Layer add_gpu_times;

// Writes the spans of work that has ended.
void collect_gpu_times();

}  // namespace scalepy::timeline
