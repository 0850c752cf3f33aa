#include "portable/compile.h"

#include <chrono>
#include <cstring>

#include "os/command.h"
#include "os/loaded_files.h"
#include "os/process.h"
#include "portable/contexts.h"

namespace scalepy::portable {
namespace {

struct Link {
  JitOptions options;  // the program's arrays, which it must keep until the link ends
  std::vector<std::string> sources;
  std::string result;
};
using Links = Handles<Link>;

void **value_of(JitOptions options, CUjit_option name) {
  for (unsigned index = 0; index < options.count; ++index) {
    if (options.names[index] == name) return &options.values[index];
  }
  return nullptr;
}

// The other options ask for a log or a time, are hints for code generation, or concern only NVIDIA's formats.
void check_options(JitOptions options) {
  for (const CUjit_option name : std::span(options.names, options.count))
    require(unsigned(name) < CU_JIT_NUM_OPTIONS);
  if (void **count = value_of(options, CU_JIT_GLOBAL_SYMBOL_COUNT); count && *count)
    fail(CUDA_ERROR_NOT_SUPPORTED, "on " + these_gpus() + ", PTX cannot be linked to the host's addresses");
}

// False if the program gave no buffer.
bool write_log(JitOptions options, CUjit_option buffer_name, CUjit_option size_name,
               const std::string &text) {
  void **buffer = value_of(options, buffer_name), **size = value_of(options, size_name);
  const unsigned room = size ? reinterpret_cast<uintptr_t>(*size) : 0;
  if (!buffer || !*buffer || room == 0) return false;
  const size_t length = text.copy(static_cast<char *>(*buffer), room - 1);
  static_cast<char *>(*buffer)[length] = '\0';
  *size = reinterpret_cast<void *>(length);
  return true;
}

// Tells the user what the program is waiting for, once the waits add up.
class ProgressReport {
 public:
  Workspace::Outcome wait_for(const Workspace &workspace, const std::vector<std::string> &request,
                              const Device &device) {
    auto last = std::chrono::steady_clock::now();
    const auto count_time = [&] {
      const auto now = std::chrono::steady_clock::now();
      add(now - std::exchange(last, now), device);
    };
    const auto outcome = the<ResidentCommand>().ask(workspace, request, count_time);
    count_time();
    ++finished_;
    return outcome;
  }

 private:
  void add(std::chrono::duration<double> time, const Device &device) {
    std::lock_guard lock(mutex_);
    seconds_ += time.count();
    if (seconds_ < next_report_) return;
    next_report_ = seconds_ + interval;
    explain("compiling this program's PTX for " + device.target() + ", which is done once: " +
            std::to_string(finished_) + " steps in " + std::to_string(int(seconds_)) + " s so far");
  }

  static constexpr double interval = 10;
  std::atomic<unsigned> finished_ = 0;
  std::mutex mutex_;
  double seconds_ = 0, next_report_ = interval;
};

// Gives the request's log. What it makes is left in the workspace.
std::string ask(const Workspace &workspace, std::vector<std::string> request, const Device &device) {
  request.insert(request.begin() + 1, device.target());
  const auto [started, log] = the<ProgressReport>().wait_for(workspace, request, device);
  if (!started) fail(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, log);
  return log;
}

// A request has succeeded if it leaves a result.
std::string result_of(const Workspace &workspace, const std::vector<std::string> &request,
                      const Device &device, JitOptions options) {
  check_options(options);
  const auto start = std::chrono::steady_clock::now();
  const std::string log = ask(workspace, request, device);
  std::string result = workspace.read("result");
  if (void **time = value_of(options, CU_JIT_WALL_TIME)) {
    const float milliseconds =
        std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start).count();
    std::memcpy(time, &milliseconds, sizeof milliseconds);
  }
  const bool failed = result.empty();
  write_log(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, failed ? "" : log);
  const bool told =
      write_log(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, failed ? log : "");
  if (failed && !told) explain("cannot compile PTX for " + device.target() + ":\n" + log);
  require(!failed || log.find("and no PTX") == std::string::npos, CUDA_ERROR_NO_BINARY_FOR_GPU);
  require(!failed, CUDA_ERROR_INVALID_PTX);
  return result;
}

// The key and the number of parts; then for each symbol, its kind, its part and its name.
Outline read_outline(const std::string &text) {
  Outline outline;
  std::istringstream words(text);
  words >> outline.key >> outline.part_count;
  std::string kind, name;
  for (unsigned part; words >> kind >> part >> name;) {
    (kind == "kernel" ? outline.kernels : outline.variables)[name] = part;
    if (kind != "managed") continue;
    outline.managed_variables.push_back(name);
    outline.variables[name + "$managed"] = part;
  }
  return outline;
}

std::string compile_part(const Outline &outline, unsigned part, const Device &device) {
  const Workspace workspace;
  const std::vector<std::string> request = {"part", outline.key, std::to_string(part)};
  // The source may be large, and is needed only if the cache lacks the part.
  ask(workspace, request, device);
  if (std::string binary = workspace.read("result"); !binary.empty()) return binary;
  workspace.write("input1.ptx", outline.source);
  return result_of(workspace, request, device, {});
}

}  // namespace

Compiled compile_module(std::string_view image, const Device &device, JitOptions options) {
  const Workspace workspace;
  workspace.write("input1.ptx", image);
  std::string result = result_of(workspace, {"module", os::file_holding(image.data())}, device, options);
  if (fatbin::format_of(result.c_str()) == fatbin::Format::ours) return {std::move(result), {}};
  Compiled compiled = {"", read_outline(result)};
  compiled.outline.source = workspace.read("source");
  return compiled;
}

std::vector<std::string> compile_parts(const Outline &outline, const std::vector<unsigned> &parts,
                                       const Device &device) {
  std::vector<std::string> binaries(parts.size());
  std::atomic<size_t> next = 0;
  std::atomic<CUresult> failure = CUDA_SUCCESS;
  const auto work = [&] {
    for (size_t index; failure == CUDA_SUCCESS && (index = next++) < parts.size();) {
      if (const CUresult status =
              attempt([&] { binaries[index] = compile_part(outline, parts[index], device); }))
        failure = status;
    }
  };
  std::vector<std::thread> others;
  while (others.size() + 1 < std::min<size_t>(parts.size(), std::thread::hardware_concurrency()))
    others.push_back(os::start_thread(work));
  work();
  for (std::thread &other : others) other.join();
  check(failure.load());
  return binaries;
}

void LinkCreate(unsigned count, CUjit_option *names, void **values, CUlinkState *handle) {
  require(handle && (count == 0 || (names && values)));
  auto link = std::make_shared<Link>();
  link->options = {count, names, values};
  *handle = the<Links>().add<CUlinkState>(link);
}

void LinkAddData(CUlinkState handle, CUjitInputType type, void *data, size_t size, const char *, unsigned,
                 CUjit_option *, void **) {
  const auto link = the<Links>().at(handle);
  require(data && size != 0);
  if (type != CU_JIT_INPUT_PTX)
    fail(CUDA_ERROR_NOT_SUPPORTED, "on " + these_gpus() + ", cuLinkAddData takes only PTX");
  const char *text = static_cast<const char *>(data);
  link->sources.emplace_back(text, strnlen(text, size));
}

void LinkComplete(CUlinkState handle, void **binary, size_t *size) {
  const auto link = the<Links>().at(handle);
  require(!link->sources.empty());
  const Workspace workspace;
  std::vector<std::string> request = {"link"};
  for (const std::string &source : link->sources)
    request.push_back(workspace.write("input" + std::to_string(request.size()) + ".ptx", source));
  link->result = result_of(workspace, request, current_context()->device, link->options);
  set_if_given(binary, link->result.data());
  set_if_given(size, link->result.size());
}

void LinkDestroy(CUlinkState handle) { the<Links>().take(handle); }

}  // namespace scalepy::portable
