// The structure of an AMD code object. Everything here throws BadFile for a corrupt one.
#pragma once

#include <elf.h>

#include <vector>

#include "loader/reader.h"

namespace emulator {

struct ElfSymbol {
  std::string_view name;
  uint64_t value, size;
  unsigned type;
  bool is_defined, is_weak, is_writable;
};

class ElfFile {
 public:
  explicit ElfFile(std::vector<std::byte> bytes);
  ElfFile(const ElfFile &) = delete;

  const Elf64_Ehdr &header() const { return header_; }
  const std::vector<Elf64_Phdr> &segments() const { return segments_; }
  Reader contents(const Elf64_Phdr &segment) const {
    return Reader(bytes_).from(segment.p_offset).take(segment.p_filesz);
  }
  // Empty if there is no such section.
  Reader section(std::string_view name) const;
  // `table` is SHT_DYNSYM or SHT_SYMTAB.
  std::vector<ElfSymbol> symbols(uint32_t table) const;
  // Those that the loader must apply. They refer to the dynamic symbols.
  std::vector<Elf64_Rela> relocations() const;

 private:
  Reader contents(const Elf64_Shdr &section) const {
    return Reader(bytes_).from(section.sh_offset).take(section.sh_size);
  }
  std::string_view string(uint32_t section, uint32_t offset) const;

  std::vector<std::byte> bytes_;
  Elf64_Ehdr header_;
  std::vector<Elf64_Phdr> segments_;
  std::vector<Elf64_Shdr> sections_;
};

}  // namespace emulator
