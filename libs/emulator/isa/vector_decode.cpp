// Builds the steps of a vector instruction from its text.
#include "isa/dpp.h"
#include "isa/vector_step.h"

namespace emulator {
namespace {

constexpr Field kLowerHalf{0, 16}, kUpperHalf{16, 16};

constexpr std::pair<std::string_view, Field> kSdwaFields[] = {
    {"BYTE_0", {0, 8}},     {"BYTE_1", {8, 8}},     {"BYTE_2", {16, 8}}, {"BYTE_3", {24, 8}},
    {"WORD_0", kLowerHalf}, {"WORD_1", kUpperHalf}, {"DWORD", {}},
};

// Comparisons and conversions to integers accept "clamp", which only concerns exceptions there.
bool clamp_is_idle(const Signature &signature) {
  return is_float(signature.parameters[0]) && !is_float(signature.result);
}

struct Found {
  const VectorOperation *operation;
  bool clamps = false;  // The result is a float, to be clamped to [0, 1].
};

Found find(const Context &context, const std::string &name) {
  const VectorTable &table = immortal<VectorTable>();
  const VectorOperation *operation =
      context.model.has(Feature::kFnuzFloat8) ? table.find(name + ":fnuz") : nullptr;
  if (!operation) operation = table.find(name);
  if (!operation || !context.syntax.take_flag("clamp") || clamp_is_idle(operation->signature))
    return {operation};
  if (is_float(operation->signature.result)) return {operation, true};
  operation = table.find(name + ":clamp");
  if (!operation) refuse("'clamp' is not emulated");
  return {operation};
}

void apply_signs(Source &source, bool absolute, bool negate) {
  const uint32_t sign = bits_of(source.type) == 16 || source.widens_half ? 0x8000 : 0x80000000;
  source.clear = absolute ? sign : 0;
  source.flip = negate ? sign : 0;
}

Source source_of(const Operand &operand, Type type) {
  Source source;
  source.type = type;
  if (type == Type::kBit) {
    source.kind = Source::kMask;
    source.uniform = Uniform(operand, Type::kUnsigned64);
  } else if (operand.kind == Operand::kVector) {
    source.kind = Source::kVector;
    source.index = operand.vector(bits_of(type) == 64 ? 2 : 1);
  } else {
    source.uniform = Uniform(operand, type);
  }
  if (operand.upper_half) source.field = kUpperHalf;
  source.sign_extends = operand.sign_extend;
  apply_signs(source, operand.absolute, operand.negate);
  return source;
}

// Fills in the operands that the text lists. Returns how many of them are sources.
unsigned read_operands(VectorStep &step, const Syntax &syntax, bool flag_is_implied = false) {
  const auto &[kernel, signature, traits] = step.operation;
  size_t next = 0;
  if (signature.result != Type::kNone) {
    const Operand &operand = syntax.operand(next++);
    const bool is_vector = operand.kind == Operand::kVector;
    step.destination.kind = is_vector ? Destination::kVector : Destination::kScalar;
    step.destination.index =
        is_vector ? operand.vector(bits_of(signature.result) == 64 ? 2 : 1) : operand.scalar();
    if (bits_of(signature.result) == 16)
      step.destination.field = operand.upper_half ? kUpperHalf : kLowerHalf;
  }
  if (signature.has_flag && !flag_is_implied) step.flag_register = syntax.operand(next++).scalar();

  const unsigned written = syntax.operands.size() - next;
  if (written + traits.constant.has_value() > signature.arity) refuse("it has too many operands");
  for (unsigned index = 0; index < signature.arity; ++index) {
    Source &source = step.sources[index];
    const Type type = signature.parameters[index];
    if (index < written) {
      source = source_of(syntax.operand(next + index), type);
    } else if (traits.constant && index + 1 == signature.arity) {
      source.uniform = Uniform(*traits.constant);
    } else if (type == Type::kLaneIndex) {
      source.kind = Source::kLaneIndex;
    } else if (type == Type::kBit) {
      source = source_of(Syntax("implied vcc").operand(0), type);
    } else {
      source = source_of(syntax.operand(0), type);
    }
  }
  return written;
}

VectorStep step_of(const Found &found) {
  VectorStep step;
  step.operation = *found.operation;
  step.clamps = found.clamps;
  return step;
}

std::optional<Field> take_sdwa_field(Syntax &syntax, std::string_view modifier) {
  const auto name = syntax.take(modifier);
  if (!name) return std::nullopt;
  for (const auto &[known, field] : kSdwaFields) {
    if (known == *name) return field;
  }
  refuse("'" + std::string(*name) + "' is not a part of a register");
}

void take_sdwa(VectorStep &step, Syntax &syntax) {
  if (const auto field = take_sdwa_field(syntax, "src0_sel")) step.sources[0].field = *field;
  if (const auto field = take_sdwa_field(syntax, "src1_sel")) step.sources[1].field = *field;
  if (const auto field = take_sdwa_field(syntax, "dst_sel")) step.destination.field = *field;
  if (const auto rest = syntax.take("dst_unused")) {
    step.destination.rest = *rest == "UNUSED_PAD"    ? Destination::kZero
                            : *rest == "UNUSED_SEXT" ? Destination::kSignExtend
                                                     : Destination::kPreserve;
  }
}

// VOP3's op_sel has a bit for each source, and then one for the destination.
void take_halves(VectorStep &step, Syntax &syntax, unsigned written) {
  const std::vector<unsigned> upper = syntax.take_list("op_sel");
  if (syntax.mnemonic.starts_with("v_cvt_sr_")) {
    const unsigned byte =
        upper.size() == 4 ? upper[2] + 2 * upper[3] : syntax.take_number("byte_sel").value_or(0);
    step.destination.field = {uint8_t(8 * byte), 8};
    return;
  }
  if (const auto byte = syntax.take_number("byte_sel")) step.sources[0].field = {uint8_t(8 * *byte), 8};
  for (unsigned index = 0; index < upper.size(); ++index) {
    if (!upper[index]) continue;
    if (index < written) {
      step.sources[index].field = kUpperHalf;
    } else if (index + 1 == upper.size() && step.destination.field.bits == 16) {
      step.destination.field = kUpperHalf;
      if (step.sources[written].kind == Source::kVector) step.sources[written].field = kUpperHalf;
    }
  }
}

// A dot product's sources are pairs, of which each half has its own sign. For integers of either
// signedness ("iu"), the same bits say which are signed.
void take_dot_signs(VectorStep &step, Syntax &syntax) {
  const unsigned low = syntax.take_bits("neg_lo"), high = syntax.take_bits("neg_hi");
  if (syntax.mnemonic.find("_iu") != std::string_view::npos) {
    step.sources[3].uniform = Uniform(*step.operation.traits.constant | (low & 3));
    return;
  }
  if (!low && !high) return;
  for (unsigned index = 0; index < 2; ++index)
    step.sources[index].flip = (low >> index & 1) << 15 | (high >> index & 1) << 31;
  apply_signs(step.sources[2], high & 4, low & 4);
}

void take_modifiers(VectorStep &step, const Context &context, unsigned written) {
  Syntax &syntax = context.syntax;
  const bool is_legacy = syntax.mnemonic.find("_legacy_") != std::string_view::npos;
  if (context.model.has(Feature::kClearsUpperHalf) &&
      (is_legacy || (syntax.has_short_encoding && step.operation.signature.arity < 3))) {
    step.destination.rest = Destination::kZero;
  }
  take_halves(step, syntax, written);
  take_sdwa(step, syntax);
  if (const auto table = syntax.take_number("bitop3")) step.sources[3].uniform = Uniform(*table);
  if (syntax.mnemonic.starts_with("v_dot")) take_dot_signs(step, syntax);
  if (is_float(step.operation.signature.result)) {
    step.multiplier = float(syntax.take_number("mul").value_or(1)) / syntax.take_number("div").value_or(1);
  }
}

void finish(VectorStep &step) {
  if (step.operation.traits.reversed) std::swap(step.sources[0], step.sources[1]);
  step.finish();
}

Decoded single(VectorStep step, Syntax &syntax) {
  if (const std::optional<Dpp> dpp = Dpp::take(syntax)) {
    Source &source = step.sources[0];
    if (source.kind != Source::kVector) refuse("DPP needs a vector register");
    const uint16_t original = std::exchange(source.index, kPermuted);
    const unsigned registers = bits_of(source.type) == 64 ? 2 : 1;
    finish(step);
    return {[=](Wave &wave) { execute(step, wave, dpp->apply(wave, original, registers)); },
            InstructionClass::kCrossLane};
  }
  finish(step);
  return {action_of(step), InstructionClass::kVector};
}

Decoded pair(VectorStep first, VectorStep second) {
  finish(first);
  finish(second);
  return {[=](Wave &wave) { execute_pair(first, second, wave, wave.exec()); }, InstructionClass::kVector};
}

Decoded decode_ordinary(const Context &context, std::string name) {
  const bool to_exec = name.starts_with("v_cmpx_");
  if (to_exec) name.erase(name.find('x'), 1);
  const Found found = find(context, name);
  if (!found.operation) return {};
  VectorStep step = step_of(found);
  step.flags_to_exec = to_exec;
  take_modifiers(step, context,
                 read_operands(step, context.syntax, to_exec && context.syntax.operands.size() == 2));
  return single(step, context.syntax);
}

// Newer GPUs do some float arithmetic on scalar registers. It runs here as one lane of the vector form.
Decoded decode_scalar_float(const Context &context, std::string_view stem) {
  if (stem.find("_f16") == stem.npos && stem.find("_f32") == stem.npos) return {};
  const Found found = find(context, "v_" + std::string(stem));
  if (!found.operation) return {};
  VectorStep step = step_of(found);
  take_modifiers(step, context, read_operands(step, context.syntax, true));
  step.flag_register = kScc;
  finish(step);
  return {[step](Wave &wave) { execute(step, wave, 1); }, InstructionClass::kScalar};
}

// One half of a packed source: of a register for 16-bit elements, or of a pair for 32-bit ones.
Source packed_source(const Operand &operand, Type type, bool upper) {
  if (bits_of(type) == 16) {
    Source source = source_of(operand, type);
    source.field = upper ? kUpperHalf : kLowerHalf;
    return source;
  }
  Operand word = operand;
  if (upper && operand.is_register()) ++word.index;
  Source source = source_of(word, type);
  if (upper && !operand.is_register())
    source.uniform = Uniform(operand.kind == Operand::kInteger ? uint32_t(operand.integer >> 32) : 0);
  return source;
}

Decoded decode_packed(const Context &context, std::string_view stem) {
  Syntax &syntax = context.syntax;
  const Found found = find(context, "v_" + std::string(stem));
  if (!found.operation) return {};
  const Signature &signature = found.operation->signature;
  const unsigned upper[] = {syntax.take_bits("op_sel"), syntax.take_bits("op_sel_hi", 7)};
  const unsigned negated[] = {syntax.take_bits("neg_lo"), syntax.take_bits("neg_hi")};
  const bool is_move = stem == "mov_b32", is_wide = bits_of(signature.result) == 32;
  std::array<VectorStep, 2> steps;
  for (unsigned half = 0; half < 2; ++half) {
    VectorStep &step = steps[half] = step_of(found);
    step.destination = {Destination::kVector,
                        uint16_t(syntax.operand(0).vector(1 + is_wide) + (is_wide ? half : 0)),
                        is_wide ? Field()
                        : half  ? kUpperHalf
                                : kLowerHalf};
    for (unsigned index = 0; index < signature.arity; ++index) {
      // v_pk_mov_b32 takes one word from each of its two sources. v_pk_fmac adds to its destination.
      const unsigned which = is_move ? half : index;
      const Operand &operand = syntax.operand((1 + which) % syntax.operands.size());
      step.sources[index] =
          packed_source(operand, signature.parameters[index], upper[is_move ? 0 : half] >> which & 1);
      apply_signs(step.sources[index], false, negated[half] >> which & 1);
    }
  }
  return pair(steps[0], steps[1]);
}

// v_fma_mix: a single-precision FMA, of which each source and the result may be half a register.
Decoded decode_mixed(const Context &context) {
  Syntax &syntax = context.syntax;
  VectorStep step = step_of(find(context, "v_fma_f32"));
  read_operands(step, syntax);
  const unsigned upper = syntax.take_bits("op_sel"), is_half = syntax.take_bits("op_sel_hi");
  for (unsigned index = 0; index < 3; ++index) {
    if (!(is_half >> index & 1)) continue;
    Source &source = step.sources[index] = source_of(syntax.operand(1 + index), Type::kHalf);
    source.type = Type::kFloat;
    source.widens_half = true;
    source.field = upper >> index & 1 ? kUpperHalf : kLowerHalf;
  }
  step.narrows_to_half = syntax.mnemonic.ends_with("f16");
  if (step.narrows_to_half)
    step.destination.field = syntax.mnemonic == "v_fma_mixhi_f16" ? kUpperHalf : kLowerHalf;
  return single(step, syntax);
}

VectorStep plain_step(const Context &context, const std::string &name) {
  const Found found = find(context, name);
  if (!found.operation) refuse("its operation is not emulated");
  VectorStep step = step_of(found);
  read_operands(step, context.syntax);
  return step;
}

Decoded decode_swap(const Context &context, std::string_view bits) {
  const VectorStep forward = plain_step(context, "v_mov_b" + std::string(bits));
  std::swap(context.syntax.operands[0], context.syntax.operands[1]);
  return pair(forward, plain_step(context, "v_mov_b" + std::string(bits)));
}

Decoded decode_relative_move(const Context &context, std::string_view which) {
  const unsigned operands = (which.starts_with('s') ? 1 : 0) | (which.ends_with("d_b32") ? 8 : 0);
  VectorStep step = plain_step(context, "v_mov_b32");
  finish(step);
  return {[=](Wave &wave) { execute_indexed(step, wave, operands, wave.scalar[kM0]); },
          InstructionClass::kVector};
}

}  // namespace

Decoded decode_vector(const Context &context) {
  std::string_view name = context.syntax.mnemonic;
  if (consume(name, "s_") || consume(name, "v_s_")) return decode_scalar_float(context, name);
  if (consume(name, "v_pk_")) return decode_packed(context, name);
  if (consume(name, "v_swap_b")) return decode_swap(context, name);
  if (is_one_of(name, "v_fma_mix_f32 v_fma_mixlo_f16 v_fma_mixhi_f16")) return decode_mixed(context);
  if (is_one_of(name, "v_movrels_b32 v_movreld_b32 v_movrelsd_b32") && consume(name, "v_movrel"))
    return decode_relative_move(context, name);
  return decode_ordinary(context, std::string(name));
}

Decoded decode_dual(const Context &first, const Context &second) {
  const auto step = [](const Context &context) {
    std::string_view name = context.syntax.mnemonic;
    consume(name, "v_dual_");
    return plain_step(context, "v_" + std::string(name));
  };
  return pair(step(first), step(second));
}

}  // namespace emulator
