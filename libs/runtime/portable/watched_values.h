// Streams that wait at a gate, while a thread of ours watches for what no platform's condition can say.
#pragma once

#include <chrono>

#include "portable/streams.h"

namespace scalepy::portable {

// Between two looks at a value.
inline constexpr std::chrono::microseconds longest_pause(500);

// Once the stream has come this far, `may_go_on` is asked until it says yes. It must not throw or take long.
void hold_stream(Stream &stream, std::function<bool()> may_go_on);

// CUDA's wait for "greater or equal" is cyclic: it ends when the difference, as a signed number, is not
// negative. `bytes` is 4 or 8.
void wait_until_reached(Stream &stream, CUdeviceptr address, uint64_t value, size_t bytes);

// For the end of the process.
void stop_watching_values();

}  // namespace scalepy::portable
