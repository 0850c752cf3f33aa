// A tiled product of f16 or int8 matrices. In CUDA it uses ldmatrix and mma.sync, or nvcuda::wmma. In HIP it
// uses AMD's builtins for 16 by 16. The tiles, and their way into shared memory, are the same for all.
//
// Each kernel runs with two depths, so that the difference of its counts is the main loop's.
#include <cstdint>
#include <cstdio>
#include <vector>

#ifdef __HIP__
using Half = _Float16;
#else
#include <mma.h>
using Half = __half;
#endif

constexpr int tile = 128, threads = 256, slab_bytes = 64, pitch = slab_bytes + 16;
// Both factors have the depth along their lines.
using Slab = char[tile][pitch];

template <class T, int Count> using Vector = T __attribute__((ext_vector_type(Count)));

template <class Factor> struct Types;
template <> struct Types<Half> {
  using Sum = float;
};
template <> struct Types<signed char> {
  using Sum = int;
};

#ifdef __HIP__

#if defined(__GFX9__)
constexpr int wave = 64, depth_parts = 4;
#elif defined(__GFX12__)
constexpr int wave = 32, depth_parts = 2;
#else
constexpr int wave = 32, depth_parts = 1;
#endif

template <class Factor> struct Builtins {
  using Sum = typename Types<Factor>::Sum;
  using Sums = Vector<Sum, 256 / wave>;
#ifdef __gfx942__
  static constexpr int step_bytes = 32;
#else
  static constexpr int step_bytes = 16 * sizeof(Factor);
#endif
  static constexpr int lane_bytes = step_bytes / depth_parts, columns = wave / 16;
  using Words = Vector<int, lane_bytes / 4>;

  Sums sums[4][columns] = {};
  const int lane = threadIdx.x % wave, row = threadIdx.x / wave % 2 * 64,
            column = threadIdx.x / wave / 2 * wave;

  template <class To> __device__ static To as(Words words) { return __builtin_bit_cast(To, words); }

  __device__ static Sums multiply(Words a, Words b, Sums c) {
    using Halves = Vector<Half, lane_bytes / 2>;
    if constexpr (sizeof(Factor) == 2) {
#if defined(__GFX9__)
      return __builtin_amdgcn_mfma_f32_16x16x16f16(as<Halves>(a), as<Halves>(b), c, 0, 0, 0);
#elif defined(__GFX12__)
      return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(as<Halves>(a), as<Halves>(b), c);
#elif defined(__GFX11__)
      return __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(as<Halves>(a), as<Halves>(b), c);
#endif
    } else {
#if defined(__gfx942__)
      return __builtin_amdgcn_mfma_i32_16x16x32_i8(as<long>(a), as<long>(b), c, 0, 0, 0);
#elif defined(__GFX9__)
      return __builtin_amdgcn_mfma_i32_16x16x16i8(as<int>(a), as<int>(b), c, 0, 0, 0);
#elif defined(__GFX12__)
      return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, false);
#elif defined(__GFX11__)
      return __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, c, false);
#endif
    }
  }

  __device__ Words load(const Slab &slab, int first, int start) const {
    const char *place = &slab[first + lane % 16][start + lane / 16 % depth_parts * lane_bytes];
    Words words;
    __builtin_memcpy(&words, __builtin_assume_aligned(place, lane_bytes < 16 ? lane_bytes : 16), lane_bytes);
    return words;
  }

  __device__ void add(const Slab &a, const Slab &b) {
#pragma unroll
    for (int start = 0; start < slab_bytes; start += step_bytes) {
#pragma unroll
      for (int index = 0; index < 4 * columns; ++index) {
        const int down = index / columns, across = index % columns;
        Sums &sum = sums[down][across];
        sum = multiply(load(a, row + 16 * down, start), load(b, column + 16 * across, start), sum);
      }
    }
  }

  __device__ void store(Sum *c) const {
    constexpr int each = 256 / wave;
#pragma unroll
    for (int index = 0; index < 4 * columns * each; ++index) {
      const int down = index / each / columns, across = index / each % columns, element = index % each;
      const int within = depth_parts == 1 ? 2 * element + lane / 16 : element + lane / 16 * each;
      c[(row + 16 * down + within) * tile + column + 16 * across + lane % 16] = sums[down][across][element];
    }
  }
};

#else

template <class Factor> struct Mma {
  using Sum = typename Types<Factor>::Sum;

  Sum sums[4][4][4] = {};
  const int lane = threadIdx.x % 32, row = threadIdx.x / 32 % 2 * 64, column = threadIdx.x / 64 * 32;

  __device__ static void load(unsigned *words, const char *line) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"(unsigned(__cvta_generic_to_shared(line))));
  }

  __device__ static void multiply(const unsigned *a, const unsigned *b, float *c) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }

  __device__ static void multiply(const unsigned *a, const unsigned *b, int *c) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
  }

  __device__ void add(const Slab &a, const Slab &b) {
#pragma unroll
    for (int start = 0; start < slab_bytes; start += 32) {
      unsigned left[4], right[8];
      for (int pair = 0; pair < 2; ++pair)
        load(right + 4 * pair, &b[column + 16 * pair + lane / 16 * 8 + lane % 8][start + lane / 8 % 2 * 16]);
#pragma unroll
      for (int down = 0; down < 4; ++down) {
        load(left, &a[row + 16 * down + lane % 16][start + lane / 16 * 16]);
        for (int across = 0; across < 4; ++across) multiply(left, right + 2 * across, sums[down][across]);
      }
    }
  }

  __device__ void store(Sum *c) const {
#pragma unroll
    for (int index = 0; index < 64; ++index) {
      const int down = index / 16, across = index / 4 % 4, element = index % 4;
      c[(row + 16 * down + element / 2 * 8 + lane / 4) * tile + column + 8 * across + lane % 4 * 2 +
        element % 2] = sums[down][across][element];
    }
  }
};

using namespace nvcuda::wmma;

template <class Factor> struct Wmma {
  using Sum = typename Types<Factor>::Sum;

  fragment<accumulator, 16, 16, 16, Sum> sums[4][2] = {};
  const int row = threadIdx.x / 32 % 2 * 64, column = threadIdx.x / 64 * 32;

  __device__ void add(const Slab &a, const Slab &b) {
#pragma unroll
    for (int start = 0; start < slab_bytes; start += 16 * sizeof(Factor)) {
      fragment<matrix_a, 16, 16, 16, Factor, row_major> left;
      fragment<matrix_b, 16, 16, 16, Factor, col_major> right[2];
      for (int across = 0; across < 2; ++across)
        load_matrix_sync(right[across], (const Factor *)&b[column + 16 * across][start],
                         pitch / sizeof(Factor));
#pragma unroll
      for (int down = 0; down < 4; ++down) {
        load_matrix_sync(left, (const Factor *)&a[row + 16 * down][start], pitch / sizeof(Factor));
        for (int across = 0; across < 2; ++across)
          mma_sync(sums[down][across], left, right[across], sums[down][across]);
      }
    }
  }

  __device__ void store(Sum *c) const {
#pragma unroll
    for (int index = 0; index < 8; ++index) {
      Sum *corner = c + (row + 16 * (index / 2)) * tile + column + 16 * (index % 2);
      store_matrix_sync(corner, sums[index / 2][index % 2], tile, mem_row_major);
    }
  }
};

#endif

template <class Method>
__global__ __launch_bounds__(threads) void gemm(const char *a, const char *b, typename Method::Sum *c,
                                                int bytes) {
  __shared__ __attribute__((aligned(32))) Slab slabs[2];
  Method method;
  for (int start = 0; start < bytes; start += slab_bytes) {
    for (int part = 0; part < 2; ++part) {
      const int line = threadIdx.x / 4 + part * 64, place = threadIdx.x % 4 * 16;
      *(int4 *)&slabs[0][line][place] = *(const int4 *)&a[line * bytes + start + place];
      *(int4 *)&slabs[1][line][place] = *(const int4 *)&b[line * bytes + start + place];
    }
    __syncthreads();
    method.add(slabs[0], slabs[1]);
    __syncthreads();
  }
  method.store(c);
}

template <template <class> class Method, class Factor> bool is_right(int bytes) {
  using Sum = typename Types<Factor>::Sum;
  const int depth = bytes / sizeof(Factor);
  const auto value = [](int index) { return int(index * 2654435761u >> 29) - 4; };
  std::vector<Factor> factors;
  for (int index = 0; index < 2 * tile * depth; ++index) factors.push_back(Factor(float(value(index))));
  std::vector<Sum> sums(tile * tile);
  char *a;
  Sum *c;
  if (cudaMalloc(&a, 2 * tile * bytes) || cudaMalloc(&c, sizeof(Sum) * sums.size())) return false;
  if (cudaMemcpy(a, factors.data(), 2 * tile * bytes, cudaMemcpyHostToDevice)) return false;
  gemm<Method<Factor>><<<1, threads>>>(a, a + tile * bytes, c, bytes);
  if (cudaMemcpy(sums.data(), c, sizeof(Sum) * sums.size(), cudaMemcpyDeviceToHost)) return false;
  for (int index = 0; index < tile * tile; ++index) {
    for (int inner = 0; inner < depth; ++inner)
      sums[index] -= value(index / tile * depth + inner) * value((tile + index % tile) * depth + inner);
  }
  return sums == std::vector<Sum>(tile * tile);
}

template <template <class> class Method> bool are_right() {
  return is_right<Method, Half>(512) && is_right<Method, Half>(1024) && is_right<Method, signed char>(512) &&
         is_right<Method, signed char>(1024);
}

int main() {
#ifdef __HIP__
  return !are_right<Builtins>();
#else
  return !(are_right<Mma>() && are_right<Wmma>());
#endif
}
