/* Marks the part of a run that a profiler should record, for the driver API. */
#ifndef cuda_profiler_H
#define cuda_profiler_H

#include "cuda.h"

__SCALEPY_BEGIN_C
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);
__SCALEPY_END_C

#endif
