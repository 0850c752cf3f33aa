#include "os/loaded_files.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <span>

namespace scalepy::os {
namespace {

using Segment = ElfW(Phdr);

template <class Visit> void visit_segments(unsigned type, Visit visit) {
  auto visit_file = [&](const dl_phdr_info &file) {
    for (const Segment &segment : std::span(file.dlpi_phdr, file.dlpi_phnum)) {
      if (segment.p_type == type) visit(file, segment);
    }
  };
  dl_iterate_phdr(
      [](dl_phdr_info *file, size_t, void *action) {
        (*static_cast<decltype(visit_file) *>(action))(*file);
        return 0;
      },
      &visit_file);
}

// The page is left writable, since lazy binding may need it so.
void overwrite(uintptr_t slot, void *function) {
  const uintptr_t page = getpagesize();
  if (mprotect(reinterpret_cast<void *>(slot & -page), page, PROT_READ | PROT_WRITE) == 0)
    *reinterpret_cast<void **>(slot) = function;
}

}  // namespace

std::vector<Note> find_notes(std::string_view owner, unsigned type) {
  std::vector<Note> found;
  visit_segments(PT_NOTE, [&](const dl_phdr_info &file, const Segment &segment) {
    const size_t alignment = segment.p_align == 8 ? 8 : 4;
    const auto padded = [&](size_t bytes) { return (bytes + alignment - 1) & -alignment; };
    const char *note = reinterpret_cast<const char *>(file.dlpi_addr + segment.p_vaddr);
    for (const char *end = note + segment.p_memsz; note + sizeof(ElfW(Nhdr)) <= end;) {
      const auto *header = reinterpret_cast<const ElfW(Nhdr) *>(note);
      const char *payload = note + padded(sizeof *header + header->n_namesz);
      if (header->n_type == type && header->n_namesz == owner.size() + 1 &&
          owner == std::string_view(note + sizeof *header, owner.size()))
        found.push_back({file.dlpi_name, payload});
      note = payload + padded(header->n_descsz);
    }
  });
  return found;
}

std::string file_holding(const void *address) {
  std::string path;
  visit_segments(PT_LOAD, [&](const dl_phdr_info &file, const Segment &segment) {
    if (reinterpret_cast<uintptr_t>(address) - file.dlpi_addr - segment.p_vaddr < segment.p_memsz)
      path = *file.dlpi_name ? file.dlpi_name : program_invocation_name;
  });
  return path;
}

void redirect_import(std::string_view name, std::string_view function, void *replacement) {
  visit_segments(PT_DYNAMIC, [&](const dl_phdr_info &file, const Segment &segment) {
    if (std::string_view(file.dlpi_name).find(name) == std::string_view::npos) return;
    uintptr_t tags[DT_NUM] = {};
    for (auto *entry = reinterpret_cast<const ElfW(Dyn) *>(file.dlpi_addr + segment.p_vaddr); entry->d_tag;
         entry++) {
      if (entry->d_tag < DT_NUM) tags[entry->d_tag] = entry->d_un.d_val;
    }
    const auto at = [&](int tag) {
      return tags[tag] < file.dlpi_addr ? tags[tag] + file.dlpi_addr : tags[tag];
    };
    const auto *symbols = reinterpret_cast<const ElfW(Sym) *>(at(DT_SYMTAB));
    const auto *names = reinterpret_cast<const char *>(at(DT_STRTAB));
    for (const auto &[table, bytes] : {std::pair(DT_RELA, DT_RELASZ), std::pair(DT_JMPREL, DT_PLTRELSZ)}) {
      for (const auto &import :
           std::span(reinterpret_cast<const ElfW(Rela) *>(at(table)), tags[bytes] / sizeof(ElfW(Rela)))) {
        const unsigned type = ELF64_R_TYPE(import.r_info);
        if (type != R_X86_64_GLOB_DAT && type != R_X86_64_JUMP_SLOT) continue;
        if (function == names + symbols[ELF64_R_SYM(import.r_info)].st_name)
          overwrite(file.dlpi_addr + import.r_offset, replacement);
      }
    }
  });
}

}  // namespace scalepy::os
