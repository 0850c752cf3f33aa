// What the fat binaries that the program has registered have code for. Most register before cuInit.
#pragma once

#include <set>
#include <vector>

#include "interface/fatbin.h"

namespace scalepy {

void note_binary(const void *wrapper);

// Without repeats.
std::vector<fatbin::Summary> noted_images();

// Those that the compiler can make variants from.
std::set<uint64_t> noted_sources();

// The lowest that their code for other vendors than NVIDIA was built for, so that the program takes no path
// that one of them compiled out. 0 if none of them minds.
unsigned built_capability();

// If not, a GPU offers only the shared memory that it has.
bool all_code_can_spill();

}  // namespace scalepy
