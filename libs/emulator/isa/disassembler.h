// LLVM's disassembler, loaded on first use. It knows every encoding of every generation, so we need not.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "machine/gpu_model.h"

namespace emulator {

struct Disassembly {
  std::string text;  // ".long 0x..." for bytes that are no instruction.
  uint8_t size;
  uint32_t word;  // The first 32 bits.
};

// `code` holds at least four bytes.
Disassembly disassemble(const GpuModel &model, std::span<const std::byte> code);

}  // namespace emulator
