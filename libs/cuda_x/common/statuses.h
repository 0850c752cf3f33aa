// Statuses that only one library has.
#pragma once

#include "cuda_x/common/library.h"

namespace scalepy::cuda_x {

// Some libraries have more statuses than there are problems. Theirs travel as numbers beyond the common
// ones.
constexpr int first_own_problem = 100;

template <class Status> void require_that(bool condition, Status status) {
  require(condition, Problem(first_own_problem + status));
}

// `common` has a status for each Problem.
template <class Status> Status status_among(const Status (&common)[6], Problem problem) {
  return int(problem) >= first_own_problem ? Status(int(problem) - first_own_problem) : common[int(problem)];
}

}  // namespace scalepy::cuda_x
