#include "loader/elf_file.h"

#include <algorithm>
#include <string>

namespace scalepy::loader {
namespace {

std::string_view part_of(std::string_view bytes, uint64_t offset, uint64_t size = std::string_view::npos) {
  return offset <= bytes.size() ? bytes.substr(offset, size) : std::string_view();
}

std::string_view up_to_terminator(std::string_view bytes) { return bytes.substr(0, bytes.find('\0')); }

bool holds_string(std::string_view bytes, std::string_view text) {
  return memmem(bytes.data(), bytes.size(), std::string(text).c_str(), text.size() + 1);
}

}  // namespace

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes), header_(read<Elf64_Ehdr>(bytes)) {
  if (!bytes.starts_with(ELFMAG) || header_.e_machine != EM_X86_64) return;
  for (size_t index = 0; index < header_.e_phnum; ++index)
    segments_.push_back(read<Elf64_Phdr>(bytes, header_.e_phoff + index * sizeof(Elf64_Phdr)));
}

std::string_view ElfFile::bytes_at(Address address) const {
  for (const Elf64_Phdr &segment : segments_) {
    if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
      return part_of(part_of(bytes_, segment.p_offset, segment.p_filesz), address - segment.p_vaddr);
  }
  return {};
}

std::string_view ElfFile::string_at(Address address) const {
  constexpr size_t longest = 256;
  return up_to_terminator(bytes_at(address).substr(0, longest));
}

Address ElfFile::pointer_at(Address address) const {
  if (relocated_.empty()) {
    const std::string_view table = bytes_at(dynamic_entry(DT_RELA)).substr(0, dynamic_entry(DT_RELASZ));
    for (size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Rela)) {
      const auto relocation = read<Elf64_Rela>(table, offset);
      if (ELF64_R_TYPE(relocation.r_info) == R_X86_64_RELATIVE)
        relocated_[relocation.r_offset] = relocation.r_addend;
    }
  }
  const auto entry = relocated_.find(address);
  return entry != relocated_.end() ? entry->second : read<Address>(bytes_at(address));
}

bool ElfFile::has_dynamic_name(std::string_view name) const {
  const std::string_view names = bytes_at(dynamic_entry(DT_STRTAB)).substr(0, dynamic_entry(DT_STRSZ));
  return holds_string(names, name);
}

bool ElfFile::has_constant(std::string_view text) const { return holds_string(bytes_, text); }

std::vector<Address> ElfFile::functions() const {
  // Every linker writes the header in this way: version 1, then 32-bit numbers that count from its start.
  constexpr std::string_view encodings = "\x01\x1b\x03\x3b";
  constexpr size_t count_offset = 8, rows_offset = 12, row_bytes = 8;
  const Address start = segment_address(PT_GNU_EH_FRAME);
  const std::string_view table = bytes_at(start);
  if (!table.starts_with(encodings)) return {};
  std::vector<Address> starts(
      std::min<size_t>(read<uint32_t>(table, count_offset), table.size() / row_bytes));
  for (size_t index = 0; index < starts.size(); ++index)
    starts[index] = start + read<int32_t>(table, rows_offset + index * row_bytes);
  return starts;
}

Address ElfFile::function_named(std::string_view name) const {
  const auto section = [&](size_t index) {
    return read<Elf64_Shdr>(bytes_, header_.e_shoff + index * sizeof(Elf64_Shdr));
  };
  for (size_t index = 0; index < header_.e_shnum; ++index) {
    if (section(index).sh_type != SHT_SYMTAB) continue;
    const std::string_view table = contents_of(section(index));
    const std::string_view names = contents_of(section(section(index).sh_link));
    for (size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = read<Elf64_Sym>(table, offset);
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC &&
          up_to_terminator(part_of(names, symbol.st_name, name.size() + 1)) == name)
        return symbol.st_value;
    }
  }
  return 0;
}

Address ElfFile::segment_address(unsigned type) const {
  const auto segment = std::ranges::find(segments_, type, &Elf64_Phdr::p_type);
  return segment != segments_.end() ? segment->p_vaddr : -1;
}

uint64_t ElfFile::dynamic_entry(int64_t tag) const {
  const std::string_view table = bytes_at(segment_address(PT_DYNAMIC));
  for (size_t offset = 0;; offset += sizeof(Elf64_Dyn)) {
    const auto entry = read<Elf64_Dyn>(table, offset);
    if (entry.d_tag == DT_NULL) return 0;
    if (entry.d_tag == tag) return entry.d_un.d_val;
  }
}

std::string_view ElfFile::contents_of(const Elf64_Shdr &section) const {
  return part_of(bytes_, section.sh_offset, section.sh_size);
}

}  // namespace scalepy::loader
