// NVRTC, on `scalepy nvcc -ptx`.
#include <nvrtc.h>

#include <atomic>
#include <map>
#include <sstream>
#include <vector>

#include "cuda_x/common/device_code.h"
#include "cuda_x/nvrtc/log.h"
#include "cuda_x/nvrtc/options.h"
#include "runtime/os/command.h"

struct _nvrtcProgram {
  std::string source, name;
  std::map<std::string, std::string> headers = {}, lowered_names = {};
  scalepy::cuda_x::nvrtc::Options options = {};
  bool is_compiled = false;
  // Our code for link-time optimisation is PTX, which our nvJitLink optimises as it links. OptiX has none.
  std::string log = {}, ptx = {}, link_time_code = {}, optix_code = {};
  std::string cubin = {};  // made when it is first asked for
  int (*asks_to_cancel)(void *, void *) = nullptr;
  void *callback_data = nullptr;
};

namespace scalepy::cuda_x::nvrtc {
namespace {

constexpr int architectures[] = {
#define GPU(capability, suffixes) capability,
#include "abi/nvidia_gpus.def"
#undef GPU
};
constexpr std::string_view name_prefix = "__scalepy_name_";

nvrtcResult status_of(Problem problem) {
  return status_among({NVRTC_SUCCESS, NVRTC_ERROR_INVALID_PROGRAM, NVRTC_ERROR_INVALID_INPUT,
                       NVRTC_ERROR_OUT_OF_MEMORY, NVRTC_ERROR_INTERNAL_ERROR, NVRTC_ERROR_INTERNAL_ERROR},
                      problem);
}

_nvrtcProgram &program_at(nvrtcProgram handle) { return given(handle, Problem::bad_handle); }

void count_architectures(int *count) { given(count) = std::size(architectures); }
void list_architectures(int *list) { std::ranges::copy(architectures, &given(list)); }

void create(nvrtcProgram *handle, const char *source, const char *name, int count, const char *const *headers,
            const char *const *names) {
  require(count == 0 || (count > 0 && headers && names));
  _nvrtcProgram program{&given(source), name && *name ? name : "default_program"};
  for (int index = 0; index < count; ++index) program.headers[&given(names[index])] = &given(headers[index]);
  given(handle, Problem::bad_handle) = new _nvrtcProgram(program);
}

void destroy(nvrtcProgram *handle) {
  delete &program_at(given(handle, Problem::bad_handle));
  *handle = nullptr;
}

void add_name(nvrtcProgram handle, const char *expression) {
  require_that(!program_at(handle).is_compiled, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  handle->lowered_names[&given(expression)];
}

// A variable that holds the address of each named thing makes the compiler emit it, and shows its name.
std::string full_source(const _nvrtcProgram &program) {
  std::ostringstream text;
  text << "#line 1 " << std::quoted(program.name) << "\n" << program.source << "\n";
  for (int index = 0; const auto &[expression, name] : program.lowered_names) {
    text << "extern \"C\" { __device__ const void *" << name_prefix << index++ << " = (const void *)("
         << expression << "); }\n";
  }
  return text.str();
}

void read_lowered_names(_nvrtcProgram &program, const std::string &ptx) {
  for (int index = 0; auto &[expression, name] : program.lowered_names) {
    const size_t definition = ptx.find(std::string(name_prefix) + std::to_string(index++) + " = ");
    require_that(definition != std::string::npos, NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    const size_t end = ptx.find_first_of(");", definition), start = ptx.find_last_of(" (", end) + 1;
    name = ptx.substr(start, end - start);
  }
}

// Programs supply small imitations of the standard headers, since NVIDIA's NVRTC finds none. Ours finds the
// real ones, which include each other and must not meet an imitation. A name in quotes finds the program's.
bool is_standard(std::string_view header) {
  constexpr std::string_view of_c[] = {
      "assert.h", "ctype.h",  "errno.h",  "float.h", "inttypes.h", "limits.h", "math.h", "memory.h",
      "stdarg.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h",   "string.h", "time.h", "wchar.h"};
  return header.find_first_of("./") == header.npos || std::ranges::count(of_c, header) > 0;
}

// A header keeps its name, but can never be written outside the folder.
constexpr std::string_view header_folder = "headers/of/program/", fallback_folder = "headers/standard/";
std::string header_path(const std::string &name) {
  const auto folder = std::filesystem::path("/") / (is_standard(name) ? fallback_folder : header_folder);
  return (folder / std::filesystem::path(name).relative_path()).lexically_normal().relative_path();
}

void erase_all(std::string &text, std::string_view part) {
  for (size_t place = 0; (place = text.find(part, place)) != text.npos;) text.erase(place, part.size());
}

// Not the runtime's: the options that LLVM is given there for a GPU would last, and change our PTX.
ResidentCommand &compiler() {
  static auto &command = *new ResidentCommand;
  return command;
}

// Gives the output of one of nvcc's phases, and keeps its log.
std::string run_compiler(_nvrtcProgram &program, std::vector<std::string> arguments) try {
  const Workspace workspace;
  const std::string fallbacks = workspace.path(std::string(fallback_folder));
  std::error_code is_gone;
  const std::string folder = std::filesystem::current_path(is_gone);
  arguments.insert(arguments.begin(), {"nvcc", folder, "-D__CUDACC_RTC__", "-o", workspace.path("output"),
                                       "-I", workspace.path(std::string(header_folder)), "-Xcompiler",
                                       "-Wno-macro-redefined,-Wno-deprecated-declarations,-iquote," +
                                           fallbacks + ",-idirafter," + fallbacks});
  // As for a file of the program's name.
  if (program.options.includes_source_folder)
    arguments.push_back("-I" + (std::filesystem::path(".") / program.name).parent_path().string());
  for (const auto &[name, contents] : program.headers) workspace.write(header_path(name), contents);
  arguments.push_back(workspace.write("program.cu", full_source(program)));
  arguments.insert(arguments.end(), program.options.for_nvcc.begin(), program.options.for_nvcc.end());
  const auto [started, log] = compiler().ask(workspace, arguments, [] {});
  program.log = reworded(log);
  erase_all(program.log, header_folder);
  erase_all(program.log, fallback_folder);
  const std::string output = workspace.read("output");
  require_that(started, NVRTC_ERROR_BUILTIN_OPERATION_FAILURE);
  require_that(!output.empty(), blames_an_option(log) ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION);
  return output;
} catch (const std::system_error &error) {
  program.log = std::string("cannot write a temporary file: ") + error.what();
  throw Problem::failed;
}

void allow_cancelling(const _nvrtcProgram &program) {
  const bool is_cancelled =
      program.asks_to_cancel && program.asks_to_cancel(program.callback_data, nullptr) == 1;
  require_that(!is_cancelled, NVRTC_ERROR_CANCELLED);
}

void set_callback(nvrtcProgram handle, int (*callback)(void *, void *), void *data) {
  program_at(handle).asks_to_cancel = &given(callback);
  handle->callback_data = data;
}

void compile(nvrtcProgram handle, int count, const char *const *options) {
  _nvrtcProgram &program = program_at(handle);
  require(count == 0 || (count > 0 && options));
  program.is_compiled = false;
  program.ptx = program.cubin = program.link_time_code = "";
  program.options = read_options({options, size_t(count)});
  allow_cancelling(program);
  const std::string ptx = run_compiler(program, {"-ptx"});
  allow_cancelling(program);
  read_lowered_names(program, ptx);
  (program.options.is_for_link_time ? program.link_time_code : program.ptx) = ptx;
  program.is_compiled = true;
}

void get_lowered_name(nvrtcProgram handle, const char *expression, const char **name) {
  require_that(program_at(handle).is_compiled, NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  require_that(handle->lowered_names.contains(&given(expression)), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  given(name) = handle->lowered_names[expression].c_str();
}

std::string amd_machine_code(_nvrtcProgram &program) {
  require(!program.options.is_relocatable, Problem::not_supported);  // on AMD only PTX can be linked
  const LinkInput input = {CU_JIT_INPUT_PTX, program.ptx, program.name};
  const Linked linked = link_for_this_gpu({&input, 1});
  program.log += linked.log;
  return linked.image;
}

std::string nvidia_machine_code(_nvrtcProgram &program) {
  return program.options.is_relocatable ? run_compiler(program, {"-cubin", "-Xptxas=--compile-only"})
                                        : run_compiler(program, {"-cubin"});
}

// As in NVIDIA's NVRTC, a virtual architecture has none.
const std::string &cubin_of(nvrtcProgram handle) {
  _nvrtcProgram &program = program_at(handle);
  if (program.ptx.empty() || !program.options.names_real_architecture || !program.cubin.empty())
    return program.cubin;
  int version = 0;
  cudaDriverGetVersion(&version);  // which is zero without a GPU
  program.cubin = version != 0 && !is_on_nvidia() ? amd_machine_code(program) : nvidia_machine_code(program);
  require_that(!program.cubin.empty(), NVRTC_ERROR_COMPILATION);
  program.cubin.push_back(0);  // NVIDIA's end in a zero, and CuPy cuts that off.
  return program.cubin;
}

void get_cubin_size(nvrtcProgram handle, size_t *size) { given(size) = cubin_of(handle).size(); }
void get_cubin(nvrtcProgram handle, char *buffer) { copy_bytes(cubin_of(handle), buffer); }

template <auto Code> void get_code_size(nvrtcProgram handle, size_t *size) {
  given(size) = (program_at(handle).*Code).size();
}
template <auto Code> void get_code(nvrtcProgram handle, char *buffer) {
  copy_bytes(program_at(handle).*Code, buffer);
}

// A program's own headers are never precompiled, so the heap for that is only a number.
std::atomic<size_t> heap_size = 256 << 20;
void get_heap_size(size_t *size) { given(size) = heap_size; }
void set_heap_size(size_t size) { heap_size = (size + 4095) / 4096 * 4096; }

void get_heap_needed(nvrtcProgram handle, size_t *size) {
  program_at(handle);
  given(size) = 0;
}

void get_precompiling_status(nvrtcProgram handle) {
  program_at(handle);
  require_that(false, NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED);
}

template <auto Text> void get_size(nvrtcProgram handle, size_t *size) {
  given(size) = (program_at(handle).*Text).size() + 1;
}

template <auto Text> void get_text(nvrtcProgram handle, char *buffer) {
  copy_text(program_at(handle).*Text, buffer);
}

constexpr const char *result_names[] = {"NVRTC_SUCCESS",
                                        "NVRTC_ERROR_OUT_OF_MEMORY",
                                        "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                        "NVRTC_ERROR_INVALID_INPUT",
                                        "NVRTC_ERROR_INVALID_PROGRAM",
                                        "NVRTC_ERROR_INVALID_OPTION",
                                        "NVRTC_ERROR_COMPILATION",
                                        "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                        "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                        "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                        "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                        "NVRTC_ERROR_INTERNAL_ERROR",
                                        "NVRTC_ERROR_TIME_FILE_WRITE_FAILED",
                                        "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED",
                                        "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED",
                                        "NVRTC_ERROR_PCH_CREATE",
                                        "NVRTC_ERROR_CANCELLED",
                                        "NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED"};

const char *description_of(nvrtcResult result) {
  return unsigned(result) < std::size(result_names) ? result_names[result] : "NVRTC_ERROR unknown";
}

}  // namespace
}  // namespace scalepy::cuda_x::nvrtc
