// Tests a launch against variants' conditions, which docs/formats.md specifies.
#pragma once

#include "backends/nvidia/launch_words.h"
#include "interface/driver.h"

namespace scalepy::nvidia {

class Occasion {
 public:
  Occasion(const Driver &driver, Words words) : driver_(driver), words_(words) {}

  bool fits(const fatbin::Variant &variant);

 private:
  struct Extent {
    CUdeviceptr start = 0;
    size_t size = 0;
  };

  bool holds(const fatbin::Condition &condition);
  bool is_outside(size_t word, size_t others_word, bool goes_back);
  CUdeviceptr pointer_at(size_t word) const { return words_[word] | CUdeviceptr(words_[word + 1]) << 32; }
  Extent extent_at(CUdeviceptr pointer);
  Extent allocation_at(CUdeviceptr pointer) const;

  const Driver &driver_;
  Words words_;
  std::vector<Extent> extents_;
};

// Whatever is allocated by the time of the launch.
bool always_fits(Words words, const fatbin::Variant &variant);

}  // namespace scalepy::nvidia
