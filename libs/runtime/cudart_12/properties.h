// cudaDeviceProp as CUDA 12 laid it out.
#pragma once

#include <cuda_runtime_api.h>

#include <array>

namespace scalepy::cudart_12 {

using Properties = std::array<char, 1032>;

Properties to_old(const cudaDeviceProp &present);
cudaDeviceProp from_old(const Properties &old);

}  // namespace scalepy::cudart_12
