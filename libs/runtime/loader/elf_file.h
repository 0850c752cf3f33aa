// An x86-64 executable or shared library, read by the addresses that it was linked for.
#pragma once

#include <elf.h>

#include <cstring>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace scalepy::loader {

using Address = uint64_t;

// Zero if it does not lie within the bytes.
template <class T> T read(std::string_view bytes, size_t offset = 0) {
  T value = {};
  if (offset <= bytes.size() && sizeof value <= bytes.size() - offset)
    std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

// Whatever is missing or damaged reads as empty.
class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes);

  // From an address to the end of its segment, or to its terminator.
  std::string_view bytes_at(Address address) const;
  std::string_view string_at(Address address) const;

  // What the dynamic loader will have stored there.
  Address pointer_at(Address address) const;

  // Whether it imports or exports a symbol of this name.
  bool has_dynamic_name(std::string_view name) const;

  // Whether the string is anywhere in the file. This reads all of it.
  bool has_constant(std::string_view text) const;

  // Where each function starts, in ascending order. These come from the unwinder's table, which stripping
  // keeps.
  std::vector<Address> functions() const;

  // From the symbol table, which stripping removes. Zero if there is no such function.
  Address function_named(std::string_view name) const;

 private:
  Address segment_address(unsigned type) const;
  uint64_t dynamic_entry(int64_t tag) const;
  std::string_view contents_of(const Elf64_Shdr &section) const;

  std::string_view bytes_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Phdr> segments_;
  mutable std::unordered_map<Address, Address> relocated_;  // filled when first needed
};

}  // namespace scalepy::loader
