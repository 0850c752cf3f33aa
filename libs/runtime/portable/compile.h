// PTX that a program loads or links while it runs. The scalepy command compiles it, and caches the result.
#pragma once

#include <map>
#include <optional>

#include "interface/backend.h"
#include "portable/devices.h"

namespace scalepy::portable {

// A large module is compiled in parts, each when it is first needed. No two parts share a variable.
struct Outline {
  std::string key;     // the module's name in the cache
  std::string source;  // from which the parts are compiled
  unsigned part_count = 0;
  std::map<std::string, unsigned> kernels, variables;  // the part that holds each
  std::vector<std::string> managed_variables;
};

// A fat binary for the whole of a module, or else its outline.
struct Compiled {
  std::string binary;
  Outline outline;
};

// `image` is PTX, or a file of NVIDIA's that holds some. Writes the logs that `options` ask for.
Compiled compile_module(std::string_view image, const Device &device, JitOptions options);

// Gives a fat binary for each, and works on them in parallel.
std::vector<std::string> compile_parts(const Outline &outline, const std::vector<unsigned> &parts,
                                       const Device &device);

}  // namespace scalepy::portable
