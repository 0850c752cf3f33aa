// Integer and bitwise vector instructions.
#include "isa/vector_operation.h"

namespace emulator {
namespace {

constexpr Traits kReversed{.reversed = true};

uint32_t unsigned24(uint32_t value) { return value & 0xffffff; }
int32_t signed24(uint32_t value) { return int32_t(value << 8) >> 8; }
uint32_t distance(uint32_t a, uint32_t b) { return a > b ? a - b : b - a; }
uint32_t mask_of(uint32_t width) { return ~(~0u << width % 32); }

// Without a branch or a loop, so that it vectorises.
uint32_t count_ones(uint32_t bits) {
  bits -= bits >> 1 & 0x55555555;
  bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
  return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

Flagged<uint32_t> add_with_carry(uint32_t a, uint32_t b, uint32_t carry) {
  const uint32_t sum = a + b + carry;
  return {sum, ((a & b) | ((a | b) & ~sum)) >> 31};
}

Flagged<uint32_t> subtract_with_borrow(uint32_t a, uint32_t b, uint32_t borrow) {
  const uint32_t difference = a - b - borrow;
  return {difference, ((~a & b) | ((~a | b) & difference)) >> 31};
}

template <bool kSkipsZeros> uint32_t byte_distances(uint32_t a, uint32_t b) {
  uint32_t sum = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    const uint32_t reference = b >> shift & 0xff;
    if (!kSkipsZeros || reference) sum += distance(a >> shift & 0xff, reference);
  }
  return sum;
}

template <bool kSkipsZeros>
uint64_t sliding_byte_distances(uint64_t window, uint32_t reference, uint64_t sums) {
  uint64_t result = 0;
  for (unsigned step = 0; step < 4; ++step) {
    const uint16_t sum = byte_distances<kSkipsZeros>(window >> 8 * step, reference) + (sums >> 16 * step);
    result |= uint64_t{sum} << 16 * step;
  }
  return result;
}

uint32_t select_byte(uint32_t high, uint32_t low, uint32_t selector) {
  const uint32_t byte = ((selector & 4 ? high : low) >> selector % 4 * 8) & 0xff;
  const uint32_t sign = (selector & 2 ? high : low) >> (selector & 1 ? 31 : 15) & 1;
  return selector < 8 ? byte : selector < 12 ? sign * 0xff : selector == 12 ? 0 : 0xff;
}

// Bit 4a + 2b + c of the table is the result for the bits a, b and c.
uint32_t truth_table(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  const auto choose = [](uint32_t by, uint32_t clear, uint32_t set) { return (by & set) | (~by & clear); };
  const auto by_c = [&](unsigned row) { return choose(c, -(table >> row & 1), -(table >> (row + 1) & 1)); };
  return choose(a, choose(b, by_c(0), by_c(2)), choose(b, by_c(4), by_c(6)));
}

template <class Byte> uint16_t shift_and_pack(int32_t low, int32_t high, uint32_t by) {
  return uint8_t(saturate<Byte>(low >> by % 32)) | uint8_t(saturate<Byte>(high >> by % 32)) << 8;
}

// What the four types i16, u16, i32 and u32 have in common.
template <class T> void add_typed(VectorTable &table, std::string_view suffix) {
  using Unsigned = std::make_unsigned_t<T>;
  table.set_suffix(suffix);
  table.add("v_add_# v_add_nc_#", [](Unsigned a, Unsigned b) -> Unsigned { return a + b; });
  table.add("v_add_#:clamp v_add_nc_#:clamp", [](T a, T b) { return saturate<T>(int64_t{a} + b); });
  const auto subtract = [](Unsigned a, Unsigned b) -> Unsigned { return a - b; };
  const auto subtract_saturating = [](T a, T b) { return saturate<T>(int64_t{a} - b); };
  table.add("v_sub_# v_sub_nc_#", subtract);
  table.add("v_subrev_# v_subrev_nc_#", subtract, kReversed);
  table.add("v_sub_#:clamp v_sub_nc_#:clamp", subtract_saturating);
  table.add("v_subrev_#:clamp v_subrev_nc_#:clamp", subtract_saturating, kReversed);
  table.add("v_min_#", [](T a, T b) { return std::min(a, b); });
  table.add("v_max_#", [](T a, T b) { return std::max(a, b); });
  table.add("v_min3_#", [](T a, T b, T c) { return std::min(std::min(a, b), c); });
  table.add("v_max3_#", [](T a, T b, T c) { return std::max(std::max(a, b), c); });
  table.add("v_med3_#", [](T a, T b, T c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); });
  if constexpr (sizeof(T) == 4) {
    table.add("v_minmax_#", [](T a, T b, T c) { return std::max(std::min(a, b), c); });
    table.add("v_maxmin_#", [](T a, T b, T c) { return std::min(std::max(a, b), c); });
  } else {
    table.add("v_mad_# v_mad_legacy_#", [](T a, T b, T c) -> T { return uint32_t(a) * b + c; });
    table.add("v_mad_#:clamp v_mad_legacy_#:clamp",
              [](T a, T b, T c) { return saturate<T>(int64_t{a} * b + c); });
  }
}

template <class T> void add_shifts(VectorTable &table, std::string_view bits) {
  using Count = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
  static constexpr unsigned kBits = sizeof(T) * 8;
  table.set_suffix(bits);
  table.add("v_mov_b# v_accvgpr_read_b# v_accvgpr_write_b# v_accvgpr_mov_b#", [](T a) { return a; });
  table.add("v_lshlrev_b#", [](Count by, T a) -> T { return a << by % kBits; });
  table.add("v_lshrrev_b#", [](Count by, T a) -> T { return a >> by % kBits; });
  table.add("v_ashrrev_i#", [](Count by, std::make_signed_t<T> a) -> T { return a >> by % kBits; });
}

template <class T> void add_logic(VectorTable &table, std::string_view bits) {
  table.set_suffix(bits);
  table.add("v_not_b#", [](T a) -> T { return ~a; });
  table.add("v_and_b#", [](T a, T b) -> T { return a & b; });
  table.add("v_or_b#", [](T a, T b) -> T { return a | b; });
  table.add("v_xor_b#", [](T a, T b) -> T { return a ^ b; });
  // The decoder replaces the constant by the instruction's table.
  table.add("v_bitop3_b#", [](T a, T b, T c, uint32_t rows) -> T { return truth_table(a, b, c, rows); },
            {.constant = 0});
  table.add("v_cndmask_b#", [](T a, T b, Bit second) { return second.set ? b : a; });
}

void add_carries(VectorTable &table) {
  const auto subtract = [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{a - b, a < b}; };
  const auto subtract_borrow = [](uint32_t a, uint32_t b, Bit c) {
    return subtract_with_borrow(a, b, c.set);
  };
  table.add("v_add_co_u32", [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{a + b, a + b < a}; });
  table.add("v_sub_co_u32", subtract);
  table.add("v_subrev_co_u32", subtract, kReversed);
  table.add("v_add_co_u32:clamp",
            [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{a + b < a ? ~0u : a + b, a + b < a}; });
  table.add("v_sub_co_u32:clamp",
            [](uint32_t a, uint32_t b) { return Flagged<uint32_t>{a < b ? 0 : a - b, a < b}; });
  table.add("v_addc_co_u32 v_add_co_ci_u32",
            [](uint32_t a, uint32_t b, Bit c) { return add_with_carry(a, b, c.set); });
  table.add("v_subb_co_u32 v_sub_co_ci_u32", subtract_borrow);
  table.add("v_subbrev_co_u32 v_subrev_co_ci_u32", subtract_borrow, kReversed);
}

void add_products(VectorTable &table) {
  table.add("v_mul_lo_u16", [](uint16_t a, uint16_t b) -> uint16_t { return uint32_t{a} * b; });
  table.add("v_mul_lo_u32", [](uint32_t a, uint32_t b) { return a * b; });
  table.add("v_mul_hi_u32", [](uint32_t a, uint32_t b) { return uint32_t(uint64_t{a} * b >> 32); });
  table.add("v_mul_hi_i32", [](int32_t a, int32_t b) { return int32_t(int64_t{a} * b >> 32); });
  table.add("v_mul_hi_u32_u24",
            [](uint32_t a, uint32_t b) { return uint32_t(uint64_t{unsigned24(a)} * unsigned24(b) >> 32); });
  table.add("v_mul_hi_i32_i24",
            [](uint32_t a, uint32_t b) { return int32_t(int64_t{signed24(a)} * signed24(b) >> 32); });

  const auto add_with_and_without_addend = [&](const char *type, const char *variant, auto function) {
    table.add(format("v_mad_%s%s", type, variant), function);
    table.add(format("v_mul_%s%s", type, variant), function, {.constant = 0});
  };
  add_with_and_without_addend(
      "u32_u24", "", [](uint32_t a, uint32_t b, uint32_t c) { return unsigned24(a) * unsigned24(b) + c; });
  add_with_and_without_addend("i32_i24", "", [](uint32_t a, uint32_t b, uint32_t c) {
    return uint32_t(signed24(a)) * signed24(b) + c;
  });
  add_with_and_without_addend("u32_u24", ":clamp", [](uint32_t a, uint32_t b, uint32_t c) {
    return saturate<uint32_t>(int64_t{unsigned24(a)} * unsigned24(b) + c);
  });
  add_with_and_without_addend("i32_i24", ":clamp", [](uint32_t a, uint32_t b, int32_t c) {
    return saturate<int32_t>(int64_t{signed24(a)} * signed24(b) + c);
  });
  table.add("v_mad_u32_u16", [](uint16_t a, uint16_t b, uint32_t c) { return uint32_t{a} * b + c; });
  table.add("v_mad_i32_i16", [](int16_t a, int16_t b, uint32_t c) { return a * b + c; });
  table.add("v_mad_u64_u32 v_mad_co_u64_u32", [](uint32_t a, uint32_t b, uint64_t c) {
    const uint64_t sum = uint64_t{a} * b + c;
    return Flagged<uint64_t>{sum, sum < c};
  });
  table.add("v_mad_i64_i32 v_mad_co_i64_i32", [](int32_t a, int32_t b, int64_t c) {
    // The flag is bit 64 of the exact sum.
    const int64_t product = int64_t{a} * b, sum = uint64_t(product) + c;
    return Flagged<int64_t>{sum, ((product & c) | ((product | c) & sum)) < 0};
  });
}

void add_bit_fields(VectorTable &table) {
  table.add("v_xnor_b32", [](uint32_t a, uint32_t b) { return ~(a ^ b); });
  table.add("v_or3_b32", [](uint32_t a, uint32_t b, uint32_t c) { return a | b | c; });
  table.add("v_xor3_b32", [](uint32_t a, uint32_t b, uint32_t c) { return a ^ b ^ c; });
  table.add("v_and_or_b32", [](uint32_t a, uint32_t b, uint32_t c) { return (a & b) | c; });
  table.add("v_add3_u32", [](uint32_t a, uint32_t b, uint32_t c) { return a + b + c; });
  table.add("v_xad_u32", [](uint32_t a, uint32_t b, uint32_t c) { return (a ^ b) + c; });
  table.add("v_lshl_or_b32", [](uint32_t a, uint32_t by, uint32_t c) { return a << by % 32 | c; });
  table.add("v_lshl_add_u32", [](uint32_t a, uint32_t by, uint32_t c) { return (a << by % 32) + c; });
  table.add("v_add_lshl_u32", [](uint32_t a, uint32_t b, uint32_t by) { return (a + b) << by % 32; });
  table.add("v_lshl_add_u64",
            [](uint64_t a, uint32_t by, uint64_t c) { return (a << uint64_t{by % 8}) + c; });
  table.add("v_bfi_b32", [](uint32_t mask, uint32_t a, uint32_t b) { return (mask & a) | (~mask & b); });
  table.add("v_bfm_b32", [](uint32_t width, uint32_t first) { return mask_of(width) << first % 32; });
  table.add("v_bfe_u32",
            [](uint32_t a, uint32_t first, uint32_t width) { return a >> first % 32 & mask_of(width); });
  table.add("v_bfe_i32", [](int32_t a, uint32_t first, uint32_t width) {
    const uint32_t mask = mask_of(width), sign = mask ^ mask >> 1;
    return ((a >> first % 32 & mask) ^ sign) - sign;
  });
  table.add("v_alignbit_b32",
            [](uint32_t high, uint32_t low, uint32_t by) { return high << 1 << ~by % 32 | low >> by % 32; });
  table.add("v_alignbyte_b32", [](uint32_t high, uint32_t low, uint32_t by) {
    return high << 1 << ~(by * 8) % 32 | low >> by * 8 % 32;
  });
  table.add("v_perm_b32", [](uint32_t high, uint32_t low, uint32_t selectors) {
    const auto byte = [&](unsigned shift) {
      return select_byte(high, low, selectors >> shift & 0xff) << shift;
    };
    return byte(0) | byte(8) | byte(16) | byte(24);
  });
  table.add("v_bfrev_b32", [](uint32_t a) { return reverse_bits(a); });
  table.add("v_bcnt_u32_b32", [](uint32_t a, uint32_t b) { return count_ones(a) + b; });
  table.add("v_ffbh_u32 v_clz_i32_u32", [](uint32_t a) { return leading_zeros(a); });
  table.add("v_ffbl_b32 v_ctz_i32_b32", [](uint32_t a) { return trailing_zeros(a); });
  table.add("v_ffbh_i32 v_cls_i32", [](int32_t a) { return leading_signs(a); });
  table.add("v_mbcnt_lo_u32_b32", [](uint32_t mask, uint32_t b, LaneIndex lane) {
    return count_ones(lane.value < 32 ? mask & mask_of(lane.value) : mask) + b;
  });
  table.add("v_mbcnt_hi_u32_b32", [](uint32_t mask, uint32_t b, LaneIndex lane) {
    return count_ones(lane.value < 32 ? 0 : mask & mask_of(lane.value)) + b;
  });
}

void add_media(VectorTable &table) {
  table.add("v_sad_u8", [](uint32_t a, uint32_t b, uint32_t c) { return byte_distances<false>(a, b) + c; });
  table.add("v_msad_u8", [](uint32_t a, uint32_t b, uint32_t c) { return byte_distances<true>(a, b) + c; });
  table.add("v_sad_hi_u8",
            [](uint32_t a, uint32_t b, uint32_t c) { return (byte_distances<false>(a, b) << 16) + c; });
  table.add("v_sad_u16", [](uint32_t a, uint32_t b, uint32_t c) {
    return distance(a & 0xffff, b & 0xffff) + distance(a >> 16, b >> 16) + c;
  });
  table.add("v_sad_u32", [](uint32_t a, uint32_t b, uint32_t c) { return distance(a, b) + c; });
  table.add("v_qsad_pk_u16_u8",
            [](uint64_t a, uint32_t b, uint64_t c) { return sliding_byte_distances<false>(a, b, c); });
  table.add("v_mqsad_pk_u16_u8",
            [](uint64_t a, uint32_t b, uint64_t c) { return sliding_byte_distances<true>(a, b, c); });
  table.add("v_ashr_pk_i8_i32",
            [](int32_t a, int32_t b, uint32_t by) { return shift_and_pack<int8_t>(a, b, by); });
  table.add("v_ashr_pk_u8_i32",
            [](int32_t a, int32_t b, uint32_t by) { return shift_and_pack<uint8_t>(a, b, by); });
  table.add("v_lerp_u8", [](uint32_t a, uint32_t b, uint32_t round) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f) + ((a ^ b) & round & 0x01010101);
  });
}

}  // namespace

void add_integer_operations(VectorTable &table) {
  add_typed<int16_t>(table, "i16");
  add_typed<uint16_t>(table, "u16");
  add_typed<int32_t>(table, "i32");
  add_typed<uint32_t>(table, "u32");
  add_shifts<uint16_t>(table, "16");
  add_shifts<uint32_t>(table, "32");
  add_shifts<uint64_t>(table, "64");
  add_logic<uint16_t>(table, "16");
  add_logic<uint32_t>(table, "32");
  add_carries(table);
  add_products(table);
  add_bit_fields(table);
  add_media(table);
}

}  // namespace emulator
