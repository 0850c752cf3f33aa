// The file that SCALEPY_TRACE_TIMELINE names, in Chrome's trace format, which Perfetto opens.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace scalepy::timeline {

bool is_asked_for();

// In microseconds.
double now();

struct Span {
  const char *category;  // call, kernel, copy, fill, graph or range
  std::string_view name;
  double start, end;
  std::string_view detail = "";
};

// On the calling thread's track.
void add(const Span &span);
void add(const Span &span, uint32_t track);
// For a span that need not nest with others.
void add_apart(const Span &span, uint64_t id);

uint32_t new_track(std::string_view name);

}  // namespace scalepy::timeline
