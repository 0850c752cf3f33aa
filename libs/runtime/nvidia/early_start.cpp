// Starting the driver and creating a context take a fifth of a second. A thread does both while the program
// reads its input, unless the program could tell the difference.
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <thread>

#include "core/handles.h"
#include "core/system.h"
#include "nvidia/shortcuts.h"

namespace scalepy::nvidia {
namespace {

// A child cannot use a driver that its parent started. The driver reads the environment and opens files
// once. And the constructor of a library that is being loaded must not wait for a thread that loads another.
constexpr std::string_view risky_imports[] = {"fork",   "daemon",    "clone",       "system",  "popen",
                                              "execv",  "execvp",    "execve",      "execl",   "execlp",
                                              "setenv", "putenv",    "clearenv",    "unshare", "setuid",
                                              "chroot", "closefrom", "close_range", "dlopen",  "dlmopen"};
// These make such calls only when the program asks them to.
constexpr std::string_view quiet_libraries[] = {"linux-vdso.", "ld-linux", "libc.",          "libm.",
                                                "libdl.",      "librt.",   "libpthread.",    "libstdc++.",
                                                "libgcc_s.",   "libgomp.", "libscalepy_cuda"};

struct Survey {
  const void *binary;
  bool binary_in_executable = false, has_risky_import = false, has_other_libraries = false;
};

std::string_view dynamic_names(const dl_phdr_info &file, const ElfW(Phdr) & segment) {
  uintptr_t start = 0, size = 0;
  for (auto *entry = reinterpret_cast<const ElfW(Dyn) *>(file.dlpi_addr + segment.p_vaddr); entry->d_tag;
       entry++) {
    if (entry->d_tag == DT_STRTAB) start = entry->d_un.d_ptr;
    if (entry->d_tag == DT_STRSZ) size = entry->d_un.d_val;
  }
  return {reinterpret_cast<const char *>(start < file.dlpi_addr ? start + file.dlpi_addr : start), size};
}

int survey_file(dl_phdr_info *file, size_t, void *state) {
  Survey &survey = *static_cast<Survey *>(state);
  const std::string_view name = basename(file->dlpi_name);
  if (std::ranges::any_of(quiet_libraries, [&](auto quiet) { return name.starts_with(quiet); })) return 0;
  survey.has_other_libraries |= !name.empty();
  for (const auto &segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
    const uintptr_t offset = to_address(survey.binary) - file->dlpi_addr - segment.p_vaddr;
    survey.binary_in_executable |= name.empty() && offset < segment.p_memsz;
    if (segment.p_type != PT_DYNAMIC) continue;
    // The linker stores a name that ends another only once, so nothing marks where one begins.
    for (const std::string_view import : risky_imports)
      survey.has_risky_import |= dynamic_names(*file, segment).find(std::string(import) + '\0') != name.npos;
  }
  return 0;
}

struct Early {
  std::mutex mutex;
  std::thread thread;
};
// The reference that keeps the early context alive until the program takes its own.
constinit std::atomic<bool> holds_context = false;
constinit std::atomic<bool> single_stream = false;
// Each hardware queue adds to the time to create and destroy a context.
char one_queue[] = "CUDA_DEVICE_MAX_CONNECTIONS=1";

// With several GPUs nobody knows yet which is wanted.
void create_context() {
  int count, mode;
  CUcontext context;
  if (!the<Vendor>().present || the<Vendor>().status || real().DeviceGetCount(&count) || count != 1) return;
  if (real().DeviceGetAttribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, 0) || mode != CU_COMPUTEMODE_DEFAULT)
    return;
  if (real().DevicePrimaryCtxRetain(&context, 0)) return;
  holds_context = true;
  if (real().CtxSetCurrent(context) == CUDA_SUCCESS) attempt(prepare_staging);
}

void launch_thread() {
  if (single_stream && !std::getenv("CUDA_DEVICE_MAX_CONNECTIONS"))
    system_function<decltype(putenv)>("putenv")(one_queue);
  // The program may yet block signals in order to wait for them, which must hold in every thread.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  attempt([] {
    the<Early>().thread = std::thread([] {
      create_context();
      one_queue[0] = '_';  // so that no child inherits it; unsetenv is not safe beside other threads
    });
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // The main thread's objects are destroyed before the exit handlers that the driver is about to register.
  static thread_local struct Waiter {
    ~Waiter() { finish_early_start(); }
  } waiter;
}

void drop_early_reference() {
  if (holds_context.exchange(false)) real().DevicePrimaryCtxRelease(0);
}

void retain_context(CUcontext *context, CUdevice device) {
  check(real().DevicePrimaryCtxRetain(context, device));
  drop_early_reference();
}

void reset_context(CUdevice device) {
  drop_early_reference();
  check(real().DevicePrimaryCtxReset(device));
}

void get_context_state(CUdevice device, unsigned *flags, int *active) {
  check(real().DevicePrimaryCtxGetState(device, flags, active));
  if (holds_context) set_if_given(active, 0);
}

}  // namespace

void start_early(const void *binary, bool may_use_streams) {
  static constinit std::atomic<bool> asked = false;
  if (asked.exchange(true) || !shortcuts_allowed() || access("/dev/nvidiactl", F_OK) != 0) return;
  const char *backend = std::getenv("SCALEPY_BACKEND");
  if (backend && std::strcmp(backend, "nvidia") != 0) return;
  Survey survey{binary};
  dl_iterate_phdr(survey_file, &survey);
  if (!survey.binary_in_executable || survey.has_risky_import) return;
  single_stream = !may_use_streams && !survey.has_other_libraries;
  launch_thread();
}

bool has_single_stream() { return single_stream; }

void finish_early_start() {
  std::lock_guard lock(the<Early>().mutex);
  if (the<Early>().thread.joinable()) the<Early>().thread.join();
}

void add_early_context(Drivers &drivers) {
  for (Driver &table : drivers.tables) {
    table.DevicePrimaryCtxRetain = guarded<retain_context>;
    table.DevicePrimaryCtxReset = guarded<reset_context>;
    table.DevicePrimaryCtxGetState = guarded<get_context_state>;
  }
}

}  // namespace scalepy::nvidia
