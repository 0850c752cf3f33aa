// An arithmetic instruction is defined by a plain function of one lane's values. The types of that
// function's parameters and result say how to fetch and store the operands.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "isa/small_floats.h"
#include "isa/syntax.h"

namespace emulator {

// As a parameter: a carry or a condition, from a lane mask or from SCC.
struct Bit {
  uint32_t set;
};

// As a parameter: the number of the lane.
struct LaneIndex {
  uint32_t value;
};

// As a result: a value together with a bit for a lane mask or for SCC. A bool result is only the bit.
template <class T> struct Flagged {
  T value;
  uint32_t flag;  // 0 or 1. Beside a bool, the lane loops would not vectorise.
};

template <class T> constexpr Type type_of() {
  if (std::is_same_v<T, bool>) return Type::kNone;
  if (std::is_same_v<T, Bit>) return Type::kBit;
  if (std::is_same_v<T, LaneIndex>) return Type::kLaneIndex;
  if (std::is_same_v<T, Half>) return Type::kHalf;
  if (std::is_same_v<T, BrainFloat>) return Type::kBrainFloat;
  if (std::is_same_v<T, float>) return Type::kFloat;
  if (std::is_same_v<T, double>) return Type::kDouble;
  if (std::is_same_v<T, Pair<Half>>) return Type::kHalfPair;
  if (std::is_same_v<T, Pair<BrainFloat>>) return Type::kBrainFloatPair;
  if (sizeof(T) == 8) return std::is_signed_v<T> ? Type::kSigned64 : Type::kUnsigned64;
  return sizeof(T) == 4 ? Type::kInteger32 : Type::kInteger16;
}

template <class T>
using StorageOf =
    std::conditional_t<sizeof(T) == 8, uint64_t, std::conditional_t<sizeof(T) == 4, uint32_t, uint16_t>>;

template <class T> T from_register(uint64_t bits) { return std::bit_cast<T>(StorageOf<T>(bits)); }
template <class T> StorageOf<T> to_register(T value) { return std::bit_cast<StorageOf<T>>(value); }

template <class T> struct ResultTraits {
  using Value = T;
  static constexpr bool kHasFlag = false;
  static auto bits(T result) { return to_register(result); }
  static bool flag(T) { return false; }
};
template <class T> struct ResultTraits<Flagged<T>> {
  using Value = T;
  static constexpr bool kHasFlag = true;
  static auto bits(Flagged<T> result) { return to_register(result.value); }
  static uint32_t flag(Flagged<T> result) { return result.flag; }
};
template <> struct ResultTraits<bool> {
  using Value = bool;
  static constexpr bool kHasFlag = true;
  static uint32_t bits(bool) { return 0; }
  static bool flag(bool result) { return result; }
};

constexpr unsigned kMaxSources = 4;

struct Signature {
  Type result;
  bool has_flag;
  unsigned arity;
  Type parameters[kMaxSources];
};

template <class Result, class... Parameters> constexpr Signature signature_of() {
  using Traits = ResultTraits<Result>;
  return {
      type_of<typename Traits::Value>(), Traits::kHasFlag, sizeof...(Parameters), {type_of<Parameters>()...}};
}

// The comparisons, at the index whose bits say whether each holds for less, equal, greater and unordered.
// Some have two spellings.
inline constexpr std::string_view kComparisons[] = {"f", "lt",  "eq",  "le",  "gt",  "lg ne", "ge",  "o",
                                                    "u", "nge", "nlg", "ngt", "nle", "neq",   "nlt", "t tru"};

template <class T> bool compare(T a, T b, uint32_t outcomes) {
  return outcomes & (a < b ? 1 : a == b ? 2 : a > b ? 4 : 8);
}

template <class T, class Wide> T saturate(Wide value) {
  return T(std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

// The bit searches of both the scalar and the vector unit give -1 when they find nothing.
template <class T> int32_t leading_zeros(T value) { return value ? std::countl_zero(value) : -1; }
template <class T> int32_t trailing_zeros(T value) { return value ? std::countr_zero(value) : -1; }
template <class T> int32_t leading_signs(T value) {
  return leading_zeros(std::make_unsigned_t<T>(value < 0 ? ~value : value));
}

inline uint32_t reverse_bits(uint32_t value) {
  value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
  value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
  value = (value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f);
  return __builtin_bswap32(value);
}

}  // namespace emulator
