#include "loader/source_lines.h"
namespace emulator {
std::vector<std::string> source_lines(const ElfFile &, uint64_t) { return {}; }
}  // namespace emulator
