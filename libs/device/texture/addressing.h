// From coordinates to texels, in the fixed-point arithmetic of NVIDIA's texture unit.
#pragma once

#include "texels.h"

namespace scalepy::textures {

// A filter weight has 8 bits of fraction. A position has one more, to round by.
inline constexpr int whole_weight = 256, position_bits = 9, half_texel = 1 << (position_bits - 1);
inline constexpr int outside = -1;

// The two texels that a linear filter reads along an axis, and the weight of the second.
struct Span {
  int first, weight;
};

class Axis {
 public:
  Axis(AddressMode mode, int size, bool normalized) : mode_(mode), size_(size), normalized_(normalized) {}

  int nearest(float coordinate, int offset) const { return (position(coordinate) >> position_bits) + offset; }

  Span span(float coordinate, int offset, bool clamps_position = true) const {
    int place = position(coordinate) + (offset << position_bits);
    if (mode_ == AddressMode::clamp && clamps_position)
      place = clamp(place, half_texel, (size_ << position_bits) - half_texel);
    const int rounded = (place - half_texel + 1) >> 1;
    return {rounded >> 8, rounded & (whole_weight - 1)};
  }

  // The texel that an index stands for, or `outside`.
  int resolve(int index) const {
    if (mode_ == AddressMode::clamp) return clamp(index, 0, size_ - 1);
    if (mode_ == AddressMode::border) return index >= 0 && index < size_ ? index : outside;
    const int period = mode_ == AddressMode::wrap ? size_ : 2 * size_;
    const int phase = (index + offset_reach * period) % static_cast<unsigned>(period);
    return phase < size_ ? phase : period - 1 - phase;
  }

 private:
  // More texels than any offset can move by.
  static constexpr int offset_reach = 64;

  int position(float coordinate) const {
    const unsigned magnitude = as_bits(coordinate) & ~sign_bit;
    if (magnitude > infinity_bits || magnitude < as_bits(0x1p-126f)) return 0;
    if (!normalized_) return __builtin_floorf(clamp(coordinate, -0x1p20f, 0x1p20f) * (1 << position_bits));

    // A normalised coordinate loses its low bits before it is scaled by the size.
    const int fraction_bits = size_ > 8192 ? 22 : 21;
    if (mode_ == AddressMode::wrap || mode_ == AddressMode::mirror) {
      coordinate = clamp(coordinate, -0x1p30f, 0x1p30f);
      coordinate -= 2 * __builtin_truncf(coordinate / 2);
    }
    const int fixed = __builtin_floorf(__builtin_ldexpf(clamp(coordinate, -48.f, 48.f), fraction_bits));
    return clamp(1ll * fixed * size_ >> (fraction_bits - position_bits), -1ll << 29, 1ll << 29);
  }

  AddressMode mode_;
  int size_;
  bool normalized_;
};

// A place on a cube: `along` and `down` run over the face, and `out` is the distance of the face.
template <class Value> struct CubePlace {
  int face;
  Value along, down, out;
};

template <class Value> inline CubePlace<Value> on_face(int face, Value x, Value y, Value z) {
  const Value sign = face % 2 ? -1 : 1;
  if (face < 2) return {face, -sign * z, -y, sign * x};
  if (face < 4) return {face, x, sign * z, sign * y};
  return {face, sign * x, -y, sign * z};
}

// Ties go to z, and then to y.
template <class Value> inline CubePlace<Value> on_cube(Value x, Value y, Value z) {
  const Value width = larger(x, -x), height = larger(y, -y), depth = larger(z, -z);
  if (depth >= width && depth >= height) return on_face(4 + (z < 0), x, y, z);
  return on_face(height >= width ? 2 + (y < 0) : x < 0, x, y, z);
}

struct CubeTexel {
  int face, x, y;
};

// The texel of the next face, for one that lies just past one edge of its own.
inline CubeTexel across_edge(CubeTexel texel, int size) {
  const int sign = texel.face % 2 ? -1 : 1;
  const int along = 2 * texel.x + 1 - size, down = 2 * texel.y + 1 - size, out = sign * size;
  const CubePlace place = texel.face < 2   ? on_cube(out, -down, -sign * along)
                          : texel.face < 4 ? on_cube(along, out, sign * down)
                                           : on_cube(sign * along, -down, out);
  return {place.face, smaller((place.along + size) / 2, size - 1),
          smaller((place.down + size) / 2, size - 1)};
}

}  // namespace scalepy::textures
