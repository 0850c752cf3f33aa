// One instruction as LLVM prints it, taken apart: "v_add_f32_e64 v0, -v1, 1.0 clamp".
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emulator {

// Ends the decoding of an instruction that the emulator cannot run faithfully.
[[noreturn]] void refuse(const std::string &reason);

// How an instruction reads or writes an operand. The text does not say, yet constants depend on it.
enum class Type : uint8_t {
  kNone,
  kBit,        // One bit for each lane, in scalar registers.
  kLaneIndex,  // Not an operand: the number of the lane.
  kInteger16,
  kInteger32,
  kUnsigned64,
  kSigned64,
  kHalf,
  kBrainFloat,
  kFloat,
  kDouble,
  kHalfPair,
  kBrainFloatPair,
};

constexpr unsigned bits_of(Type type) {
  using enum Type;
  if (type == kInteger16 || type == kHalf || type == kBrainFloat) return 16;
  return type == kUnsigned64 || type == kSigned64 || type == kDouble ? 64 : 32;
}

constexpr bool is_float(Type type) {
  return type == Type::kHalf || type == Type::kFloat || type == Type::kDouble;
}

struct Operand {
  enum Kind : uint8_t {
    kVector,
    kScalar,
    kNull,     // "null" or "off".
    kInteger,  // Printed in decimal: an inline constant, the same at every width.
    kLiteral,  // Printed in hexadecimal: 32 bits that follow the instruction.
    kReal,     // An inline constant, in the format of whatever reads it.
    kSymbolic  // "hwreg(...)" and the like.
  };
  Kind kind = kNull;
  uint16_t index = 0;
  uint16_t count = 0;
  bool negate = false, absolute = false, sign_extend = false, upper_half = false;
  int64_t integer = 0;
  double real = 0;
  std::string_view text;

  bool is_register() const { return kind == kVector || kind == kScalar; }
  // The value of an operand that is not a register.
  uint64_t constant(Type type) const;
  // The first register of the operand, which must be of that file and that large.
  uint16_t vector(unsigned registers = 1) const;
  uint16_t scalar(unsigned registers = 1) const;
};

class Syntax {
 public:
  // Keeps views into `text`.
  explicit Syntax(std::string_view text);

  std::string_view mnemonic;        // Without the encoding's suffix.
  bool has_short_encoding = false;  // VOP1, VOP2 or VOPC, or their promotion to VOP3.
  std::vector<Operand> operands;

  const Operand &operand(size_t index) const;

  // Each of these consumes the modifier.
  std::optional<std::string_view> take(std::string_view name);
  bool take_flag(std::string_view name) { return take(name).has_value(); }
  std::optional<int64_t> take_number(std::string_view name);
  std::vector<unsigned> take_list(std::string_view name);
  // A list of zeros and ones, as bits with the first element lowest.
  unsigned take_bits(std::string_view name, unsigned absent = 0);
  void take_all() { modifiers_.clear(); }

  // A modifier that nothing consumed might change the result, so it makes the instruction unsupported.
  void require_all_taken() const;

 private:
  std::vector<std::pair<std::string_view, std::string_view>> modifiers_;
};

// Removes `prefix` from `text` if it is there.
bool consume(std::string_view &text, std::string_view prefix);

}  // namespace emulator
