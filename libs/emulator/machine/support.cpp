#include "machine/support.h"

#include <cxxabi.h>

#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace emulator {

std::string format(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  char *text = nullptr;
  const int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  if (length < 0) return pattern;
  std::string result(text, length);
  std::free(text);
  return result;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != text.npos; text.remove_prefix(end + 1)) {
    parts.push_back(text.substr(0, end));
  }
  parts.push_back(text);
  return parts;
}

std::string demangle(const std::string &name) {
  // Without the prefix, a kernel named "f" would be taken for the type float.
  char *text =
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr;
  std::string result = text ? text : name;
  std::free(text);
  return result;
}

std::string to_string(const Dimensions &index) { return format("(%u,%u,%u)", index[0], index[1], index[2]); }

Dimensions unflatten(uint64_t number, const Dimensions &extent) {
  const uint64_t rows = number / extent[0];
  return {uint32_t(number % extent[0]), uint32_t(rows % extent[1]), uint32_t(rows / extent[1])};
}

void report(const std::string &message) { std::fprintf(stderr, "scalepy emulator: %s\n", message.c_str()); }

void stop(const std::string &message) {
  static std::mutex first_to_stop;
  first_to_stop.lock();
  std::fflush(stdout);
  report(message);
  // Exit handlers would wait for the kernel that has just failed.
  std::_Exit(kStoppedStatus);
}

uint64_t nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::nanoseconds(1);
}

}  // namespace emulator
