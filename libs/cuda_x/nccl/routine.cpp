#include "cuda_x/nccl/routine.h"

namespace scalepy::cuda_x::nccl {

ncclResult_t status_of(Problem problem) {
  return status_among({ncclSuccess, ncclInvalidArgument, ncclInvalidArgument, ncclUnhandledCudaError,
                       ncclInvalidUsage, ncclUnhandledCudaError},
                      problem);
}

const RocmLibrary *rccl() {
  // Its statuses are ours, and need no translation. It calls itself by names that we may export too.
  static const RocmLibrary library("rccl", {1}, {-1, -1, -1}, RTLD_DEEPBIND);
  static const bool is_present = library.find("ncclGetVersion");
  return is_present ? &library : nullptr;
}

void *rccl_function(std::string_view symbol) {
  if (symbol.starts_with('p')) symbol.remove_prefix(1);
  if (symbol.starts_with("ncclCommInit")) check(cudaFree(nullptr));
  void *function = rccl()->find(std::string(symbol));
  if (!function && symbol == "ncclAlltoAll") function = rccl()->find("ncclAllToAll");
  require(function, Problem::not_supported);
  return function;
}

void *for_rccl(cudaStream_t stream) {
  void *native = nullptr;
  require(accepted([&] { native = rccl()->stream_of(stream); }), Problem::not_supported);
  return native;
}

}  // namespace scalepy::cuda_x::nccl
