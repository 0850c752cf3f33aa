// AMD's v_trig_preop_f64, for the emulator and for devices that run ROCm's math library without it.
#pragma once

namespace scalepy {

inline constexpr unsigned long long two_over_pi_bits[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

// 53 bits of 2/pi, from the place that matters for reducing a double with this biased exponent.
inline double two_over_pi_segment(int exponent, unsigned segment) {
  const int shift = segment % 32 * 53 + (exponent > 1077 ? exponent - 1077 : 0);
  const auto word = [](unsigned index) {
    return index < sizeof two_over_pi_bits / 8 ? two_over_pi_bits[index] : 0;
  };
  const unsigned long long window =
      word(shift / 64) << shift % 64 | word(shift / 64 + 1) >> 1 >> (63 - shift % 64);
  return __builtin_ldexp(double(window >> 11), -53 - shift + (exponent >= 1968 ? 128 : 0));
}

}  // namespace scalepy
