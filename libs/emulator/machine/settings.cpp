#include "machine/settings.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "machine/support.h"
#include "os/system.h"

namespace emulator {
namespace {

std::string variable(const char *name, const char *fallback = "") {
  const char *value = std::getenv(name);
  return value && *value ? value : fallback;
}

double number(const char *name, double fallback, double least, double most) {
  const std::string text = variable(name);
  if (text.empty()) return fallback;
  char *end;
  const double value = std::strtod(text.c_str(), &end);
  if (*end || !(value >= least && value <= most)) {
    stop(format("%s is '%s', but must be a number from %g to %g", name, text.c_str(), least, most));
  }
  return value;
}

Dimensions index(const char *name) {
  Dimensions result{};
  const std::string text = variable(name, "0,0,0");
  if (std::sscanf(text.c_str(), "%u,%u,%u", &result[0], &result[1], &result[2]) < 1)
    stop(format("%s is '%s', but must be like 5,0,0", name, text.c_str()));
  return result;
}

Settings::Tool tool() {
  using enum Settings::Tool;
  const std::string name = variable("SCALEPY_EMULATOR_TOOL");
  return name == "check" ? kCheck : name == "profile" ? kProfile : name == "debug" ? kDebug : kNone;
}

Settings read_settings() {
  Settings result;
  const std::string names = variable("SCALEPY_EMULATOR_GPU");
  for (std::string_view name : split(names, ','))
    result.gpus.push_back(model_named(name, "SCALEPY_EMULATOR_GPU"));
  if (result.gpus.size() > kMaxGpus) stop(format("at most %u GPUs can be emulated", kMaxGpus));
  result.llvm_library = variable("SCALEPY_LLVM_LIBRARY", "libLLVM.so.22.1");
  result.counts_file = variable("SCALEPY_EMULATOR_COUNTS");
  result.cache_folder = variable("SCALEPY_EMULATOR_CACHE");
  result.threads = number("SCALEPY_EMULATOR_THREADS", os::usable_cores(), 1, 1024);
  result.deadlock_seconds = number("SCALEPY_EMULATOR_DEADLOCK_SECONDS", 5, 0, 1e6);
  result.strict = number("SCALEPY_EMULATOR_STRICT", 0, 0, 1) != 0;
  result.has_hmm = number("SCALEPY_EMULATOR_HMM", 0, 0, 1) != 0;
  result.has_wave_sync = number("SCALEPY_EMULATOR_WAVE_SYNC", 1, 0, 1) != 0;
  result.tool = tool();
  result.journal = variable("SCALEPY_EMULATOR_JOURNAL");
  result.checks_initialisation = number("SCALEPY_EMULATOR_POISON", 0, 0, 1) != 0;
  result.debugged_thread = index("SCALEPY_EMULATOR_THREAD");
  result.debugged_block = index("SCALEPY_EMULATOR_BLOCK");
  return result;
}

}  // namespace

const GpuModel *model_named(std::string_view name, const std::string &variable) {
  std::string known;
  for (const GpuModel &model : kGpuModels) {
    if (model.name == name) return &model;
    known += " " + std::string(model.name);
  }
  stop(variable + " names '" + std::string(name) + "', but the emulated GPUs are:" + known);
}

const Settings &settings() {
  static const Settings &instance = *new Settings(read_settings());
  return instance;
}

}  // namespace emulator
