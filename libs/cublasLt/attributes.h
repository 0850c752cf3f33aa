// cuBLASLt's descriptions.
#pragma once

#include <cublasLt.h>

#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>

// Each description is a table of attributes, of which none is longer than 8 bytes.
struct Attributes {
  template <class T = int64_t> T get(int attribute, T otherwise = {}) const {
    if (values.contains(attribute))
      std::memcpy(&otherwise, values.at(attribute).data(), min(sizeof(T), values.at(attribute).size()));
    return otherwise;
  }

  template <class T> void set(int attribute, T value) {
    values[attribute].assign(reinterpret_cast<char *>(&value), sizeof value);
  }

  std::map<int, std::string> values;
};

struct cublasLtContext {
  std::once_flag rocm_made;
  std::shared_ptr<void> rocm;  // hipBLASLt's handle
};
struct cublasLtMatmulDescOpaque : Attributes {};
struct cublasLtMatrixLayoutOpaque : Attributes {};
struct cublasLtMatmulPreferenceOpaque : Attributes {};
