// Finds the ways into a copy of NVIDIA's runtime that was linked into a file. Symbols are not needed.
#pragma once

#include <map>
#include <string>

#include "loader/elf_file.h"

namespace scalepy::loader {

struct StaticRuntime {
  // The function that loads the driver. Every way into the runtime that needs a GPU passes through it.
  Address starter = 0;
  int version = 0;                                // as cudaRuntimeGetVersion gives it
  std::map<std::string_view, Address> functions;  // those that are known for certain
  std::string obstacle;                           // why it cannot be replaced, if it cannot
};

// A copy that cannot even be located has no `starter`.
std::vector<StaticRuntime> find_static_runtimes(const ElfFile &file);

}  // namespace scalepy::loader
