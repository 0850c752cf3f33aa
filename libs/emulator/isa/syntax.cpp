#include "isa/syntax.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "isa/small_floats.h"
#include "isa/wave.h"

namespace emulator {
namespace {

struct NamedRegister {
  std::string_view name;
  uint16_t index, count;
};

constexpr NamedRegister kNamedRegisters[] = {
    {"vcc", kVcc, 2},
    {"vcc_lo", kVcc, 1},
    {"vcc_hi", kVcc + 1, 1},
    {"exec", kExec, 2},
    {"exec_lo", kExec, 1},
    {"exec_hi", kExec + 1, 1},
    {"m0", kM0, 1},
    {"flat_scratch", kFlatScratch, 2},
    {"flat_scratch_lo", kFlatScratch, 1},
    {"flat_scratch_hi", kFlatScratch + 1, 1},
    {"xnack_mask", kXnackMask, 2},
    {"xnack_mask_lo", kXnackMask, 1},
    {"xnack_mask_hi", kXnackMask + 1, 1},
    {"src_scc", kScc, 2},
};

constexpr std::pair<std::string_view, uint64_t> kNamedConstants[] = {
    {"src_shared_base", uint64_t{kSharedAperture} << 32},
    {"src_shared_limit", uint64_t{kSharedAperture} << 32 | 0xffffffff},
    {"src_private_base", uint64_t{kPrivateAperture} << 32},
    {"src_private_limit", uint64_t{kPrivateAperture} << 32 | 0xffffffff},
};

struct RegisterFile {
  std::string_view prefix;
  Operand::Kind kind;
  uint16_t first, size;
};

constexpr RegisterFile kRegisterFiles[] = {
    {"v", Operand::kVector, 0, 256},
    {"s", Operand::kScalar, 0, kVcc},
    {"a", Operand::kVector, kAccumulators, 256},
    {"ttmp", Operand::kScalar, kTtmp, 16},
};

bool consume_suffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

bool unwrap(std::string_view &text, std::string_view open, std::string_view close) {
  return text.ends_with(close) && consume(text, open) && consume_suffix(text, close);
}

std::optional<int64_t> parse_integer(std::string_view text) {
  const bool negative = consume(text, "-");
  const int base = consume(text, "0x") ? 16 : 10;
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return negative ? -value : value;
}

bool parse_register(std::string_view text, Operand &operand) {
  for (const NamedRegister &named : kNamedRegisters) {
    if (text != named.name) continue;
    operand.kind = Operand::kScalar;
    operand.index = named.index;
    operand.count = named.count;
    return true;
  }
  operand.upper_half = consume_suffix(text, ".h");
  consume_suffix(text, ".l");
  for (const RegisterFile &file : kRegisterFiles) {
    std::string_view range = text;
    if (!consume(range, file.prefix)) continue;
    unwrap(range, "[", "]");
    const auto first = parse_integer(range.substr(0, range.find(':')));
    const auto last = parse_integer(range.substr(range.find(':') + 1));
    if (!first || !last || *first < 0 || *last < *first || *last >= file.size) continue;
    operand.kind = file.kind;
    operand.index = file.first + *first;
    operand.count = *last - *first + 1;
    return true;
  }
  return false;
}

// Nothing, when the word is a modifier.
std::optional<Operand> parse_operand(std::string_view text) {
  Operand operand;
  operand.text = text;
  const bool is_number = text.size() > 1 && text[1] >= '0' && text[1] <= '9';
  operand.negate = unwrap(text, "neg(", ")") || (!is_number && consume(text, "-"));
  operand.absolute = unwrap(text, "|", "|") || unwrap(text, "abs(", ")");
  operand.sign_extend = unwrap(text, "sext(", ")");
  unwrap(text, "lit(", ")");
  if (text == "null" || text == "off" || parse_register(text, operand)) return operand;

  std::optional<int64_t> integer = parse_integer(text);
  for (const auto &[name, value] : kNamedConstants) {
    if (text == name) integer = value;
  }
  if (integer) {
    operand.kind = text.starts_with("0x") ? Operand::kLiteral : Operand::kInteger;
    operand.integer = *integer;
  } else if (std::from_chars(text.begin(), text.end(), operand.real).ptr == text.end()) {
    operand.kind = Operand::kReal;
  } else if (text.find('(') < text.find(':')) {
    operand.kind = Operand::kSymbolic;
  } else {
    return std::nullopt;
  }
  return operand;
}

// Splits at spaces and commas that are outside brackets.
std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  size_t start = 0;
  int depth = 0;
  for (size_t at = 0; at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : ' ';
    depth += (letter == '(' || letter == '[') - (letter == ')' || letter == ']');
    if (depth > 0 || (letter != ' ' && letter != ',' && letter != '\t')) continue;
    if (at > start) words.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  return words;
}

int64_t require_integer(std::string_view text) {
  const auto value = parse_integer(text);
  if (!value) refuse("'" + std::string(text) + "' is not a number");
  return *value;
}

}  // namespace

void refuse(const std::string &reason) { throw Fault{Fault::kUnsupported, reason}; }

bool consume(std::string_view &text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

uint64_t Operand::constant(Type type) const {
  switch (kind) {
    case kNull: return 0;
    case kInteger: return integer;
    case kLiteral:
      if (integer >> 32) return integer;
      if (type == Type::kDouble) return uint64_t(integer) << 32;
      return type == Type::kSigned64 ? int32_t(integer) : integer;
    case kReal:
      if (type == Type::kHalf || type == Type::kHalfPair) return Half(real).bits;
      if (type == Type::kBrainFloat || type == Type::kBrainFloatPair)
        return std::bit_cast<uint32_t>(float(real)) >> 16;
      return bits_of(type) == 64 ? std::bit_cast<uint64_t>(real) : std::bit_cast<uint32_t>(float(real));
    default: refuse("'" + std::string(text) + "' is not a constant");
  }
}

uint16_t Operand::vector(unsigned registers) const {
  if (kind != kVector || count < registers) refuse(format("expected %u vector registers", registers));
  return index;
}

uint16_t Operand::scalar(unsigned registers) const {
  if (kind == kNull) return kDiscard;
  if (kind != kScalar || count < registers) refuse(format("expected %u scalar registers", registers));
  return index;
}

Syntax::Syntax(std::string_view text) {
  const std::vector<std::string_view> words = words_of(text);
  if (words.empty()) refuse("it has no name");
  mnemonic = words[0];
  for (std::string_view suffix : {"_dpp", "_sdwa", "_e32", "_e64"}) {
    has_short_encoding |= consume_suffix(mnemonic, suffix);
  }
  for (std::string_view word : std::span(words).subspan(1)) {
    if (const auto operand = parse_operand(word)) {
      operands.push_back(*operand);
    } else {
      const size_t colon = word.find(':');
      modifiers_.emplace_back(word.substr(0, colon), colon == word.npos ? "" : word.substr(colon + 1));
    }
  }
}

const Operand &Syntax::operand(size_t index) const {
  if (index >= operands.size()) refuse("it has too few operands");
  return operands[index];
}

std::optional<std::string_view> Syntax::take(std::string_view name) {
  for (auto modifier = modifiers_.begin(); modifier != modifiers_.end(); ++modifier) {
    if (modifier->first != name) continue;
    const std::string_view value = modifier->second;
    modifiers_.erase(modifier);
    return value;
  }
  return std::nullopt;
}

std::optional<int64_t> Syntax::take_number(std::string_view name) {
  const auto text = take(name);
  return text ? std::optional(require_integer(*text)) : std::nullopt;
}

std::vector<unsigned> Syntax::take_list(std::string_view name) {
  std::vector<unsigned> values;
  if (auto text = take(name); text && unwrap(*text, "[", "]")) {
    for (std::string_view element : split(*text, ',')) values.push_back(require_integer(element));
  }
  return values;
}

unsigned Syntax::take_bits(std::string_view name, unsigned absent) {
  const std::vector<unsigned> values = take_list(name);
  unsigned bits = 0;
  for (size_t index = 0; index < values.size(); ++index) bits |= values[index] << index;
  return values.empty() ? absent : bits;
}

void Syntax::require_all_taken() const {
  if (!modifiers_.empty()) refuse("'" + std::string(modifiers_[0].first) + "' is not emulated");
}

}  // namespace emulator
