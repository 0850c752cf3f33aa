// Decodes loads, stores and atomics: scalar, global, flat, scratch, buffer and shared.
#include "isa/access.h"
#include "isa/decode.h"
#include "isa/window.h"

namespace emulator {
namespace {

constexpr std::pair<std::string_view, DataFormat> kFormats[] = {
    {"ubyte byte u8 b8", {1}}, {"sbyte i8", {1, true}}, {"ushort short u16 b16", {2}},
    {"sshort i16", {2, true}}, {"dword b32", {4}},      {"dwordx2 b64", {8}},
    {"dwordx3 b96", {12}},     {"dwordx4 b128", {16}},  {"dwordx8 b256", {32}},
    {"dwordx16 b512", {64}},
};

// From the end of a mnemonic, such as "dwordx2", "u8_d16_hi" or "d16_hi_u8".
std::optional<DataFormat> parse_format(std::string_view text) {
  std::optional<DataFormat> format;
  auto placement = DataFormat::kWhole;
  for (std::string_view word : split(text, '_')) {
    const auto known =
        std::ranges::find_if(kFormats, [&](const auto &entry) { return is_one_of(word, entry.first); });
    if (known != std::end(kFormats)) {
      format = known->second;
    } else if (word == "d16" || word == "hi") {
      placement = word == "hi" ? DataFormat::kUpperHalf : DataFormat::kLowerHalf;
    } else {
      return std::nullopt;
    }
  }
  if (format) format->placement = placement;
  return format;
}

struct CachePolicy {
  bool coherent = false;  // A load that must see other waves' stores, as in a loop that waits for one.
  bool returns = false;   // An atomic that returns the old value.
};

CachePolicy take_cache_policy(Syntax &syntax) {
  CachePolicy policy;
  policy.returns = syntax.take_flag("glc") | syntax.take_flag("sc0");
  policy.coherent =
      policy.returns | syntax.take_flag("sc1") | syntax.take_flag("dlc") | syntax.take_flag("scope");
  const std::string_view hint = syntax.take("th").value_or("");
  policy.returns |= hint.ends_with("_RETURN");
  for (std::string_view idle : {"slc", "nt", "scc", "nv"}) syntax.take(idle);
  return policy;
}

// Where each lane's access goes: the sum of a scalar base, a constant and up to two vector registers.
struct Address {
  Space space;
  Uniform base;
  int64_t offset = 0;
  uint16_t vector = 0;
  unsigned vector_words = 0;
  std::optional<uint16_t> descriptor;  // Of a buffer, to which `base` is then an offset.
  bool is_coherent = false;

  void set_vector(const Operand &operand) {
    if (operand.kind == Operand::kNull) return;
    vector = operand.vector();
    vector_words = operand.count;
  }

  void compute(const Wave &wave, uint64_t start, Addresses &addresses) const {
    const Lanes &low = wave.vector[vector], &high = wave.vector[vector + 1];
    const uint32_t keep_low = vector_words > 0 ? ~0u : 0, keep_high = vector_words > 1 ? ~0u : 0;
    for (unsigned first = 0; first < wave.lanes; first += 32) {
#pragma GCC ivdep
      for (size_t lane = 0; lane < 32; ++lane) {
        addresses[first + lane] =
            start + ((low[first + lane] & keep_low) | uint64_t{high[first + lane] & keep_high} << 32);
      }
    }
  }

  // False unless the access can take the quick way.
  bool find_window(const Wave &wave, uint32_t size, bool writes, Window &window) const {
    return !descriptor && vector_words > 0 && size % 4 == 0 &&
           window.find(wave, {space, size, writes}, base(wave) + offset, vector, vector_words);
  }

  void locate_all(const Wave &wave, uint32_t size, bool writes, Addresses &places) const {
    if (descriptor) return locate_in_buffer(wave, size, writes, places);
    compute(wave, base(wave) + offset, places);
    locate(wave, {space, size, writes, is_coherent}, wave.exec(), places);
  }

  void locate_in_buffer(const Wave &wave, uint32_t size, bool writes, Addresses &places) const {
    constexpr uint32_t kAddsThreadIndex = 1 << 23;
    const uint64_t start = bit_field(wave.pair(*descriptor), 0, 48) + base(wave);
    if (wave.scalar[*descriptor + 3] & kAddsThreadIndex) {
      // The stack, on GPUs that reach it through a buffer. Scalar offsets count the bytes of all lanes.
      compute(wave, start / wave.lanes + offset, places);
      return locate(wave, {Space::kPrivate, size, writes}, wave.exec(), places);
    }
    if (bit_field(wave.pair(*descriptor), 48, 14)) refuse("buffers with a stride are not emulated");
    compute(wave, offset, places);
    // The range check counts the scalar offset too.
    const uint64_t records = wave.scalar[*descriptor + 2], skipped = base(wave);
    uint64_t inside = 0;
    for_each_lane(wave.exec(), [&](unsigned lane) {
      const bool is_inside = skipped + places[lane] + size <= records;
      inside |= uint64_t{is_inside} << lane;
      places[lane] = is_inside ? start + places[lane] : nowhere(writes);
    });
    locate(wave, {Space::kGlobal, size, writes}, inside, places);
  }

  Address of_word(unsigned word) const {
    Address result = *this;
    result.offset += 4 * word;
    return result;
  }
};

void note_poll(Wave &wave, const Addresses &places) {
  if (!wave.exec()) return;
  const Page page = PageTable::find(places[std::countr_zero(wave.exec())]);
  wave.activity->polled_host |= page.host_visible || page.pins;
  wave.note_poll();
}

// The stack counts as part of the wave's own state, like its registers.
bool is_stack(const Wave &wave, const Addresses &places) {
  const uint64_t place = places[std::countr_zero(wave.exec()) % kMaxLanes];
  return place - reinterpret_cast<uint64_t>(wave.stacks) < uint64_t{wave.stack_size} * wave.lanes;
}

Action load_action(const Address &address, DataFormat format, uint16_t destination, bool coherent) {
  return [=](Wave &wave) {
    if (Window window; !coherent && address.find_window(wave, format.size, false, window))
      return window.load(wave, format.registers(), destination);
    Addresses places;
    address.locate_all(wave, format.size, false, places);
    load_lanes(wave, places, format, destination);
    if (coherent) note_poll(wave, places);
  };
}

Action store_action(const Address &address, DataFormat format, const Operand &data) {
  if (data.upper_half) format.placement = DataFormat::kUpperHalf;
  return [=, source = data.vector(format.registers())](Wave &wave) {
    if (Window window; format.size == 4 && address.find_window(wave, format.size, true, window)) {
      wave.activity->progressed |= window.store_word(wave, source);
      return;
    }
    Addresses places;
    address.locate_all(wave, format.size, true, places);
    if (store_lanes(wave, places, format, source) && !is_stack(wave, places))
      wave.activity->progressed = true;
  };
}

// Each word of a wide access to a buffer has its own range check.
Action buffer_words_action(const Address &address, unsigned words, uint16_t data, bool writes,
                           bool coherent) {
  return [=](Wave &wave) {
    // A load may overwrite the address.
    Addresses places[4];
    for (unsigned word = 0; word < words; ++word)
      address.of_word(word).locate_all(wave, 4, writes, places[word]);
    for (unsigned word = 0; word < words; ++word) {
      if (!writes) {
        load_lanes(wave, places[word], {4}, data + word);
      } else if (store_lanes(wave, places[word], {4}, data + word) && !is_stack(wave, places[word])) {
        wave.activity->progressed = true;
      }
    }
    if (coherent && !writes) note_poll(wave, places[0]);
  };
}

Action atomic_action(const Address &address, const Atomic &atomic, const AtomicRegisters &registers) {
  return [=](Wave &wave) {
    Addresses places;
    address.locate_all(wave, atomic.size, true, places);
    if (update_lanes(wave, places, atomic, registers)) {
      wave.activity->progressed = true;
    } else if (registers.result) {
      note_poll(wave, places);
    }
  };
}

uint16_t load_destination(const Context &context, DataFormat &format) {
  const Operand &operand = context.syntax.operand(0);
  format.clears_other_half = context.model.has(Feature::kRegisterEcc);
  if (operand.upper_half) format.placement = DataFormat::kUpperHalf;
  return operand.vector(format.registers());
}

Action decode_scalar_load(Syntax &syntax, std::string_view suffix) {
  const std::optional<DataFormat> format = parse_format(suffix);
  if (!format) return {};
  take_cache_policy(syntax);
  const Operand &offset = syntax.operand(2);
  const int64_t constant =
      syntax.take_number("offset").value_or(0) + (offset.is_register() ? 0 : offset.integer);
  return [=, size = format->size, is_signed = format->is_signed,
          destination = syntax.operand(0).scalar(format->registers()), base = syntax.operand(1).scalar(2),
          variable = offset.is_register() ? Uniform(offset, Type::kInteger32) : Uniform()](Wave &wave) {
    // The hardware drops the low bits of each part.
    const uint64_t aligned = -uint64_t{std::min<uint8_t>(size, 4)};
    const void *place = locate_scalar(
        wave, (wave.pair(base) & aligned) + (constant & aligned) + (variable(wave) & aligned), size);
    uint32_t *const target = &wave.scalar[destination];
    *target = 0;
    if (size < 4) std::memcpy(target, place, size);
    for (unsigned word = 0; word < size / 4u; ++word)
      target[word] = static_cast<const volatile uint32_t *>(place)[word];
    if (is_signed) *target = sign_extend(*target, 8 * size);
  };
}

const Atomic *find_global_atomic(std::string_view name, const GpuModel &model) {
  const Atomic *flushing =
      model.has(Feature::kFlushingAtomicAdd) ? find_atomic(std::string(name) + ":flushing") : nullptr;
  return flushing ? flushing : find_atomic(std::string(name));
}

// Global, flat and scratch: "[result,] address, [data,] [base]". Buffer: "data, address, descriptor, base".
Action decode_vector_memory(const Context &context, std::string_view name, Space space, bool is_buffer) {
  Syntax &syntax = context.syntax;
  const bool loads = consume(name, "load_"), stores = consume(name, "store_");
  const Atomic *atomic = consume(name, "atomic_") ? find_global_atomic(name, context.model) : nullptr;
  std::optional<DataFormat> format = loads || stores ? parse_format(name) : std::nullopt;
  if (!atomic && !format) return {};

  const CachePolicy policy = take_cache_policy(syntax);
  const bool has_result = loads || (atomic && policy.returns);
  const size_t address_at = is_buffer || has_result, data_at = is_buffer ? 0 : address_at + 1;
  Address address{
      .space = space, .base = {}, .offset = syntax.take_number("offset").value_or(0), .descriptor = {}};
  address.set_vector(syntax.operand(address_at));
  address.is_coherent = atomic || policy.coherent;
  if (space != Space::kGeneric) {
    address.base = Uniform(syntax.operands.back(),
                           space == Space::kGlobal && !is_buffer ? Type::kUnsigned64 : Type::kInteger32);
  }
  if (is_buffer) {
    syntax.take("offen");
    address.descriptor = syntax.operand(2).scalar(4);
    if (const unsigned words = format ? format->registers() : 0; words > 1)
      return buffer_words_action(address, words, syntax.operand(0).vector(words), stores, policy.coherent);
  }

  if (loads) {
    const uint16_t destination = load_destination(context, *format);
    return load_action(address, *format, destination, policy.coherent);
  }
  if (stores) return store_action(address, *format, syntax.operand(data_at));
  const unsigned words = atomic->registers();
  const uint16_t data = syntax.operand(data_at).vector(words * (1 + atomic->has_second));
  return atomic_action(address, *atomic,
                       {data, uint16_t(atomic->has_second ? data + words : data),
                        has_result ? std::optional(syntax.operand(0).vector(words)) : std::nullopt});
}

// ds_read2 and ds_write2: two accesses at offsets from one address.
Action decode_shared_pair(Syntax &syntax, std::string_view name, bool loads) {
  const unsigned stride = consume(name, "st64_") || consume(name, "addr_stride64_") ? 64 : 1;
  if (stride == 1 && !consume(name, "_") && !consume(name, "addr_")) return {};
  const std::optional<DataFormat> format = parse_format(name);
  if (!format) return {};
  std::array<Address, 2> addresses;
  for (unsigned which = 0; which < 2; ++which) {
    addresses[which].space = Space::kShared;
    addresses[which].offset =
        syntax.take_number(which ? "offset1" : "offset0").value_or(0) * stride * format->size;
    addresses[which].set_vector(syntax.operand(loads));
  }
  if (!loads) {
    return [first = store_action(addresses[0], *format, syntax.operand(1)),
            second = store_action(addresses[1], *format, syntax.operand(2))](Wave &wave) {
      first(wave);
      second(wave);
    };
  }
  return [=, destination = syntax.operand(0).vector(2 * format->registers())](Wave &wave) {
    // The first load may overwrite the address.
    if (Window first, second; addresses[0].find_window(wave, format->size, false, first) &&
                              addresses[1].find_window(wave, format->size, false, second)) {
      first.load(wave, format->registers(), destination);
      return second.load(wave, format->registers(), destination + format->registers());
    }
    Addresses places[2];
    for (unsigned which = 0; which < 2; ++which)
      addresses[which].locate_all(wave, format->size, false, places[which]);
    for (unsigned which = 0; which < 2; ++which)
      load_lanes(wave, places[which], *format, destination + which * format->registers());
  };
}

Action decode_shared(const Context &context, std::string_view name) {
  Syntax &syntax = context.syntax;
  const bool loads = consume(name, "read") || consume(name, "load");
  const bool stores = !name.starts_with("storexchg") && (consume(name, "write") || consume(name, "store"));
  if ((loads || stores) && (consume(name, "2") || consume(name, "_2")))
    return decode_shared_pair(syntax, name, loads);

  std::string operation(name);
  const size_t returns_at = operation.find("_rtn");
  const bool has_result = loads || returns_at != operation.npos;
  if (returns_at != operation.npos) operation.erase(returns_at, 4);
  const Atomic *atomic = find_atomic(operation);
  std::optional<DataFormat> format =
      (loads || stores) && consume(name, "_") ? parse_format(name) : std::nullopt;
  if (!atomic && !format) return {};

  Address address{.space = Space::kShared,
                  .base = {},
                  .offset = syntax.take_number("offset").value_or(0),
                  .descriptor = {}};
  address.set_vector(syntax.operand(has_result));
  if (loads) {
    const uint16_t destination = load_destination(context, *format);
    return load_action(address, *format, destination, false);
  }
  if (stores) return store_action(address, *format, syntax.operand(1));
  const unsigned words = atomic->registers();
  return atomic_action(address, *atomic,
                       {syntax.operand(has_result + 1).vector(words), syntax.operands.back().vector(words),
                        has_result ? std::optional(syntax.operand(0).vector(words)) : std::nullopt});
}

}  // namespace

Decoded decode_memory(const Context &context) {
  using enum InstructionClass;
  std::string_view name = context.syntax.mnemonic;
  if (consume(name, "s_load_")) return {decode_scalar_load(context.syntax, name), kScalarMemory};
  if (consume(name, "ds_")) return {decode_shared(context, name), kShared};
  if (consume(name, "global_")) return {decode_vector_memory(context, name, Space::kGlobal, false), kGlobal};
  if (consume(name, "flat_")) return {decode_vector_memory(context, name, Space::kGeneric, false), kFlat};
  if (consume(name, "scratch_"))
    return {decode_vector_memory(context, name, Space::kPrivate, false), kScratch};
  // Compiled code uses buffer instructions for its stack, and for little else.
  if (consume(name, "buffer_")) return {decode_vector_memory(context, name, Space::kGlobal, true), kScratch};
  return {};
}

}  // namespace emulator
