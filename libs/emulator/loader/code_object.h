// A code object loaded into device memory, with the instructions of it that have been decoded so far.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>

#include "isa/decode.h"
#include "loader/elf_file.h"
#include "loader/source_lines.h"
#include "machine/page_table.h"

namespace emulator {

struct Instruction {
  Action action;
  uint64_t address;
  InstructionClass category;
};

// Instructions that run one after the other. Only the last may branch, wait or read the program counter.
struct Stretch {
  std::vector<Instruction> instructions;  // Less those that do nothing.
  uint64_t end;
  InstructionCounts counts{};
};

struct Symbol {
  std::string name;
  uint64_t address, size;
  bool is_writable;

  bool is_kernel() const { return name.ends_with(".kd"); }
};

// The 64 bytes that say how to start a kernel, as LLVM's AMDGPU guide lays them out.
struct KernelDescriptor {
  uint32_t shared_size, stack_size, argument_size, reserved0;
  int64_t entry_offset;
  uint32_t reserved1[5];
  uint32_t resources3, resources1, resources2;
  uint16_t properties, argument_preload;
  uint32_t reserved2;
};
static_assert(sizeof(KernelDescriptor) == 64);

class CodeObject {
 public:
  using Definitions = std::map<std::string, uint64_t, std::less<>>;

  // Throws BadFile. `definitions` are the addresses of variables that the code object only declares.
  static std::shared_ptr<CodeObject> load(std::vector<std::byte> bytes, const GpuModel &model,
                                          const Definitions &definitions);
  // Null if no loaded code object has that address.
  static std::shared_ptr<CodeObject> containing(uint64_t address);

  const std::vector<Symbol> &symbols() const { return symbols_; }

  // Whether ROCm would load it on such a GPU.
  bool is_for(const GpuModel &model) const;

  bool has_code_at(uint64_t address) const { return std::rotr(address - code_start_, 2) < code_words_; }

  // Needs has_code_at(address). Throws a Fault if the first instruction is not emulated.
  const Stretch &stretch_at(uint64_t address) {
    const Stretch *known = decoded_[(address - code_start_) / 4].load(std::memory_order_acquire);
    return known ? *known : decode_at(address);
  }

  bool has_probes() const { return has_probes_; }

  std::vector<Frame> frames_at(uint64_t address) const;
  // The instruction's text and place, with its source lines if there are line tables.
  std::string describe(uint64_t address) const;
  // What is wrong with each instruction that cannot be run, whether or not anything has reached it.
  std::vector<std::string> unsupported_instructions() const;

 private:
  CodeObject(std::vector<std::byte> bytes, const GpuModel &model, const Definitions &definitions);
  void map_segments();
  void relocate(const Definitions &definitions);
  void list_symbols();
  std::span<std::byte> image_part(uint64_t offset, uint64_t size) const;
  std::span<const std::byte> code_from(uint64_t address) const;
  std::pair<Decoded, unsigned> decode_one(uint64_t address) const;
  const Stretch &decode_at(uint64_t address);

  ElfFile file_;
  const GpuModel &model_;
  std::unique_ptr<Mapping> image_;
  std::vector<Symbol> symbols_;
  uint64_t code_start_ = 0, code_words_ = 0;
  std::unique_ptr<std::atomic<const Stretch *>[]> decoded_;
  std::deque<Stretch> stretches_;
  std::mutex decoding_;
  bool has_probes_ = false;
  mutable std::once_flag reading_lines_;
  mutable std::optional<SourceLines> lines_;
};

}  // namespace emulator
