// Brings the slabs of narrow factors into shared memory, some rounds before the matrix units need them.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "cuda_x/cublas/tiles.h"

namespace scalepy::cuda_x::dense {

__device__ inline unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

// One factor's slabs, of `Bytes` of the depth. Their lines are the factor's rows, unless they `AreTurned`:
// then they are its columns, in panels of 128 bytes. The chunks of each line are shuffled, as wgmma expects,
// so that eight lines can be read at the same place without a conflict of banks.
template <class T, int Rows, int Bytes, int Threads, bool AreTurned = false> class Staged {
 public:
  static constexpr unsigned depth = Bytes / sizeof(T), panel_chunks = 8 * depth, line_chunks = Bytes / 16;
  using Slab = uint4[Rows * line_chunks];

  // A factor that is stored by rows is never turned.
  __device__ Staged(const Matrix &factor, int batch, int row)
      : source_(factor, !AreTurned && is_deep(factor), batch, row) {}

  __device__ static unsigned position(unsigned line, unsigned chunk) {
    return AreTurned ? chunk / 8 * panel_chunks + 8 * line + (chunk ^ line) % 8
                     : line_chunks * line + (chunk ^ line / (8 / line_chunks) % line_chunks);
  }

  __device__ void copy_next(Slab &slab) {
    if (source_.is_whole() && source_.is_deep != AreTurned) {
      for (int number = 0; number < Source::chunks; ++number)
        copy_chunk(&slab[position(source_.line(number), source_.chunk())], source_.place(number));
    } else if (!source_.has_ended()) {
#pragma unroll 1
      for (int number = 0; number < Source::chunks; ++number) copy_elements(slab, number);
    }
    source_.advance();
  }

 private:
  using Source = Slabs<T, Rows, depth, Threads>;
  static constexpr unsigned per_chunk = Source::per_chunk;

  __device__ static void copy_chunk(uint4 *to, const void *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(shared_address(to)), "l"(from)
                 : "memory");
#else
    *to = *static_cast<const uint4 *>(from);
#endif
  }

  __device__ void copy_elements(Slab &slab, int number) const {
    const unsigned line = source_.line(number), chunk = source_.chunk();
    if (source_.is_whole(number) && source_.is_deep != AreTurned)
      return copy_chunk(&slab[position(line, chunk)], source_.place(number));
    struct alignas(16) Chunk {
      T values[per_chunk];
    } own = {};
    if (source_.is_whole(number)) {
      own = *reinterpret_cast<const Chunk *>(source_.place(number));
    } else {
#pragma unroll
      for (int index = 0; index < int(per_chunk); ++index) {
        if (index < source_.elements(number)) own.values[index] = source_.place(number)[index];
      }
    }
    if (source_.is_deep != AreTurned) {
      reinterpret_cast<Chunk &>(slab[position(line, chunk)]) = own;
      return;
    }
#pragma unroll
    for (unsigned index = 0; index < per_chunk; ++index)
      reinterpret_cast<Chunk &>(slab[position(chunk * per_chunk + index, line / per_chunk)])
          .values[line % per_chunk] = own.values[index];
  }

  Source source_;
};

template <class A, class B> struct Stage {
  typename A::Slab a;
  typename B::Slab b;
};

// Calls `multiply` with each stage once the thread's own copies to it have ended, and with a function that
// starts those for two rounds later. It must call that after a barrier.
template <class A, class B, int Count, class Place, class Multiply>
__device__ void for_each_stage(const TiledProduct &product, const Place &tile, Stage<A, B> (&stages)[Count],
                               Multiply multiply) {
  constexpr int ahead = 2;
  A a(product.a, tile.batch, tile.row);
  B b(product.b, tile.batch, tile.column);
  const auto copy = [&](unsigned round) {
    a.copy_next(stages[round % Count].a);
    b.copy_next(stages[round % Count].b);
    __pipeline_commit();
  };
#pragma unroll 1
  for (unsigned round = 0; round < ahead; ++round) copy(round);
  const unsigned rounds = (int(product.a.columns) + A::depth - 1) / A::depth;
  unsigned round = 0;
#pragma unroll 1
  do {
    __pipeline_wait_prior(ahead - 1);
    multiply(stages[round % Count], [&] { copy(round + ahead); });
  } while (++round < rounds);
}

}  // namespace scalepy::cuda_x::dense
