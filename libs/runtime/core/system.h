// Functions of the C library, found at run time. The program's list of imports then shows only its own use of
// them, which is what decides whether it may start early.
#pragma once

#include <dlfcn.h>

namespace scalepy {

template <class Function> Function *system_function(const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_DEFAULT, name));
}

inline void *open_library(const char *name, int flags = RTLD_NOW | RTLD_LOCAL) {
  return system_function<decltype(dlopen)>("dlopen")(name, flags);
}

}  // namespace scalepy
