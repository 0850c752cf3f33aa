#include "os/teardown.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <utility>

#include "os/process.h"

namespace scalepy::os {
namespace {

const void *abandoned_library;
int exit_status;
// The frames that were left behind stay on the stack.
int frames_left_behind = 0;
bool was_inside = false;

const void *library_of(const void *address) {
  Dl_info found;
  return dladdr(address, &found) ? found.dli_fbase : nullptr;
}

void leave_if_stuck(int) {
  void *frames[256];
  const int depth = backtrace(frames, std::size(frames));
  const bool is_inside = std::any_of(frames, frames + std::max(depth - frames_left_behind, 0),
                                     [](void *frame) { return library_of(frame) == abandoned_library; });
  if (!std::exchange(was_inside, is_inside) || !is_inside) return;
  frames_left_behind = depth;
  was_inside = false;
  // The C library goes on with the handlers that are left.
  std::exit(exit_status);
}

void watch_exit(int status, void *) {
  exit_status = status;
  void *frame;
  backtrace(&frame, 1);  // The first call loads a library, which a signal's handler must not.
  const int signal = SIGRTMAX - 3;
  struct sigaction action = {};
  action.sa_handler = leave_if_stuck;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  sigaction(signal, &action, nullptr);
  start_thread([signal, exiting = pthread_self()] {
    do std::this_thread::sleep_for(std::chrono::milliseconds(200));
    while (pthread_kill(exiting, signal) == 0);
  }).detach();
}

}  // namespace

void abandon_teardown_of(const void *function) {
  abandoned_library = library_of(function);
  on_exit(watch_exit, nullptr);  // It runs next, and learns the status.
}

}  // namespace scalepy::os
