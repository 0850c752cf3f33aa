// A kernel's variants as they are loaded in one context, each with its rivals.
#pragma once

#include <list>

#include "backends/nvidia/contest.h"
#include "backends/nvidia/launch_words.h"

namespace scalepy::nvidia {

struct Member {
  const fatbin::Variant *record;
  CUfunction function = nullptr;  // null if it may not run, or has lost for good

  CUlaunchConfig reshaped(CUlaunchConfig shape) const;
};

struct Team {
  std::vector<Member> members;  // the first one's conditions are those of all
  uint64_t most_threads = 0;    // in a block that the kernel takes; 0 if no member may run
  std::optional<Contest> contest = {};
  std::atomic<uint64_t> launches = 0;  // counted until it has rivals
};

std::list<Team> load_teams(const Driver &driver, CUmodule module, CUfunction function,
                           const fatbin::Kernel &kernel, Standings &standings);

}  // namespace scalepy::nvidia
