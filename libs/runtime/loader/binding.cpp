#include "loader/binding.h"

#include <driver_types.h>

#include <cstdio>
#include <map>
#include <mutex>

#include "abi/newest_runtime.h"
#include "os/command.h"
#include "os/late_binding.h"
#include "os/system.h"

asm(R"(
  .pushsection .text
  .globl scalepy_bind_stand_in
  .type scalepy_bind_stand_in, @function
scalepy_bind_stand_in:
  jmp scalepy_bind
  .popsection
)");

namespace scalepy::loader {
namespace {

// The command builds the library if the cache lacks it, and tells the user so.
std::string path_of_own(const std::string &soname) {
  const Workspace workspace;
  const std::string targets = std::getenv("SCALEPY_STAND_IN_TARGETS") ?: "";
  const auto outcome = workspace.run({"stage", "stand-in", soname, targets, workspace.path("path")},
                                     Workspace::Messages::shown);
  const std::string path = workspace.read("path");
  if (path.empty()) stop("cannot stand in for " + soname + (outcome.started ? "" : ": " + outcome.log));
  return path;
}

void *open_or_stop(const std::string &name) {
  void *const library = open_for_program(name.c_str());
  if (!library) stop(loading_error());
  return library;
}

void *own_library(const std::string &soname) {
  // No lock is held while a library loads: the loader has its own, under which constructors may call us.
  static auto &mutex = *new std::mutex;
  static auto &paths = *new std::map<std::string, std::string>;
  std::unique_lock lock(mutex);
  if (!paths.contains(soname)) paths[soname] = path_of_own(soname);
  const std::string path = paths[soname];
  lock.unlock();
  return open_or_stop(path);
}

void *runtime_function(const Binding &binding) {
  void *const library = open_or_stop(binding.soname);
  if (decltype(&__scalepyShared) shared; find_symbol(library, "__scalepyShared", shared))
    newest_runtime(shared) = std::max(newest_runtime(shared).load(), binding.runtime_version);
  if (void *const function = find_version(library, binding.symbol, binding.soname)) return function;
  std::fprintf(stderr, "scalepy: %s is not supported\n", binding.symbol);
  return reinterpret_cast<void *>(+[] { return cudaErrorNotSupported; });
}

}  // namespace

void stop(const std::string &message) {
  std::fprintf(stderr, "scalepy: error: %s\n", message.c_str());
  _exit(1);
}

extern "C" [[gnu::used, gnu::visibility("hidden")]] void *scalepy_bind_target(Binding &binding) {
  if (binding.refusal) stop(binding.refusal);
  void *function = nullptr;
  if (binding.runtime_version != 0)
    function = runtime_function(binding);
  else if (!find_symbol(own_library(binding.soname), binding.symbol, function))
    stop(loading_error());
  return binding.target = function;
}

}  // namespace scalepy::loader
