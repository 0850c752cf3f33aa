// Requests for variants: files in the compiler's cache, which it works on while the program runs.
//
// A request that the program's end cuts short stays in the cache, and the next run takes it up.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace scalepy::nvidia {

// It has the form of the cache's other entries, so that it counts against their limit. Empty if variants are
// turned off, or there is no cache.
std::string cache_entry(uint64_t source_id, const std::string &name);

// Whether an earlier run left a request for the source. If so, the compiler goes on with it.
bool resume_request(uint64_t source_id);

// `contents` is called once the source has had no news for a moment, or as the program exits.
void request_soon(uint64_t source_id, std::function<std::string()> contents);

}  // namespace scalepy::nvidia
