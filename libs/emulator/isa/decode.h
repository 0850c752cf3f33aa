// Turns the text of an instruction into a closure that executes it.
#pragma once

#include <functional>
#include <string_view>

#include "isa/syntax.h"
#include "isa/wave.h"

namespace emulator {

using Action = std::function<void(Wave &)>;

enum class InstructionClass : uint8_t {
  kScalar,
  kScalarMemory,
  kBranch,
  kBarrier,
  kWait,
  kVector,
  kMatrix,
  kCrossLane,
  kShared,
  kGlobal,
  kFlat,
  kScratch,
};
inline constexpr std::string_view kInstructionClassNames[] = {
    "scalar", "scalar_memory", "branch", "barrier", "wait", "vector",
    "matrix", "cross_lane",    "shared", "global",  "flat", "scratch",
};
constexpr size_t kInstructionClasses = std::size(kInstructionClassNames);
using InstructionCounts = std::array<uint64_t, kInstructionClasses>;

struct Decoded {
  Action action;  // Empty when the decoder does not know the mnemonic.
  InstructionClass category = InstructionClass::kScalar;
  bool is_idle = false;  // The action does nothing, and need not be called.
  bool reads_pc = false;

  bool ends_stretch() const {
    return reads_pc || category == InstructionClass::kBranch || category == InstructionClass::kBarrier;
  }
};

// `word` is the instruction's first 32 bits, for the few fields that are easier to read there.
// Throws a Fault for an instruction that is not emulated.
Decoded decode(std::string_view text, uint32_t word, const GpuModel &model);

struct Context {
  Syntax &syntax;
  uint32_t word;
  const GpuModel &model;
};

// One decoder for each family of instructions.
Decoded decode_control(const Context &context);
Decoded decode_scalar(const Context &context);
Decoded decode_memory(const Context &context);
Decoded decode_cross_lane(const Context &context);
Decoded decode_matrix(const Context &context);
Decoded decode_vector(const Context &context);
Decoded decode_dual(const Context &first, const Context &second);

// Whether `name` is one of the space-separated `spellings`. Generations differ in what they call things.
bool is_one_of(std::string_view name, std::string_view spellings);

// A source that is the same for all lanes.
class Uniform {
 public:
  Uniform() = default;
  explicit Uniform(uint64_t constant) : constant_(constant) {}
  Uniform(const Operand &operand, Type type);
  static Uniform in_register(uint16_t index);

  // With no branch, which the host would often mispredict.
  uint64_t operator()(const Wave &wave) const {
    return (wave.scalar[low_] | uint64_t{wave.scalar[high_]} << 32) + constant_;
  }

 private:
  uint64_t constant_ = 0;
  uint16_t low_ = kZero, high_ = kZero;
};

}  // namespace emulator
