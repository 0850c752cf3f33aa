/* The types of the runtime API. Valid C and C++. */
#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

#ifndef __CUDACC_RTC__
#include <limits.h>
#endif

#include "host_defines.h"
#include "scalepy/api/common.h"
#include "vector_types.h"

#define CUDART_CB

/* These handles are the driver API's own, and may be passed to either. */
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUfunc_st *cudaFunction_t;
typedef struct CUkern_st *cudaKernel_t;
typedef struct CUlib_st *cudaLibrary_t;
typedef struct CUmemPoolHandle_st *cudaMemPool_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphDeviceUpdatableNode_st *cudaGraphDeviceNode_t;
typedef struct CUuserObject_st *cudaUserObject_t;

#include "scalepy/api/runtime_devices.h"
#include "scalepy/api/runtime_errors.h"
#include "scalepy/api/runtime_execution.h"
#include "scalepy/api/runtime_memory.h"

/* This builds on arrays. */
#include "scalepy/api/runtime_interop.h"

/* Nodes are made of the types above. */
#include "scalepy/api/runtime_graphs.h"

#endif
