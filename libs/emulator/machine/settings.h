// The environment variables that configure the emulator, read once.
#pragma once

#include <string>
#include <vector>

#include "machine/gpu_model.h"

namespace emulator {

struct Settings {
  std::vector<const GpuModel *> gpus;
  std::string llvm_library;
  std::string counts_file;  // Empty when nobody asked for instruction counts.
  unsigned threads;
  double deadlock_seconds;  // Zero turns the watchdog off.
  bool strict;
};

const Settings &settings();

}  // namespace emulator
