// Between the runtime and the CUDA-X libraries.
#pragma once

namespace scalepy {

// On AMD, the value of this stream attribute begins with the hipStream_t.
inline constexpr int hip_stream_attribute = 0x5ca1e;

}  // namespace scalepy
