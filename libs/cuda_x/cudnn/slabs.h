// How a block brings the factors of its tile into shared memory, a slab at a time, and multiplies them there.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cuda_x/cudnn/tiles.h"

// Elsewhere cp.async is a load and a store, between which nothing else could be done.
#if defined(__SCALEPY_TARGET_NVIDIA__) && __CUDA_ARCH__ >= 800
#define SCALEPY_COPIES_IN_BACKGROUND 1
#else
#define SCALEPY_COPIES_IN_BACKGROUND 0
#endif

namespace scalepy::cuda_x::cudnn {

#if __CUDA_ARCH__ >= 800
template <class T> constexpr bool uses_matrix_units = sizeof(T) == 2;
#else
template <class T> constexpr bool uses_matrix_units = false;
#endif

template <class T> using Sum = std::conditional_t<sizeof(T) == 8, double, float>;

template <class T> struct alignas(vector_bytes) Vector {
  static constexpr int length = vector_bytes / sizeof(T);
  T elements[length];
};

// Lines of four vectors: first those of the left factor, and then the right one's. In a forward product a
// line holds all the depth of one row or column. In that for a filter, global memory has the rows side by
// side, so a line holds one depth of several, and such lines make up square panels.
template <class T, bool ForFilter, int Rows, int Columns> struct Slab {
  static constexpr int threads = threads_for(Rows, Columns), depth = 4 * Vector<T>::length;
  static constexpr int row_turns = 4 * Rows / threads, column_turns = 4 * Columns / threads;
  static_assert(threads / 4 % depth == 0);

  uint4 vectors[4 * (Rows + Columns)];

  // Where eight lines are read at once, their vectors are shuffled so that they lie in different banks.
  static __device__ unsigned slot(unsigned line, unsigned vector) {
    return 4 * line + (ForFilter && !uses_matrix_units<T> ? vector : vector ^ line / 2 % 4);
  }

  // In each turn a thread brings one vector.
  __device__ uint4 &brought(int turn) {
    return vectors[slot(threadIdx.x / 4, threadIdx.x % 4) + turn * threads];
  }

  static __device__ int depth_to_bring() {
    return ForFilter ? threadIdx.x / 4 % depth : threadIdx.x % 4 * Vector<T>::length;
  }

  static __device__ int row_to_bring(int turn) {
    const unsigned line = threadIdx.x / 4 + turn * threads / 4;
    return ForFilter ? line / depth * depth + threadIdx.x % 4 * Vector<T>::length : line;
  }

  // A thread multiplies two of every eight lines. This order makes them eight neighbours in the result.
  static __device__ int column_to_bring(int turn) {
    const unsigned line = row_to_bring(turn);
    return ForFilter ? line : line / 32 * 32 + line % 8 / 2 * 8 + line % 32 / 8 * 2 + line % 2;
  }
};

// A thread's vectors on their way into a slab. One that does not exist is zero.
template <class Factors> struct Delivery {
#if SCALEPY_COPIES_IN_BACKGROUND
  __device__ void request(Factors &slab, int turn, const void *source, bool exists) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(
                     unsigned(__cvta_generic_to_shared(&slab.brought(turn)))),
                 "l"(source), "r"(exists ? 16 : 0)
                 : "memory");
  }
  __device__ void close(Factors &) { asm volatile("cp.async.commit_group;" ::: "memory"); }
  template <int Latest> __device__ void wait_for_all_but() {
    asm volatile("cp.async.wait_group %0;" ::"n"(Latest) : "memory");
  }
#else
  uint4 vectors[Factors::row_turns + Factors::column_turns] = {};

  __device__ void request(Factors &, int turn, const void *source, bool exists) {
    vectors[turn] = {};
    if (exists) vectors[turn] = *static_cast<const uint4 *>(source);
  }
  __device__ void close(Factors &slab) {
#pragma unroll
    for (int turn = 0; turn < Factors::row_turns + Factors::column_turns; ++turn)
      slab.brought(turn) = vectors[turn];
  }
  template <int Latest> __device__ void wait_for_all_but() {}
#endif
};

// A warp has 64 rows by 32 columns of the tile, and a thread has the 8 by 8 of those that mma.sync gives it.
template <class T, bool ForFilter, int Rows, int Columns> struct Sums {
  using Factors = Slab<T, ForFilter, Rows, Columns>;

  const unsigned lane = threadIdx.x % 32, first_row = threadIdx.x / Columns * 64,
                 first_column = threadIdx.x % Columns / 32 * 32;
  Sum<T> values[8][8] = {};

  __device__ int row(int down) const { return first_row + lane / 4 + 8 * down; }
  __device__ int column(int across) const {
    return first_column + (ForFilter ? lane % 4 * 2 + across / 2 * 8 + across % 2 : lane % 4 * 8 + across);
  }

  // The result ends after so many rows and columns.
  __device__ void add(const Factors &slab, int rows, int columns) {
    if constexpr (uses_matrix_units<T>) {
      add_by_matrix_units(slab);
    } else if (first_row < rows && first_column < columns) {
      ForFilter ? add_from_panels(slab) : add_from_lines(slab);
    }
  }

 private:
  // The square of 16 that is `piece` squares beyond the row or column `first`, and `step` squares deep. Its
  // four quarters go to the words in the order that the left or the right factor of mma.sync has.
  __device__ void load(unsigned (&words)[4], const Factors &slab, unsigned first, int piece, int step,
                       bool is_left) const {
    const bool halves_are_lines = is_left != ForFilter;
    const unsigned half_of_lines = halves_are_lines ? lane / 8 % 2 : lane / 16,
                   vector = halves_are_lines ? lane / 16 : lane / 8 % 2;
    const unsigned line = first + 8 * half_of_lines + lane % 8;
    const unsigned slot = ForFilter
                              ? Factors::slot(line, piece % 2 * 2 + vector) + 4 * (piece / 2 * 32 + 16 * step)
                              : Factors::slot(line, 2 * step + vector) + 4 * 16 * piece;
    const unsigned address = __cvta_generic_to_shared(slab.vectors + slot);
    if constexpr (ForFilter) {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                   : "r"(address));
    } else {
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                   : "r"(address));
    }
  }

  static __device__ void multiply(const unsigned *left, const unsigned *right, float *upper, float *lower) {
#define SCALEPY_MULTIPLY(type)                                         \
  asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type           \
      ".f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"     \
      : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1]) \
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]))
    if constexpr (std::is_same_v<T, __half>) {
      SCALEPY_MULTIPLY("f16");
    } else {
      SCALEPY_MULTIPLY("bf16");
    }
#undef SCALEPY_MULTIPLY
  }

  __device__ void add_by_matrix_units(const Factors &slab) {
#pragma unroll
    for (int step = 0; step < 2; ++step) {
      unsigned left[4], right[2][4];
#pragma unroll
      for (int piece = 0; piece < 2; ++piece)
        load(right[piece], slab, Rows + first_column, piece, step, false);
#pragma unroll
      for (int piece = 0; piece < 4; ++piece) {
        load(left, slab, first_row, piece, step, true);
#pragma unroll
        for (int across = 0; across < 8; across += 2)
          multiply(left, right[across / 4] + across % 4, values[2 * piece] + across,
                   values[2 * piece + 1] + across);
      }
    }
  }

  __device__ void add_from_lines(const Factors &slab) {
    const auto vector_at = [](const uint4 *place) { return __builtin_bit_cast(Vector<T>, uint4(*place)); };
#pragma unroll 1
    for (int vector = 0; vector < 4; ++vector) {
      const uint4 *const rows = slab.vectors + Factors::slot(row(0), vector);
      const uint4 *const columns = slab.vectors + Factors::slot(Rows + first_column + lane % 4 * 2, vector);
      Vector<T> right[8];
#pragma unroll
      for (int across = 0; across < 8; ++across)
        right[across] = vector_at(columns + 4 * (across / 2 * 8 + across % 2));
#pragma unroll
      for (int down = 0; down < 8; ++down) {
        const Vector<T> left = vector_at(rows + 4 * 8 * down);
#pragma unroll
        for (int index = 0; index < 8 * Vector<T>::length; ++index)
          values[down][index % 8] +=
              Sum<T>(left.elements[index / 8]) * Sum<T>(right[index % 8].elements[index / 8]);
      }
    }
  }

  __device__ void add_from_panels(const Factors &slab) {
    constexpr int side = Factors::depth;
    const auto further = [](int distance) { return distance / side * side * side + distance % side; };
    const T *const start = reinterpret_cast<const T *>(slab.vectors);
    const T *const rows = start + first_row * side + lane / 4;
    const T *const columns = start + (Rows + first_column) * side + lane % 4 * 2;
#pragma unroll 2
    for (int line = 0; line < side * side; line += side) {
#pragma unroll
      for (int index = 0; index < 64; ++index) {
        const int down = index / 8, across = index % 8;
        values[down][across] += Sum<T>(rows[line + further(8 * down)]) *
                                Sum<T>(columns[line + further(across / 2 * 8) + across % 2]);
      }
    }
  }
};

}  // namespace scalepy::cuda_x::cudnn
