// The quick way through a load or store whose lanes all fall in one short range of memory that they may use.
// The range is checked once, in place of each lane. Anything unusual is left to access.h.
#pragma once

#include "isa/access.h"

namespace emulator {

class Window {
 public:
  // Each lane's address is `start` plus its value in `words` vector registers. False if there is no window.
  bool find(const Wave &wave, const Request &request, uint64_t start, uint16_t vector, unsigned words);

  void load(Wave &wave, unsigned words, uint16_t destination) const;
  // Returns whether any byte changed.
  bool store_word(const Wave &wave, uint16_t source) const;

 private:
  enum class Pattern { kScattered, kSame, kConsecutiveWords };

  std::byte *base_;
  Pattern pattern_;
  alignas(32) Lanes offsets_;  // An inactive lane has that of an active one.
};

}  // namespace emulator
