// What the libraries that compile and link device code share.
#pragma once

#include <cuda.h>

#include <algorithm>
#include <span>
#include <string>

#include "cuda_x/common/statuses.h"

namespace scalepy::cuda_x {

template <class Number> void get_toolkit_version(Number *major, Number *minor) {
  given(major) = CUDA_VERSION / 1000;
  given(minor) = CUDA_VERSION % 1000 / 10;
}

// Text is given with its terminator, and bytes without.
inline void copy_text(const std::string &text, char *buffer) {
  std::copy_n(text.c_str(), text.size() + 1, &given(buffer));
}
inline void copy_bytes(const std::string &bytes, void *buffer) {
  if (!bytes.empty()) bytes.copy(&given(static_cast<char *>(buffer)), bytes.size());
}

bool is_ptx(std::string_view code);

struct LinkInput {
  CUjitInputType type;
  std::string code, name;
};

struct Linked {
  std::string image, log;  // the image is empty if the link failed
};

// The driver's linker makes machine code for the current context's GPU, or else for the first.
Linked link_for_this_gpu(std::span<const LinkInput> inputs);

}  // namespace scalepy::cuda_x
