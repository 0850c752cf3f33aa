// The weighted sum of a linear filter, with the roundings of NVIDIA's texture unit.
#pragma once

#include "addressing.h"
#include "colours.h"

namespace scalepy::textures {

// Weights are whole numbers that add up to 256. A weight is split along one axis at a time, and the part
// that this function gives is the one that rounds half up.
inline int share(int weight, int fraction) { return (weight * fraction + whole_weight / 2) >> 8; }

// Four texels of a plane come in the order (0,0), (1,0), (0,1), (1,1).
inline Integers footprint_weights(int weight, int x_fraction, int y_fraction) {
  const int right = share(weight, x_fraction), left = weight - right;
  const int first = share(left, whole_weight - y_fraction), last = share(right, y_fraction);
  return {first, right - last, left - first, last};
}

// One channel of a filter. It takes a footprint for each plane of each level.
class Blend {
 public:
  void add(const Format &format, int channel, Words codes, Integers weights) {
    if (format.kind == ChannelKind::floating) {
      add_floats(decode(format, codes), weights, format.is_half());
    } else if (format.is_srgb(channel)) {
      add_srgb(codes, weights);
    } else {
      const Integers products = __builtin_convertvector(codes, Integers) * weights;
      sum_ += __builtin_reduce_add(products);
    }
  }

  unsigned result(const Format &format, int channel) const {
    if (format.kind == ChannelKind::floating) return rounded(format.is_half());
    if (format.is_srgb(channel)) return rounded(true);
    const int sum = sum_;
    if (format.bits == 16) return as_bits(read_wide_code(format, share(sum, 1)));
    return as_bits(read_wide_code(format, format.is_signed() ? widen_signed_byte(sum) : share(sum, 257)));
  }

 private:
  static constexpr int no_exponent = -200;
  enum Seen { positive_infinity = 1, negative_infinity = 2, not_a_number = 3, not_negative_zero = 4 };

  // Values are cut to a few more bits than their format has, counted from the largest that has any weight.
  void add_floats(Words values, Integers weights, bool is_half) {
    int top = is_half ? -14 : -126;
    for (int tap = 0; tap < 4; tap++) {
      if (!weights[tap]) values[tap] = sign_bit;
      const unsigned magnitude = values[tap] & ~sign_bit;
      if (magnitude >= as_bits(0x1p-126f) || values[tap] == magnitude) seen_ |= not_negative_zero;
      if (magnitude == infinity_bits) seen_ |= values[tap] & sign_bit ? negative_infinity : positive_infinity;
      if (magnitude > infinity_bits) seen_ |= not_a_number;
      if (magnitude >= infinity_bits || magnitude < as_bits(0x1p-126f)) values[tap] = 0;
      top = larger(top, static_cast<int>(values[tap] >> 23 & 255) - 127);
    }
    const int kept = is_half ? 14 : 27;
    long long sum = 0;
    for (int tap = 0; tap < 4; tap++)
      sum += 1ll * static_cast<int>(__builtin_ldexpf(as_float(values[tap]), kept - top)) * weights[tap];
    accumulate(sum, top, kept);
  }

  // Runs of eight codes share an exponent.
  void add_srgb(Words codes, Integers weights) {
    unsigned largest = 0;
    for (int tap = 0; tap < 4; tap++) largest = larger(largest, weights[tap] ? codes[tap] : 0);
    const int top = 31 - __builtin_clz(srgb_table[largest | 7]), kept = 7;
    int sum = 0;
    for (int tap = 0; tap < 4; tap++) sum += (srgb_table[codes[tap]] << kept >> top) * weights[tap];
    seen_ |= not_negative_zero;
    sum_ += static_cast<long long>(sum) << top;
    unit_ = -kept - srgb_fraction_bits - 8;
  }

  // Footprints are aligned in steps of four bits, and the smaller loses its low end.
  void accumulate(long long sum, int top, int kept) {
    const int step = ((top + 3) & ~3) - 3;
    const int own_unit = step - kept - 8, unit = larger(unit_, own_unit);
    sum_ = (sum_ >> smaller(unit - unit_, 63)) + (sum << (top - step) >> smaller(unit - own_unit, 63));
    unit_ = unit;
  }

  // Ties round away from zero. A half may be subnormal, but a float may not.
  unsigned rounded(bool is_half) const {
    switch (seen_ & not_a_number) {
      case not_a_number: return is_half ? half_to_float(0x7fff) : ~sign_bit;
      case positive_infinity: return infinity_bits;
      case negative_infinity: return infinity_bits | sign_bit;
    }
    if (sum_ == 0) return seen_ & not_negative_zero ? 0 : sign_bit;
    const unsigned long long magnitude = sum_ < 0 ? -sum_ : sum_;
    const int length = 64 - __builtin_clzll(magnitude);
    const int dropped = larger(is_half ? larger(length - 11, -24 - unit_) : length - 24, 0);
    const unsigned kept = ((2 * magnitude >> dropped) + 1) >> 1;
    const float value = __builtin_ldexpf(kept, unit_ + dropped);
    return (sum_ < 0 ? sign_bit : 0) | (value < 0x1p-126f ? 0 : as_bits(value));
  }

  long long sum_ = 0;
  int unit_ = no_exponent;  // the sum counts units of 2^unit_
  unsigned seen_ = 0;
};

}  // namespace scalepy::textures
