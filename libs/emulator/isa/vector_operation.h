// The table of lane-wise operations. Each is a function of one lane, compiled into a loop over 32 lanes.
// Modifiers, masks and operand kinds are dealt with outside that loop, in vector_step.cpp.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "isa/signature.h"
#include "isa/wave.h"

namespace emulator {

// A wave64 instruction is executed in two passes.
constexpr unsigned kPassLanes = 32;

// Each pointer is to 32 lanes. The upper words of 64-bit values are kMaxLanes further on, as they are in
// the register file. The result may take the place of a source. Returns the lanes' flags.
using Kernel = uint32_t (*)(const uint32_t *const *sources, uint32_t *result);

inline constexpr auto kLaneBits = [] {
  std::array<uint32_t, kPassLanes> bits{};
  for (unsigned lane = 0; lane < kPassLanes; ++lane) bits[lane] = 1u << lane;
  return bits;
}();

// The top bit of each lane of a pass.
[[gnu::always_inline]] inline uint32_t sign_bits(const uint32_t *words) {
  using Chunk = float __attribute__((vector_size(32)));
  uint32_t bits = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kPassLanes; lane += 8)
    bits |= __builtin_ia32_movmskps256(load<Chunk>(words + lane)) << lane;
  return bits;
}

struct Traits {
  std::optional<uint32_t> constant = {};  // A last argument that the mnemonic implies.
  bool approximate = false;               // Ignores the rounding mode, and is allowed an error.
  bool keeps_denormal_inputs = false;
  bool reversed = false;  // The first two sources change places.
};

struct VectorOperation {
  Kernel kernel;
  Signature signature;
  Traits traits;
};

// Parameters beyond an instruction's written sources are implied: a Bit is VCC, and anything else is the
// destination's old value. In a name, "#" stands for the current type suffix. A variant after a colon is
// chosen by a modifier (":clamp") or by the GPU (":fnuz").
class VectorTable {
 public:
  VectorTable();

  const VectorOperation *find(const std::string &name) const {
    const auto found = operations_.find(name);
    return found == operations_.end() ? nullptr : &found->second;
  }

  template <class Function> void add(std::string_view names, Function, const Traits &traits = {}) {
    add_function(names, &Function::operator(), traits);
  }

  void set_suffix(std::string_view suffix) { suffix_ = suffix; }

 private:
  template <class T> static T lane_value(const uint32_t *words, unsigned lane) {
    if constexpr (sizeof(T) == 8)
      return from_register<T>(words[lane] | uint64_t{words[lane + kMaxLanes]} << 32);
    return from_register<T>(words[lane]);
  }

  template <class Function, class Result, class... Parameters, size_t... Index>
  [[gnu::always_inline]] static uint32_t loop(const uint32_t *const *sources, uint32_t *result,
                                              std::index_sequence<Index...>) {
    using Traits = ResultTraits<Result>;
    const uint32_t *const words[] = {sources[Index]...};
    alignas(32) uint32_t flags[kPassLanes];
#pragma GCC ivdep
    for (unsigned lane = 0; lane < kPassLanes; ++lane) {
      const Result value = Function()(lane_value<Parameters>(words[Index], lane)...);
      const auto bits = Traits::bits(value);
      if constexpr (!std::is_same_v<Result, bool>) result[lane] = bits;
      if constexpr (sizeof bits == 8) result[lane + kMaxLanes] = bits >> 32;
      if constexpr (Traits::kHasFlag) flags[lane] = -uint32_t(Traits::flag(value));
    }
    if constexpr (Traits::kHasFlag) return sign_bits(flags);
    return 0;
  }

  // Where every value has 64 bits, taking two lanes at a time spares the host all shuffling of their halves.
  template <class Function, class Result, class... Parameters, size_t... Index>
  [[gnu::always_inline]] static uint32_t wide_loop(const uint32_t *const *sources, uint32_t *result,
                                                   std::index_sequence<Index...>) {
    constexpr uint64_t kLow = 0xffffffff;
    const uint32_t *const words[] = {sources[Index]...};
#pragma GCC ivdep
    for (unsigned lane = 0; lane < kPassLanes; lane += 2) {
      const uint64_t low[] = {load<uint64_t>(words[Index] + lane)...};
      const uint64_t high[] = {load<uint64_t>(words[Index] + lane + kMaxLanes)...};
      const uint64_t even =
          to_register(Function()(from_register<Parameters>((low[Index] & kLow) | high[Index] << 32)...));
      const uint64_t odd =
          to_register(Function()(from_register<Parameters>(low[Index] >> 32 | (high[Index] & ~kLow))...));
      store<uint64_t>(result + lane, (even & kLow) | odd << 32);
      store<uint64_t>(result + lane + kMaxLanes, even >> 32 | (odd & ~kLow));
    }
    return 0;
  }

  template <class Function, class Result, class... Parameters>
  [[gnu::flatten]] static uint32_t kernel(const uint32_t *const *sources, uint32_t *result) {
    constexpr auto kIndices = std::index_sequence_for<Parameters...>();
    if constexpr (std::is_same_v<Result, double> && (std::is_same_v<Parameters, double> && ...)) {
      return wide_loop<Function, Result, Parameters...>(sources, result, kIndices);
    } else {
      return loop<Function, Result, Parameters...>(sources, result, kIndices);
    }
  }

  template <class Function, class Result, class... Parameters>
  void add_function(std::string_view names, Result (Function::*)(Parameters...) const, const Traits &traits) {
    static constexpr Signature kSignature = signature_of<Result, Parameters...>();
    insert(names, kernel<Function, Result, Parameters...>, kSignature, traits);
  }

  void insert(std::string_view names, Kernel kernel, const Signature &signature, const Traits &traits);

  std::unordered_map<std::string, VectorOperation> operations_;
  std::string suffix_;
};

void add_integer_operations(VectorTable &table);
void add_float_operations(VectorTable &table);
void add_conversions(VectorTable &table);
void add_comparisons(VectorTable &table);
void add_dot_products(VectorTable &table);

// The minimum and maximum of IEEE 754-2019's "minimumNumber": a NaN loses, and -0 is less than +0.
template <bool kGreater, class T> T pick_number(T a, T b) {
  if (is_nan(a)) return is_nan(b) ? quieted(a) : b;
  if (is_nan(b)) return a;
  const bool a_is_less = a < b || (a == b && is_negative(a));
  return a_is_less != kGreater ? a : b;
}

}  // namespace emulator
