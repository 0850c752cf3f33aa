/* NCCL 2.27, and the functions that 2.28 adds for the host. The version stays below 2.28, at which programs
 * expect nccl_device.h. */
#ifndef NCCL_H_
#define NCCL_H_

#include <limits.h>

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "cuda_runtime.h"
#ifdef __cplusplus
#include "cuda_fp8.h"
#endif

#define NCCL_MAJOR 2
#define NCCL_MINOR 27
#define NCCL_PATCH 7
#define NCCL_SUFFIX ""
#define NCCL_VERSION_CODE 22707
/* Until 2.8 the minor number had one digit. */
#define NCCL_VERSION(major, minor, patch) \
  ((major) * ((major) > 2 || (minor) > 8 ? 10000 : 1000) + (minor) * 100 + (patch))

#define NCCL_COMM_NULL NULL
#define NCCL_CONFIG_UNDEF_INT INT_MIN
#define NCCL_CONFIG_UNDEF_PTR NULL
#define NCCL_CTA_POLICY_DEFAULT 0
#define NCCL_CTA_POLICY_EFFICIENCY 1
#define NCCL_REVOKE_DEFAULT 0
#define NCCL_SHRINK_DEFAULT 0
#define NCCL_SHRINK_ABORT 1
#define NCCL_SPLIT_NOCOLOR -1
#define NCCL_UNDEF_FLOAT -1.0f
#define NCCL_UNIQUE_ID_BYTES 128
#define NCCL_WIN_DEFAULT 0
#define NCCL_WIN_COLL_SYMMETRIC 1

typedef struct ncclComm *ncclComm_t;
typedef struct ncclWindow *ncclWindow_t;

typedef struct {
  char internal[NCCL_UNIQUE_ID_BYTES];
} ncclUniqueId;

typedef enum {
  ncclSuccess,
  ncclUnhandledCudaError,
  ncclSystemError,
  ncclInternalError,
  ncclInvalidArgument,
  ncclInvalidUsage,
  ncclRemoteError,
  ncclInProgress,
  ncclNumResults,
} ncclResult_t;

typedef enum {
  ncclInt8,
  ncclUint8,
  ncclInt32,
  ncclUint32,
  ncclInt64,
  ncclUint64,
  ncclFloat16,
  ncclFloat32,
  ncclFloat64,
  ncclBfloat16,
  ncclFloat8e4m3,
  ncclFloat8e5m2,
  ncclNumTypes,
  ncclChar = ncclInt8,
  ncclInt = ncclInt32,
  ncclHalf = ncclFloat16,
  ncclFloat = ncclFloat32,
  ncclDouble = ncclFloat64,
} ncclDataType_t;

/* A program's own operations are numbered from ncclNumOps. */
typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps, ncclMaxRedOp = INT_MAX } ncclRedOp_t;
typedef enum { ncclNumOps_dummy = ncclNumOps } ncclRedOp_dummy_t;
typedef enum { ncclScalarDevice, ncclScalarHostImmediate } ncclScalarResidence_t;

typedef struct ncclConfig_v22700 {
  size_t size;
  unsigned magic, version;
  int blocking, cgaClusterSize, minCTAs, maxCTAs;
  const char *netName;
  int splitShare, trafficClass;
  const char *commName;
  int collnetEnable, CTAPolicy, shrinkShare, nvlsCTAs;
} ncclConfig_t;

#define NCCL_CONFIG_INITIALIZER \
  {sizeof(ncclConfig_t),        \
   0xcafebeef,                  \
   NCCL_VERSION_CODE,           \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   NULL,                        \
   INT_MIN,                     \
   INT_MIN,                     \
   NULL,                        \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN,                     \
   INT_MIN}

typedef struct ncclSimInfo_v22200 {
  size_t size;
  unsigned magic, version;
  float estimatedTime;
} ncclSimInfo_t;

#define NCCL_SIM_INFO_INITIALIZER {sizeof(ncclSimInfo_t), 0x74685283, NCCL_VERSION_CODE, NCCL_UNDEF_FLOAT}

__SCALEPY_BEGIN_C

/* Each function has a second name, by which a profiler that replaces the first calls it. */
#define __SCALEPY_NCCL(name, ...) ncclResult_t name(__VA_ARGS__), p##name(__VA_ARGS__)

const char *ncclGetErrorString(ncclResult_t status), *pncclGetErrorString(ncclResult_t status);
const char *ncclGetLastError(ncclComm_t comm), *pncclGetLastError(ncclComm_t comm);
void ncclResetDebugInit(void), pncclResetDebugInit(void);
__SCALEPY_NCCL(ncclGetVersion, int *version);
__SCALEPY_NCCL(ncclMemAlloc, void **memory, size_t bytes);
__SCALEPY_NCCL(ncclMemFree, void *memory);

__SCALEPY_NCCL(ncclGetUniqueId, ncclUniqueId *id);
__SCALEPY_NCCL(ncclCommInitAll, ncclComm_t *comms, int ranks, const int *devices);
__SCALEPY_NCCL(ncclCommInitRank, ncclComm_t *comm, int ranks, ncclUniqueId id, int rank);
__SCALEPY_NCCL(ncclCommInitRankConfig, ncclComm_t *comm, int ranks, ncclUniqueId id, int rank,
               ncclConfig_t *settings);
__SCALEPY_NCCL(ncclCommInitRankScalable, ncclComm_t *comm, int ranks, int rank, int id_count,
               ncclUniqueId *ids, ncclConfig_t *settings);
__SCALEPY_NCCL(ncclCommSplit, ncclComm_t comm, int colour, int key, ncclComm_t *part, ncclConfig_t *settings);
__SCALEPY_NCCL(ncclCommShrink, ncclComm_t comm, int *excluded, int excluded_count, ncclComm_t *rest,
               ncclConfig_t *settings, int flags);
__SCALEPY_NCCL(ncclCommFinalize, ncclComm_t comm);
__SCALEPY_NCCL(ncclCommDestroy, ncclComm_t comm);
__SCALEPY_NCCL(ncclCommAbort, ncclComm_t comm);
__SCALEPY_NCCL(ncclCommRevoke, ncclComm_t comm, int flags);
__SCALEPY_NCCL(ncclCommGetAsyncError, ncclComm_t comm, ncclResult_t *status);
__SCALEPY_NCCL(ncclCommCount, ncclComm_t comm, int *ranks);
__SCALEPY_NCCL(ncclCommCuDevice, ncclComm_t comm, int *device);
__SCALEPY_NCCL(ncclCommUserRank, ncclComm_t comm, int *rank);
__SCALEPY_NCCL(ncclCommRegister, ncclComm_t comm, void *memory, size_t bytes, void **registration);
__SCALEPY_NCCL(ncclCommDeregister, ncclComm_t comm, void *registration);
__SCALEPY_NCCL(ncclCommWindowRegister, ncclComm_t comm, void *memory, size_t bytes, ncclWindow_t *window,
               int flags);
__SCALEPY_NCCL(ncclCommWindowDeregister, ncclComm_t comm, ncclWindow_t window);
__SCALEPY_NCCL(ncclRedOpCreatePreMulSum, ncclRedOp_t *operation, void *factor, ncclDataType_t type,
               ncclScalarResidence_t place, ncclComm_t comm);
__SCALEPY_NCCL(ncclRedOpDestroy, ncclRedOp_t operation, ncclComm_t comm);

__SCALEPY_NCCL(ncclGroupStart, void);
__SCALEPY_NCCL(ncclGroupEnd, void);
__SCALEPY_NCCL(ncclGroupSimulateEnd, ncclSimInfo_t *estimate);

__SCALEPY_NCCL(ncclAllReduce, const void *source, void *target, size_t count, ncclDataType_t type,
               ncclRedOp_t operation, ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclReduceScatter, const void *source, void *target, size_t count, ncclDataType_t type,
               ncclRedOp_t operation, ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclReduce, const void *source, void *target, size_t count, ncclDataType_t type,
               ncclRedOp_t operation, int root, ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclAllGather, const void *source, void *target, size_t count, ncclDataType_t type,
               ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclAlltoAll, const void *source, void *target, size_t count, ncclDataType_t type,
               ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclBroadcast, const void *source, void *target, size_t count, ncclDataType_t type, int root,
               ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclGather, const void *source, void *target, size_t count, ncclDataType_t type, int root,
               ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclScatter, const void *source, void *target, size_t count, ncclDataType_t type, int root,
               ncclComm_t comm, cudaStream_t stream);
__SCALEPY_NCCL(ncclBcast, void *data, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
               cudaStream_t stream);
__SCALEPY_NCCL(ncclSend, const void *source, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
               cudaStream_t stream);
__SCALEPY_NCCL(ncclRecv, void *target, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
               cudaStream_t stream);

#undef __SCALEPY_NCCL

__SCALEPY_END_C

#endif
