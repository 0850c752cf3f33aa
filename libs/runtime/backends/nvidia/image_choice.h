// Which of a fat binary's images an NVIDIA GPU runs.
#pragma once

#include <cstdlib>

#include "interface/fatbin.h"

namespace scalepy::nvidia {

// Higher is better, and 0 means that a GPU of this capability cannot run the image.
//
// The target's name decides, not the capability that the source saw. A cubin runs on later minor versions of
// its architecture, and PTX on any later GPU. A target that ends in "a" runs on that GPU only, and one that
// ends in "f" on its family. A cubin is best, then the newest target, then the most specific.
inline int rank(const fatbin::Image &image, unsigned gpu, bool allows_cubins = true) {
  const bool cubin = image.kind == fatbin::Kind::cubin;
  if (cubin ? !allows_cubins : image.kind != fatbin::Kind::ptx) return 0;
  const unsigned long built_for =
      std::strtoul(image.target.c_str() + image.target.find('_') + 1, nullptr, 10);
  const bool specific = image.target.ends_with('a'), family = image.target.ends_with('f');
  if (built_for > gpu || (specific && built_for != gpu)) return 0;
  if ((cubin || family) && built_for / 10 != gpu / 10) return 0;
  return cubin * 10000 + built_for * 4 + specific * 2 + family;
}

}  // namespace scalepy::nvidia
