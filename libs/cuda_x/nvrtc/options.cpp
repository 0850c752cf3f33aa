#include "cuda_x/nvrtc/options.h"

#include <algorithm>

#include "cuda_x/common/library.h"

namespace scalepy::cuda_x::nvrtc {
namespace {

// These make NVIDIA's compiler quicker or take builtins away, and change no result.
constexpr std::string_view without_effect[] = {"builtin-move-forward",
                                               "builtin-initializer-list",
                                               "modify-stack-limit",
                                               "no-cache",
                                               "pch",
                                               "create-pch",
                                               "use-pch",
                                               "pch-dir",
                                               "pch-verbose",
                                               "pch-messages",
                                               "instantiate-templates-in-pch",
                                               "brief-diagnostics",
                                               "brief-diag",
                                               "device-w",
                                               "dw"};

}  // namespace

Options read_options(std::span<const char *const> words) {
  Options options;
  for (size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = &given(words[index]);
    const size_t start = std::min(word.find_first_not_of('-'), word.size()), equals = word.find('=');
    // A word without dashes is the value of the one before it.
    const std::string_view name = start == 0 ? "" : word.substr(0, equals).substr(start);
    const std::string_view next = index + 1 < words.size() ? &given(words[index + 1]) : "";
    const std::string_view value = equals == word.npos ? next : word.substr(equals + 1);

    if (name == "arch" || name == "gpu-architecture")
      options.names_real_architecture = value.starts_with("sm_");
    if (name == "rdc" || name == "relocatable-device-code") options.is_relocatable = value == "true";

    if (name == "dc" || name == "device-c") {
      options.is_relocatable = true;
    } else if (name == "dlto" || name == "dlink-time-opt") {
      options.is_relocatable = options.is_for_link_time = true;
    } else if (name == "default-device" || name == "device-as-default-execution-space") {
      options.for_nvcc.push_back("-D__SCALEPY_DEVICE_BY_DEFAULT");
    } else if (name == "no-source-include") {
      options.includes_source_folder = false;
    } else if (name == "minimal") {
      options.for_nvcc.push_back("-D__CUDACC_RTC_MINIMAL__");
    } else if (name == "device-int128") {
      options.for_nvcc.push_back("-D__CUDACC_RTC_INT128__");
    } else if (std::ranges::count(without_effect, name) == 0) {
      options.for_nvcc.emplace_back(word);
    }
  }
  if (options.is_relocatable) options.for_nvcc.push_back("-rdc=true");
  return options;
}

}  // namespace scalepy::cuda_x::nvrtc
