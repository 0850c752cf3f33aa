#include "backends/nvidia/borrowed_variables.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

#include "interface/failure.h"

namespace scalepy::nvidia {
namespace {

// Up to the first dimension, parameter, initialiser or comment, and without the linkage.
std::vector<std::string> head_of(std::string_view statement) {
  std::istringstream text(std::string(statement.substr(0, statement.find_first_of("[(=/"))));
  std::vector<std::string> words{std::istream_iterator<std::string>(text), {}};
  std::erase_if(words, [](auto &word) { return word == ".visible" || word == ".weak" || word == ".common"; });
  return words;
}

template <class Visit> void split(std::string_view text, const char *ends, Visit visit) {
  while (!text.empty()) {
    const size_t size = std::min(text.find_first_of(ends), text.size());
    visit(text.substr(0, size));
    text.remove_prefix(std::min(size + 1, text.size()));
  }
}

}  // namespace

std::vector<std::string> variables_in(std::string_view ptx, std::string_view space) {
  std::vector<std::string> names;
  split(ptx, "\n{;", [&](std::string_view statement) {
    if (statement.find(space) == statement.npos) return;
    if (const auto words = head_of(statement); !words.empty() && words[0] == space)
      names.push_back(words.back());
  });
  return names;
}

std::string with_addresses(std::string_view ptx, const std::map<std::string, CUdeviceptr> &addresses) {
  std::string registers, result;
  for (const auto &[name, address] : addresses)
    registers += ".reg .b64 " + name + "; mov.b64 " + name + ", " + std::to_string(address) + ";\n";
  bool is_before_body = false;
  split(ptx, "\n", [&](std::string_view line) {
    const auto words = line.starts_with('.') ? head_of(line) : std::vector<std::string>();
    const std::string first = words.empty() ? "" : words[0];
    is_before_body |= first == ".entry" || first == ".func";
    if (first == ".global") return;
    if (first == ".const") {
      result.append(line.substr(0, line.find_first_of("=;"))) += ";\n";
    } else if (first == ".b64" && addresses.contains(words.back())) {  // in debug information
      result += ".b64 " + std::to_string(addresses.at(words.back())) + '\n';
    } else {
      result.append(line) += '\n';
      if (line == "{" && std::exchange(is_before_body, false)) result += registers;
    }
  });
  // The driver's compiler crashes where a register hides a variable.
  require(variables_in(result, ".global").empty());
  return result;
}

}  // namespace scalepy::nvidia
