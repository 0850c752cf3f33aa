// tex, tld4 and txq in software. docs/differences.md says how closely each follows NVIDIA's hardware.
#include "filter.h"

namespace scalepy::textures {
namespace {

// The geometry of the instruction, as numbered in inline_ptx/instructions/texture.py. A 1D array without
// layers is sampled as a plane at y = 0.
enum Geometry { linear_memory, line, plane, volume, cube };

// An instruction of another geometry than the texture's reads zero.
bool fits(Descriptor &texture, Geometry geometry) {
  const TextureShape shape = texture.shape;
  return static_cast<int>(shape) == geometry || (shape == TextureShape::one_dimensional && geometry == plane);
}

struct Footprint {
  Words codes[4];
  // The tap that lies past a corner of a seamless cube, where there is no texel. Its opposite is on the face.
  int corner = outside;
};

// One lookup in one texture.
class Lookup {
 public:
  Lookup(Address object, Geometry geometry, Floats coordinates, unsigned layer, Integers offsets)
      : texture_(descriptor(object)),
        format_(texture_),
        geometry_(geometry),
        coordinates_(coordinates),
        offsets_(offsets),
        slice_(smaller(geometry == cube ? layer & 0xffff : layer, last_layer(texture_))) {
    if (geometry != cube) return;
    const float scale = 1 / __builtin_reduce_max(__builtin_elementwise_abs(coordinates.xyz));
    const CubePlace place = on_cube(coordinates.x * scale, coordinates.y * scale, coordinates.z * scale);
    coordinates_ = {face_coordinate(place.along), face_coordinate(place.down), 0, 0};
    slice_ = 6 * slice_ + place.face;
  }

  Words nearest(int level_number) const {
    Level &level = texture_.levels[level_number];
    const auto index = [&](int number) {
      const Axis along = axis(level, number);
      return along.resolve(along.nearest(coordinates_[number], offsets_[number]));
    };
    return codes(level, index(0), geometry_ == line ? 0 : index(1), geometry_ == volume ? index(2) : slice_);
  }

  // `level` counts 256ths.
  Words filtered(int level) const {
    Blend blends[4];
#pragma nounroll
    for (int step = 0; step < 4; step++) {
      const bool is_coarser = step & 2, is_far = step & 1;
      const int level_number = (level >> 8) + is_coarser;
      int weight = is_coarser ? level % whole_weight : whole_weight - level % whole_weight;
      if (!weight || (is_far && (geometry_ != volume || !is_linear()))) continue;

      Footprint footprint;
      Integers weights = {weight, 0, 0, 0};
      if (is_linear()) {
        Level &source = texture_.levels[level_number];
        int slice = slice_;
        if (geometry_ == volume) {
          const Axis depth = axis(source, 2);
          const Span span = depth.span(coordinates_.z, offsets_.z);
          const int near = share(weight, whole_weight - span.weight);
          weight = is_far ? weight - near : near;
          slice = depth.resolve(span.first + is_far);
        }
        const Span x = span(source, 0, true), y = span(source, 1, true);
        footprint = read(source, x.first, y.first, slice);
        weights = without_corner(footprint_weights(weight, x.weight, y.weight), footprint.corner);
      } else {
        footprint = {{nearest(level_number)}};
      }
      if (!weight) continue;
#pragma unroll
      for (int channel = 0; channel < 4; channel++)
        if (channel < format_.channels)
          blends[channel].add(format_, channel, column(footprint, channel), weights);
    }
    Words result = {};
#pragma unroll
    for (int channel = 0; channel < 4; channel++)
      if (channel < format_.channels) result[channel] = blends[channel].result(format_, channel);
    return result;
  }

  Words gathered(int channel) const {
    Level &level = texture_.levels[0];
    const Footprint footprint = read(level, span(level, 0, false).first, span(level, 1, false).first, slice_);
    const Words codes = column(footprint, channel);
    Words values;
    for (int tap = 0; tap < 4; tap++) values[tap] = unblended(channel, codes[tap]);
    if (footprint.corner != outside && format_.can_filter()) {
      Integers weights = {};
      weights[footprint.corner] = whole_weight;
      Blend blend;
      blend.add(format_, channel, codes, without_corner(weights, footprint.corner));
      values[footprint.corner] = blend.result(format_, channel);
    }
    return values.zwyx;
  }

  bool is_linear() const { return texture_.filter_mode == FilterMode::linear; }
  const Format &format() const { return format_; }

 private:
  // Exact in the 21 bits that an axis keeps.
  static float face_coordinate(float signed_place) {
    return __builtin_floorf(signed_place * 0x1p21f) * 0x1p-22f + 0.5f;
  }

  static Words column(const Footprint &footprint, int channel) {
    const Words *codes = footprint.codes;
    return {codes[0][channel], codes[1][channel], codes[2][channel], codes[3][channel]};
  }

  // The three texels that meet at a corner share its weight.
  static Integers without_corner(Integers weights, int corner) {
    if (corner == outside) return weights;
    const int weight = weights[corner], third = share(weight, 85);
    weights += third;
    weights[3 - corner] += weight - 3 * third;
    weights[corner] = 0;
    return weights;
  }

  // A gathered texel has been through the filter's number format.
  unsigned unblended(int channel, unsigned code) const {
    if (format_.normalized && format_.is_signed() && format_.bits == 8)
      return as_bits(read_wide_code(format_, widen_signed_byte(whole_weight * static_cast<int>(code))));
    const unsigned value = decode(format_, channel, code), magnitude = value & ~sign_bit;
    if (format_.kind != ChannelKind::floating) return value;
    if (magnitude > infinity_bits) return format_.is_half() ? half_to_float(0x7fff) : ~sign_bit;
    return magnitude < as_bits(0x1p-126f) ? value & sign_bit : value;
  }

  bool is_seamless() const { return geometry_ == cube && texture_.seamless_cubemap; }

  Axis axis(Level &level, int number) const {
    AddressMode mode = texture_.address_mode[number];
    const bool repeats = mode == AddressMode::wrap || mode == AddressMode::mirror;
    const bool is_mipmapped = texture_.level_count > 1;
    if ((repeats && !texture_.normalized_coordinates) || is_seamless()) mode = AddressMode::clamp;
    return Axis(mode, level.size[number],
                texture_.normalized_coordinates || is_mipmapped || geometry_ == cube);
  }

  Span span(Level &level, int number, bool clamps_position) const {
    if (number == 1 && geometry_ == line) return {0, 0};
    return axis(level, number)
        .span(coordinates_[number], offsets_[number], clamps_position && !is_seamless());
  }

  Words codes(Level &level, int x, int y, int slice) const {
    return (x | y | slice) < 0 ? border_codes(texture_, format_) : load_codes(format_, level, x, y, slice);
  }

  Footprint read(Level &level, int x, int y, int slice) const {
    if (is_seamless()) return read_across_edges(level, x, y);
    const Axis along = axis(level, 0), down = axis(level, 1);
    const int columns[] = {along.resolve(x), along.resolve(x + 1)},
              rows[] = {down.resolve(y), down.resolve(y + 1)};
    const bool touches_border = (columns[0] | columns[1] | rows[0] | rows[1] | slice) < 0;
    const Words border = touches_border ? border_codes(texture_, format_) : Words{};
    Footprint footprint;
#pragma unroll
    for (int tap = 0; tap < 4; tap++) {
      const int column = columns[tap % 2], row = rows[tap / 2];
      footprint.codes[tap] =
          (column | row | slice) < 0 ? border : load_codes(format_, level, column, row, slice);
    }
    return footprint;
  }

  Footprint read_across_edges(Level &level, int x, int y) const {
    const unsigned size = level.size[0];
    const int face = slice_ % 6;
    Footprint footprint = {};
#pragma unroll
    for (int tap = 0; tap < 4; tap++) {
      CubeTexel texel = {face, x + tap % 2, y + tap / 2};
      const int edges = (static_cast<unsigned>(texel.x) >= size) + (static_cast<unsigned>(texel.y) >= size);
      if (edges == 2) footprint.corner = tap;
      if (edges == 2) texel = {face, x + 1 - tap % 2, y + 1 - tap / 2};
      if (edges == 1) texel = across_edge(texel, size);
      footprint.codes[tap] = load_codes(format_, level, texel.x, texel.y, slice_ - face + texel.face);
    }
    return footprint;
  }

  Descriptor &texture_;
  Format format_;
  Geometry geometry_;
  Floats coordinates_;
  Integers offsets_;
  int slice_;
};

// The filter is long, so a kernel holds one copy of it.
__attribute__((noinline)) Words filter(Address object, Geometry geometry, Floats coordinates, unsigned layer,
                                       Integers offsets, int level) {
  return Lookup(object, geometry, coordinates, layer, offsets).filtered(level);
}

int fixed_level(float level) { return level != level ? 0 : clamp(level, -64.f, 64.f) * whole_weight; }

int existing_level(Descriptor &texture, int level) {
  if (texture.level_count == 1) return 0;
  level = clamp(level, fixed_level(texture.min_level), fixed_level(texture.max_level));
  level = clamp<int>(level, 0, (texture.level_count - 1) * whole_weight);
  const bool blends = texture.mipmap_filter_mode == FilterMode::linear && Format(texture).can_filter();
  return blends ? level : (level + whole_weight / 2) & -whole_weight;
}

// The length of a vector, as the texture unit estimates it.
float length(Floats vector) {
  const auto sizes = __builtin_elementwise_abs(vector.xyz);
  const float longest = __builtin_reduce_max(sizes), shortest = __builtin_reduce_min(sizes);
  const float middle = clamp(sizes.z, smaller(sizes.x, sizes.y), larger(sizes.x, sizes.y));
  return longest + middle * (11.f / 32) + shortest / 4;
}

// How far a step in space moves a direction over its face, which is 1 wide.
Floats step_on_cube(Floats direction, Floats step) {
  const CubePlace from = on_cube(direction.x, direction.y, direction.z);
  const Floats moved = direction + step;
  const CubePlace to = on_face(from.face, moved.x, moved.y, moved.z);
  const float distance = __builtin_reduce_max(__builtin_elementwise_abs(moved.xyz));
  return Floats{to.along / distance - from.along / from.out, to.down / distance - from.down / from.out, 0,
                0} /
         2;
}

}  // namespace

extern "C" {

// The next two give the level of detail in 256ths, for __scalepy_texture_sample.
int __scalepy_texture_level(Address object, float level) {
  return fixed_level(level) + fixed_level(descriptor(object).level_bias);
}

int __scalepy_texture_gradient_level(Address object, Geometry geometry, Floats coordinates, Floats across,
                                     Floats down) {
  if (geometry == cube) across = step_on_cube(coordinates, across), down = step_on_cube(coordinates, down);
  const Floats size = __builtin_convertvector(extent(descriptor(object).levels[0]), Floats);
  across *= size, down *= size;
  const float diagonal = larger(length(across + down), length(across - down)) * (11.f / 16);
  const float texels = larger(larger(length(across), length(down)), diagonal);
  return __scalepy_texture_level(object, __builtin_log2f(texels) + 0.25f / whole_weight);
}

__attribute__((always_inline)) Words __scalepy_texture_sample(Address object, Geometry geometry,
                                                              Floats coordinates, unsigned layer,
                                                              Integers offsets, int level) {
  Descriptor &texture = descriptor(object);
  if (!fits(texture, geometry)) return {};
  const Lookup lookup(object, geometry, coordinates, layer, offsets);
  level = existing_level(texture, level);
  if ((lookup.is_linear() && lookup.format().can_filter()) || level % whole_weight)
    return filter(object, geometry, coordinates, layer, offsets, level);
  return decode(lookup.format(), lookup.nearest(level / whole_weight));
}

// Whole coordinates name a texel whatever the modes are. Outside, the result is zero, unless the instruction
// has a level: then it is the nearest texel.
__attribute__((always_inline)) Words __scalepy_texture_fetch(Address object, Geometry geometry,
                                                             Integers coordinates, unsigned layer,
                                                             Integers offsets, bool has_level,
                                                             unsigned level_number) {
  Descriptor &texture = descriptor(object);
  if (!fits(texture, geometry) || (has_level && level_number >= texture.level_count)) return {};
  Level &level = texture.levels[level_number];
  const Integers place = coordinates + offsets, inside = nearest_inside(place, extent(level) - 1);
  if (!has_level && (__builtin_reduce_or(inside ^ place) || layer > last_layer(texture))) return {};
  const Format format(texture);
  const unsigned slice = inside.z + smaller(layer, last_layer(texture));
  return decode(format, load_codes(format, level, inside.x, inside.y, slice));
}

Words __scalepy_texture_gather(Address object, Geometry geometry, Floats coordinates, unsigned layer,
                               Integers offsets, int channel) {
  if (!fits(descriptor(object), geometry)) return {};
  return Lookup(object, geometry, coordinates, layer, offsets).gathered(channel);
}

// txq and suq. The axis after an array's last holds its layers, and later ones are zero.
unsigned __scalepy_texture_size(Address object, unsigned axis, unsigned level, bool is_surface) {
  Descriptor &texture = descriptor(object);
  if (level >= texture.level_count) return 0;
  const TextureShape shape = texture.shape;
  const bool is_flat = shape == TextureShape::one_dimensional && !is_surface && !texture.layer_count;
  const unsigned axes = shape == TextureShape::three_dimensional            ? 3
                        : shape >= TextureShape::two_dimensional || is_flat ? 2
                                                                            : 1;
  return axis < axes ? texture.levels[level].size[axis] : axis == axes ? texture.layer_count : 0;
}
}

}  // namespace scalepy::textures
