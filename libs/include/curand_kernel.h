// cuRAND's device API. Every generator gives NVIDIA's sequences. All but MTGP32 also work in host code.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#ifndef __CUDACC_RTC__
#include <math.h>
#include <memory.h>
#endif

#include "curand.h"
#include "curand_discrete.h"
#include "curand_globals.h"
#include "curand_mtgp32.h"

#define __SCALEPY_RANDOM __host__ __device__ inline

// Programs use this for their own functions.
#ifndef QUALIFIERS
#define QUALIFIERS static __forceinline__ __device__
#endif

#include "scalepy/random/mrg32k3a.h"
#include "scalepy/random/mtgp32.h"
#include "scalepy/random/philox.h"
#include "scalepy/random/sobol.h"
#include "scalepy/random/xorwow.h"

// A counter, for tests.
typedef struct curandStateTest {
  unsigned v;
} curandStateTest_t;

__SCALEPY_RANDOM unsigned curand(curandStateTest_t *state) { return state->v++; }
__SCALEPY_RANDOM void skipahead(unsigned long long count, curandStateTest_t *state) {
  state->v += unsigned(count);
}
__SCALEPY_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                  unsigned long long offset, curandStateTest_t *state) {
  state->v = unsigned(3 * seed + 31337 * sequence + offset);
}

#include "scalepy/random/distributions.h"
#include "scalepy/random/poisson.h"

#endif
