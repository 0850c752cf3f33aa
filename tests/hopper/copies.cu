// Bulk and tensor copies, barriers that count their bytes, elect, and a cluster of one block.
#include <cooperative_groups.h>

#include "common.h"

struct Barrier {
  uint64_t word;

  __device__ unsigned address() const { return shared_address(this); }
  __device__ void start(int count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(count) : "memory");
    asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async;" ::: "memory");
  }
  __device__ void arrive_expecting(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }
  __device__ bool has_passed(int parity) {
    unsigned passed;
    asm volatile(
        "{ .reg .pred p; mbarrier.test_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
        : "=r"(passed)
        : "r"(address()), "r"(parity)
        : "memory");
    return passed;
  }
  __device__ void wait(int parity) {
    asm volatile(
        "{ .reg .pred p; again: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra again; }" ::"r"(
            address()),
        "r"(parity)
        : "memory");
  }
};

__device__ bool is_elected(unsigned mask, unsigned &leader) {
  unsigned elected;
  asm volatile("{ .reg .pred p; elect.sync %1|p, %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(elected), "=r"(leader)
               : "r"(mask));
  return elected;
}

// One warp brings slabs into two buffers, and the others add them up. The sums leave in one copy.
__global__ void pipeline(const unsigned *input, unsigned *results) {
  __shared__ __align__(16) unsigned buffers[2][64], sums[64];
  __shared__ Barrier full[2], empty[2];
  unsigned leader, sum = 0;
  if (threadIdx.x < 2) {
    full[threadIdx.x].start(1);
    empty[threadIdx.x].start(64);
  }
  __syncthreads();
  asm volatile("griddepcontrol.wait;");
  if (threadIdx.x >= 32) {
    for (int slab = 0; slab < 7; ++slab) {
      full[slab % 2].wait(slab / 2 % 2);
      sum = 3 * sum + buffers[slab % 2][threadIdx.x - 32];
      asm volatile(
          "{ .reg .b32 place; mapa.shared::cluster.u32 place, %0, 0; mbarrier.arrive.shared::cluster.b64 _, "
          "[place]; }" ::"r"(empty[slab % 2].address())
          : "memory");
    }
    sums[threadIdx.x - 32] = sum;
  } else if (is_elected(~0u, leader)) {
    for (int slab = 0; slab < 7; ++slab) {
      empty[slab % 2].wait(1 - slab / 2 % 2);
      if (slab % 3) full[slab % 2].arrive_expecting(256);
      asm volatile(
          "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 256, [%2];" ::"r"(
              shared_address(buffers[slab % 2])),
          "l"(input + 64 * slab), "r"(full[slab % 2].address())
          : "memory");
      if (slab % 3 == 0) full[slab % 2].arrive_expecting(256);
    }
  }
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  if (threadIdx.x == 0) {
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 256; cp.async.bulk.commit_group; "
        "cp.async.bulk.wait_group 0;" ::"l"(results),
        "r"(shared_address(sums))
        : "memory");
  }
}

__global__ void __cluster_dims__(1) small_things(unsigned *results) {
  __shared__ Barrier barrier;
  __shared__ __align__(8) unsigned cells[2];
  results += (blockIdx.x * 64 + threadIdx.x) * 8;
  const unsigned mask = threadIdx.x % 32 % 3 ? ~0x49249249u : 0x49249249u;
  results[0] = is_elected(mask, results[1]);
  const auto cluster = cooperative_groups::this_cluster();
  if (threadIdx.x == 0) barrier.start(1);
  cluster.sync();
  if (threadIdx.x == 0) {
    asm volatile("mbarrier.expect_tx.shared::cta.b64 [%0], 8;" ::"r"(barrier.address()) : "memory");
    barrier.arrive_expecting(40);
    results[2] = barrier.has_passed(0);
    asm volatile("mbarrier.complete_tx.shared::cta.b64 [%0], 40;" ::"r"(barrier.address()) : "memory");
    results[3] = barrier.has_passed(0);
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v2.b32 [%0], {%2, %3}, [%1];" ::"r"(
            shared_address(cells)),
        "r"(barrier.address()), "r"(5), "r"(6)
        : "memory");
  }
  barrier.wait(0);
  results[4] = *cluster.map_shared_rank(&cells[threadIdx.x % 2], 0);
  results[5] = cluster.num_blocks() + 10 * cluster.block_rank() + 100 * cluster.query_shared_rank(cells);
  results[6] = __clusterIdx().x + 10 * __clusterGridDimInClusters().x + 100 * __clusterDim().y;
  results[7] = __isClusterShared(cells);
  cluster.sync();
}

// Two warps add to the same words, in each of the ways that sm_90 brought. No float is infinite or NaN.
__global__ void __cluster_dims__(1) reductions(unsigned *results) {
  __shared__ __align__(16) unsigned terms[64], totals[8];
  __shared__ Barrier barrier;
  const auto finite = [](unsigned number) { return mixed(number) & (number % 5 ? 0xbfffbfff : 0x807f83ff); };
  const unsigned own = terms[threadIdx.x] = finite(threadIdx.x), other = finite(threadIdx.x + 64);
  for (int index = threadIdx.x; index < 2048; index += 64) results[index] = finite(index + 1000);
  if (threadIdx.x < 8) totals[threadIdx.x] = 1 << 30;
  if (threadIdx.x == 0) barrier.start(1);
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();

  unsigned *const words = results + 16 * threadIdx.x;
  asm volatile("atom.global.add.v2.f32 {%0,%1}, [%2], {%3,%4};"
               : "=r"(words[14]), "=r"(words[15])
               : "l"(words), "r"(own), "r"(other)
               : "memory");
  asm volatile(
      "{ .reg .b16 low, high; mov.b32 {low, high}, %1; red.add.v4.f32 [%0+16], {%1,%2,%2,%1};"
      "red.relaxed.gpu.max.noftz.v2.f16x2 [%0+8], {%1,%2}; red.add.noftz.v2.bf16x2 [%0+32], {%1,%2};"
      "red.min.noftz.v4.bf16 [%0+40], {low,high,high,low}; red.add.noftz.v2.f16 [%0+48], {low,high}; }" ::"l"(
          words),
      "r"(own), "r"(other)
      : "memory");
#define REDUCE(number, form)                                                                         \
  if (threadIdx.x % 32 == number)                                                                    \
  asm volatile(                                                                                      \
      "cp.reduce.async.bulk.global.shared::cta.bulk_group." form                                     \
      " [%0], [%1], 256;"                                                                            \
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(results + 1024 + 64 * number), \
      "r"(shared_address(terms))                                                                     \
      : "memory")
  REDUCE(0, "add.f32");
  REDUCE(1, "add.f64");
  REDUCE(2, "add.noftz.f16");
  REDUCE(3, "max.bf16");
  REDUCE(4, "min.s64");
  REDUCE(5, "max.u32");
  REDUCE(6, "inc.u32");
  REDUCE(7, "or.b64");
  if (threadIdx.x == 0) barrier.arrive_expecting(64 * (4 + 16));
  asm volatile(
      "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.min.s32 [%0+16], %3, [%2];"
      "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.u32 [%0], [%1], 16, "
      "[%2];" ::"r"(shared_address(totals)),
      "r"(shared_address(terms + threadIdx.x / 4 * 4)), "r"(barrier.address()), "r"(own)
      : "memory");
  barrier.wait(0);
  results[2048 + threadIdx.x] = totals[threadIdx.x % 8];
}

// Leads a map of two dimensions to another tensor.
__global__ void change_map(const __grid_constant__ CUtensorMap map, CUtensorMap *changed, const void *tensor,
                           unsigned *results) {
  __shared__ __align__(128) unsigned copy[32], box[12 * 7];
  __shared__ Barrier barrier;
  copy[threadIdx.x] = reinterpret_cast<const unsigned *>(&map)[threadIdx.x];
  __syncwarp();
  if (threadIdx.x == 0) {
    barrier.start(1);
    asm volatile(
        "tensormap.replace.tile.global_address.shared::cta.b1024.b64 [%0], %1;"
        "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 0, 10;"
        "tensormap.replace.tile.global_dim.shared::cta.b1024.b32 [%0], 1, 5;"
        "tensormap.replace.tile.global_stride.shared::cta.b1024.b64 [%0], 0, 160;" ::"r"(
            shared_address(copy)),
        "l"(tensor)
        : "memory");
  }
  __syncwarp();
  asm volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], "
      "128;"
      "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;" ::"l"(changed),
      "r"(shared_address(copy))
      : "memory");
  if (threadIdx.x == 0) {
    barrier.arrive_expecting(sizeof box);
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {0, 0}], "
        "[%2];" ::"r"(shared_address(box)),
        "l"(changed), "r"(barrier.address())
        : "memory");
  }
  barrier.wait(0);
  for (int index = threadIdx.x; index < 12 * 7; index += 32) results[index] = box[index];
}

struct Case {
  const char *name;
  CUtensorMapDataType type;
  int element_bytes, rank;
  cuuint64_t sizes[5];
  cuuint32_t box[5];
  int corner[5];
  CUtensorMapSwizzle swizzle;
  CUtensorMapFloatOOBfill fill;
  cuuint32_t steps[5] = {1, 1, 1, 1, 1};
};

#define BY_RANK(COPY)                        \
  switch (each.rank) {                       \
    case 1: COPY("1d", "{%3}"); break;       \
    case 2: COPY("2d", "{%3,%4}"); break;    \
    case 3: COPY("3d", "{%3,%4,%5}"); break; \
    default: COPY("5d", "{%3,%4,%5,%6,%7}"); \
  }
#define OPERANDS                                                                                           \
  ::"r"(shared_address(box)), "l"(&map), "r"(barrier.address()), "r"(each.corner[0]), "r"(each.corner[1]), \
      "r"(each.corner[2]), "r"(each.corner[3]), "r"(each.corner[4]) : "memory"
#define LOAD(rank, corner)                                                               \
  asm volatile("cp.async.bulk.tensor." rank                                              \
               ".shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, " corner \
               "], [%2];" OPERANDS)
#define STORE(rank, corner)                                                                    \
  asm volatile("cp.async.bulk.tensor." rank ".global.shared::cta.tile.bulk_group [%1, " corner \
               "], [%0];" OPERANDS)

// Loads a box if it has results to put it in, and else stores one.
__global__ void copy_box(const __grid_constant__ CUtensorMap map, Case each, int bytes, unsigned *results) {
  __shared__ __align__(1024) unsigned box[1024];
  __shared__ Barrier barrier;
  for (int index = threadIdx.x; index < 1024; index += 32) box[index] = mixed(index + 9999);
  if (threadIdx.x == 0) barrier.start(1);
  asm volatile("fence.proxy.async; prefetch.tensormap [%0];" ::"l"(&map) : "memory");
  __syncthreads();
  if (threadIdx.x == 0 && results) {
    barrier.arrive_expecting(bytes);
    BY_RANK(LOAD)
  } else if (threadIdx.x == 0) {
    BY_RANK(STORE)
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
  if (!results) return;
  barrier.wait(0);
  for (int index = threadIdx.x; index < 1024; index += 32) results[index] = box[index];
}

CUresult encode(CUtensorMap &map, const Case &each, void *tensor) {
  cuuint64_t strides[5], stride = each.element_bytes;
  for (int axis = 0; axis < 5; ++axis) strides[axis] = stride = (stride * each.sizes[axis] / 16 + 1) * 16;
  return cuTensorMapEncodeTiled(&map, each.type, each.rank, tensor, each.sizes, strides, each.box, each.steps,
                                CU_TENSOR_MAP_INTERLEAVE_NONE, each.swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                                each.fill);
}

constexpr auto bytes = CU_TENSOR_MAP_DATA_TYPE_UINT8, halves = CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
constexpr auto floats = CU_TENSOR_MAP_DATA_TYPE_FLOAT32, doubles = CU_TENSOR_MAP_DATA_TYPE_FLOAT64;
constexpr auto plain = CU_TENSOR_MAP_SWIZZLE_NONE;
constexpr auto with_nan = CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA;

const Case cases[] = {
    {"one dimension", bytes, 1, 1, {112}, {64}, {64}},
    {"edges", floats, 4, 2, {20, 9}, {12, 7}, {12, 4}},
    {"an edge within a chunk", halves, 2, 2, {21, 9}, {16, 7}, {8, 4}},
    {"before the start", floats, 4, 2, {20, 9}, {12, 7}, {-4, -2}},
    {"swizzle 32", halves, 2, 2, {80, 40}, {16, 24}, {8, 3}, CU_TENSOR_MAP_SWIZZLE_32B},
    {"swizzle 64", halves, 2, 3, {80, 9, 4}, {32, 8, 3}, {56, 3, 2}, CU_TENSOR_MAP_SWIZZLE_64B},
    {"swizzle 128", halves, 2, 2, {80, 40}, {64, 24}, {8, 3}, CU_TENSOR_MAP_SWIZZLE_128B},
    {"short lines", halves, 2, 2, {80, 40}, {24, 12}, {8, 3}, CU_TENSOR_MAP_SWIZZLE_128B},
    {"five dimensions", doubles, 8, 5, {4, 3, 3, 2, 3}, {2, 2, 3, 2, 2}, {2, 1, 1, 0, 2}},
    {"steps", floats, 4, 3, {8, 11, 9}, {8, 8, 5}, {0, 4, 1}, plain, {}, {1, 3, 2}},
    {"NaN in halves", halves, 2, 2, {8, 2}, {16, 3}, {}, plain, with_nan},
    {"NaN in bfloats", CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, 2, 2, {8, 2}, {16, 3}, {}, plain, with_nan},
    {"NaN in floats", floats, 4, 2, {8, 2}, {16, 3}, {}, plain, with_nan},
    {"NaN in doubles", doubles, 8, 2, {8, 2}, {16, 3}, {}, plain, with_nan},
    {"tf32", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32, 4, 2, {64, 15}, {64, 16}, {}, plain, with_nan},
    {"tf32 that flushes", CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ, 4, 2, {64, 16}, {64, 16}},
    {"floats that flush", CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ, 4, 2, {64, 16}, {64, 16}},
    {"no dimension", bytes, 1, 0, {16}, {16}},
    {"an empty tensor", bytes, 1, 1, {0}, {16}},
    {"a large box", bytes, 1, 1, {512}, {272}},
    {"part of a chunk", bytes, 1, 1, {512}, {24}},
    {"wider than the swizzle", bytes, 1, 2, {512, 4}, {64, 4}, {}, CU_TENSOR_MAP_SWIZZLE_32B},
    {"NaN in bytes", bytes, 1, 1, {512}, {16}, {}, plain, with_nan},
    {"a long step", bytes, 1, 2, {512, 4}, {16, 4}, {}, plain, {}, {1, 9}},
};

int main() {
  std::vector<unsigned> words;
  // Every fourth lies half way between two numbers of tf32.
  for (int index = 0; index < result_words; ++index)
    words.push_back(index % 4 ? mixed(index) : mixed(index) >> 13 << 13 | 1 << 12);
  unsigned *tensor, *results = cleared_results();
  cudaMalloc(&tensor, 4 * result_words);
  const auto refill = [&] { cudaMemcpy(tensor, words.data(), 4 * result_words, cudaMemcpyHostToDevice); };
  refill();
  printf("pipeline");
  pipeline<<<1, 96>>>(tensor, results);
  show(results);
  for (const Case &each : cases) {
    CUtensorMap map;
    const CUresult status = encode(map, each, results);
    printf("\n%s: %d", each.name, status);
    if (status || cuTensorMapReplaceAddress(&map, tensor)) continue;
    int size = each.element_bytes;
    for (int axis = 0; axis < each.rank; ++axis) size *= (each.box[axis] - 1) / each.steps[axis] + 1;
    refill();
    copy_box<<<1, 32>>>(map, each, size, cleared_results());
    show(results);
    if (each.corner[0] < 0) continue;
    copy_box<<<1, 32>>>(map, each, size, nullptr);
    show(tensor);
  }
  printf("\nsmall things");
  small_things<<<3, 64>>>(cleared_results());
  show(results);
  printf("\nreductions");
  reductions<<<1, 64>>>(cleared_results());
  show(results);
  CUtensorMap map, *changed;
  if (encode(map, cases[1], results) || cudaMalloc(&changed, sizeof map)) return 1;
  printf("\na changed map");
  refill();
  change_map<<<1, 32>>>(map, changed, tensor + 100, cleared_results());
  show(results);
  puts("");
}
