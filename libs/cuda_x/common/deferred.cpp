// Serves a program that was linked before its library was built: the first call has scalepy build that as a
// shared library. Nothing here needs CUDA's runtime, so the program's choice of one stands.
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cuda_x/common/binding.h"

namespace scalepy::cuda_x {

struct Deferred {
  const char *command;  // for a shell. It prints the library's path and a zero.
  void *opened;
};

namespace {

// As the dynamic loader ends a program whose library is missing.
[[noreturn]] void give_up(const char *symbol, const char *reason) {
  fprintf(stderr, "scalepy: cannot load the library of %s: %s\n", symbol, reason);
  fflush(nullptr);
  _exit(127);
}

// The command's status is not asked for, since a program that ignores SIGCHLD gets none.
void *build_and_open(const char *command, const char *symbol) {
  FILE *const output = popen(command, "re");
  char *path = nullptr;
  size_t room = 0;
  if (!output || getdelim(&path, &room, '\0', output) <= 0) {
    give_up(symbol,
            "scalepy did not build it. For a program that needs no scalepy, link under `scalepy env`");
  }
  pclose(output);
  void *const opened = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!opened) give_up(symbol, dlerror());
  free(path);
  return opened;
}

}  // namespace

extern "C" void *scalepy_resolve_deferred(Function<Deferred> &function) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  Deferred &library = *function.library;
  pthread_mutex_lock(&mutex);
  if (!library.opened) library.opened = build_and_open(library.command, function.symbol);
  pthread_mutex_unlock(&mutex);
  void *const target = dlsym(library.opened, function.symbol);
  if (!target) give_up(function.symbol, dlerror());
  function.target = target;
  return target;
}

}  // namespace scalepy::cuda_x
