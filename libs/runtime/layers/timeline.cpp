#include "layers/timeline.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "interface/failure.h"
#include "os/process.h"

namespace scalepy::timeline {
namespace {

// The length of the UTF-8 sequence of several bytes that starts the text, or 0 if it is not a valid one.
size_t sequence_length(std::string_view text) {
  const size_t length = std::countl_one(uint8_t(text[0]));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  uint32_t code = uint8_t(text[0]) & 0x7f >> length;
  for (const uint8_t byte : text.substr(1, length - 1)) {
    if (byte >> 6 != 2) return 0;
    code = code << 6 | (byte & 0x3f);
  }
  constexpr uint32_t smallest[] = {0x80, 0x800, 0x10000};
  return code >= smallest[length - 2] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? length : 0;
}

// A path may hold any bytes. Those that are not UTF-8 are taken for Latin-1.
std::string json_string(std::string_view text) {
  std::ostringstream result;
  while (!text.empty()) {
    const uint8_t byte = text[0];
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
    const size_t length = plain ? 1 : sequence_length(text);
    if (length == 0) result << "\\u" << std::hex << std::setfill('0') << std::setw(4) << int{byte};
    result << text.substr(0, length);
    text.remove_prefix(length ?: 1);
  }
  return '"' + result.str() + '"';
}

// A timeline is added to, since several processes may write one. Any other file is left as it is.
bool holds_something_else(const char *path) {
  constexpr std::string_view opening = "[\n{\"ph\"";
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  char start[opening.size()];
  return !opening.starts_with({start, size_t(std::ifstream(path).read(start, sizeof start).gcount())});
}

// The format lets the list of events go unclosed.
void write_event(char phase, std::string_view name, uint32_t track, const std::string &more_fields) {
  static FILE *const file = [] {
    const char *path = os::setting("SCALEPY_TRACE_TIMELINE").data();
    FILE *opened = *path && !holds_something_else(path) ? std::fopen(path, "ae") : nullptr;
    if (*path && !opened)
      explain(std::string("cannot write the timeline to ") + path + ", or it is another kind of file");
    if (opened && std::ftell(opened) == 0) std::fputs("[\n", opened);
    return opened;
  }();
  if (!file) return;
  std::fprintf(file, "{\"ph\": \"%c\", \"name\": %s, \"pid\": %d, \"tid\": %u, %s},\n", phase,
               json_string(name).c_str(), getpid(), track, more_fields.c_str());
  std::fflush(file);
}

std::string fields_of(const Span &span, double time) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << std::fixed << R"("cat": ")" << span.category << R"(", "ts": )" << time << R"(, "dur": )"
       << span.end - span.start << R"(, "args": {"call": )" << json_string(span.detail) << '}';
  return text.str();
}

}  // namespace

bool is_asked_for() { return !os::setting("SCALEPY_TRACE_TIMELINE").empty(); }

double now() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

void add(const Span &span) { add(span, syscall(SYS_gettid)); }
void add(const Span &span, uint32_t track) {
  write_event('X', span.name, track, fields_of(span, span.start));
}

void add_apart(const Span &span, uint64_t id) {
  const std::string identity = R"(, "id": )" + std::to_string(id);
  write_event('b', span.name, getpid(), fields_of(span, span.start) + identity);
  write_event('e', span.name, getpid(), fields_of(span, span.end) + identity);
}

uint32_t new_track(std::string_view name) {
  // Above the number of any thread.
  static std::atomic<uint32_t> next = 1 << 24;
  const uint32_t track = next++;
  write_event('M', "thread_name", track, R"("args": {"name": )" + json_string(name) + '}');
  return track;
}

}  // namespace scalepy::timeline
