// What `scalepy doctor` calls: see common/health_check.cu.
#include <nccl.h>

bool use_library(float *values, float &expected) {
  ncclComm_t comm;
  expected = 3;
  return !ncclCommInitAll(&comm, 1, nullptr) &&
         !ncclAllReduce(values + 2, values, 1, ncclFloat, ncclSum, comm, nullptr) &&
         !cudaDeviceSynchronize() && !ncclCommDestroy(comm);
}
