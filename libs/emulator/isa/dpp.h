// Data-parallel primitives: modifiers that make a vector instruction take its first source from another lane.
#pragma once

#include <optional>

#include "isa/syntax.h"
#include "isa/wave.h"

namespace emulator {

class Dpp {
 public:
  // Nothing, for an instruction with no such modifiers.
  static std::optional<Dpp> take(Syntax &syntax);

  // Permutes `registers` registers from `source` into kPermuted. Returns the lanes that are to be written.
  uint64_t apply(Wave &wave, uint16_t source, unsigned registers) const;

 private:
  std::array<int8_t, kMaxLanes> from_;  // Negative where there is no such lane.
  uint64_t enabled_ = 0;
  bool missing_reads_zero_ = false;  // Otherwise the lane is not written.
  bool reads_inactive_ = false;
};

}  // namespace emulator
