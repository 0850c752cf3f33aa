// Small helpers that every part of the emulator uses.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace emulator {

// The exit status of a program that the emulator could not go on running (EX_SOFTWARE).
constexpr int kStoppedStatus = 70;

[[gnu::format(printf, 1, 2)]] std::string format(const char *pattern, ...);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string demangle(const std::string &name);

using Dimensions = std::array<uint32_t, 3>;

std::string to_string(const Dimensions &index);
Dimensions unflatten(uint64_t number, const Dimensions &extent);

void report(const std::string &message);
// Reports, flushes the program's output and ends the process.
[[noreturn]] void stop(const std::string &message);

uint64_t nanoseconds();

// The process's one T. It is never destroyed, because our threads and HIP's exit handlers outlive statics.
template <class T> T &immortal() {
  static T &instance = *new T;
  return instance;
}

template <class T> T load(const void *address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T> void store(void *address, const T &value) { std::memcpy(address, &value, sizeof value); }

constexpr uint64_t round_up(uint64_t value, uint64_t unit) { return (value + unit - 1) / unit * unit; }
constexpr uint64_t low_bits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}
constexpr uint64_t bit_field(uint64_t value, unsigned first, unsigned count) {
  return value >> first & low_bits(count);
}
constexpr int64_t sign_extend(uint64_t value, unsigned count) {
  return count ? int64_t(value << (64 - count)) >> (64 - count) : 0;
}

}  // namespace emulator
