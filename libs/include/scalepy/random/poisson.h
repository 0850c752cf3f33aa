// Poisson's distribution, for curand_kernel.h. The methods, and the means at which they change, are NVIDIA's.
#pragma once

namespace __scalepy_random {

__SCALEPY_RANDOM unsigned rounded_normal(double mean, double deviation, double normal) {
  return unsigned(deviation * normal + mean + .5);
}

// Knuth's method: how many uniform numbers it takes to bring exp(mean) down to 1.
template <class State> __SCALEPY_RANDOM unsigned poisson_by_products(State *state, float mean) {
  unsigned count = 0;
  for (float product = expf(mean) * curand_uniform(state); product > 1; product *= curand_uniform(state))
    count++;
  return count;
}

// The hardware's approximations decide which proposals are rejected.
struct Rough {
#ifdef __CUDA_ARCH__
  static __device__ float inverse_root(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  }
  static __device__ float inverse(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  }
  static __device__ float exponential(float x) {
    x = float(x * 1.4426950408889634);
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  }
  static __device__ float logarithm(float x) {
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return float(x * 0.6931471805599453);
  }
#else
  static __SCALEPY_RANDOM float inverse_root(float x) { return 1 / sqrtf(x); }
  static __SCALEPY_RANDOM float inverse(float x) { return 1 / x; }
  static __SCALEPY_RANDOM float exponential(float x) { return expf(x); }
  static __SCALEPY_RANDOM float logarithm(float x) { return logf(x); }
#endif
};

// By Stirling's series, which is exact to a float for every count that is not rejected anyway.
__SCALEPY_RANDOM double log_of_factorial(double count) {
  const double x = count + 1, r = 1 / (x * x), half_log_of_two_pi = 0.9189385332046727;
  return (x - .5) * log(x) - x + half_log_of_two_pi + (1. / 12 - r * (1. / 360 - r / 1260)) / x;
}

// Rejection, under the square of a logistic curve that is fitted to the distribution function.
template <class State> __SCALEPY_RANDOM unsigned poisson_by_rejection(State *state, float mean) {
  const float slope = 1.43248035f * Rough::inverse_root(mean - 0.124009793f) + 0.000253610749f;
  const float shift = 0.210967349f * Rough::inverse_root(mean - 1.97381164f) + 0.942017341f;
  const auto curve = [=](float x) {
    const float root = 1 + Rough::exponential(slope * (mean - x) - shift);
    return Rough::inverse(root * root);
  };
  while (true) {
    const float exponent = shift + Rough::logarithm(Rough::inverse_root(curand_uniform(state)) - 1);
    const float count = floorf(mean - exponent * Rough::inverse(slope));
    const float bound = (curve(count + 1) - curve(count)) * 1.3f, height = curand_uniform(state) * bound;
    if (count < 0 || !(bound >= 1e-20)) continue;
    if (height < Rough::exponential(count * Rough::logarithm(mean) - mean - float(log_of_factorial(count))))
      return unsigned(count);
  }
}

// Sums the probabilities up to the uniform number. exp(-mean) comes in factors that do not underflow.
__SCALEPY_RANDOM unsigned poisson_by_search(double uniform, double mean) {
  unsigned count = 0;
  double term = 1, sum = 1;
  for (double rest = mean; rest > 0; rest -= 500) {
    const double factor = exp(-fmin(rest, 500.));
    term *= factor;
    for (sum *= factor; uniform > sum && term > 0; sum += term) term *= mean / ++count;
  }
  return count;
}

__SCALEPY_RANDOM double below_one(unsigned bits) { return (bits + .5) * CURAND_2POW32_INV_DOUBLE; }
__SCALEPY_RANDOM double below_one(unsigned long long bits) {
  return (bits >> 11) * CURAND_2POW53_INV_DOUBLE + CURAND_2POW53_INV_DOUBLE / 4;
}

__SCALEPY_RANDOM unsigned by_alias(double uniform, unsigned length, const double *limits,
                                   const unsigned *aliases) {
  const unsigned cell = uniform < 1 ? unsigned(length * uniform) : length - 1;
  return uniform < limits[cell] ? cell : aliases[cell];
}

template <class State>
__SCALEPY_RANDOM unsigned discrete(State *state, curandDiscreteDistribution_t distribution) {
  if (distribution->method != CURAND_M2)
    return rounded_normal(distribution->mean, distribution->stddev, curand_normal_double(state));
  const curandDistributionM2Shift_st &table = *distribution->M2;
  return table.shift + by_alias(_curand_uniform_double(curand(state)), table.length, table.histogram->V,
                                table.histogram->K);
}

__SCALEPY_RANDOM uint4 rounded_normals(curandStatePhilox4_32_10_t *state, double mean, double deviation) {
  const double4 normal = curand_normal4_double(state);
  return uint4{rounded_normal(mean, deviation, normal.x), rounded_normal(mean, deviation, normal.y),
               rounded_normal(mean, deviation, normal.z), rounded_normal(mean, deviation, normal.w)};
}

}  // namespace __scalepy_random

template <class State, int = sizeof(State::boxmuller_flag)>
__SCALEPY_RANDOM unsigned curand_poisson(State *state, double mean) {
  if (mean < 64) return __scalepy_random::poisson_by_products(state, float(mean));
  if (mean <= 4000) return __scalepy_random::poisson_by_rejection(state, float(mean));
  return __scalepy_random::rounded_normal(mean, sqrt(mean), curand_normal_double(state));
}

__SCALEPY_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10_t *state, double mean) {
  if (mean > 4000) return __scalepy_random::rounded_normals(state, mean, sqrt(mean));
  return uint4{curand_poisson(state, mean), curand_poisson(state, mean), curand_poisson(state, mean),
               curand_poisson(state, mean)};
}

template <class State, int = sizeof(State::boxmuller_flag)>
__SCALEPY_RANDOM unsigned curand_discrete(State *state, curandDiscreteDistribution_t distribution) {
  return __scalepy_random::discrete(state, distribution);
}

__SCALEPY_RANDOM uint4 curand_discrete4(curandStatePhilox4_32_10_t *state,
                                        curandDiscreteDistribution_t distribution) {
  if (distribution->method != CURAND_M2)
    return __scalepy_random::rounded_normals(state, distribution->mean, distribution->stddev);
  return uint4{curand_discrete(state, distribution), curand_discrete(state, distribution),
               curand_discrete(state, distribution), curand_discrete(state, distribution)};
}

#ifdef __CUDACC__
template <class Word> __SCALEPY_RANDOM unsigned _curand_poisson(Word bits, double mean) {
  if (mean < 1000) return __scalepy_random::poisson_by_search(__scalepy_random::below_one(bits), mean);
  return __scalepy_random::rounded_normal(mean, sqrt(mean), _curand_normal_icdf_double(bits));
}

#define __SCALEPY_BY_INVERSE(SPACE, State)                                                         \
  SPACE inline unsigned curand_poisson(State *state, double mean) {                                \
    return _curand_poisson(curand(state), mean);                                                   \
  }                                                                                                \
  SPACE inline unsigned curand_discrete(State *state, curandDiscreteDistribution_t distribution) { \
    return __scalepy_random::discrete(state, distribution);                                        \
  }
__SCALEPY_BY_INVERSE(__device__, curandStateMtgp32_t)
__SCALEPY_BY_INVERSE(__host__ __device__, curandStateSobol32_t)
__SCALEPY_BY_INVERSE(__host__ __device__, curandStateScrambledSobol32_t)
__SCALEPY_BY_INVERSE(__host__ __device__, curandStateSobol64_t)
__SCALEPY_BY_INVERSE(__host__ __device__, curandStateScrambledSobol64_t)
#undef __SCALEPY_BY_INVERSE
#endif
