#include "cuda_x/common/library.h"

#include <set>

#include "abi/backend.h"

namespace scalepy::cuda_x {

void fail(Problem problem) { throw problem; }

void report_unsupported(const char *function, const char *reason) {
  static std::mutex mutex;
  static auto *const reported = new std::set<std::string>;
  std::lock_guard lock(mutex);
  if (!reported->insert(function).second) return;
  if (reason) {
    std::fprintf(stderr, "scalepy: %s is not supported with these arguments: %s\n", function, reason);
  } else {
    std::fprintf(stderr, "scalepy: %s is not supported, or not with these arguments\n", function);
  }
}

std::string setting(const char *variable) { return std::getenv(variable) ?: ""; }

void report_choice(const char *library, const char *choice) {
  if (setting("SCALEPY_LIBRARIES") == "report")
    std::fprintf(stderr, "scalepy: %s: using %s\n", library, choice);
}

bool is_on_nvidia() {
  const BackendInfo *const backend = __scalepyBackend();
  return backend && backend->name == std::string_view("nvidia");
}

}  // namespace scalepy::cuda_x
