// nvJitLink, on the driver's linker.
#include <nvJitLink.h>

#include <fstream>
#include <sstream>
#include <utility>
#include <vector>

#include "cuda_x/common/device_code.h"
#include "cuda_x/nvJitLink/nvidias_ir.h"

struct nvJitLink {
  bool optimises = false, gives_ptx = false;
  std::vector<scalepy::cuda_x::LinkInput> inputs;
  std::vector<std::string> nvidias_ir, options;
  std::string result, errors, remarks;
};

namespace scalepy::cuda_x::nvjitlink {
namespace {

// They tune or describe NVIDIA's compiler. Floats keep the settings that each input was compiled with.
constexpr std::string_view without_effect[] = {"-maxrregcount",
                                               "-time",
                                               "-verbose",
                                               "-O0",
                                               "-O1",
                                               "-O2",
                                               "-O3",
                                               "-g",
                                               "-lineinfo",
                                               "-ftz",
                                               "-prec-div",
                                               "-prec-sqrt",
                                               "-fma",
                                               "-kernels-used",
                                               "-variables-used",
                                               "-optimize-unused-variables",
                                               "-Xptxas",
                                               "-Xnvvm",
                                               "-split-compile",
                                               "-split-compile-extended",
                                               "-jump-table-density",
                                               "-no-cache",
                                               "-device-stack-protector"};

nvJitLinkResult status_of(Problem problem) {
  return status_among({NVJITLINK_SUCCESS, NVJITLINK_ERROR_NULL_INPUT, NVJITLINK_ERROR_NULL_INPUT,
                       NVJITLINK_ERROR_INTERNAL, NVJITLINK_ERROR_INTERNAL, NVJITLINK_ERROR_INTERNAL},
                      problem);
}

void require_or_log(nvJitLink &link, bool condition, nvJitLinkResult status, const std::string &reason) {
  if (!condition) link.errors += reason + '\n';
  require_that(condition, status);
}

// The handle is given even if an option is refused, for the sake of its log.
void create(nvJitLinkHandle *handle, uint32_t count, const char *const *options) {
  require(handle && options);
  nvJitLink &link = *(*handle = new nvJitLink);
  std::string_view architecture;
  for (const char *word : std::span(options, count)) {
    const std::string_view option = &given(word), name = option.substr(0, option.find('='));
    if (option != "-ptx") link.options.emplace_back(option);
    if (option.starts_with("-arch=")) {
      architecture = option.substr(name.size() + 1);
    } else if (option == "-lto" || option == "-dlto") {
      link.optimises = true;
    } else if (option == "-ptx") {
      link.gives_ptx = true;
    } else {
      require_or_log(link, std::ranges::count(without_effect, name) > 0, NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
                     "unrecognized option: " + std::string(option));
    }
  }
  require_that(!architecture.empty(), NVJITLINK_ERROR_MISSING_ARCH);
  const bool is_virtual = architecture.starts_with("compute_");
  require_that(is_virtual || architecture.starts_with("sm_"), NVJITLINK_ERROR_UNRECOGNIZED_ARCH);
  require_or_log(link, link.optimises || !link.gives_ptx, NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS,
                 "-ptx needs -lto");
  require_or_log(link, link.gives_ptx || !is_virtual, NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS,
                 "a virtual architecture needs -ptx");
}

void destroy(nvJitLinkHandle *handle) {
  delete &given(given(handle));
  *handle = nullptr;
}

// By its first bytes. NONE if they are of no format that the driver links.
nvJitLinkInputType type_of(std::string_view code) {
  constexpr size_t machine = 18;
  if (code.starts_with("\177ELF") && code.size() > machine)
    return code[machine] == '\xbe' ? NVJITLINK_INPUT_CUBIN : NVJITLINK_INPUT_OBJECT;
  if (code.starts_with("!<arch>")) return NVJITLINK_INPUT_LIBRARY;
  if (is_ptx(code)) return NVJITLINK_INPUT_PTX;
  return code.starts_with("\x50\xed\x55\xba") ? NVJITLINK_INPUT_FATBIN : NVJITLINK_INPUT_NONE;
}

CUjitInputType for_the_driver(nvJitLinkInputType type) {
  switch (type) {
    case NVJITLINK_INPUT_CUBIN: return CU_JIT_INPUT_CUBIN;
    case NVJITLINK_INPUT_FATBIN: return CU_JIT_INPUT_FATBINARY;
    case NVJITLINK_INPUT_OBJECT: return CU_JIT_INPUT_OBJECT;
    case NVJITLINK_INPUT_LIBRARY: return CU_JIT_INPUT_LIBRARY;
    default: return CU_JIT_INPUT_PTX;
  }
}

void add_nvidias_ir(nvJitLink &link, std::string code, const std::string &name) {
  require_or_log(link, can_read_nvidias_ir(), NVJITLINK_ERROR_INVALID_INPUT,
                 name +
                     " was not made by scalepy's NVRTC, and NVIDIA's LTO IR cannot be read without "
                     "NVIDIA's nvJitLink beside the libnvvm that made it");
  link.nvidias_ir.push_back(std::move(code));
}

void add(nvJitLink &link, nvJitLinkInputType type, std::string code, const std::string &name) {
  const nvJitLinkInputType found = type_of(code);
  if (type == NVJITLINK_INPUT_ANY) {
    require_or_log(link, found != NVJITLINK_INPUT_NONE, NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
                   "unrecognized input type: " + name);
    type = found;
  } else if (type == NVJITLINK_INPUT_LTOIR) {
    require_that(link.optimises, NVJITLINK_ERROR_LTO_NOT_ENABLED);
    if (found != NVJITLINK_INPUT_PTX) return add_nvidias_ir(link, std::move(code), name);
    type = found;
  }
  // The driver knows our own fat binaries.
  const bool fits = found != NVJITLINK_INPUT_NONE ? type == found : type == NVJITLINK_INPUT_FATBIN;
  require_or_log(link, fits, NVJITLINK_ERROR_INCORRECT_INPUT_TYPE,
                 name + " is not of the type that was given for it");
  if (type == NVJITLINK_INPUT_PTX) code = code.c_str();
  link.inputs.push_back({for_the_driver(type), code, name});
}

void add_data(nvJitLinkHandle handle, nvJitLinkInputType type, const void *data, size_t size,
              const char *name) {
  add(given(handle), type, {&given(static_cast<const char *>(data)), size}, name ? name : "input");
}

void add_file(nvJitLinkHandle handle, nvJitLinkInputType type, const char *path) {
  std::ifstream file(&given(path), std::ios::binary);
  require_or_log(given(handle), file.is_open(), NVJITLINK_ERROR_INVALID_INPUT,
                 "cannot open " + std::string(path));
  add(*handle, type, (std::ostringstream() << file.rdbuf()).str(), path);
}

void complete(nvJitLinkHandle handle) {
  nvJitLink &link = given(handle);
  if (!link.nvidias_ir.empty()) {
    const Linked ptx = ptx_of_nvidias_ir(std::exchange(link.nvidias_ir, {}), link.options);
    require_or_log(link, !ptx.image.empty(), NVJITLINK_ERROR_NVVM_COMPILE, ptx.log);
    link.inputs.push_back({CU_JIT_INPUT_PTX, ptx.image, "LTO"});
  }
  if (link.gives_ptx) {
    const bool is_one_module = link.inputs.size() == 1 && link.inputs[0].type == CU_JIT_INPUT_PTX;
    require_or_log(link, is_one_module, NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS,
                   "several inputs cannot be joined into PTX; ask for a cubin");
    link.result = link.inputs[0].code;
    return;
  }
  const Linked linked = link_for_this_gpu(link.inputs);
  require_or_log(link, !linked.image.empty(), NVJITLINK_ERROR_INTERNAL, linked.log);
  link.result = linked.image;
}

const std::string &result_of_link(nvJitLinkHandle handle, bool as_ptx) {
  require_that(given(handle).gives_ptx == as_ptx, NVJITLINK_ERROR_INVALID_INPUT);
  require_that(!handle->result.empty(), NVJITLINK_ERROR_INTERNAL);
  return handle->result;
}

void get_image_size(nvJitLinkHandle handle, size_t *size) {
  given(size) = result_of_link(handle, false).size();
}
void get_image(nvJitLinkHandle handle, void *buffer) { copy_bytes(result_of_link(handle, false), buffer); }
void get_ptx_size(nvJitLinkHandle handle, size_t *size) {
  given(size) = result_of_link(handle, true).size() + 1;
}
void get_ptx(nvJitLinkHandle handle, char *buffer) { copy_text(result_of_link(handle, true), buffer); }

// An empty log has no terminator.
template <auto Log> void get_log_size(nvJitLinkHandle handle, size_t *size) {
  const std::string &log = given(handle).*Log;
  given(size) = log.empty() ? 0 : log.size() + 1;
}
template <auto Log> void get_log(nvJitLinkHandle handle, char *buffer) {
  if (const std::string &log = given(handle).*Log; !log.empty()) copy_text(log, buffer);
}

}  // namespace
}  // namespace scalepy::cuda_x::nvjitlink
