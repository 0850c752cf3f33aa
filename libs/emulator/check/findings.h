// What the checker has found, and where. scalepy/tools/checking/ reads and prints it.
#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "loader/code_object.h"

namespace emulator::check {

// The calls that the host's thread is in, as return addresses.
using HostStack = std::vector<void *>;
uint64_t hash_of(const HostStack &stack);

// An instruction that has been executed, by a number that is small enough for every record of an access.
using Site = uint32_t;
constexpr unsigned kSiteBits = 18;
constexpr Site kNoSite = 0;
Site site_at(uint64_t address);

// One of the things that a finding is about.
struct Side {
  std::string what;
  std::string kernel = "", thread = "";
  Site site = kNoSite;
  HostStack host = {};
};

// False if the same has been reported before, so that a fault in every thread costs little.
bool is_new(std::string_view kind, uint64_t first, uint64_t second = 0);
void add_finding(std::string_view kind, const std::string &message, const std::vector<Side> &sides);
// Something in this run that is not checked. It does not fail the run.
void add_limit(std::string_view what);

}  // namespace emulator::check
