#include "cuda_x/nvJitLink/nvidias_ir.h"

#include <fcntl.h>
#include <nvJitLink.h>

#include <cstring>

#include "runtime/os/system.h"

namespace scalepy::cuda_x::nvjitlink {
namespace {

void *open_nvidias_linker() {
  void *const compiler = loaded_library("libnvvm.so.4");
  if (!compiler) return nullptr;
  // Where it lies in NVIDIA's wheels, toolkit and conda packages.
  for (const char *folder : {"/", "/../../lib64/", "/../../lib/", "/../../../nvjitlink/lib/"}) {
    for (const char *name : {"libnvJitLink.so.13", "libnvJitLink.so.12"}) {
      // Under `scalepy run` its name leads to this library, so it is opened by a descriptor.
      const int file = open((folder_of(compiler) + folder + name).c_str(), O_RDONLY | O_CLOEXEC);
      if (file < 0) continue;
      return open_library(("/proc/self/fd/" + std::to_string(file)).c_str(), RTLD_NOW | RTLD_DEEPBIND);
    }
  }
  return nullptr;
}

void *nvidias_linker() {
  static void *const library = open_nvidias_linker();
  return library;
}

template <class Function> Function *function_of_linker(const char *name) {
  Function *function;
  require(find_symbol(nvidias_linker(), name, function), Problem::failed);
  return function;
}
#define NVIDIAS(name) function_of_linker<decltype(name)>(#name)

bool link(nvJitLinkHandle handle, const std::vector<std::string> &inputs, std::string &ptx) {
  for (const std::string &input : inputs) {
    if (NVIDIAS(nvJitLinkAddData)(handle, NVJITLINK_INPUT_LTOIR, input.data(), input.size(), "LTO"))
      return false;
  }
  size_t size;
  if (NVIDIAS(nvJitLinkComplete)(handle) || NVIDIAS(nvJitLinkGetLinkedPtxSize)(handle, &size)) return false;
  ptx.resize(size);
  return NVIDIAS(nvJitLinkGetLinkedPtx)(handle, ptx.data()) == NVJITLINK_SUCCESS;
}

}  // namespace

bool can_read_nvidias_ir() { return nvidias_linker() != nullptr; }

Linked ptx_of_nvidias_ir(const std::vector<std::string> &inputs, const std::vector<std::string> &options) {
  // Its cache is the driver's, which is not NVIDIA's here.
  std::vector<const char *> words = {"-ptx", "-no-cache"};
  for (const std::string &option : options) {
    if (option != "-no-cache") words.push_back(option.c_str());
  }
  nvJitLinkHandle handle = nullptr;
  Linked result;
  if (NVIDIAS(nvJitLinkCreate)(&handle, words.size(), words.data()) || !link(handle, inputs, result.image)) {
    size_t size = 0;
    NVIDIAS(nvJitLinkGetErrorLogSize)(handle, &size);
    result = {"", std::string(size + 1, '\0')};
    NVIDIAS(nvJitLinkGetErrorLog)(handle, result.log.data());
  }
  NVIDIAS(nvJitLinkDestroy)(&handle);
  result.image.resize(std::strlen(result.image.c_str()));
  result.log.resize(std::strlen(result.log.c_str()));
  return result;
}

}  // namespace scalepy::cuda_x::nvjitlink
