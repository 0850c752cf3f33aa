// Conversions between a channel's code and its value: normalised reads, sRGB and the border colour.
#pragma once

#include "texels.h"

namespace scalepy::textures {

// What each sRGB code reads as, in units of 2^-14, as measured. It is near the sRGB curve, with at most 8
// significant bits.
inline constexpr unsigned short srgb_table[256] = {
    0,     5,     10,    15,    20,    25,    30,    35,    40,    45,    50,    55,    60,    66,    72,
    78,    85,    92,    99,    107,   115,   123,   131,   140,   150,   159,   169,   180,   190,   201,
    213,   224,   236,   250,   262,   276,   290,   304,   318,   332,   348,   364,   380,   396,   412,
    430,   448,   466,   484,   504,   524,   544,   564,   584,   604,   624,   648,   672,   692,   716,
    740,   764,   788,   816,   840,   864,   896,   920,   944,   976,   1000,  1032,  1064,  1088,  1120,
    1152,  1184,  1216,  1248,  1280,  1312,  1352,  1384,  1416,  1456,  1488,  1528,  1560,  1600,  1640,
    1672,  1712,  1752,  1792,  1832,  1872,  1920,  1952,  2000,  2048,  2080,  2128,  2176,  2224,  2272,
    2320,  2368,  2416,  2464,  2512,  2560,  2608,  2656,  2704,  2752,  2816,  2864,  2912,  2976,  3024,
    3072,  3136,  3184,  3248,  3296,  3360,  3424,  3472,  3536,  3600,  3664,  3712,  3776,  3840,  3904,
    3968,  4032,  4096,  4160,  4224,  4288,  4352,  4416,  4512,  4576,  4640,  4704,  4768,  4864,  4928,
    4992,  5056,  5152,  5216,  5280,  5376,  5440,  5536,  5600,  5696,  5760,  5824,  5920,  6016,  6080,
    6176,  6240,  6336,  6400,  6496,  6592,  6688,  6752,  6848,  6944,  7008,  7104,  7200,  7296,  7392,
    7488,  7584,  7680,  7744,  7872,  7936,  8064,  8128,  8256,  8320,  8448,  8512,  8640,  8768,  8832,
    8960,  9024,  9152,  9280,  9344,  9472,  9600,  9664,  9792,  9920,  9984,  10112, 10240, 10304, 10432,
    10560, 10688, 10816, 10880, 11008, 11136, 11264, 11392, 11456, 11584, 11712, 11840, 11968, 12096, 12224,
    12352, 12480, 12608, 12736, 12864, 12992, 13120, 13248, 13376, 13504, 13632, 13760, 13888, 14016, 14144,
    14272, 14400, 14528, 14656, 14848, 14976, 15104, 15232, 15360, 15488, 15616, 15744, 16000, 16128, 16256,
    16384};
inline constexpr int srgb_fraction_bits = 14;

inline unsigned decode(const Format &format, int channel, unsigned code) {
  if (format.is_half()) return half_to_float(code);
  if (!format.normalized) return code;
  if (format.is_srgb(channel)) return as_bits(__builtin_ldexpf(srgb_table[code], -srgb_fraction_bits));
  return as_bits(larger(static_cast<float>(static_cast<int>(code)) / format.largest_code(), -1.f));
}

inline Words decode(const Format &format, Words codes) {
  if (!format.is_half() && !format.normalized) return codes;
  return {decode(format, 0, codes.x), decode(format, 1, codes.y), decode(format, 2, codes.z),
          decode(format, 3, codes.w)};
}

// The filter works on 16-bit integers. This widens a signed 8-bit code that was multiplied by 256.
inline int widen_signed_byte(int scaled) { return scaled + ((257 * (scaled >> 4) + 1024) >> 11); }

inline float read_wide_code(const Format &format, int code) {
  return larger(static_cast<float>(code) / (format.is_signed() ? 32767 : 65535), -1.f);
}

inline unsigned encode_srgb(float value) {
  const float curve =
      value < 0.0031308f ? 12.92f * value : 1.055f * __builtin_exp2f(__builtin_log2f(value) / 2.4f) - 0.055f;
  return 255 * curve + 0.5011f;
}

inline unsigned encode_border(const Format &format, int channel, unsigned colour) {
  if (format.is_half()) return float_to_half_toward_zero(colour);
  if (!format.normalized) return format.extend(colour);
  const float wanted = as_float(colour);
  const float value = wanted != wanted ? 0 : clamp(wanted, format.is_signed() ? -1.f : 0.f, 1.f);
  if (format.is_srgb(channel)) return encode_srgb(value);
  // The value is cut to four more bits than the channel has, and then rounded with ties toward zero.
  const int fraction_bits = format.bits - format.is_signed() + 4;
  const long long fixed = static_cast<int>(__builtin_ldexpf(__builtin_fabsf(value), fraction_bits));
  const int code = (fixed * format.largest_code() + (1 << (fraction_bits - 1)) - 1) >> fraction_bits;
  return value < 0 ? -code : code;
}

// The border colour stands in for a texel, so it has the texture's format.
inline Words border_codes(Descriptor &texture, const Format &format) {
  Words codes = {};
#pragma nounroll
  for (int channel = 0; channel < format.channels; channel++)
    codes[channel] = encode_border(format, channel, texture.border[channel]);
  return codes;
}

}  // namespace scalepy::textures
