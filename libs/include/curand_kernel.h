// cuRAND's device API, for the XORWOW and Philox generators. Both give NVIDIA's sequences.
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include <math.h>
#include <memory.h>

#include "curand.h"

#define __SCALEPY_RANDOM __host__ __device__ inline

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  unsigned STATE;  // how many words of `output` have been used
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

// XORWOW: Marsaglia's xorshift on 160 bits, plus a counter

namespace __scalepy_random {

__SCALEPY_RANDOM void shift(unsigned (&v)[5]) {
  const unsigned t = v[0] ^ v[0] >> 2, last = v[4];
  for (int i = 0; i < 4; i++) v[i] = v[i + 1];
  v[4] = last ^ last << 4 ^ t ^ t << 1;
}

// The shift is linear, so n of them are the polynomial x^n, taken modulo its characteristic polynomial.
struct Polynomial {
  unsigned words[5];
};

__SCALEPY_RANDOM Polynomial multiply(Polynomial a, Polynomial b) {
  const unsigned modulus[5] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
  Polynomial sum = {};
  for (int bit = 0; bit < 160; bit++) {
    const unsigned overflows = 0 - (sum.words[4] >> 31), adds = 0 - (b.words[4] >> 31);
    for (int i = 4; i >= 0; i--) {
      sum.words[i] = (sum.words[i] << 1 | (i ? sum.words[i - 1] >> 31 : 0)) ^ (modulus[i] & overflows) ^
                     (a.words[i] & adds);
      b.words[i] = b.words[i] << 1 | (i ? b.words[i - 1] >> 31 : 0);
    }
  }
  return sum;
}

// Advances the state by `count` times what `step` stands for.
__SCALEPY_RANDOM void jump(unsigned (&v)[5], Polynomial step, unsigned long long count) {
  for (; count; count >>= 1) {
    if (count & 1) {
      unsigned sum[5] = {};
      Polynomial rest = step;
      for (int bit = 0; bit < 160; bit++) {
        const unsigned adds = 0 - (rest.words[0] & 1);
        for (int i = 0; i < 5; i++) {
          sum[i] ^= v[i] & adds;
          rest.words[i] = rest.words[i] >> 1 | (i < 4 ? rest.words[i + 1] << 31 : 0);
        }
        shift(v);
      }
      for (int i = 0; i < 5; i++) v[i] = sum[i];
    }
    if (count > 1) step = multiply(step, step);
  }
}

}  // namespace __scalepy_random

__SCALEPY_RANDOM unsigned curand(curandState *state) {
  __scalepy_random::shift(state->v);
  return state->v[4] + (state->d += 362437);
}

__SCALEPY_RANDOM void skipahead(unsigned long long count, curandState *state) {
  __scalepy_random::jump(state->v, {{2}}, count);
  state->d += 362437 * unsigned(count);
}

// A sequence is 2^67 numbers long.
__SCALEPY_RANDOM void skipahead_sequence(unsigned long long count, curandState *state) {
  __scalepy_random::jump(state->v, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, count);
}

__SCALEPY_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                  unsigned long long offset, curandState *state) {
  const unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49),
                 high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefdd);
  curandState fresh = {6615241 + high + low,
                       {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
                       0,
                       0,
                       0,
                       0};
  skipahead_sequence(sequence, &fresh);
  skipahead(offset, &fresh);
  *state = fresh;
}

// Philox 4x32-10, of Salmon, Moraes, Dror and Shaw

__SCALEPY_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
    const unsigned long long first = 0xd2511f53ull * counter.x, second = 0xcd9e8d57ull * counter.z;
    counter = make_uint4(unsigned(second >> 32) ^ counter.y ^ key.x, unsigned(second),
                         unsigned(first >> 32) ^ counter.w ^ key.y, unsigned(first));
  }
  return counter;
}

namespace __scalepy_random {

__SCALEPY_RANDOM void advance(curandStatePhilox4_32_10_t *state, unsigned long long sequences,
                              unsigned long long blocks) {
  uint4 &counter = state->ctr;
  const unsigned long long low = ((unsigned long long)counter.y << 32 | counter.x) + blocks;
  const unsigned long long high =
      ((unsigned long long)counter.w << 32 | counter.z) + sequences + (low < blocks);
  counter = make_uint4(unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32));
  state->output = curand_Philox4x32_10(counter, state->key);
}

}  // namespace __scalepy_random

__SCALEPY_RANDOM unsigned curand(curandStatePhilox4_32_10_t *state) {
  const uint4 words = state->output;
  const unsigned used = state->STATE;
  state->STATE = (used + 1) % 4;
  if (used == 3) __scalepy_random::advance(state, 0, 1);
  return used == 0 ? words.x : used == 1 ? words.y : used == 2 ? words.z : words.w;
}

__SCALEPY_RANDOM uint4 curand4(curandStatePhilox4_32_10_t *state) {
  return uint4{curand(state), curand(state), curand(state), curand(state)};
}

__SCALEPY_RANDOM void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state) {
  const unsigned used = state->STATE + count % 4;
  state->STATE = used % 4;
  __scalepy_random::advance(state, 0, count / 4 + used / 4);
}

__SCALEPY_RANDOM void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t *state) {
  __scalepy_random::advance(state, count, 0);
}

__SCALEPY_RANDOM void curand_init(unsigned long long seed, unsigned long long sequence,
                                  unsigned long long offset, curandStatePhilox4_32_10_t *state) {
  *state = curandStatePhilox4_32_10_t();
  state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
  state->STATE = offset % 4;
  __scalepy_random::advance(state, sequence, offset / 4);
}

// Distributions. Uniform numbers lie in (0, 1].

namespace __scalepy_random {

template <class State> __SCALEPY_RANDOM double uniform_53_bits(State *state) {
  const unsigned long long low = curand(state), high = curand(state);
  return (low ^ high << 21) * 1.1102230246251565e-16 + 1.1102230246251565e-16 / 2;
}

// Box and Muller's method gives two numbers at a time. The second waits in the state.
template <class T, class Pair> __SCALEPY_RANDOM T one_of_two(int &has_spare, T &spare, Pair draw) {
  if (!(has_spare = !has_spare)) return spare;
  const auto pair = draw();
  spare = pair.y;
  return pair.x;
}

}  // namespace __scalepy_random

template <class State> __SCALEPY_RANDOM float curand_uniform(State *state) {
  return curand(state) * 2.3283064e-10f + 2.3283064e-10f / 2;
}
__SCALEPY_RANDOM double curand_uniform_double(curandState *state) {
  return __scalepy_random::uniform_53_bits(state);
}
__SCALEPY_RANDOM double curand_uniform_double(curandStatePhilox4_32_10_t *state) {
  return (curand(state) + 1.) / 4294967296.;
}

__SCALEPY_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10_t *state) {
  return float4{curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}

__SCALEPY_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10_t *state) {
  return double2{__scalepy_random::uniform_53_bits(state), __scalepy_random::uniform_53_bits(state)};
}

template <class State> __SCALEPY_RANDOM float2 curand_normal2(State *state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state))), step = 2.3283064e-10f * 6.2831855f,
              angle = curand(state) * step + step / 2;
#ifdef __CUDA_ARCH__
  return make_float2(__sinf(angle) * radius, __cosf(angle) * radius);
#else
  return make_float2(sinf(angle) * radius, cosf(angle) * radius);
#endif
}

template <class State> __SCALEPY_RANDOM double2 curand_normal2_double(State *state) {
  const double radius = sqrt(-2 * log(__scalepy_random::uniform_53_bits(state))),
               half_turns = 2 * __scalepy_random::uniform_53_bits(state);
#ifdef __CUDA_ARCH__
  return make_double2(sinpi(half_turns) * radius, cospi(half_turns) * radius);
#else
  return make_double2(sin(half_turns * M_PI) * radius, cos(half_turns * M_PI) * radius);
#endif
}

__SCALEPY_RANDOM float4 curand_normal4(curandStatePhilox4_32_10_t *state) {
  const float2 first = curand_normal2(state), second = curand_normal2(state);
  return make_float4(first.x, first.y, second.x, second.y);
}

template <class State> __SCALEPY_RANDOM float curand_normal(State *state) {
  return __scalepy_random::one_of_two(state->boxmuller_flag, state->boxmuller_extra,
                                      [=] { return curand_normal2(state); });
}

template <class State> __SCALEPY_RANDOM double curand_normal_double(State *state) {
  return __scalepy_random::one_of_two(state->boxmuller_flag_double, state->boxmuller_extra_double,
                                      [=] { return curand_normal2_double(state); });
}

template <class State> __SCALEPY_RANDOM float curand_log_normal(State *state, float mean, float deviation) {
  return expf(mean + deviation * curand_normal(state));
}

template <class State>
__SCALEPY_RANDOM double curand_log_normal_double(State *state, double mean, double deviation) {
  return exp(mean + deviation * curand_normal_double(state));
}

#endif
