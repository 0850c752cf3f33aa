// The environment variables that configure the emulator, read once.
#pragma once

#include <string>
#include <vector>

#include "machine/gpu_model.h"
#include "machine/support.h"

namespace emulator {

struct Settings {
  std::vector<const GpuModel *> gpus;
  std::string llvm_library;
  std::string counts_file;   // Empty when nobody asked for instruction counts.
  std::string cache_folder;  // Empty when nothing is to be kept.
  unsigned threads;
  double deadlock_seconds;  // Zero turns the watchdog off.
  bool strict;
  bool has_hmm, has_wave_sync;

  // These are for `scalepy check`, `profile` and `debug` to set.
  enum class Tool { kNone, kCheck, kProfile, kDebug } tool;
  std::string journal;
  bool checks_initialisation;
  Dimensions debugged_thread, debugged_block;
};

const Settings &settings();

// Ends the process if there is none. `variable` is where the name came from.
const GpuModel *model_named(std::string_view name, const std::string &variable);

}  // namespace emulator
