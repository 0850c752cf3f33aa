// elfutils reads the tables, since LLVM's C API cannot.
#include "loader/source_lines.h"

#include <elf.h>

#include <algorithm>

#include "machine/support.h"
#include "os/system.h"

namespace emulator {
namespace {

enum Tag { kInlinedCall = 0x1d, kFunction = 0x2e, kNamespace = 0x39 };
enum Attribute : unsigned { kCallFile = 0x58, kCallLine = 0x59 };

// libdw's Dwarf_Die and Dwarf_Attribute, which only it looks into.
struct Entry {
  void *words[4];
};

class Elfutils {
 public:
  // ROCm has loaded libelf, and only the libdw beside that is sure to match it.
  Elfutils() {
    if (void *elf = os::loaded_library("libelf.so.1"))
      library_ = os::load_library(os::folder_of(elf) + "/libdw.so.1");
  }

  void *library_ = nullptr;
};

template <class Result = int, class... Arguments> Result call(const char *name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(os::find_symbol(immortal<Elfutils>().library_, name))(
      arguments...);
}

std::string text(const char *pointer) { return pointer ? pointer : ""; }

uint64_t number_of(Entry entry, Attribute name) {
  Entry attribute;
  uint64_t value = 0;
  call("dwarf_formudata", call<Entry *>("dwarf_attr", &entry, name, &attribute), &value);
  return value;
}

// Adds the functions below an entry that hold the address, outermost first.
bool find_functions(Entry parent, uint64_t address, std::vector<Entry> &found) {
  Entry child;
  for (int status = call("dwarf_child", &parent, &child); status == 0;
       status = call("dwarf_siblingof", &child, &child)) {
    const int tag = call("dwarf_tag", &child);
    if (tag == kNamespace && find_functions(child, address, found)) return true;
    if (call("dwarf_haspc", &child, address) != 1) continue;
    if (tag == kFunction || tag == kInlinedCall) found.push_back(child);
    find_functions(child, address, found);
    return true;
  }
  return false;
}

// Line 0 is code that the compiler made up. It takes the line before it.
Frame line_at(Entry unit, uint64_t address) {
  while (void *const row = call<void *>("dwarf_getsrc_die", &unit, address)) {
    int line = 0;
    call("dwarf_lineno", row, &line);
    if (line != 0) return {"", text(call<const char *>("dwarf_linesrc", row, nullptr, nullptr)), line};
    call("dwarf_lineaddr", row, &address);
    --address;
  }
  return {"", "", 0};
}

std::vector<Frame> frames_in(Entry unit, uint64_t address) {
  std::vector<Frame> frames = {line_at(unit, address)};
  if (frames[0].line == 0) return {};
  std::vector<Entry> functions;
  find_functions(unit, address, functions);
  std::ranges::reverse(functions);
  void *files = nullptr;
  call("dwarf_getsrcfiles", &unit, &files, nullptr);
  for (Entry &function : functions) {
    frames.back().function = text(call<const char *>("dwarf_diename", &function));
    if (call("dwarf_tag", &function) != kInlinedCall) break;
    const char *file =
        call<const char *>("dwarf_filesrc", files, number_of(function, kCallFile), nullptr, nullptr);
    frames.push_back({"", text(file), int(number_of(function, kCallLine))});
  }
  return frames;
}

}  // namespace

SourceLines::~SourceLines() {
  if (!elf_) return;
  call("dwarf_end", dwarf_);
  call("elf_end", elf_);
}

std::vector<Frame> SourceLines::frames_at(uint64_t address) {
  constexpr int kRead = 0;
  const std::lock_guard lock(mutex_);
  if (!elf_ && immortal<Elfutils>().library_) {
    call("elf_version", EV_CURRENT);
    elf_ = call<void *>("elf_memory", bytes_.data(), bytes_.size());
    dwarf_ = call<void *>("dwarf_begin_elf", elf_, kRead, nullptr);
  }
  Entry unit;
  for (void *place = nullptr;
       dwarf_ && call("dwarf_get_units", dwarf_, place, &place, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (call("dwarf_haspc", &unit, address) == 1) return frames_in(unit, address);
  }
  return {};
}

}  // namespace emulator
