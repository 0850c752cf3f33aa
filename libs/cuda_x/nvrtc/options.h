// NVRTC's options. Most are nvcc's too, and are passed on.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace scalepy::cuda_x::nvrtc {

struct Options {
  std::vector<std::string> for_nvcc;
  bool is_relocatable = false;
  bool is_for_link_time = false;
  bool names_real_architecture = false;
  bool includes_source_folder = true;
};

Options read_options(std::span<const char *const> words);

}  // namespace scalepy::cuda_x::nvrtc
