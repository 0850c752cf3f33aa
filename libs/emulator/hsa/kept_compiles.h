// In every process HIP compiles its own kernels for copies and fills, which takes longer than most tests do.
// This keeps the results of its compiler, comgr, in the folder that SCALEPY_EMULATOR_CACHE names.
#pragma once

namespace emulator {

// Call before HIP looks comgr's functions up.
void keep_compiles();

}  // namespace emulator
