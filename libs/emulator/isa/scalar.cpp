// The scalar unit's integer instructions. Its float instructions share the vector unit's definitions.
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "isa/decode.h"
#include "isa/signature.h"

namespace emulator {
namespace {

struct Outcome {
  uint64_t value;
  bool flag;
};

struct ScalarOperands {
  std::array<Uniform, 3> sources;
  uint16_t destination;
};

struct ScalarOperation {
  Action (*bind)(const ScalarOperands &operands);
  Outcome (*function)(const uint64_t *sources);
  Signature signature;
  std::optional<uint32_t> constant = {};  // A last argument that the mnemonic implies.
};

void write(Wave &wave, uint16_t index, bool wide, uint64_t value) {
  if (wide) return wave.set_pair(index, value);
  wave.scalar[index] = value;
}

template <class Function, class Result, class... Parameters>
ScalarOperation operation_of(Result (Function::*)(Parameters...) const) {
  static constexpr auto function = [](const uint64_t *sources) {
    return [&]<size_t... Index>(std::index_sequence<Index...>) {
      const Result result = Function()(from_register<Parameters>(sources[Index])...);
      return Outcome{ResultTraits<Result>::bits(result), bool(ResultTraits<Result>::flag(result))};
    }(std::index_sequence_for<Parameters...>());
  };
  const auto bind = [](const ScalarOperands &operands) -> Action {
    return [operands](Wave &wave) {
      const auto &[sources, destination] = operands;
      const uint64_t values[] = {sources[0](wave), sources[1](wave), sources[2](wave)};
      const Outcome outcome = function(values);
      using Traits = ResultTraits<Result>;
      write(wave, destination, sizeof(typename Traits::Value) == 8, outcome.value);
      if (Traits::kHasFlag) wave.scalar[kScc] = outcome.flag;
    };
  };
  return {bind, function, signature_of<Result, Parameters...>()};
}

template <class T> Flagged<T> nonzero(T value) { return {value, value != 0}; }
Flagged<uint32_t> with_carry(uint64_t value) { return {uint32_t(value), value >> 32 != 0}; }
Flagged<int32_t> with_overflow(int64_t value) { return {int32_t(value), value != int32_t(value)}; }

template <class T> Flagged<T> extract_field(T value, uint32_t field) {
  constexpr unsigned kBits = sizeof(T) * 8;
  const unsigned width = std::min<unsigned>(bit_field(field, 16, 7), kBits);
  const uint64_t bits = (value >> field % kBits) & low_bits(width);
  return nonzero(T(std::is_signed_v<T> ? sign_extend(bits, width) : bits));
}

// Replaces each group of `From` bits by `To` copies of whether any of them is set.
template <unsigned From, unsigned To> uint64_t regroup(uint64_t value) {
  uint64_t result = 0;
  for (unsigned group = 0; group < 64 / std::max(From, To); ++group) {
    if (bit_field(value, group * From, From)) result |= low_bits(To) << group * To;
  }
  return result;
}

// A function with one parameter more than the instruction has sources gets the destination's old value
// first. In a name, "#" stands for the operand size.
class ScalarTable {
 public:
  ScalarTable() {
    add_arithmetic();
    add_sized<uint32_t, int32_t>();
    add_sized<uint64_t, int64_t>();
    add_comparisons();
  }

  const ScalarOperation *find(std::string_view name) const {
    const auto found = operations_.find(std::string(name));
    return found == operations_.end() ? nullptr : &found->second;
  }

 private:
  template <class Function>
  void add(std::string_view names, Function, std::optional<uint32_t> constant = {}) {
    insert(names, operation_of(&Function::operator()), constant);
  }

  [[gnu::noinline]] void insert(std::string_view names, ScalarOperation operation,
                                std::optional<uint32_t> constant) {
    operation.constant = constant;
    for (std::string_view spelling : split(names, ' ')) {
      std::string name(spelling);
      if (name.ends_with('#')) name.replace(name.size() - 1, 1, size_);
      operations_.emplace(name, operation);
    }
  }

  void add_arithmetic() {
    add("s_add_u32 s_add_co_u32", [](uint32_t a, uint32_t b) { return with_carry(uint64_t{a} + b); });
    add("s_sub_u32 s_sub_co_u32", [](uint32_t a, uint32_t b) { return with_carry(uint64_t{a} - b); });
    add("s_addc_u32 s_add_co_ci_u32",
        [](uint32_t a, uint32_t b, Bit c) { return with_carry(uint64_t{a} + b + c.set); });
    add("s_subb_u32 s_sub_co_ci_u32",
        [](uint32_t a, uint32_t b, Bit c) { return with_carry(uint64_t{a} - b - c.set); });
    add("s_add_i32 s_add_co_i32", [](int32_t a, int32_t b) { return with_overflow(int64_t{a} + b); });
    add("s_sub_i32 s_sub_co_i32", [](int32_t a, int32_t b) { return with_overflow(int64_t{a} - b); });
    add("s_addk_i32 s_addk_co_i32", [](int32_t a, int16_t b) { return with_overflow(int64_t{a} + b); });
    add("s_add_nc_u64", [](uint64_t a, uint64_t b) { return a + b; });
    add("s_sub_nc_u64", [](uint64_t a, uint64_t b) { return a - b; });
    add("s_mul_u64", [](uint64_t a, uint64_t b) { return a * b; });
    add("s_mul_i32", [](uint32_t a, uint32_t b) { return a * b; });
    add("s_mulk_i32", [](uint32_t a, int16_t b) { return a * b; });
    add("s_mul_hi_u32", [](uint32_t a, uint32_t b) { return uint32_t(uint64_t{a} * b >> 32); });
    add("s_mul_hi_i32", [](int32_t a, int32_t b) { return int32_t(int64_t{a} * b >> 32); });
    add("s_min_i32", [](int32_t a, int32_t b) { return Flagged<int32_t>{std::min(a, b), a < b}; });
    add("s_min_u32", [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{std::min(a, b), a < b}; });
    add("s_max_i32", [](int32_t a, int32_t b) { return Flagged<int32_t>{std::max(a, b), a >= b}; });
    add("s_max_u32", [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{std::max(a, b), a >= b}; });
    add("s_abs_i32", [](uint32_t a) { return nonzero(int32_t(a) < 0 ? -a : a); });
    add("s_absdiff_i32", [](uint32_t a, uint32_t b) { return nonzero(int32_t(a - b) < 0 ? b - a : a - b); });
    for (unsigned shift = 1; shift <= 4; ++shift) {
      add(
          format("s_lshl%u_add_u32", shift),
          [](uint32_t a, uint32_t b, uint32_t by) { return with_carry((uint64_t{a} << by) + b); }, shift);
    }
    add("s_movk_i32 s_sext_i32_i16", [](uint32_t a) { return int32_t{int16_t(a)}; });
    add("s_sext_i32_i8", [](uint32_t a) { return int32_t{int8_t(a)}; });
    add("s_cmovk_i32", [](int32_t old, int16_t a, Bit scc) { return scc.set ? a : old; });
    add("s_pack_ll_b32_b16", [](uint32_t a, uint32_t b) { return (a & 0xffff) | b << 16; });
    add("s_pack_lh_b32_b16", [](uint32_t a, uint32_t b) { return (a & 0xffff) | (b & 0xffff0000); });
    add("s_pack_hl_b32_b16", [](uint32_t a, uint32_t b) { return a >> 16 | b << 16; });
    add("s_pack_hh_b32_b16", [](uint32_t a, uint32_t b) { return a >> 16 | (b & 0xffff0000); });
    add("s_brev_b32", [](uint32_t a) { return reverse_bits(a); });
    add("s_brev_b64", [](uint64_t a) { return uint64_t{reverse_bits(a)} << 32 | reverse_bits(a >> 32); });
    add("s_flbit_i32 s_cls_i32", [](int32_t a) { return leading_signs(a); });
    add("s_flbit_i32_i64 s_cls_i32_i64", [](int64_t a) { return leading_signs(a); });
    add("s_bitreplicate_b64_b32", [](uint32_t a) { return regroup<1, 2>(a); });
  }

  template <class T, class Signed> void add_sized() {
    static constexpr unsigned kBits = sizeof(T) * 8;
    size_ = std::to_string(kBits);
    add("s_mov_b#", [](T a) { return a; });
    add("s_cmov_b#", [](T old, T a, Bit scc) { return scc.set ? a : old; });
    add("s_cselect_b#", [](T a, T b, Bit scc) { return scc.set ? a : b; });
    add("s_not_b#", [](T a) { return nonzero(~a); });
    add("s_and_b#", [](T a, T b) { return nonzero(a & b); });
    add("s_or_b#", [](T a, T b) { return nonzero(a | b); });
    add("s_xor_b#", [](T a, T b) { return nonzero(a ^ b); });
    add("s_nand_b#", [](T a, T b) { return nonzero(~(a & b)); });
    add("s_nor_b#", [](T a, T b) { return nonzero(~(a | b)); });
    add("s_xnor_b#", [](T a, T b) { return nonzero(~(a ^ b)); });
    add("s_andn2_b# s_and_not1_b#", [](T a, T b) { return nonzero(a & ~b); });
    add("s_orn2_b# s_or_not1_b#", [](T a, T b) { return nonzero(a | ~b); });
    add("s_andn1_b# s_and_not0_b#", [](T a, T b) { return nonzero(~a & b); });
    add("s_orn1_b# s_or_not0_b#", [](T a, T b) { return nonzero(~a | b); });
    add("s_lshl_b#", [](T a, uint32_t by) { return nonzero(a << by % kBits); });
    add("s_lshr_b#", [](T a, uint32_t by) { return nonzero(a >> by % kBits); });
    add("s_ashr_i#", [](Signed a, uint32_t by) { return nonzero(a >> by % kBits); });
    add("s_bfm_b#",
        [](uint32_t width, uint32_t first) { return T(low_bits(width % kBits) << first % kBits); });
    add("s_bfe_u#", [](T a, uint32_t field) { return extract_field(a, field); });
    add("s_bfe_i#", [](Signed a, uint32_t field) { return extract_field(a, field); });
    add("s_bcnt0_i32_b#", [](T a) { return nonzero(std::popcount(~a)); });
    add("s_bcnt1_i32_b#", [](T a) { return nonzero(std::popcount(a)); });
    add("s_ff0_i32_b#", [](T a) { return trailing_zeros(~a); });
    add("s_ff1_i32_b# s_ctz_i32_b#", [](T a) { return trailing_zeros(a); });
    add("s_flbit_i32_b# s_clz_i32_u#", [](T a) { return leading_zeros(a); });
    add("s_bitset0_b#", [](T old, uint32_t bit) { return old & ~(T{1} << bit % kBits); });
    add("s_bitset1_b#", [](T old, uint32_t bit) { return old | T{1} << bit % kBits; });
    add("s_bitcmp0_b#", [](T a, uint32_t bit) { return (a >> bit % kBits & 1) == 0; });
    add("s_bitcmp1_b#", [](T a, uint32_t bit) { return (a >> bit % kBits & 1) == 1; });
    add("s_wqm_b#", [](T a) { return nonzero(T(regroup<4, 4>(a))); });
    add("s_quadmask_b#", [](T a) { return nonzero(T(regroup<4, 1>(a))); });
  }

  template <class T, class Second> void add_comparison(const char *stem, const char *type) {
    for (uint32_t outcomes = 1; outcomes <= 6; ++outcomes) {
      add(
          format("%s_%.2s_%s", stem, kComparisons[outcomes].data(), type),
          [](T a, Second b, uint32_t wanted) { return compare<T>(a, b, wanted); }, outcomes);
    }
  }

  void add_comparisons() {
    add_comparison<int32_t, int32_t>("s_cmp", "i32");
    add_comparison<uint32_t, uint32_t>("s_cmp", "u32");
    add_comparison<uint64_t, uint64_t>("s_cmp", "u64");
    add_comparison<int32_t, int16_t>("s_cmpk", "i32");
    add_comparison<uint32_t, uint16_t>("s_cmpk", "u32");
  }

  std::unordered_map<std::string, ScalarOperation> operations_;
  std::string size_;
};

Action plain(const ScalarOperation &operation, const Syntax &syntax) {
  const Signature &signature = operation.signature;
  const bool wide = bits_of(signature.result) == 64, has_result = signature.result != Type::kNone;
  const uint16_t destination = has_result ? syntax.operand(0).scalar(1 + wide) : uint16_t{kDiscard};

  std::array<Uniform, 3> sources;
  unsigned written = signature.arity;
  if (operation.constant) sources[--written] = Uniform(*operation.constant);
  if (signature.parameters[written - 1] == Type::kBit) sources[--written] = Uniform::in_register(kScc);
  const size_t first = syntax.operands.size() - written;
  for (unsigned index = 0; index < written; ++index) {
    sources[index] = Uniform(syntax.operand(first + index), signature.parameters[index]);
  }
  return operation.bind({sources, destination});
}

// s_OP_saveexec and s_OP_wrexec: EXEC = OP(source, EXEC), and the destination gets its old or new value.
Action on_exec(const ScalarOperation &operation, const Syntax &syntax, bool saves_old) {
  const Type type = operation.signature.result;
  const bool wide = bits_of(type) == 64;
  return [=, function = operation.function, destination = syntax.operand(0).scalar(1 + wide),
          source = Uniform(syntax.operand(1), type)](Wave &wave) {
    const uint64_t values[] = {source(wave), wide ? wave.pair(kExec) : wave.scalar[kExec]};
    const Outcome outcome = function(values);
    write(wave, kExec, wide, outcome.value);
    write(wave, destination, wide, saves_old ? values[1] : outcome.value);
    wave.scalar[kScc] = outcome.flag;
  };
}

// s_movrels and s_movreld: a move whose source or destination is offset by M0.
Action relative_move(const Syntax &syntax, bool offsets_source) {
  const bool wide = syntax.mnemonic.ends_with("64");
  const uint16_t destination = syntax.operand(0).scalar(1 + wide);
  const Operand &source = syntax.operand(1);
  return [=, base = offsets_source ? source.scalar(1 + wide) : destination,
          direct = Uniform(source, wide ? Type::kUnsigned64 : Type::kInteger32)](Wave &wave) {
    const uint64_t index = uint64_t{base} + wave.scalar[kM0];
    // Out of range, the hardware reads register 0 and drops a write.
    if (offsets_source) return write(wave, destination, wide, wave.pair(index < kVcc ? index : 0));
    if (index < kVcc) write(wave, index, wide, direct(wave));
  };
}

}  // namespace

Decoded decode_scalar(const Context &context) {
  const Syntax &syntax = context.syntax;
  const ScalarTable &table = immortal<ScalarTable>();
  if (const ScalarOperation *operation = table.find(syntax.mnemonic)) return {plain(*operation, syntax)};
  for (std::string_view infix : {"_saveexec", "_wrexec"}) {
    const size_t at = syntax.mnemonic.find(infix);
    if (at == infix.npos) continue;
    if (const ScalarOperation *operation = table.find(std::string(syntax.mnemonic).erase(at, infix.size()))) {
      return {on_exec(*operation, syntax, infix == "_saveexec")};
    }
  }
  if (is_one_of(syntax.mnemonic, "s_movrels_b32 s_movrels_b64")) return {relative_move(syntax, true)};
  if (is_one_of(syntax.mnemonic, "s_movreld_b32 s_movreld_b64")) return {relative_move(syntax, false)};
  return {};
}

}  // namespace emulator
