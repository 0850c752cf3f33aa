// The file through which the checker and the profiler speak to the command that started the program. Each
// line is an object of JSON, and several processes may add to it.
#pragma once

#include <string>
#include <vector>

#include "loader/source_lines.h"

namespace emulator {

// Bytes beyond ASCII are left as they are, for the reader to decode.
std::string quoted(std::string_view text);
std::string joined(const std::vector<std::string> &values);
std::string to_json(const std::vector<Frame> &frames);

void add_to_journal(const std::string &line);

}  // namespace emulator
