// Where RCCL is present, every communicator is RCCL's, and each call goes there.
#pragma once

#include <nccl.h>

#include "cuda_x/common/rocm.h"
#include "cuda_x/common/statuses.h"

namespace scalepy::cuda_x::nccl {

ncclResult_t status_of(Problem problem);

// Null if it is absent.
const RocmLibrary *rccl();

// Also makes CUDA's current device HIP's, for the functions that depend on that.
void *rccl_function(std::string_view symbol);

void *for_rccl(cudaStream_t stream);
template <class Argument> Argument for_rccl(Argument argument) { return argument; }

template <class Argument> bool is_fp8(Argument) { return false; }
inline bool is_fp8(ncclDataType_t type) { return type == ncclFloat8e4m3 || type == ncclFloat8e5m2; }

template <class Implementation, class... Arguments>
void routine(const char *symbol, Implementation implementation, Arguments... arguments) {
  if (!rccl()) return implementation(arguments...);
  // On some GPUs RCCL reads these bytes as other numbers than CUDA does.
  if ((std::is_same_v<Arguments, ncclRedOp_t> || ...))
    require(!(is_fp8(arguments) || ...), Problem::not_supported);
  using Function = ncclResult_t(decltype(for_rccl(arguments))...);
  const ncclResult_t status = reinterpret_cast<Function *>(rccl_function(symbol))(for_rccl(arguments)...);
  require_that(status == ncclSuccess, status);
}

}  // namespace scalepy::cuda_x::nccl
