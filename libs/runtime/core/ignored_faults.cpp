#include "core/ignored_faults.h"

#include <sysexits.h>

#include "core/core.h"
#include "interface/failure.h"
#include "os/process.h"

namespace scalepy {
namespace {

struct Fault {
  std::atomic<int> error = 0;
  std::atomic<bool> is_examined = false;
};

// The same for all copies of the runtime.
Fault &fault() {
  return *static_cast<Fault *>(core().shared("fault", []() -> void * { return new Fault; }));
}

bool is_fault(int error) {
  return error == CUDA_ERROR_ILLEGAL_ADDRESS || error == CUDA_ERROR_ASSERT ||
         (error >= CUDA_ERROR_HARDWARE_STACK_ERROR && error <= CUDA_ERROR_LAUNCH_FAILED);
}

void at_exit(int status, void *) {
  if (status != 0 || os::is_forked_child()) return;
  // Any call that needs the context tells of a fault, and this one waits for nothing.
  size_t unused;
  note_error_returned(driver().CtxGetLimit(&unused, CU_LIMIT_STACK_SIZE));
  if (fault().error == 0 || fault().is_examined) return;
  explain(std::string("a kernel failed with ") + find_error(fault().error)->runtime_name +
          ", which the program ignored; SCALEPY_FAIL_ON_FAULT=0 allows that");
  // The C library goes on with the handlers that are left.
  std::exit(EX_SOFTWARE);
}

}  // namespace

void watch_for_ignored_faults() {
  if (os::setting("SCALEPY_FAIL_ON_FAULT") != "1") return;
  os::notice_forks();
  on_exit(at_exit, nullptr);
}

void note_error_returned(int error) {
  if (is_fault(error)) fault().error = error;
}

void note_error_examined(int error) {
  if (is_fault(error)) fault().is_examined = true;
}

}  // namespace scalepy
