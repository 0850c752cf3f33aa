// Finds the ways into a copy of NVIDIA's runtime that was linked into a file. Symbols are not needed.
#pragma once

#include <map>
#include <string>

#include "loader/elf_file.h"

namespace scalepy::loader {

struct StaticRuntime {
  // The function that starts the runtime. Every way in calls it before anything is asked of the driver.
  Address starter = 0;
  int version = 0;  // as cudaRuntimeGetVersion gives it
  // Those that are known for certain. Empty if `obstacle` says why the runtime cannot be replaced.
  std::map<std::string_view, Address> functions;
  std::string obstacle;
};

// A copy that cannot even be located has no `starter`.
std::vector<StaticRuntime> find_static_runtimes(const ElfFile &file);

}  // namespace scalepy::loader
