// Probes, which libs/abi/probes.def describes.
#pragma once

#include <optional>
#include <span>

#include "isa/wave.h"

namespace emulator {

namespace probes {
#define CONSTANT(name, value) inline constexpr uint32_t name = value;
#include "abi/probes.def"
#undef CONSTANT
}  // namespace probes

struct Probe {
  static constexpr unsigned kBytes = 24;

  uint32_t flags, size, detail;
  uint16_t address_register, value_register;

  // Nothing if the code starts with an ordinary instruction.
  static std::optional<Probe> read(const GpuModel &model, std::span<const std::byte> code);

  uint32_t kind() const { return flags & probes::kind_mask; }
  bool has(uint32_t flag) const { return flags & flag; }
  uint64_t address(const Wave &wave, unsigned lane) const { return wave.lane_pair(address_register, lane); }
  uint32_t value(const Wave &wave, unsigned lane) const { return wave.vector[value_register][lane]; }
};

}  // namespace emulator
