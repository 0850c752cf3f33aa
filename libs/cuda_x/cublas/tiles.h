// What the kernels for large products of general matrices share: the way of the factors into a block, and
// that of the sums out of it.
#pragma once

#include "cuda_x/cublas/elements.h"

namespace scalepy::cuda_x::dense {

// C = alpha A B + beta C. C is stored by columns, and B is transposed, so that both factors are alike.
struct TiledProduct {
  Factor alpha, beta;
  Matrix a, b, c;
};

// The block's tile of C. Blocks that run together take tiles from few rows and few columns, for the cache.
template <int Rows, int Columns = Rows> struct Tile {
  int batch, row, column;

  __device__ explicit Tile(const Matrix &c) {
    constexpr unsigned band = 8;
    const unsigned down = along(c.rows, Rows), across = along(c.columns, Columns),
                   number = blockIdx.x % (down * across);
    const unsigned first = number / (band * down) * band, width = min(band, across - first);
    batch = blockIdx.x / (down * across);
    row = (number - first * down) / width * Rows;
    column = (first + (number - first * down) % width) * Columns;
  }

  __host__ __device__ static long along(long length, int size) { return (length + size - 1) / size; }
  static unsigned count(const Matrix &c) {
    return blocks_for(along(c.rows, Rows) * along(c.columns, Columns) * c.batches);
  }
};

// Whether a factor's rows lie in lines of memory. If not, its columns do.
__host__ __device__ inline bool is_deep(const Matrix &factor) { return factor.column_step == 1; }

// Goes along `Rows` rows of a factor, a slab of `Depth` columns at a time. Each thread takes the same chunk
// of 16 bytes from some of the slab's lines.
template <class T, int Rows, int Depth, int Threads> class Slabs {
 public:
  static constexpr int per_chunk = 16 / sizeof(T), chunks = Rows * Depth / per_chunk / Threads;

  const bool is_deep;

  __device__ Slabs(const Matrix &factor, bool is_deep, long batch, int row)
      : is_deep(is_deep), rows_(factor.rows - row), depth_(factor.columns) {
    const long leading = is_deep ? factor.row_step : factor.column_step;
    const T *first = static_cast<const T *>(base_of(factor, batch)) + factor.offset +
                     batch * factor.batch_step + row * factor.row_step;
    is_aligned_ = (reinterpret_cast<size_t>(first) | leading * sizeof(T)) % 16 == 0;
    next_ = first + line(0) * leading + chunk() * per_chunk;
    to_next_chunk_ = (line(1) - line(0)) * leading;
    to_next_slab_ = Depth * factor.column_step;
  }

  __device__ int chunk() const {
    return is_deep ? threadIdx.x % (Depth / per_chunk) : threadIdx.x % (Rows / per_chunk);
  }

  __device__ int line(int number) const {
    return is_deep ? line_among<Depth / per_chunk>(number) : line_among<Rows / per_chunk>(number);
  }

  __device__ const T *place(int number) const { return next_ + number * to_next_chunk_; }

  // Whether each chunk of the slab can be read at once.
  __device__ bool is_whole() const { return is_aligned_ && rows_ >= Rows && depth_ >= Depth; }
  __device__ bool is_whole(int number) const { return is_aligned_ && elements(number) >= per_chunk; }

  // Of the factor, from the start of a chunk to the end of its line. There may be fewer than none.
  __device__ int elements(int number) const {
    return line(number) < (is_deep ? rows_ : depth_) ? (is_deep ? depth_ : rows_) - chunk() * per_chunk : 0;
  }

  __device__ bool has_ended() const { return depth_ <= 0; }

  __device__ void advance() {
    next_ += to_next_slab_;
    depth_ -= Depth;
  }

 private:
  template <int Width> __device__ static int line_among(int number) {
    return threadIdx.x / Width + number * (Threads / Width);
  }

  const T *next_;
  long to_next_chunk_, to_next_slab_;
  int rows_, depth_;
  bool is_aligned_;
};

template <class T> struct alignas(4 * sizeof(T)) Four {
  T values[4];
};

// Some columns of a tile's sums, in shared memory.
template <class Sum, int Rows, int Columns> using Sums = Sum[Columns][Rows + 4];

template <class Stored, class Sum, int Rows, int Columns, int Threads>
__device__ void finish_as(const TiledProduct &product, const Sums<Sum, Rows, Columns> &sums, long batch,
                          int first_row, int first_column) {
  const Matrix &c = product.c;
  const Sum alpha = value_of<Sum>(product.alpha), beta = value_of<Sum>(product.beta);
  const int row = threadIdx.x % (Rows / 4) * 4, count = min(4, int(c.rows) - first_row - row);
  const int columns = min(Columns, int(c.columns) - first_column);
  Stored *const corner = static_cast<Stored *>(base_of(c, batch)) + c.offset + batch * c.batch_step +
                         first_row + row + first_column * c.column_step;
#pragma unroll 1
  for (int column = threadIdx.x / (Rows / 4); column < columns; column += Threads / (Rows / 4)) {
    Stored *const place = corner + column * c.column_step;
    const Sum *const own = &sums[column][row];
    if (count == 4 && reinterpret_cast<size_t>(place) % sizeof(Four<Stored>) == 0 && alpha != 0) {
      const Four<Sum> terms = *reinterpret_cast<const Four<Sum> *>(own);
      Four<Stored> four = beta == 0 ? Four<Stored>{} : *reinterpret_cast<Four<Stored> *>(place);
      for (int index = 0; index < 4; ++index)
        four.values[index] = Stored(alpha * terms.values[index] + beta * Sum(four.values[index]));
      *reinterpret_cast<Four<Stored> *>(place) = four;
      continue;
    }
#pragma unroll 1
    for (int index = 0; index < count; ++index)
      place[index] =
          Stored((alpha == 0 ? 0 : alpha * own[index]) + (beta == 0 ? 0 : beta * Sum(place[index])));
  }
}

// The whole block puts the sums that it has just written into C, which is of their type or of the factors'.
template <class T, class Sum, int Rows, int Columns, int Threads>
__device__ void finish(const TiledProduct &product, const Sums<Sum, Rows, Columns> &sums, long batch, int row,
                       int column) {
  __syncthreads();
  if (sizeof(T) != 2 || product.c.type == data_type<Sum>) {
    finish_as<Sum, Sum, Rows, Columns, Threads>(product, sums, batch, row, column);
  } else if constexpr (sizeof(T) == 2) {
    finish_as<T, Sum, Rows, Columns, Threads>(product, sums, batch, row, column);
  }
}

}  // namespace scalepy::cuda_x::dense
