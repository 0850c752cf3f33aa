#include "os/background.h"

#include <cxxabi.h>
#include <poll.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <cstdio>
#include <memory>

#include "os/process.h"

// ThreadSanitizer takes each call of the usual name for a fork.
extern "C" int __clone(int (*body)(void *), void *stack, int flags, void *argument, ...);
extern "C" void *__dso_handle;

namespace scalepy::os {
namespace {

using OpenFile = std::unique_ptr<FILE, int (*)(FILE *)>;

constexpr long close_range_call = 436;  // older C libraries lack it
constexpr size_t keeper_stack_bytes = 256 << 10;

// As toolchain/folders.py chooses it.
std::string standard_cache_folder() {
  if (const std::string chosen(setting("SCALEPY_CACHE")); !chosen.empty()) return chosen;
  if (const std::string base(setting("XDG_CACHE_HOME")); !base.empty()) return base + "/scalepy";
  return std::string(setting("HOME")) + "/.cache/scalepy";
}

// In a container with a quota, time on an idle processor is taken from the program too.
bool has_small_quota() {
  double quota, period;
  return std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota < 2 * period;
}

// A debugger would take the keeper for one of the program's threads.
bool is_traced() {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("TracerPid:")) return !line.ends_with("\t0");
  }
  return false;
}

struct Errand {
  std::vector<char *> words, variables;
  int lifeline;
  posix_spawnattr_t attributes = {};
};

// A child that starts a program is seen by `wait`, and one that is given away may never be collected. So a
// keeper stands between, which starts none. It shares the program's memory, and must take no lock.
int keep(void *argument) {
  const Errand &errand = *static_cast<Errand *>(argument);
  if (syscall(SYS_dup2, errand.lifeline, 0) != 0 || syscall(close_range_call, 1, ~0u, 0) != 0) return 1;
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    if (syscall(SYS_open, "/dev/null", O_WRONLY) != output) return 1;
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t child;
  if (posix_spawn(&child, errand.words[0], nullptr, &errand.attributes, errand.words.data(),
                  errand.variables.data()) != 0)
    return 1;
  // The kernel kills the command's group when the program's end of the socket closes.
  const sched_param priority{};
  pollfd closed = {0, POLLIN, 0};
  if (fcntl(0, F_SETOWN, -child) != 0 || fcntl(0, F_SETSIG, SIGKILL) != 0 ||
      fcntl(0, F_SETFL, O_ASYNC) != 0 || syscall(SYS_poll, &closed, 1, 0) != 0 ||
      sched_setscheduler(child, SCHED_IDLE, &priority) != 0)
    syscall(SYS_kill, -child, SIGKILL);
  while (syscall(SYS_wait4, -1, nullptr, 0, nullptr) > 0) continue;
  return 0;
}

}  // namespace

std::string cache_folder() {
  if (getauxval(AT_SECURE)) return "";  // the environment is a less privileged user's
  std::error_code ignored;
  const std::string folder = std::filesystem::absolute(standard_cache_folder(), ignored);
  struct stat status;
  const bool is_own = stat(folder.c_str(), &status) == 0 && status.st_uid == geteuid();
  return is_own && !(status.st_mode & S_IWOTH) ? folder : "";
}

std::optional<std::string> read_own_file(const std::string &path) {
  const OpenFile file(std::fopen(path.c_str(), "rbe"), std::fclose);
  struct stat status;
  if (!file || fstat(fileno(file.get()), &status) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH))
    return std::nullopt;
  std::string contents(status.st_size, '\0');
  contents.resize(std::fread(contents.data(), 1, contents.size(), file.get()));
  return contents;
}

bool replace_own_file(const std::string &path, std::string_view contents) {
  std::string partial = path + ".XXXXXX";
  const int file = mkostemp(partial.data(), O_CLOEXEC);
  if (file < 0) return false;
  const bool is_written = write(file, contents.data(), contents.size()) == ssize_t(contents.size());
  if (close(file) == 0 && is_written && rename(partial.c_str(), path.c_str()) == 0) return true;
  unlink(partial.c_str());
  return false;
}

Background::Background() {
  if (!has_small_quota() && !is_traced()) socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, lifeline_);
}

void Background::run(ScalepyCommand &command) const {
  if (lifeline_[0] < 0) return;
  Errand errand{command.words(), command.variables(), lifeline_[1]};
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_init(&errand.attributes);
  posix_spawnattr_setsigdefault(&errand.attributes, &all);
  posix_spawnattr_setsigmask(&errand.attributes, &none);
  posix_spawnattr_setflags(&errand.attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  std::vector<char> stack(keeper_stack_bytes);
  // This thread only waits meanwhile, so the keeper can use its thread-local storage.
  const pid_t keeper = __clone(keep, stack.data() + stack.size(), CLONE_VM, &errand);
  while (keeper > 0 && syscall(SYS_wait4, keeper, nullptr, __WCLONE, nullptr) < 0 && errno == EINTR) continue;
  posix_spawnattr_destroy(&errand.attributes);
}

void Background::stop() const { shutdown(lifeline_[0], SHUT_RDWR); }

void at_own_exit(void (*action)()) {
  using Task = std::pair<void (*)(), pid_t>;
  const auto run = [](void *argument) {
    const std::unique_ptr<Task> task(static_cast<Task *>(argument));
    if (getpid() == task->second) task->first();
  };
  __cxxabiv1::__cxa_atexit(run, new Task(action, getpid()), &__dso_handle);
}

}  // namespace scalepy::os
