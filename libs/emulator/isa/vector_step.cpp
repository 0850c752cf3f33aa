#include "isa/vector_step.h"

#include <numeric>

#include "isa/chunks.h"

namespace emulator {
namespace {

// The lanes of one pass, laid out like the register file so that kernels need not tell them apart.
struct alignas(64) Buffer {
  uint32_t words[kMaxLanes + kPassLanes];

  uint32_t *upper() { return words + kMaxLanes; }
};

alignas(64) constexpr Lanes kLaneIndices = [] {
  Lanes lanes{};
  std::iota(lanes.begin(), lanes.end(), 0);
  return lanes;
}();

// Replaces each value in the buffer, taken as a float of that type.
void transform_floats(Buffer &buffer, Type type, auto function) {
  uint32_t *const low = buffer.words, *const high = buffer.upper();
  if (type == Type::kFloat)
    each_lane([&](unsigned lane) { low[lane] = to_bits<float>(function(from_bits<float>(low[lane]))); });
  if (type == Type::kHalf)
    each_lane([&](unsigned lane) { low[lane] = to_bits<Half>(function(from_bits<Half>(low[lane]))); });
  if (type != Type::kDouble) return;
  each_lane([&](unsigned lane) {
    const uint64_t bits =
        to_bits<double>(function(from_bits<double>(low[lane] | uint64_t{high[lane]} << 32)));
    low[lane] = bits;
    high[lane] = bits >> 32;
  });
}

void flush_denormals(Buffer &buffer, Type type) {
  transform_floats(buffer, type, [](auto value) { return flushed(value); });
}

unsigned mode_field(uint32_t mode, unsigned shift, Type type) {
  return bit_field(mode, shift + (type == Type::kFloat ? 0 : 2), 2);
}
bool flushes_inputs(uint32_t mode, Type type) {
  return is_float(type) && !(mode_field(mode, kDenormalShift, type) & 1);
}
bool flushes_results(uint32_t mode, Type type) {
  return is_float(type) && !(mode_field(mode, kDenormalShift, type) & 2);
}

// Puts the host in one of the GPU's rounding modes while it lives.
class Rounding {
 public:
  static constexpr unsigned kNearest = 0, kTowardZero = 3;

  explicit Rounding(unsigned mode) : changed_(mode != kNearest) {
    constexpr unsigned kHostModes[] = {_MM_ROUND_NEAREST, _MM_ROUND_UP, _MM_ROUND_DOWN,
                                       _MM_ROUND_TOWARD_ZERO};
    if (changed_) _MM_SET_ROUNDING_MODE(kHostModes[mode]);
  }
  ~Rounding() {
    if (changed_) _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
  }

 private:
  bool changed_;
};

void copy_to(Buffer &buffer, const uint32_t *words, Type type) {
  if (words == buffer.words) return;
  copy_active(buffer.words, words, ~0u);
  if (bits_of(type) == 64) copy_active(buffer.upper(), words + kMaxLanes, ~0u);
}

[[gnu::noinline]] void modify(const Source &source, const uint32_t *original, Buffer &buffer) {
  copy_to(buffer, original, source.type);
  uint32_t *const words = bits_of(source.type) == 64 ? buffer.upper() : buffer.words;
  const uint32_t left = 32 - source.field.first - source.field.bits, right = 32 - source.field.bits;
  const uint32_t keep = ~source.clear & (source.sign_extends ? ~0u : ~0u >> right), flip = source.flip;
  each_lane([=](unsigned lane) { words[lane] = ((int32_t(words[lane] << left) >> right) & keep) ^ flip; });
  if (source.widens_half)
    each_lane([=](unsigned lane) { words[lane] = to_bits<float>(from_bits<Half>(words[lane])); });
}

[[gnu::always_inline]] inline const uint32_t *fetch(const Source &source, const Wave &wave, unsigned first,
                                                    Buffer &buffer) {
  const uint32_t *words = buffer.words;
  if (source.kind == Source::kVector) {
    words = &wave.vector[source.index][first];
  } else if (source.kind == Source::kUniform) {
    const uint64_t value = source.uniform(wave);
    broadcast(buffer.words, value);
    if (bits_of(source.type) == 64) broadcast(buffer.upper(), value >> 32);
  } else if (source.kind == Source::kMask) {
    const uint32_t mask = source.uniform(wave) >> first;
    each_chunk([&](unsigned lane) {
      store_chunk(buffer.words + lane, _mm256_srli_epi32(chunk_mask(mask, lane), 31));
    });
  } else {
    words = &kLaneIndices[first];
  }
  if (!source.modified) return words;
  modify(source, words, buffer);
  return buffer.words;
}

[[gnu::noinline]] void adjust_result(const VectorStep &step, const Wave &wave, Buffer &result) {
  Type type = step.operation.signature.result;
  if (step.narrows_to_half) {
    type = Type::kHalf;
    each_lane([&](unsigned lane) { result.words[lane] = Half(from_bits<float>(result.words[lane])).bits; });
  }
  if (step.multiplier != 1) {
    // Adding zero turns -0 into +0, as the output modifier does.
    transform_floats(result, type, [factor = step.multiplier](auto value) {
      return flushed(decltype(value)(value * factor)) + 0.f;
    });
  }
  if (step.clamps) {
    transform_floats(result, type, [keeps_nan = !(wave.mode & kClampNanToZero)](auto value) {
      using T = decltype(value);
      return is_nan(value) && keeps_nan ? value : value > 1 ? T(1) : value > 0 ? value : T(0);
    });
  }
  if (flushes_results(wave.mode, type)) flush_denormals(result, type);
}

// The way through for a step that cannot leave rounding and denormals to the host's defaults.
[[gnu::noinline]] uint32_t compute_in_mode(const VectorStep &step, const Wave &wave, const uint32_t **sources,
                                           Buffer *buffers, Buffer &result) {
  const auto &[kernel, signature, traits] = step.operation;
  for (unsigned index = 0; index < signature.arity && !traits.keeps_denormal_inputs; ++index) {
    const Type type = signature.parameters[index];
    if (!flushes_inputs(wave.mode, type)) continue;
    copy_to(buffers[index], sources[index], type);
    flush_denormals(buffers[index], type);
    sources[index] = buffers[index].words;
  }
  // Truncating keeps an estimate within its documented error, yet shows code that takes it for exact.
  const unsigned estimate_rounding = wave.strict ? Rounding::kTowardZero : Rounding::kNearest;
  const Rounding rounding(traits.approximate ? estimate_rounding
                          : is_float(signature.result)
                              ? mode_field(wave.mode, kRoundingShift, signature.result)
                              : Rounding::kNearest);
  const uint32_t flags = kernel(sources, result.words);
  adjust_result(step, wave, result);
  return flags;
}

[[gnu::always_inline]] inline uint32_t compute(const VectorStep &step, const Wave &wave, unsigned first,
                                               Buffer &result) {
  Buffer buffers[kMaxSources];
  const uint32_t *sources[kMaxSources];
  const unsigned arity = step.operation.signature.arity;
#pragma GCC unroll 4
  for (unsigned index = 0; index < kMaxSources; ++index) {
    if (index == arity) break;
    sources[index] = fetch(step.sources[index], wave, first, buffers[index]);
  }
  if (step.uses_floats && (step.adjusts_result || (wave.mode & kFloatModeMask) != kUsualFloatMode)) {
    return compute_in_mode(step, wave, sources, buffers, result);
  }
  return step.operation.kernel(sources, result.words);
}

[[gnu::noinline]] void commit_part(const VectorStep &step, Wave &wave, unsigned first, uint32_t active,
                                   Buffer &result) {
  const Destination &destination = step.destination;
  if (destination.kind == Destination::kScalar) {
    wave.scalar[destination.index] = result.words[0];
    return;
  }
  uint32_t *const target = &wave.vector[destination.index][first], *const words = result.words;
  const uint32_t unused = 32 - destination.field.bits, shift = destination.field.first;
  const uint32_t field = ~0u >> unused << shift;
  const uint32_t from_result = destination.rest == Destination::kSignExtend ? ~0u : field;
  const uint32_t from_target = destination.rest == Destination::kPreserve ? ~field : 0;
  each_lane([=](unsigned lane) {
    words[lane] = (uint32_t(int32_t(words[lane] << unused) >> unused) << shift & from_result) |
                  (target[lane] & from_target);
  });
  copy_active(target, words, active);
}

[[gnu::always_inline]] inline void commit(const VectorStep &step, Wave &wave, unsigned first, uint32_t active,
                                          Buffer &result) {
  if (step.writes_whole_registers) {
    uint32_t *const target = &wave.vector[step.destination.index][first];
    copy_active(target, result.words, active);
    if (bits_of(step.operation.signature.result) == 64)
      copy_active(target + kMaxLanes, result.upper(), active);
  } else if (step.destination.kind != Destination::kNone) {
    commit_part(step, wave, first, active, result);
  }
}

[[gnu::noinline]] void execute_any(const VectorStep &step, Wave &wave) {
  if (wave.indexed_operands)
    return execute_indexed(step, wave, wave.indexed_operands, wave.scalar[kM0] & 0xff);
  execute(step, wave, wave.exec());
}

// Most instructions write whole registers and adjust nothing. These have code for each number of sources and
// each choice of those that are plain vector registers, so that little is left to decide as they run.
template <unsigned kArity, unsigned kRegisters> void execute_plain(const VectorStep &step, Wave &wave) {
  const uint64_t active = wave.exec();
  if (wave.indexed_operands || (step.uses_floats && (wave.mode & kFloatModeMask) != kUsualFloatMode))
      [[unlikely]]
    return execute_any(step, wave);
  const auto run_pass = [&](unsigned first) __attribute__((always_inline)) -> uint64_t {
    const uint32_t pass = active >> first;
    if (!pass) return 0;
    Buffer buffers[kArity], result;
    const uint32_t *sources[kArity];
#pragma GCC unroll 4
    for (unsigned index = 0; index < kArity; ++index) {
      const Source &source = step.sources[index];
      sources[index] = kRegisters >> index & 1 ? &wave.vector[source.index][first]
                                               : fetch(source, wave, first, buffers[index]);
    }
    if (pass == ~0u) return step.operation.kernel(sources, &wave.vector[step.destination.index][first]);
    const uint32_t flags = step.operation.kernel(sources, result.words);
    commit(step, wave, first, pass, result);
    return flags & pass;
  };
  uint64_t flags = run_pass(0);
  if (wave.lanes > kPassLanes) flags |= run_pass(kPassLanes) << kPassLanes;
  wave.set_mask(step.flag_register, flags);
  if (step.flags_to_exec) wave.set_mask(kExec, flags);
}

template <unsigned kArity, unsigned kRegisters = 0>
Action plain_action(const VectorStep &step, unsigned registers) {
  if constexpr (kRegisters + 1 < 1u << kArity) {
    if (registers != kRegisters) return plain_action<kArity, kRegisters + 1>(step, registers);
  }
  return [step](Wave &wave) __attribute__((flatten)) { execute_plain<kArity, kRegisters>(step, wave); };
}

}  // namespace

Action action_of(const VectorStep &step) {
  const unsigned arity = step.operation.signature.arity;
  const bool is_plain = step.writes_whole_registers || step.destination.kind == Destination::kNone;
  if (!is_plain || step.adjusts_result || arity < 1 || arity > 3)
    return [step](Wave &wave) { execute_any(step, wave); };
  unsigned registers = 0;
  for (unsigned index = 0; index < arity; ++index)
    registers |= (step.sources[index].kind == Source::kVector && !step.sources[index].modified) << index;
  return (arity == 1 ? plain_action<1> : arity == 2 ? plain_action<2> : plain_action<3>)(step, registers);
}

void VectorStep::finish() {
  const Signature &signature = operation.signature;
  uses_floats = is_float(signature.result);
  for (unsigned index = 0; index < signature.arity; ++index) {
    Source &source = sources[index];
    uses_floats |= is_float(source.type);
    // An operation on 16 bits ignores the upper half anyway.
    const bool whole = source.field.first == 0 && source.field.bits >= std::min(bits_of(source.type), 32u);
    source.modified = !whole || source.clear || source.flip;
  }
  adjusts_result = narrows_to_half || clamps || multiplier != 1 || operation.traits.approximate;
  if (!signature.has_flag) flag_register = kDiscard;
  writes_whole_registers = destination.kind == Destination::kVector && destination.field.bits == 32;
}

void execute(const VectorStep &step, Wave &wave, uint64_t active) {
  uint64_t flags = 0;
  for (unsigned first = 0; first < wave.lanes; first += kPassLanes) {
    const uint32_t pass = active >> first;
    if (!pass) continue;
    Buffer result;
    flags |= uint64_t{compute(step, wave, first, result) & pass} << first;
    commit(step, wave, first, pass, result);
  }
  if (!step.operation.signature.has_flag) return;
  wave.set_mask(step.flag_register, flags);
  if (step.flags_to_exec) wave.set_mask(kExec, flags);
}

void execute_pair(const VectorStep &first_step, const VectorStep &second_step, Wave &wave, uint64_t active) {
  for (unsigned first = 0; first < wave.lanes; first += kPassLanes) {
    const uint32_t pass = active >> first;
    if (!pass) continue;
    Buffer results[2];
    compute(first_step, wave, first, results[0]);
    compute(second_step, wave, first, results[1]);
    commit(first_step, wave, first, pass, results[0]);
    commit(second_step, wave, first, pass, results[1]);
  }
}

void execute_indexed(VectorStep step, Wave &wave, unsigned operands, uint32_t offset) {
  // Out of range, the hardware reads register 0 and drops a write.
  const auto moved = [&](uint16_t index, uint16_t fallback) -> uint16_t {
    return uint64_t{index} + offset < kAccumulators ? index + offset : fallback;
  };
  for (unsigned index = 0; index < 3; ++index) {
    if (operands >> index & 1) step.sources[index].index = moved(step.sources[index].index, 0);
  }
  if (operands & 8 && step.destination.kind == Destination::kVector) {
    step.destination.index = moved(step.destination.index, kPermuted);
  }
  execute(step, wave, wave.exec());
}

}  // namespace emulator
