// Only NVIDIA's nvJitLink reads the LTO IR that NVIDIA's libnvvm writes, as for Numba. It can give PTX for
// that.
#pragma once

#include <string>
#include <vector>

#include "cuda_x/common/device_code.h"

namespace scalepy::cuda_x::nvjitlink {

bool can_read_nvidias_ir();
Linked ptx_of_nvidias_ir(const std::vector<std::string> &inputs, const std::vector<std::string> &options);

}  // namespace scalepy::cuda_x::nvjitlink
