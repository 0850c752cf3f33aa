// suld, sust and sured in software.
#include "texels.h"

extern "C" void __scalepy_trap();

namespace scalepy::textures {
namespace {

// As numbered in inline_ptx/instructions/surface.py.
enum Boundary { zero, nearest, trap };

unsigned saturate(const Format &format, unsigned value) {
  if (format.is_half()) return float_to_half_toward_zero(value);
  if (format.bits == 32) return value;
  const int largest = format.largest_code();
  if (!format.is_signed()) return smaller<unsigned>(value, largest);
  return clamp<int>(value, -largest - 1, largest) & (2 * largest + 1);
}

}  // namespace

extern "C" {

// Where an access of `size` bytes goes, or 0 if it has no effect. `place` is x in bytes, y, z and the layer.
__attribute__((always_inline)) Address __scalepy_surface_address(Address object, Integers place, int size,
                                                                 Boundary boundary) {
  Descriptor &surface = descriptor(object);
  Level &level = surface.levels[0];
  const int row_bytes = level.size[0] * Format(surface).texel_bytes();
  Integers last = extent(level) - 1;
  last.x = (row_bytes - size) & -size;
  last.w = (last_layer(surface) + 1) * (surface.shape == TextureShape::cubemap ? 6 : 1) - 1;
  place.w &= 0xffff;
  const Integers inside = nearest_inside(place, last);
  const bool is_outside = __builtin_reduce_or(inside ^ place) || row_bytes < size;
  if ((is_outside && boundary == trap) || place.x & (size - 1)) {
    __scalepy_trap();
    return 0;
  }
  if ((is_outside && boundary == zero) || row_bytes < size) return 0;
  return row_address(level, inside.y, inside.z + inside.w) + inside.x;
}

__attribute__((always_inline)) Words __scalepy_surface_load(Address address, int size) {
  return address ? load_bytes(address, size) : Words{};
}

__attribute__((always_inline)) void __scalepy_surface_store(Address address, int size, Words words) {
  if (address) store_bytes(address, size, words);
}

// sust.p: x counts texels, and the values are converted to the surface's format.
void __scalepy_surface_store_formatted(Address object, Integers place, Boundary boundary, Words values) {
  const Format format(descriptor(object));
  const int size = format.texel_bytes();
  Words words = {};
  for (int channel = 0; channel < 4; channel++)
    words[channel * format.bits / 32] |= saturate(format, values[channel]) << channel * format.bits % 32;
  place.x = clamp(place.x, -1, 1 << 24) * size;
  __scalepy_surface_store(__scalepy_surface_address(object, place, size, boundary), size, words);
}

bool __scalepy_surface_is_signed(Address object) { return Format(descriptor(object)).is_signed(); }
}

}  // namespace scalepy::textures
