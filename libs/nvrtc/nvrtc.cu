// NVRTC, on `scalepy nvcc -ptx`. Its "cubin" is the PTX too, which the module loader of either vendor takes.
#include <nvrtc.h>

#include <algorithm>
#include <map>
#include <vector>

#include "cuda_x/library.h"
#include "runtime/core/command.h"

struct _nvrtcProgram {
  std::string source, name;
  std::map<std::string, std::string> headers = {}, lowered_names = {};
  std::string log = {}, ptx = {};
};

namespace scalepy::cuda_x {
namespace {

constexpr int architectures[] = {75, 80, 86, 87, 89, 90};
constexpr std::string_view name_prefix = "__scalepy_name_";

void *vendor() {
  static void *const library = open_vendor("nvrtc", {"13", "12"});
  return library;
}

// NVRTC's own failures travel as problems beyond the common ones.
constexpr int first_own_problem = 100;
void require(bool condition, nvrtcResult result) {
  cuda_x::require(condition, Problem(first_own_problem + result));
}

nvrtcResult status_of(Problem problem) {
  constexpr nvrtcResult results[] = {NVRTC_SUCCESS,
                                     NVRTC_ERROR_INVALID_PROGRAM,
                                     NVRTC_ERROR_INVALID_INPUT,
                                     NVRTC_ERROR_OUT_OF_MEMORY,
                                     NVRTC_ERROR_INTERNAL_ERROR,
                                     NVRTC_ERROR_INTERNAL_ERROR};
  return int(problem) >= first_own_problem ? nvrtcResult(int(problem) - first_own_problem)
                                           : results[int(problem)];
}

_nvrtcProgram &program_at(nvrtcProgram handle) { return given(handle, Problem::bad_handle); }

void get_version(int *major, int *minor) {
  given(major) = CUDART_VERSION / 1000;
  given(minor) = CUDART_VERSION % 1000 / 10;
}

void count_architectures(int *count) { given(count) = std::size(architectures); }
void list_architectures(int *list) { std::ranges::copy(architectures, &given(list)); }

void create(nvrtcProgram *handle, const char *source, const char *name, int count, const char *const *headers,
            const char *const *names) {
  require(count == 0 || (count > 0 && headers && names), NVRTC_ERROR_INVALID_INPUT);
  _nvrtcProgram program{&given(source), name && *name ? name : "default_program"};
  for (int index = 0; index < count; ++index) program.headers[&given(names[index])] = &given(headers[index]);
  given(handle, Problem::bad_handle) = new _nvrtcProgram(program);
}

void destroy(nvrtcProgram *handle) {
  delete &program_at(given(handle, Problem::bad_handle));
  *handle = nullptr;
}

void add_name(nvrtcProgram handle, const char *expression) {
  require(program_at(handle).ptx.empty(), NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  handle->lowered_names[&given(expression)];
}

// A variable that holds the address of each named thing makes the compiler emit it, and shows its name.
std::string full_source(const _nvrtcProgram &program, bool is_device_by_default) {
  std::ostringstream text;
  if (is_device_by_default) text << "#pragma clang force_cuda_host_device begin\n";
  text << "#line 1 " << std::quoted(program.name) << "\n" << program.source << "\n";
  for (int index = 0; const auto &[expression, name] : program.lowered_names) {
    text << "extern \"C\" { __device__ const void *" << name_prefix << index++ << " = (const void *)("
         << expression << "); }\n";
  }
  return text.str();
}

void read_lowered_names(_nvrtcProgram &program) {
  for (int index = 0; auto &[expression, name] : program.lowered_names) {
    const size_t definition = program.ptx.find(std::string(name_prefix) + std::to_string(index++) + " = ");
    require(definition != std::string::npos, NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    const size_t end = program.ptx.find_first_of(");", definition),
                 start = program.ptx.find_last_of(" (", end) + 1;
    name = program.ptx.substr(start, end - start);
  }
}

// A header keeps its name, but can never be written outside the folder.
std::string header_path(const std::string &name) {
  const auto path =
      (std::filesystem::path("/headers/of/program") / std::filesystem::path(name).relative_path())
          .lexically_normal();
  return path.relative_path();
}

void compile(nvrtcProgram handle, int count, const char *const *options) try {
  _nvrtcProgram &program = program_at(handle);
  require(count == 0 || (count > 0 && options), NVRTC_ERROR_INVALID_INPUT);
  const Workspace workspace;
  std::vector<std::string> arguments = {"nvcc",
                                        "-ptx",
                                        "-D__CUDACC_RTC__",
                                        "-I",
                                        workspace.path(header_path("")),
                                        "-o",
                                        workspace.path("output")};
  bool is_device_by_default = false;
  for (int index = 0; index < count; ++index) {
    std::string option = &given(options[index]);
    if (option == "-default-device" || option == "--device-as-default-execution-space") {
      is_device_by_default = true;
    } else if (option != "-dc" && option != "--device-c" && option.find("rdc=") == std::string::npos &&
               option != "--device-int128") {
      arguments.push_back(option);
    }
  }
  // As for a file of the program's name.
  arguments.push_back("-I" + (std::filesystem::path(".") / program.name).parent_path().string());
  for (const auto &[name, contents] : program.headers) workspace.write(header_path(name), contents);
  arguments.push_back(workspace.write("program.cu", full_source(program, is_device_by_default)));
  const auto [started, log] = workspace.run(arguments);
  program.log = log;
  program.ptx = workspace.read("output");
  require(started, NVRTC_ERROR_BUILTIN_OPERATION_FAILURE);
  require(!program.ptx.empty(),
          log.starts_with("scalepy: error: unknown") ? NVRTC_ERROR_INVALID_OPTION : NVRTC_ERROR_COMPILATION);
  read_lowered_names(program);
} catch (const std::system_error &error) {
  handle->log = std::string("cannot write a temporary file: ") + error.what();
  throw Problem::failed;
}

void get_lowered_name(nvrtcProgram handle, const char *expression, const char **name) {
  require(!program_at(handle).ptx.empty(), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  require(handle->lowered_names.contains(&given(expression)), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  given(name) = handle->lowered_names[expression].c_str();
}

template <auto Text> void get_size(nvrtcProgram handle, size_t *size) {
  given(size) = (program_at(handle).*Text).size() + 1;
}

template <auto Text> void get_text(nvrtcProgram handle, char *buffer) {
  const std::string &text = program_at(handle).*Text;
  std::copy_n(text.c_str(), text.size() + 1, &given(buffer));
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
                                        "NVRTC_ERROR_INTERNAL_ERROR"};

}  // namespace
}  // namespace scalepy::cuda_x

using namespace scalepy::cuda_x;

extern "C" const char *nvrtcGetErrorString(nvrtcResult result) {
  return unsigned(result) < std::size(result_names) ? result_names[result] : "NVRTC_ERROR unknown";
}

SCALEPY_ENTRY(nvrtcVersion, 2, get_version)
SCALEPY_ENTRY(nvrtcGetNumSupportedArchs, 1, count_architectures)
SCALEPY_ENTRY(nvrtcGetSupportedArchs, 1, list_architectures)
SCALEPY_ENTRY(nvrtcCreateProgram, 6, create)
SCALEPY_ENTRY(nvrtcDestroyProgram, 1, destroy)
SCALEPY_ENTRY(nvrtcAddNameExpression, 2, add_name)
SCALEPY_ENTRY(nvrtcCompileProgram, 3, compile)
SCALEPY_ENTRY(nvrtcGetLoweredName, 3, get_lowered_name)
SCALEPY_ENTRY(nvrtcGetProgramLogSize, 2, get_size<&_nvrtcProgram::log>)
SCALEPY_ENTRY(nvrtcGetProgramLog, 2, get_text<&_nvrtcProgram::log>)
SCALEPY_ENTRY(nvrtcGetPTXSize, 2, get_size<&_nvrtcProgram::ptx>)
SCALEPY_ENTRY(nvrtcGetPTX, 2, get_text<&_nvrtcProgram::ptx>)
SCALEPY_ENTRY(nvrtcGetCUBINSize, 2, get_size<&_nvrtcProgram::ptx>)
SCALEPY_ENTRY(nvrtcGetCUBIN, 2, get_text<&_nvrtcProgram::ptx>)
