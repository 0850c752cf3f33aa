// The executable and the libraries of this process, as they lie in memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace scalepy::os {

struct Note {
  std::string file;  // empty for the executable
  const char *payload;
};

// The ELF notes of one owner and type, in the order in which their files were loaded.
std::vector<Note> find_notes(std::string_view owner, unsigned type);

// The path of the file that an address lies in. Empty if it is in none.
std::string file_holding(const void *address);

// Makes each library whose path contains `file` call `replacement` in place of the function that it imports.
void redirect_import(std::string_view file, std::string_view function, void *replacement);

}  // namespace scalepy::os
