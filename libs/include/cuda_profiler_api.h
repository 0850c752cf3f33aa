/* Marks the part of a run that a profiler should record. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include "driver_types.h"

__SCALEPY_BEGIN_C
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
__SCALEPY_END_C

#endif
