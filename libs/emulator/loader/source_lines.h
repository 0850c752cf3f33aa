// Source positions, from a code object's DWARF.
#pragma once

#include <string>
#include <vector>

#include "loader/elf_file.h"

namespace emulator {

// "file:line" for an address in the file, and then for each call that it was inlined through. Empty when
// there are no line tables. Throws BadFile.
std::vector<std::string> source_lines(const ElfFile &file, uint64_t address);

}  // namespace emulator
