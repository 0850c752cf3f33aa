#include "loader/source_lines.h"

namespace emulator {
namespace {

enum Opcode { kExtended, kCopy, kAdvanceAddress, kAdvanceLine, kSetFile, kAddConstant = 8, kAddFixed };
enum ExtendedOpcode { kEndSequence = 1, kSetAddress };

struct Row {
  uint64_t address = 0, file = 1;
  int64_t line = 1;
};

std::vector<std::string> read_files(Reader &header) {
  std::vector<std::string> folders = {""}, files = {""};
  for (std::string_view folder; !(folder = header.string()).empty();)
    folders.push_back(std::string(folder) + "/");
  for (std::string_view name; !(name = header.string()).empty();) {
    const uint64_t folder = header.variable();
    header.variable(), header.variable();  // its time and size
    files.push_back((folder < folders.size() && name[0] != '/' ? folders[folder] : "") + std::string(name));
  }
  return files;
}

// Runs the line program of one unit, in DWARF 2 to 4.
std::string find_in_unit(Reader program, uint64_t address) {
  const unsigned version = program.number(2);
  if (version > 4) return "";
  Reader header = program.take(program.number(4));
  const unsigned instruction_bytes = header.number(1);
  header.take(version == 4 ? 2 : 1);
  const int line_base = header.read<int8_t>();
  const unsigned line_range = header.number(1), first_special = header.number(1);
  if (line_range == 0 || first_special == 0) throw BadFile("its line table is corrupt");
  const Reader operand_counts = header.take(first_special - 1);
  const std::vector<std::string> files = read_files(header);

  Row row, last{.address = ~0ull};
  while (!program.empty()) {
    const unsigned opcode = program.number(1);
    bool emits = opcode == kCopy || opcode >= first_special, ends = false;
    if (opcode >= first_special) {
      row.address += (opcode - first_special) / line_range * instruction_bytes;
      row.line += line_base + int((opcode - first_special) % line_range);
    } else if (opcode == kExtended) {
      Reader operands = program.take(program.variable());
      const unsigned extended = operands.number(1);
      if (extended == kSetAddress) row.address = operands.number(operands.size());
      emits = ends = extended == kEndSequence;
    } else if (opcode == kAdvanceAddress || opcode == kAddConstant) {
      row.address += (opcode == kAddConstant ? (255 - first_special) / line_range : program.variable()) *
                     instruction_bytes;
    } else if (opcode == kAddFixed) {
      row.address += program.number(2);
    } else if (opcode == kAdvanceLine) {
      row.line += program.variable(true);
    } else if (opcode == kSetFile) {
      row.file = program.variable();
    } else {
      for (unsigned count = operand_counts.from(opcode - 1).number(1); count > 0; --count) program.variable();
    }
    if (!emits) continue;
    if (last.address <= address && address < row.address && last.file < files.size()) {
      return files[last.file] + ":" + std::to_string(last.line);
    }
    if (row.line != 0) last = row;  // line 0 is code that the compiler made up
    if (ends) row = {}, last.address = ~0ull;
  }
  return "";
}

}  // namespace

std::string source_line(const ElfFile &file, uint64_t address) {
  for (Reader units = file.section(".debug_line"); !units.empty();) {
    if (std::string line = find_in_unit(units.take(units.number(4)), address); !line.empty()) return line;
  }
  return "";
}

}  // namespace emulator
