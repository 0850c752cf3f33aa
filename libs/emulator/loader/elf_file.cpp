#include "loader/elf_file.h"

#include <algorithm>

namespace emulator {
namespace {

template <class T> std::vector<T> read_all(Reader reader) {
  std::vector<T> entries;
  while (!reader.empty()) entries.push_back(reader.read<T>());
  return entries;
}

}  // namespace

ElfFile::ElfFile(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {
  const Reader file(bytes_);
  header_ = file.from(0).read<Elf64_Ehdr>();
  if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0) throw BadFile("it is not an ELF file");
  if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB ||
      header_.e_machine != EM_AMDGPU) {
    throw BadFile("it is not for an AMD GPU");
  }
  if (header_.e_type != ET_DYN) throw BadFile("it has not been linked");
  if (header_.e_phentsize != sizeof(Elf64_Phdr) || header_.e_shentsize != sizeof(Elf64_Shdr)) {
    throw BadFile("its headers have the wrong size");
  }
  segments_ = read_all<Elf64_Phdr>(file.from(header_.e_phoff).take(header_.e_phnum * sizeof(Elf64_Phdr)));
  std::erase_if(segments_, [](const Elf64_Phdr &segment) { return segment.p_type != PT_LOAD; });
  sections_ = read_all<Elf64_Shdr>(file.from(header_.e_shoff).take(header_.e_shnum * sizeof(Elf64_Shdr)));
}

std::string_view ElfFile::string(uint32_t section, uint32_t offset) const {
  if (section >= sections_.size()) throw BadFile("a string table is missing");
  return contents(sections_[section]).from(offset).string();
}

Reader ElfFile::section(std::string_view name) const {
  for (const Elf64_Shdr &section : sections_) {
    if (string(header_.e_shstrndx, section.sh_name) == name) return contents(section);
  }
  return {};
}

std::vector<ElfSymbol> ElfFile::symbols(uint32_t table) const {
  std::vector<ElfSymbol> symbols;
  const auto section = std::ranges::find(sections_, table, &Elf64_Shdr::sh_type);
  if (section == sections_.end()) return symbols;
  for (const Elf64_Sym &entry : read_all<Elf64_Sym>(contents(*section))) {
    const bool writable = entry.st_shndx < sections_.size() && sections_[entry.st_shndx].sh_flags & SHF_WRITE;
    symbols.push_back({string(section->sh_link, entry.st_name), entry.st_value, entry.st_size,
                       unsigned(ELF64_ST_TYPE(entry.st_info)), entry.st_shndx != SHN_UNDEF,
                       ELF64_ST_BIND(entry.st_info) == STB_WEAK, writable});
  }
  return symbols;
}

std::vector<Elf64_Rela> ElfFile::relocations() const {
  std::vector<Elf64_Rela> all;
  for (const Elf64_Shdr &section : sections_) {
    if (section.sh_type != SHT_RELA || !(section.sh_flags & SHF_ALLOC)) continue;
    for (const Elf64_Rela &entry : read_all<Elf64_Rela>(contents(section))) all.push_back(entry);
  }
  return all;
}

}  // namespace emulator
