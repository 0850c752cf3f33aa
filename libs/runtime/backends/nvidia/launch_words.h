// A launch as the words that variants' conditions test: the grid's sizes, the block's, and the arguments.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "interface/fatbin.h"

namespace scalepy::nvidia {

using Words = std::span<const uint32_t>;
constexpr size_t block_word = 3, first_argument_word = 6;

inline uint64_t threads_in(const CUlaunchConfig &shape) {
  return uint64_t(shape.blockDimX) * shape.blockDimY * shape.blockDimZ;
}

class LaunchWords {
 public:
  // Parameters that end beyond the room here are left out, and so is what follows a null pointer.
  LaunchWords(const CUlaunchConfig &shape, const fatbin::Kernel &kernel, void **arguments) {
    const uint32_t sizes[] = {shape.gridDimX,  shape.gridDimY,  shape.gridDimZ,
                              shape.blockDimX, shape.blockDimY, shape.blockDimZ};
    std::ranges::copy(sizes, words_);
    for (const auto [offset, size] : kernel.parameters) {
      const size_t end = first_argument_word + (size_t(offset) + size + 3) / 4;
      if (end > std::size(words_) || !arguments || !*arguments) break;
      while (count_ < end) words_[count_++] = 0;
      std::memcpy(reinterpret_cast<char *>(words_ + first_argument_word) + offset, *arguments++, size);
    }
  }

  Words all() const { return {words_, count_}; }

 private:
  uint32_t words_[1024];
  size_t count_ = first_argument_word;
};

}  // namespace scalepy::nvidia
