#include "isa/probe.h"

#include "isa/disassembler.h"
#include "isa/syntax.h"

namespace emulator {

std::optional<Probe> Probe::read(const GpuModel &model, std::span<const std::byte> code) {
  using Words = std::array<uint32_t, 4>;
  if (code.size() < kBytes || load<uint32_t>(code.data()) != probes::marker) return std::nullopt;
  const auto [marker, flags, size, detail] = load<Words>(code.data());
  const std::string text = disassemble(model, code.subspan(sizeof(Words))).text;
  const Syntax syntax(text);
  return Probe{flags, size, detail, syntax.operand(0).vector(2), syntax.operand(1).vector()};
}

}  // namespace emulator
