// Floating-point vector instructions. The host's arithmetic does the rounding: vector_step.cpp puts it in
// the wave's rounding mode, and flushes denormals around these functions when MODE asks for that.
#include <limits>
#include <numbers>

#include "abi/two_over_pi.h"
#include "isa/vector_operation.h"

namespace emulator {
namespace {

constexpr Traits kApproximate{.approximate = true};

// The type that arithmetic on a T is done in.
template <class T> using Wide = std::conditional_t<std::is_same_v<T, float>, float, double>;

template <class T> T with_sign(T magnitude, bool negative) {
  return from_bits<T>((to_bits(magnitude) & ~Format<T>::kSign) | (negative ? Format<T>::kSign : 0));
}
template <class T> T invalid() {
  return from_bits<T>(Format<T>::kSign | Format<T>::kExponent | Format<T>::kQuiet);
}
template <class T> bool is_infinite(T value) {
  return to_bits(with_sign(value, false)) == Format<T>::kExponent;
}
template <class T> bool is_finite(T value) {
  return (to_bits(value) & Format<T>::kExponent) != Format<T>::kExponent;
}
template <class T> T fused(T a, T b, T c) { return std::fma(Wide<T>(a), Wide<T>(b), Wide<T>(c)); }

template <class T> T scaled(T value, int exponent) {
  if constexpr (std::is_same_v<T, double>) {
    if (exponent < -400 || exponent > 400) return std::ldexp(value, exponent);
  }
  // There is one rounding: the product of a narrower value is exact in double.
  return double(value) * std::bit_cast<double>(uint64_t(std::clamp(exponent, -400, 400) + 1023) << 52);
}

// Three generations of minimum and maximum, which differ in what a NaN does.
enum class NanRule { kSignallingWins, kLoses, kWins };

template <NanRule kRule, bool kGreater, class T> T pick(T a, T b) {
  if (kRule != NanRule::kLoses && (is_signalling(a) | is_signalling(b)))
    return quieted(is_signalling(a) ? a : b);
  if (kRule == NanRule::kWins && (is_nan(a) | is_nan(b))) return is_nan(a) ? a : b;
  return pick_number<kGreater>(a, b);
}

template <NanRule kRule, class T> T median(T a, T b, T c) {
  const auto least = pick<kRule, false, T>, greatest = pick<kRule, true, T>;
  if (is_nan(a) || is_nan(b) || is_nan(c)) return least(least(a, b), c);
  const T top = greatest(greatest(a, b), c);
  return top == a ? greatest(b, c) : top == b ? greatest(a, c) : greatest(a, b);
}

template <NanRule kRule, class T>
void add_extremes(VectorTable &table, const char *min, const char *max, const char *tail) {
  table.add(format("v_%s%s", min, tail), [](T a, T b) { return pick<kRule, false>(a, b); });
  table.add(format("v_%s%s", max, tail), [](T a, T b) { return pick<kRule, true>(a, b); });
  if constexpr (sizeof(T) < 8) {
    table.add(format("v_%s3%s", min, tail),
              [](T a, T b, T c) { return pick<kRule, false>(pick<kRule, false>(a, b), c); });
    table.add(format("v_%s3%s", max, tail),
              [](T a, T b, T c) { return pick<kRule, true>(pick<kRule, true>(a, b), c); });
    table.add(format("v_%s%s%s", min, max, tail),
              [](T a, T b, T c) { return pick<kRule, true>(pick<kRule, false>(a, b), c); });
    table.add(format("v_%s%s%s", max, min, tail),
              [](T a, T b, T c) { return pick<kRule, false>(pick<kRule, true>(a, b), c); });
    if constexpr (kRule != NanRule::kWins)
      table.add(format("v_med3%s", tail), [](T a, T b, T c) { return median<kRule>(a, b, c); });
  }
}

// Division is a sequence: v_div_scale moves extreme operands into a safe range, Newton steps refine
// v_rcp, v_div_fmas undoes the scaling, and v_div_fixup supplies the special cases. AMD's pseudocode has
// the direction of two of the scalings wrong, and tests the wrong operand for overflow. These are the
// versions for which the sequence gives IEEE's quotient.
template <class T> struct Division {
  static constexpr int kScale = sizeof(T) == 4 ? 64 : 128;
  static constexpr int kHugeQuotient = sizeof(T) == 4 ? 96 : 768;
  static constexpr int kTinyNumerator = sizeof(T) == 4 ? 23 : 53;
  static constexpr T kLeastNormal = std::numeric_limits<T>::min();

  // Of its cases the first that holds decides. They are told apart without branches, so the loop vectorises.
  static Flagged<T> scale(T value, T denominator, T numerator) {
    const bool huge_quotient = biased_exponent(numerator) - biased_exponent(denominator) >= kHugeQuotient;
    const bool denormal = !huge_quotient & (biased_exponent(denominator) == 0);
    const bool undecided = !huge_quotient & !denormal;
    const bool tiny_reciprocal = undecided & (std::fabs(denominator) > 1 / kLeastNormal);
    const bool tiny_quotient = undecided & (std::fabs(numerator / denominator) < kLeastNormal);
    const bool tiny_numerator = undecided & !tiny_quotient & (biased_exponent(numerator) <= kTinyNumerator);
    const bool grows = (huge_quotient & (value == denominator)) | denormal |
                       (((tiny_quotient & (value == numerator)) | tiny_numerator) & !tiny_reciprocal);
    const bool shrinks = tiny_reciprocal & (!tiny_quotient | (value == denominator));
    const bool has_zero = (numerator == 0) | (denominator == 0);
    constexpr T kFactor = sizeof(T) == 4 ? 0x1p64 : 0x1p128;
    const T moved = value * (grows ? kFactor : 1 / kFactor);
    const T result = grows | shrinks ? moved : value;
    return {has_zero ? invalid<T>() : result, bool((huge_quotient | tiny_quotient) & !has_zero)};
  }

  static T finish(T a, T b, T estimate, bool was_scaled) {
    if (!was_scaled) return fused(a, b, estimate);
    if (biased_exponent(estimate) > Format<T>::kBias) return scaled(fused(a, b, estimate), kScale);
    // The result may be denormal, and must be rounded only once.
    return (__float128(a) * b + estimate) * scaled(1.0, -kScale);
  }
};

// The first case that holds decides. Written from the last to the first, they need no branches.
template <class T> T fix_quotient(T quotient, T denominator, T numerator) {
  const bool negative = is_negative(denominator) != is_negative(numerator);
  T result = with_sign(quotient, negative);
  if constexpr (sizeof(T) > 2) {
    const int exponent = biased_exponent(numerator) - biased_exponent(denominator);
    const bool underflows = exponent < -Format<T>::kBias - Format<T>::kMantissaBits;
    // Dividing here yields zero, infinity or their neighbour, as the rounding mode has it.
    const T divided = numerator / denominator;
    result = underflows | ((exponent > Format<T>::kBias) & !is_finite(quotient)) ? divided : result;
  }
  const bool is_nought = is_infinite(denominator) | (numerator == 0);
  const bool is_endless = (denominator == 0) | is_infinite(numerator);
  result = is_nought ? with_sign(T(0), negative) : result;
  result = is_endless ? with_sign(T(INFINITY), negative) : result;
  result = is_nought & is_endless ? invalid<T>() : result;
  result = is_nan(denominator) ? quieted(denominator) : result;
  return is_nan(numerator) ? quieted(numerator) : result;
}

// The double-precision estimates are good to about 24 bits only, and code must refine them.
double coarse(double exact) {
  constexpr uint64_t kDropped = low_bits(29);
  // Newton's method cannot find a value just above a power of two from that power, so keep those.
  if (biased_exponent(exact) == 0 || !is_finite(exact) || (to_bits(exact) & Format<double>::kMantissa) == 1)
    return exact;
  return from_bits<double>(to_bits(exact) & ~kDropped);
}

// The single-precision estimates have no denormals, whatever MODE says.
template <class T> T estimate(T value, auto function) {
  if constexpr (sizeof(T) == 4) return flushed<float>(function(flushed(value)));
  if constexpr (sizeof(T) == 8) return coarse(function(value));
  return function(double(value));
}

// The sine of `turns` revolutions plus `quarters` quarter turns, exact at every quarter turn.
double sine_of_turns(double turns, int quarters) {
  if (!std::isfinite(turns)) return turns - turns;
  if (turns == 0 && quarters == 0) return turns;
  const double within = 4 * (turns - std::trunc(turns)), quadrant = __builtin_roundeven(within);
  const double angle = (within - quadrant) * (std::numbers::pi / 2);
  const int turned = (int(quadrant) + quarters) & 3;
  const double value = turned & 1 ? std::cos(angle) : std::sin(angle);
  return value == 0 ? 0 : turned & 2 ? -value : value;
}

template <class T> void add_arithmetic(VectorTable &table) {
  const auto subtract = [](T a, T b) -> T { return a - b; };
  table.add("v_add_f#", [](T a, T b) -> T { return a + b; });
  table.add("v_sub_f#", subtract);
  table.add("v_subrev_f#", subtract, {.reversed = true});
  table.add("v_mul_f#", [](T a, T b) -> T { return a * b; });
  table.add("v_fma_f# v_fmac_f# v_fmaak_f# v_fmamk_f# v_fma_legacy_f16",
            [](T a, T b, T c) { return fused(a, b, c); });
  table.add("v_div_fixup_f# v_div_fixup_legacy_f#", [](T a, T b, T c) { return fix_quotient(a, b, c); });
  if constexpr (sizeof(T) < 8) {
    table.add("v_mad_f# v_mac_f# v_madak_f# v_madmk_f# v_mad_legacy_f16",
              [](T a, T b, T c) { return flushed(T(flushed(T(flushed(a) * flushed(b))) + flushed(c))); });
  }
  if constexpr (sizeof(T) > 2) {
    table.add("v_div_scale_f#", [](T a, T b, T c) { return Division<T>::scale(a, b, c); });
    table.add("v_div_fmas_f#", [](T a, T b, T c, Bit flag) { return Division<T>::finish(a, b, c, flag.set); },
              {.keeps_denormal_inputs = true});
  }
  add_extremes<NanRule::kSignallingWins, T>(table, "min", "max", "_f#");
  add_extremes<NanRule::kLoses, T>(table, "min", "max", "_num_f#");
  add_extremes<NanRule::kWins, T>(table, "minimum", "maximum", "_f#");
}

template <class T> void add_parts(VectorTable &table) {
  using Exponent = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
  table.add("v_trunc_f#", [](T a) -> T { return std::trunc(Wide<T>(a)); });
  table.add("v_ceil_f#", [](T a) -> T { return std::ceil(Wide<T>(a)); });
  table.add("v_floor_f#", [](T a) -> T { return std::floor(Wide<T>(a)); });
  table.add("v_rndne_f#", [](T a) -> T { return __builtin_roundeven(a); });
  table.add("v_fract_f#", [](T a) {
    const T fraction = a - std::floor(Wide<T>(a));
    return fraction == 1 ? from_bits<T>(to_bits(fraction) - 1) : fraction;
  });
  table.add("v_ldexp_f#", [](T a, Exponent exponent) { return scaled(a, exponent); });
  table.add("v_frexp_mant_f#", [](T a) -> T {
    int exponent;
    return is_finite(a) ? T(std::frexp(Wide<T>(a), &exponent)) : a;
  });
  table.add(sizeof(T) == 2 ? "v_frexp_exp_i16_f#" : "v_frexp_exp_i32_f#", [](T a) -> Exponent {
    int exponent = 0;
    if (is_finite(a)) std::frexp(Wide<T>(a), &exponent);
    return exponent;
  });
}

template <class T> void add_estimates(VectorTable &table) {
  // A reciprocal stays correctly rounded even in strict mode: IEEE division depends on that in places.
  table.add("v_rcp_f# v_rcp_iflag_f#", [](T a) { return estimate(a, [](auto x) { return 1 / x; }); });
  table.add("v_sqrt_f#", [](T a) { return estimate(a, [](auto x) { return std::sqrt(x); }); }, kApproximate);
  table.add(
      "v_rsq_f#", [](T a) { return estimate(a, [](double x) { return 1 / std::sqrt(x); }); }, kApproximate);
  if constexpr (sizeof(T) < 8) {
    table.add(
        "v_exp_f#",
        [](T a) {
          return estimate(a, [](double x) { return x >= 128 ? INFINITY : x < -200 ? 0 : std::exp2(x); });
        },
        kApproximate);
    table.add(
        "v_log_f#",
        [](T a) { return estimate(a, [](double x) { return x < 0 ? invalid<double>() : std::log2(x); }); },
        kApproximate);
    table.add("v_sin_f#", [](T a) -> T { return sine_of_turns(a, 0); }, kApproximate);
    table.add("v_cos_f#", [](T a) -> T { return sine_of_turns(a, 1); }, kApproximate);
  }
}

template <class T> void add_typed(VectorTable &table, std::string_view bits) {
  table.set_suffix(bits);
  add_arithmetic<T>(table);
  add_parts<T>(table);
  add_estimates<T>(table);
}

}  // namespace

void add_float_operations(VectorTable &table) {
  // The first definition of a name stands, so the "legacy" half-precision names get the right type.
  add_typed<Half>(table, "16");
  add_typed<float>(table, "32");
  add_typed<double>(table, "64");
  table.add("v_trig_preop_f64", [](double a, uint32_t segment) {
    return scalepy::two_over_pi_segment(biased_exponent(a), segment);
  });
  // In DirectX 9's arithmetic, zero times anything is zero.
  table.add("v_mul_legacy_f32 v_mul_dx9_zero_f32",
            [](float a, float b) { return a == 0 || b == 0 ? 0 : a * b; });
  table.add("v_fma_legacy_f32 v_fmac_legacy_f32 v_fma_dx9_zero_f32 v_fmac_dx9_zero_f32",
            [](float a, float b, float c) { return a == 0 || b == 0 ? c : fused(a, b, c); });
}

}  // namespace emulator
