#include "os/process.h"

#include <glob.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <list>

namespace scalepy::os {
namespace {

constinit bool was_forked = false;

class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_);
  }
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_;
};

}  // namespace

std::string_view setting(const char *name) { return std::getenv(name) ?: ""; }

void notice_forks() {
  pthread_atfork(nullptr, nullptr, [] { was_forked = true; });
}

bool is_forked_child() { return was_forked; }

std::thread start_thread(std::function<void()> body) {
  const BlockedSignals inherited;
  return std::thread(std::move(body));
}

std::vector<std::string> find_paths(const std::string &folder, const char *pattern) {
  std::string escaped;
  for (const char letter : folder) {
    if (std::strchr("*?[\\", letter)) escaped += '\\';
    escaped += letter;
  }
  glob_t matches{};
  glob((escaped + '/' + pattern).c_str(), 0, nullptr, &matches);
  std::vector<std::string> paths(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  globfree(&matches);
  std::ranges::sort(
      paths, [](const auto &one, const auto &other) { return strverscmp(one.c_str(), other.c_str()) > 0; });
  return paths;
}

Access access_to_device(const char *path) {
  if (access(path, F_OK) != 0) return Access::absent;
  return access(path, R_OK | W_OK) == 0 ? Access::granted : Access::denied;
}

// setenv could free the list under another thread's getenv, so this puts a lasting copy in its place.
DefaultSettings::DefaultSettings(const std::vector<const char *> &entries) : original_(environ) {
  static auto &copies = *new std::list<std::vector<char *>>;
  std::vector<char *> &copy = copies.emplace_back();
  for (char **variable = original_; variable && *variable; ++variable) copy.push_back(*variable);
  for (const char *entry : entries) {
    const std::string name(entry, std::strcspn(entry, "="));
    if (std::getenv(name.c_str())) continue;
    names_.push_back(name);
    copy.push_back(const_cast<char *>(entry));
  }
  copy.push_back(nullptr);
  environ = extended_ = copy.data();
}

DefaultSettings::~DefaultSettings() {
  if (environ == extended_) {
    environ = original_;
  } else {  // something has added a variable meanwhile
    for (const std::string &name : names_) unsetenv(name.c_str());
  }
}

}  // namespace scalepy::os
