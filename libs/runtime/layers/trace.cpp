#include "layers/trace.h"

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "interface/checker.h"
#include "interface/errors.h"
#include "interface/failure.h"
#include "interface/fatbin.h"
#include "os/process.h"

namespace scalepy::trace {
namespace {

void print_argument(std::ostream &text, const Argument &argument) {
  const auto [first, second, third] = argument.values;
  switch (argument.kind) {
    case Argument::Kind::number: text << first; return;
    case Argument::Kind::address: text << std::showbase << std::hex << first << std::dec; return;
    case Argument::Kind::text: text << std::quoted(reinterpret_cast<const char *>(first)); return;
    case Argument::Kind::triple: text << '{' << first << ", " << second << ", " << third << '}'; return;
    case Argument::Kind::other: text << "{...}";
  }
}

void save_module(const void *image) {
  const std::string_view folder = os::setting("SCALEPY_TRACE_MODULES");
  if (folder.empty()) return;
  const std::string_view bytes = fatbin::bytes_of(image);
  std::ostringstream path;
  path << folder << '/' << std::hex << std::hash<std::string_view>()(bytes)
       << (fatbin::format_of(image) == fatbin::Format::text ? ".ptx" : ".fatbin");
  if (!(std::ofstream(path.str(), std::ios::binary) << bytes))
    explain("cannot save a module as " + path.str());
}

}  // namespace

bool is_asked_for() {
  const std::string_view log = os::setting("SCALEPY_TRACE");
  return (!log.empty() && log != "0") || timeline::is_asked_for() || checker();
}

void record(const char *function, std::initializer_list<Argument> arguments, int result, double start) {
  const double end = timeline::now();
  std::ostringstream call;
  call << function << '(';
  for (const Argument &argument : arguments)
    print_argument(call << (&argument == arguments.begin() ? "" : ", "), argument);
  const ErrorText *error = find_error(result);
  const bool is_runtime = std::string_view(function).starts_with("cuda");
  call << ") = "
       << ((error ? is_runtime ? error->runtime_name : error->driver_name : nullptr)
               ?: std::to_string(result).c_str());
  const bool failed = result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY;
  if (failed && error) call << ": " << error->description;
  const std::string_view log = os::setting("SCALEPY_TRACE");
  if (log == "errors" ? failed : !log.empty() && log != "0")
    std::fprintf(stderr, "scalepy: %s (%.0f us)\n", call.str().c_str(), end - start);
  timeline::add({"call", function, start, end, call.str()});
  if (failed && checker()) checker()->call_failed(function, result, call.str().c_str());
}

void save_modules(const Tables &next, Tables &own) {
  static const Tables &below = next;
  own.load = [](const void *image, JitOptions options) {
    save_module(image);
    return below.load(image, options);
  };
}

}  // namespace scalepy::trace
