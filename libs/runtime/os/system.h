// Loading the vendors' libraries.
#pragma once

#include <dlfcn.h>

#include <climits>
#include <string>

namespace scalepy {

// Null if it cannot be loaded, and loading_error() says why.
inline void *open_library(const char *name, int flags = RTLD_NOW | RTLD_LOCAL) { return dlopen(name, flags); }
inline std::string loading_error() { return dlerror() ?: ""; }

// Among the program's own libraries, though the caller may be in the separate list of an auditor.
inline void *open_for_program(const char *name) { return dlmopen(LM_ID_BASE, name, RTLD_NOW | RTLD_LOCAL); }

// Null unless the process has it already.
inline void *loaded_library(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD); }

// Keeps dlclose from unloading a library. False if it has gone.
inline bool pin_library(const char *name) { return dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE); }

// Looks in a library and in those that it needs. A null library means the program and what it preloads.
template <class Pointer> bool find_symbol(void *library, const char *symbol, Pointer &found) {
  found = reinterpret_cast<Pointer>(dlsym(library ?: RTLD_DEFAULT, symbol));
  return found != nullptr;
}

inline void *find_version(void *library, const char *symbol, const char *version) {
  return dlvsym(library, symbol, version);
}

inline std::string folder_of(void *library) {
  char folder[PATH_MAX] = "";
  dlinfo(library, RTLD_DI_ORIGIN, folder);
  return folder;
}

}  // namespace scalepy
