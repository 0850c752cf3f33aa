// A cursor over bytes that may be corrupt. Nothing in the loader reads a file in any other way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string_view>

#include "machine/support.h"

namespace emulator {

struct BadFile : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Reader {
 public:
  Reader() = default;
  explicit Reader(std::span<const std::byte> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }
  size_t size() const { return bytes_.size(); }
  const std::byte *data() const { return bytes_.data(); }

  Reader take(uint64_t count) {
    if (count > size()) throw BadFile("a part of it lies beyond its end");
    const Reader taken(bytes_.first(count));
    bytes_ = bytes_.subspan(count);
    return taken;
  }

  Reader from(uint64_t offset) const {
    Reader rest = *this;
    rest.take(offset);
    return rest;
  }

  template <class T> T read() { return load<T>(take(sizeof(T)).data()); }

  uint64_t number(unsigned bytes) {
    uint64_t value = 0;
    for (unsigned index = 0; index < bytes; ++index) value |= uint64_t{read<uint8_t>()} << 8 * (index % 8);
    return value;
  }

  // LEB128.
  uint64_t variable(bool is_signed = false) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const uint8_t byte = read<uint8_t>();
      value |= uint64_t{byte & 0x7fu} << shift;
      if (byte < 0x80) return is_signed && shift < 57 ? sign_extend(value, shift + 7) : value;
    }
    throw BadFile("a number in it is too long");
  }

  std::string_view string() {
    const std::string_view rest(reinterpret_cast<const char *>(data()), size());
    const std::string_view text = rest.substr(0, rest.find('\0'));
    take(text.size() + 1);
    return text;
  }

 private:
  std::span<const std::byte> bytes_;
};

}  // namespace emulator
