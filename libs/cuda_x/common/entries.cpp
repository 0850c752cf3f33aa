// Decides, at its first call, where each function of a library goes.
#include "cuda_x/common/entries.h"

#include <dlfcn.h>
#include <link.h>

#include <new>
#include <sstream>

#include "cuda_x/common/binding.h"

namespace scalepy::cuda_x {
namespace {

// Our shared libraries have NVIDIA's names.
bool is_this_binary(void *opened) {
  Dl_info unused;
  link_map *ours = nullptr, *theirs = nullptr;
  dladdr1(reinterpret_cast<void *>(is_this_binary), &unused, reinterpret_cast<void **>(&ours),
          RTLD_DL_LINKMAP);
  dlinfo(opened, RTLD_DI_LINKMAP, &theirs);
  return ours == theirs;
}

void *open_nvidias(const Library &library) {
  if (setting("SCALEPY_LIBRARIES") == "own" || !is_on_nvidia()) return nullptr;
  std::istringstream sonames(library.sonames);
  for (std::string soname; sonames >> soname;) {
    for (const std::string folder : {"", "/usr/local/cuda/lib64/"}) {
      void *const opened = dlopen((folder + soname).c_str(), RTLD_LAZY | RTLD_LOCAL | RTLD_DEEPBIND);
      if (opened && !is_this_binary(opened)) return opened;
    }
  }
  return nullptr;
}

}  // namespace

extern "C" void *scalepy_resolve(Function<Library> &function) {
  Library &library = *function.library;
  std::call_once(library.opened, [&] {
    library.nvidia = open_nvidias(library);
    report_choice(library.name, library.nvidia ? "NVIDIA's library" : "scalepy's implementation");
  });
  void *target = library.nvidia ? dlsym(library.nvidia, function.symbol) : nullptr;
  if (!target && function.own) target = *function.own;
  if (!target) {
    report_unsupported(function.symbol);
    target = reinterpret_cast<void *>(library.refuse);
  }
  function.target = target;
  return target;
}

Problem attempt(const Library &library, const char *symbol, Callback<void> action) {
  try {
    require(!library.nvidia, Problem::not_supported);
    action();
    return Problem::none;
  } catch (Problem problem) {
    if (problem == Problem::not_supported) report_unsupported(symbol);
    return problem;
  } catch (Unsupported unsupported) {
    report_unsupported(symbol, unsupported.reason);
    return Problem::not_supported;
  } catch (const std::bad_alloc &) {
    return Problem::no_memory;
  }
}

}  // namespace scalepy::cuda_x
