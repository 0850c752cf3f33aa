#include "tools/journal.h"

#include "machine/settings.h"
#include "machine/support.h"
#include "os/system.h"

namespace emulator {

std::string quoted(std::string_view text) {
  std::string result;
  for (const unsigned char letter : text)
    result +=
        letter < ' ' || letter == '"' || letter == '\\' ? format("\\u%04x", letter) : std::string(1, letter);
  return '"' + result + '"';
}

std::string joined(const std::vector<std::string> &values) {
  std::string result;
  for (const std::string &value : values) result += (result.empty() ? "" : ", ") + value;
  return '[' + result + ']';
}

std::string to_json(const std::vector<Frame> &frames) {
  std::vector<std::string> values;
  for (const auto &[function, file, line] : frames)
    values.push_back(joined({emulator::quoted(function), emulator::quoted(file), std::to_string(line)}));
  return joined(values);
}

void add_to_journal(const std::string &line) {
  if (!os::append(settings().journal, line + '\n'))
    stop(format("cannot write to %s, which SCALEPY_EMULATOR_JOURNAL names: %m", settings().journal.c_str()));
}

}  // namespace emulator
