/* cuDNN. */
#ifndef CUDNN_H_
#define CUDNN_H_

#include <stdint.h>

#include "cuda_runtime_api.h"
#include "cudnn_version.h"
#include "library_types.h"
#include "scalepy/api/dnn_attributes.h"
#include "scalepy/api/dnn_graph_types.h"
#include "scalepy/api/dnn_types.h"

#define CUDNNWINAPI
#define CUDNN_DEPRECATED
#define CUDNN_DEPRECATED_ENUM

#define CUDNN_ADV_MAJOR CUDNN_MAJOR
#define CUDNN_ADV_MINOR CUDNN_MINOR
#define CUDNN_ADV_PATCH CUDNN_PATCHLEVEL
#define CUDNN_CNN_MAJOR CUDNN_MAJOR
#define CUDNN_CNN_MINOR CUDNN_MINOR
#define CUDNN_CNN_PATCH CUDNN_PATCHLEVEL
#define CUDNN_GRAPH_MAJOR CUDNN_MAJOR
#define CUDNN_GRAPH_MINOR CUDNN_MINOR
#define CUDNN_GRAPH_PATCH CUDNN_PATCHLEVEL
#define CUDNN_OPS_MAJOR CUDNN_MAJOR
#define CUDNN_OPS_MINOR CUDNN_MINOR
#define CUDNN_OPS_PATCH CUDNN_PATCHLEVEL

#define CUDNN_ATTN_DISABLE_PROJ_BIASES 0
#define CUDNN_ATTN_ENABLE_PROJ_BIASES 2u
#define CUDNN_ATTN_QUERYMAP_ALL_TO_ONE 0
#define CUDNN_ATTN_QUERYMAP_ONE_TO_ONE 1u
#define CUDNN_ATTN_WKIND_COUNT 8
#define CUDNN_BN_MIN_EPSILON 0.0
#define CUDNN_DIM_MAX 8
#define CUDNN_LRN_MAX_N 16
#define CUDNN_LRN_MIN_BETA 0.01
#define CUDNN_LRN_MIN_K 1e-5
#define CUDNN_LRN_MIN_N 1
#define CUDNN_RNN_PADDED_IO_DISABLED 0
#define CUDNN_RNN_PADDED_IO_ENABLED 1u
#define CUDNN_SEQDATA_DIM_COUNT 4
#define CUDNN_SEV_ERROR_EN 2u
#define CUDNN_SEV_WARNING_EN 4u
#define CUDNN_SEV_INFO_EN 8u

/* A status's thousands are its category. */
#define CUDNN_STATUS_SPECIFIC_ERROR(status) ((status) % 1000)
#define CUDNN_STATUS_CATEGORY(status) ((status) - CUDNN_STATUS_SPECIFIC_ERROR(status))
#define CUDNN_STATUS_FULL_ERROR_CODE(category, detail) ((cudnnStatus_t)((int)(category) + (detail)))

typedef void *cudnnBackendDescriptor_t;
typedef struct cudnnRuntimeTag_t cudnnRuntimeTag_t;

typedef struct cudnnFractionStruct {
  int64_t numerator, denominator;
} cudnnFraction_t;

typedef struct cudnnDebugStruct {
  unsigned cudnn_version;
  cudnnStatus_t cudnnStatus;
  unsigned time_sec, time_usec, time_delta;
  cudnnHandle_t handle;
  cudaStream_t stream;
  unsigned long long pid, tid;
  int cudaDeviceId, reserved[15];
} cudnnDebug_t;

typedef void (*cudnnCallback_t)(cudnnSeverity_t severity, void *context, const cudnnDebug_t *call,
                                const char *message);

#define __SCALEPY_MEASUREMENT(Name) \
  typedef struct Name##PerfStruct { \
    Name##_t algo;                  \
    cudnnStatus_t status;           \
    float time;                     \
    size_t memory;                  \
    cudnnDeterminism_t determinism; \
    cudnnMathType_t mathType;       \
    int reserved[3];                \
  } Name##Perf_t
__SCALEPY_MEASUREMENT(cudnnConvolutionFwdAlgo);
__SCALEPY_MEASUREMENT(cudnnConvolutionBwdDataAlgo);
__SCALEPY_MEASUREMENT(cudnnConvolutionBwdFilterAlgo);
#undef __SCALEPY_MEASUREMENT

#include "scalepy/api/dnn_layers.h"
#include "scalepy/api/dnn_networks.h"

#endif
