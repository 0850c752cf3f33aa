// Large products in single precision, by fused multiply-adds.
#include "cuda_x/cublas/multiply_floats.h"

namespace scalepy::cuda_x::dense {
namespace {

// Each thread has 8 rows of a tile, and `span` of its columns, in runs of 4.
constexpr int tile = 128, slab = 16, threads = 128, span = tile * tile / 8 / threads;
constexpr int column_gap = 4 * tile / span;

using Slab = float[slab][tile + 4];

// A slab waits in registers while the one before it is multiplied.
struct Fetched {
  using Source = Slabs<float, tile, slab, threads>;

  Source source;
  Four<float> chunks[Source::chunks];

  __device__ void fetch_whole() {
    for (int number = 0; number < Source::chunks; ++number)
      chunks[number] =
          __builtin_bit_cast(Four<float>, __ldg(reinterpret_cast<const float4 *>(source.place(number))));
  }

  __device__ void fetch_edge() {
    for (int number = 0; number < Source::chunks; ++number) {
      for (int index = 0; index < 4; ++index)
        chunks[number].values[index] =
            index < source.elements(number) ? __ldg(source.place(number) + index) : 0;
    }
  }

  __device__ void put(Slab &into) const {
    const int first = 4 * source.chunk();
    if (source.is_deep) {
      for (int index = 0; index < 4 * Source::chunks; ++index)
        into[first + index % 4][source.line(index / 4)] = chunks[index / 4].values[index % 4];
    } else {
      for (int number = 0; number < Source::chunks; ++number)
        reinterpret_cast<Four<float> &>(into[source.line(number)][first]) = chunks[number];
    }
  }
};

template <int Count> __device__ void read_runs(float (&values)[Count], const float *first) {
  for (int run = 0; run < Count / 4; ++run) {
    const Four<float> four = *reinterpret_cast<const Four<float> *>(first + run * 4 * tile / Count);
    for (int index = 0; index < 4; ++index) values[4 * run + index] = four.values[index];
  }
}

__global__ __launch_bounds__(threads, 2) void multiply_float_tiles(TiledProduct product) {
  __shared__ __align__(16) union {
    Slab slabs[2][2];
    Sums<float, tile, column_gap> sums;
  } shared;
  const Tile<tile> own(product.c);
  // A warp is 8 threads by 4, which read the fewest different words.
  const int row = (threadIdx.x / 32 % 2 * 8 + threadIdx.x % 8) * 4;
  const int column = (threadIdx.x / 64 * 4 + threadIdx.x / 8 % 4) * 4;

  Fetched a{{product.a, is_deep(product.a), own.batch, own.row}};
  Fetched b{{product.b, is_deep(product.b), own.batch, own.column}};
  const auto fetch = [&] {
    if (a.source.is_whole() && b.source.is_whole()) {
      a.fetch_whole();
      b.fetch_whole();
    } else {
      a.fetch_edge();
      b.fetch_edge();
    }
    a.source.advance();
    b.source.advance();
  };
  float sums[span][8] = {}, left[2][8], right[2][span];
  int stage = 0;
  const auto publish = [&] {
    stage ^= 1;
    a.put(shared.slabs[stage][0]);
    b.put(shared.slabs[stage][1]);
    __syncthreads();
  };
  const auto read = [&](int inner, int buffer) {
    read_runs(left[buffer], &shared.slabs[stage][0][inner][row]);
    read_runs(right[buffer], &shared.slabs[stage][1][inner][column]);
  };
  const auto add = [&](int buffer) {
#pragma unroll
    for (int index = 0; index < 8 * span; ++index) {
      // To and fro, so that each operation shares an operand with the last.
      const int across = index / 8, down = across % 2 ? 7 - index % 8 : index % 8;
      sums[across][down] += left[buffer][down] * right[buffer][across];
    }
  };
  fetch();
  publish();
  read(0, 0);
#pragma unroll 1
  for (int depth = product.a.columns; depth > 0; depth -= slab) {
    fetch();
    // Unrolled, it is no faster on NVIDIA, and runs out of registers on AMD.
#pragma unroll 1
    for (int inner = 2; inner < slab; inner += 2) {
      read(inner - 1, 1);
      add(0);
      read(inner, 0);
      add(1);
    }
    read(slab - 1, 1);
    add(0);
    publish();
    read(0, 0);
    add(1);
  }
#pragma unroll
  for (int run = 0; run < span / 4; ++run) {
    __syncthreads();
#pragma unroll
    for (int index = 0; index < 32; ++index)
      shared.sums[column + index / 8][row + index % 4 + index % 8 / 4 * 64] =
          sums[4 * run + index / 8][index % 8];
    finish<float, float, tile, column_gap, threads>(product, shared.sums, own.batch, own.row,
                                                    own.column + run * column_gap);
  }
}

}  // namespace

void multiply_floats(cudaStream_t stream, const TiledProduct &product) {
  launch(multiply_float_tiles, Tile<tile>::count(product.c), threads, stream, product);
}

}  // namespace scalepy::cuda_x::dense
