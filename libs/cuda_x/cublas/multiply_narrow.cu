// Large products of narrow types, on the matrix units. A product takes 32 bytes of the depth. Its rows are
// C's columns, so that each thread's sums are in pairs that are neighbours in memory.
#include "cuda_x/cublas/multiply_narrow.h"

#include "cuda_x/cublas/staging.h"

namespace scalepy::cuda_x::dense {
namespace {

// Zero without matrix units, where the general kernel serves with no shuffles.
#if __SCALEPY_TARGET_NVIDIA__ || __SCALEPY_TARGET_HAS_MFMA__ || __SCALEPY_TARGET_HAS_WMMA__
constexpr int capability = __CUDA_ARCH__ / 10;
#else
constexpr int capability = 0;
#endif

constexpr int tile_rows = 128;

template <class T> using SumOf = std::conditional_t<sizeof(T) == 1, int, float>;

// The sums that a thread has of 8 rows and 16 columns.
template <class Sum>
__device__ void put_four(Sums<Sum, tile_rows, 64> &into, int row, int column, const Sum (&four)[4]) {
  for (int index = 0; index < 4; ++index)
    into[column + threadIdx.x % 32 / 4 + index / 2 * 8][row + threadIdx.x % 4 * 2 + index % 2] = four[index];
}

#define FOUR(constraint, sums) \
  constraint(sums[0]), constraint(sums[1]), constraint(sums[2]), constraint(sums[3])

namespace by_warps {

// Three stages are all the shared memory that any GPU gives unasked.
constexpr int columns = 128, threads = 128, slab_bytes = 64, stages = 3;

// 16 rows, as mma's first factor or as two of its second.
template <class Source, bool IsFirst>
__device__ void load(unsigned (&words)[4], const typename Source::Slab &slab, int row, int step) {
  const unsigned low = threadIdx.x / 8 % 2, high = threadIdx.x / 16 % 2;
  const unsigned line = row + 8 * (IsFirst ? low : high) + threadIdx.x % 8;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : FOUR("=r", words)
               : "r"(shared_address(&slab[Source::position(line, 2 * step + (IsFirst ? high : low))]))
               : "memory");
}

#define MMA(form, constraint)                                                           \
  asm("mma.sync.aligned." form " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : FOUR(constraint, c)                                                             \
      : FOUR("r", a), "r"(b[0]), "r"(b[1]))

template <class T> __device__ void accumulate(SumOf<T> *c, const unsigned *a, const unsigned *b) {
  if constexpr (capability < 80) {
    for (int half = 0; half < 2; ++half) {
      asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
          : FOUR("+f", c)
          : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(b[half]));
    }
  } else if constexpr (std::is_same_v<T, __half>) {
    MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f");
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "+f");
  } else {
    MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r");
  }
}

// Each warp has 64 rows of the tile, and every other run of 16 columns.
template <class T> __global__ __launch_bounds__(threads, 2) void multiply_tiles(TiledProduct product) {
  if constexpr (capability >= (std::is_same_v<T, __half> ? 75 : 80)) {
    using Source = Staged<T, tile_rows, slab_bytes, threads>;
    __shared__ __align__(128) union {
      Stage<Source, Source> factors[stages];
      Sums<SumOf<T>, tile_rows, 64> sums;
    } shared;
    const Tile<tile_rows, columns> own(product.c);
    const int row = threadIdx.x / 64 * 64, column = threadIdx.x / 32 % 2 * 16;
    SumOf<T> sums[4][8][4] = {};
    for_each_stage(product, own, shared.factors, [&](const auto &stage, auto copy_another) {
      __syncthreads();
      copy_another();
#pragma unroll
      for (int step = 0; step < slab_bytes / 32; ++step) {
        unsigned first[4], second[4][4];
#pragma unroll
        for (int part = 0; part < 4; ++part)
          load<Source, false>(second[part], stage.a, row + 16 * part, step);
#pragma unroll
        for (int across = 0; across < 4; ++across) {
          load<Source, true>(first, stage.b, column + 32 * across, step);
#pragma unroll
          for (int down = 0; down < 8; ++down)
            accumulate<T>(sums[across][down], first, second[down / 2] + down % 2 * 2);
        }
      }
    });
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      __syncthreads();
#pragma unroll
      for (int index = 0; index < 16; ++index)
        put_four(shared.sums, row + index % 8 * 8, column + index / 8 * 32,
                 sums[2 * half + index / 8][index % 8]);
      finish<T, SumOf<T>, tile_rows, 64, threads>(product, shared.sums, own.batch, own.row,
                                                  own.column + 64 * half);
    }
  }
}

}  // namespace by_warps

// On Hopper four warps multiply together, straight from shared memory, while they copy.
namespace by_warpgroups {

// A stage is being copied for two rounds, and multiplied for two.
constexpr int columns = 256, threads = 256, slab_bytes = 128, stages = 4;
constexpr int stages_bytes = stages * (tile_rows + columns) * slab_bytes;

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

// The address, the distances of panels and of eight lines, and a shuffle within 128 bytes.
template <class Source, bool IsTurned>
__device__ uint64_t descriptor(const typename Source::Slab &slab, int row, int step) {
  const uint4 *first =
      &slab[IsTurned ? Source::position(16 * step, row / 8) : Source::position(row, 2 * step)];
  return shared_address(first) / 16 % (1 << 14) | Source::panel_chunks << 16 | 1024ul / 16 << 32 | 1ul << 62;
}

#define SIXTEEN(sums, first)                                                         \
  FOUR("+f", sums[first]), FOUR("+f", sums[first + 1]), FOUR("+f", sums[first + 2]), \
      FOUR("+f", sums[first + 3])
#define ALL(sums) SIXTEEN(sums, 0), SIXTEEN(sums, 4), SIXTEEN(sums, 8), SIXTEEN(sums, 12)
#define WGMMA(types)                                                                                  \
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32." types                                   \
               " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22," \
               "%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43," \
               "%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63},"    \
               " %64, %65, 1, 1, 1, %66, %67;"                                                        \
               : ALL(sums[index % 2])                                                                 \
               : "l"(first), "l"(second), "n"(int(BIsTurned)), "n"(int(AIsTurned))                    \
               : "memory")

#endif

// Each warpgroup has 128 columns of the tile.
template <class T, bool AIsTurned, bool BIsTurned>
__global__ __launch_bounds__(threads, 1) void multiply_tiles(TiledProduct product) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  using A = Staged<T, tile_rows, slab_bytes, threads, AIsTurned>;
  using B = Staged<T, columns, slab_bytes, threads, BIsTurned>;
  extern __shared__ __align__(1024) char factors[];
  __shared__ __align__(16) Sums<float, tile_rows, 64> shared_sums;
  const Tile<tile_rows, columns> own(product.c);
  const int group = __shfl_sync(~0u, threadIdx.x / 128, 0);  // ptxas then knows that a warp agrees on it
  float sums[2][16][4] = {};
  const auto multiply = [&](const Stage<A, B> &stage, auto copy_another) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
    for (int index = 0; index < 2 * slab_bytes / 32; ++index) {
      const uint64_t first = descriptor<B, BIsTurned>(stage.b, 128 * group + index % 2 * 64, index / 2);
      const uint64_t second = descriptor<A, AIsTurned>(stage.a, 0, index / 2);
      if constexpr (std::is_same_v<T, __half>) {
        WGMMA("f16.f16");
      } else {
        WGMMA("bf16.bf16");
      }
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    copy_another();
    asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
  };
  for_each_stage(product, own, reinterpret_cast<Stage<A, B>(&)[stages]>(factors), multiply);
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ALL(sums[0]), ALL(sums[1]));
#pragma unroll 1
  for (int turn = 0; turn < 2; ++turn) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      __syncthreads();
#pragma unroll
      for (int down = 0; down < 16; ++down) {
        if (group == turn) put_four(shared_sums, 8 * down, threadIdx.x / 32 % 4 * 16, sums[half][down]);
      }
      finish<T, float, tile_rows, 64, threads>(product, shared_sums, own.batch, own.row,
                                               own.column + 128 * turn + 64 * half);
    }
  }
#endif
}

}  // namespace by_warpgroups

// A kernel is empty where the GPU lacks its instructions.
bool is_built(void (*kernel)(TiledProduct)) {
  cudaFuncAttributes built;
  check(cudaFuncGetAttributes(&built, kernel));
  return built.sharedSizeBytes > 0;
}

template <class T> bool run_by_warps(cudaStream_t stream, const TiledProduct &product) {
  using namespace by_warps;
  if (!is_built(multiply_tiles<T>)) return false;
  launch(multiply_tiles<T>, Tile<tile_rows, columns>::count(product.c), threads, stream, product);
  return true;
}

template <class T> bool run_by_warpgroups(cudaStream_t stream, TiledProduct product) {
  using namespace by_warpgroups;
  void (*const kernels[2][2])(TiledProduct) = {
      {multiply_tiles<T, false, false>, multiply_tiles<T, false, true>},
      {multiply_tiles<T, true, false>, multiply_tiles<T, true, true>}};
  const auto kernel = kernels[!is_deep(product.a)][!is_deep(product.b)];
  if (!is_built(kernel)) return false;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, stages_bytes));
  void *arguments[] = {&product};
  check(cudaLaunchKernel(kernel, Tile<tile_rows, columns>::count(product.c), threads, arguments, stages_bytes,
                         stream));
  return true;
}

template <class T> bool run(cudaStream_t stream, const TiledProduct &product) {
  return run_by_warpgroups<T>(stream, product) || run_by_warps<T>(stream, product);
}

}  // namespace

bool multiply_narrow(cudaStream_t stream, const TiledProduct &product) {
  if (product.a.type == CUDA_R_16F) return run<__half>(stream, product);
  if (product.a.type == CUDA_R_16BF) return run<__nv_bfloat16>(stream, product);
  return run_by_warps<signed char>(stream, product);
}

}  // namespace scalepy::cuda_x::dense
