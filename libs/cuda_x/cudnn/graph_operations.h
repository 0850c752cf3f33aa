// What each kind of operation in a graph does.
#pragma once

#include "cuda_x/cudnn/graph_plans.h"

namespace scalepy::cuda_x::cudnn {

Action action_of(Operation &operation);

}  // namespace scalepy::cuda_x::cudnn
