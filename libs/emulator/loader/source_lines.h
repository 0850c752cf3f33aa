// Source positions, from a code object's DWARF line table.
#pragma once

#include <string>

#include "loader/elf_file.h"

namespace emulator {

// "file:line" for an address in the file. Empty when there are no line tables. Throws BadFile.
std::string source_line(const ElfFile &file, uint64_t address);

}  // namespace emulator
