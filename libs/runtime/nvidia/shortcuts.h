// Ways to do a call's work faster than NVIDIA's driver does. Each part puts its functions into the tables.
#pragma once

#include "core/backend.h"

namespace scalepy::nvidia {

// NVIDIA's own functions, after cuInit.
struct Vendor : Drivers {
  Vendor();
  bool present = false;
  CUresult status = CUDA_SUCCESS;
  int version = 0;
};
const Driver &real(int table = 0);

// True if nothing in the process can create a stream, and so nothing can capture one.
bool has_single_stream();

void add_early_context(Drivers &drivers);
void add_staged_copies(Drivers &drivers);
void add_spare_blocks(Drivers &drivers);
void add_merged_launches(Drivers &drivers);

// Waits for the thread of start_early, if there is one.
void finish_early_start();
// Makes the current context's buffers for staged copies, which otherwise wait until they are worth their
// cost.
void prepare_staging();
// Tells add_merged_launches what a module that was just loaded holds.
void note_kernels(CUmodule module, const std::vector<std::string> &names);

}  // namespace scalepy::nvidia
