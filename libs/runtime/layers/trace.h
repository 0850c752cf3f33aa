// Logging API calls, as SCALEPY_TRACE and SCALEPY_TRACE_TIMELINE ask. The entry points record them, since
// only those know which symbol of which API the program used.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "interface/backend.h"
#include "layers/timeline.h"

namespace scalepy::trace {

bool is_asked_for();

// Off, this is all that tracing costs.
inline bool is_on() {
  static const bool on = is_asked_for();
  return on;
}

struct Argument {
  enum class Kind { number, address, text, triple, other };

  template <class T> Argument(const T &value) {
    if constexpr (std::is_pointer_v<T>) {
      kind = std::is_same_v<T, const char *> && value ? Kind::text : Kind::address;
      values[0] = reinterpret_cast<int64_t>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      kind = std::is_same_v<T, unsigned long long> ? Kind::address : Kind::number;
      values[0] = value;
    } else if constexpr (requires { value.z; }) {
      kind = Kind::triple;
      values[0] = value.x, values[1] = value.y, values[2] = value.z;
    }
  }

  Kind kind = Kind::other;
  int64_t values[3] = {};
};

void record(const char *function, std::initializer_list<Argument> arguments, int result, double start);

// Keeps a copy of each image that is loaded, if SCALEPY_TRACE_MODULES names a folder.
Layer save_modules;

}  // namespace scalepy::trace

// The body of an entry point: `call` gives its result.
#define SCALEPY_TRACED(function, arity, call)                                    \
  const double start = scalepy::trace::is_on() ? scalepy::timeline::now() : 0;   \
  const auto result = call;                                                      \
  if (start != 0) [[unlikely]]                                                   \
    scalepy::trace::record(function, {SCALEPY_ARGUMENTS(arity)}, result, start); \
  return result
