// Source positions, from the DWARF of a code object or of the host's program.
#pragma once

#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <vector>

namespace emulator {

struct Frame {
  std::string function, file;
  int line;
};

class SourceLines {
 public:
  explicit SourceLines(std::span<const std::byte> file) : bytes_(file.begin(), file.end()) {}
  ~SourceLines();

  // The line of an address in the file, and then each call that it was inlined through. Empty if unknown.
  std::vector<Frame> frames_at(uint64_t address);

 private:
  std::mutex mutex_;
  std::vector<std::byte> bytes_;
  void *elf_ = nullptr, *dwarf_ = nullptr;
};

}  // namespace emulator
