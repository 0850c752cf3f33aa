// clang-format off
// One bug, or one piece of right code that looks like a bug, for each argument. A comment `CASE: KIND` marks
// each line that the report must name, with `also` on the others of a pair. `CASE: right` must give no report.
#include <cooperative_groups.h>

#include <cassert>
#include <cstdio>
#include <cstring>

namespace cg = cooperative_groups;

#define KERNEL(name) __global__ void name(int *p, int *q, int k)
#define T threadIdx.x

// Global memory. p has 1000 zeros, q has room for 1000, and k is 1.

KERNEL(write_past_end) {
  int i = blockIdx.x * blockDim.x + T;
  if (i <= 1000) p[i] = i;  // write_past_end: bounds
}
KERNEL(read_past_end) { q[T] = p[T + 969]; }     // read_past_end: bounds
KERNEL(read_before_start) { q[T] = p[int(T) - k]; }  // read_before_start: bounds
KERNEL(write_far_away) { p[T + (k << 28)] = 1; }   // write_far_away: bounds
KERNEL(null_pointer) { (k ? nullptr : p)[T] = 1; }   // null_pointer: bounds
KERNEL(host_pointer) { p[T] = q[T]; }      // host_pointer: bounds
KERNEL(atomic_past_end) { atomicAdd(p + 999 + k, 1); }  // atomic_past_end: bounds
KERNEL(vector_over_end) { q[0] = int(reinterpret_cast<float4 *>(p)[k].w); }  // vector_over_end: bounds
KERNEL(byte_past_end) { reinterpret_cast<char *>(p)[3999 + k] = 1; }  // byte_past_end: bounds
KERNEL(memcpy_past_end) { memcpy(q + 990, p, 44 * k); }  // memcpy_past_end: bounds
KERNEL(managed_past_end) { q[9 + k] = 1; }  // managed_past_end: bounds
KERNEL(pooled_past_end) { q[9 + k] = 1; }  // pooled_past_end: bounds
KERNEL(never_waited_for) { p[999 + k] = 1; }  // never_waited_for: bounds
KERNEL(asm_past_end) {
  asm volatile("st.global.u32 [%0], %1;" ::"l"(p + 999 + k), "r"(k));  // asm_past_end: bounds
}

__device__ int table[8], beside_table[8];
__constant__ int constants[8], beside_constants[8];
KERNEL(variable_past_end) { table[7 + k] = beside_table[k]; }  // variable_past_end: bounds
KERNEL(constant_past_end) { q[0] = constants[7 + k] + beside_constants[k]; }  // constant_past_end: bounds

__device__ void store(int *p, int i) { p[i] = 1; }  // inlined_past_end: bounds
__device__ void store_next(int *p, int i) { store(p, i + 1); }  // inlined_past_end: also
KERNEL(inlined_past_end) {
  store_next(p, 998 + k);  // inlined_past_end: also
}

KERNEL(misaligned_vector) {
  *reinterpret_cast<float4 *>(p + k) = make_float4(1, 2, 3, 4);  // misaligned_vector: misaligned
}
KERNEL(misaligned_word) { q[0] = *reinterpret_cast<int *>(reinterpret_cast<char *>(p) + k); }  // misaligned_word: misaligned
KERNEL(misaligned_shared) {
  __shared__ int s[8];
  volatile double *wide = reinterpret_cast<double *>(s + k);
  *wide = 1;  // misaligned_shared: misaligned
}

KERNEL(use_after_free) { p[T] = q[T]; }  // use_after_free: use after free
KERNEL(use_after_free_async) { q[T] = 1; }  // use_after_free_async: use after free

KERNEL(heap_past_end) {
  int *own = new int[3];
  own[2 + k] = 1;  // heap_past_end: bounds
  delete[] own;
}
KERNEL(heap_use_after_free) {
  volatile int *own = static_cast<int *>(malloc(100));
  own[0] = 1;
  free(const_cast<int *>(own));  // heap_use_after_free: also
  q[0] = own[k - 1];             // heap_use_after_free: use after free
}
KERNEL(heap_leak) { *reinterpret_cast<void **>(q) = malloc(100); }  // heap_leak: leak

// Shared and local memory

KERNEL(shared_past_end) {
  __shared__ int s[32];
  s[T + k] = T;  // shared_past_end: bounds
  __syncthreads();
  q[T] = s[T | 1];
}
KERNEL(shared_into_neighbour) {
  __shared__ int first[32], second[32], third[32];
  first[T] = second[T] = third[T] = p[T];
  __syncthreads();
  q[T] = first[31 - T] + third[31 - T] + second[T + k];  // shared_into_neighbour: bounds
}
KERNEL(shared_before_start) {
  __shared__ int s[32];
  s[T] = p[T];
  __syncthreads();
  q[T] = s[int(T) - k];  // shared_before_start: bounds
}
KERNEL(dynamic_too_small) {
  extern __shared__ int dynamic[];
  dynamic[T] = p[T];  // dynamic_too_small: bounds
  __syncthreads();
  q[T] = dynamic[0];
}
KERNEL(local_write_past_end) {
  int a[8];
  for (int i = 0; i < 8; i++) a[i] = p[i];
  a[8 + k] = 7;  // local_write_past_end: bounds
  q[0] = a[p[1] & 7];
}
KERNEL(local_loop_too_long) {
  int a[4] = {p[0], p[1], p[2], p[3]}, sum = 0;
  for (int i = 0; i < 4 + k; i++) sum += a[i];  // local_loop_too_long: bounds
  q[0] = sum;
}
__device__ int fifth(const int *a) { return a[4]; }  // local_in_callee: bounds
KERNEL(local_in_callee) {
  int a[4] = {p[0], p[1], p[2], p[3]};
  a[k] = 2;
  q[0] = fifth(a);  // local_in_callee: also
}

// Memory that nothing has written

KERNEL(unset_global) { p[T] = q[T] + 1; }  // unset_global: unset global
KERNEL(unset_after_short_copy) { p[T] = q[T]; }  // unset_after_short_copy: unset global
KERNEL(unset_member) {
  int2 *pairs = reinterpret_cast<int2 *>(q);
  pairs[T].x = 1;
  p[T] = pairs[T].y + 1;  // unset_member: unset global
}
KERNEL(unset_accumulator) { q[T] += p[T]; }  // unset_accumulator: unset global
KERNEL(unset_counter) { atomicAdd(q, 1); }  // unset_counter: unset global
KERNEL(unset_shared) {
  __shared__ int s[64];
  s[T] = p[T];
  __syncthreads();
  q[T] = s[2 * T];  // unset_shared: unset shared
}

// Barriers and masks

KERNEL(barrier_in_half_a_warp) {
  if (T < 16) __syncthreads();  // barrier_in_half_a_warp: barrier
  q[T] = 1;                     // barrier_in_half_a_warp: also
}
KERNEL(barrier_in_one_warp) {
  if (T < 32) __syncthreads();  // barrier_in_one_warp: barrier
  q[T] = 1;
}
KERNEL(barrier_in_uneven_loop) {
  for (int i = T; i < 100 * k; i += 64) {
    __syncthreads();  // barrier_in_uneven_loop: barrier
    q[i] = 1;
  }
}
KERNEL(barrier_on_both_sides) {
  if (T % 2) {
    q[T] = p[T];
    __syncthreads();  // barrier_on_both_sides: barrier
    p[T] = 2;
  } else {
    __syncthreads();  // barrier_on_both_sides: also
    atomicAdd(p + 100, 1);
  }
}
KERNEL(mask_without_caller) {
  __syncwarp(0xffff * k);  // mask_without_caller: mask
  q[T] = 1;
}
KERNEL(shuffle_without_caller) { q[T] = __shfl_sync(0xffff * k, T, 0); }  // shuffle_without_caller: mask
KERNEL(mask_names_absent_lanes) {
  int value = T;
  if (T < 16) value = __shfl_down_sync(~0u, value, 1);  // mask_names_absent_lanes: mask
  __syncthreads();                                      // mask_names_absent_lanes: also
  q[T] = value;
}

// Races in shared memory

KERNEL(shared_counter) {
  __shared__ int s;
  if (T == 0) s = 0;
  __syncthreads();
  s += 1;  // shared_counter: shared race
  __syncthreads();
  q[T] = s;
}
KERNEL(read_too_soon) {
  __shared__ int s[128];
  s[T] = T + 1;               // read_too_soon: shared race
  q[T] = s[(T + 96) % 128];  // read_too_soon: also
}
KERNEL(broadcast_too_soon) {
  __shared__ int s;
  if (T == 0) s = p[200] + 41;  // broadcast_too_soon: shared race
  q[T] = s;                     // broadcast_too_soon: also
}
KERNEL(tile_reused_too_soon) {
  __shared__ int s[64];
  int sum = 0;
  for (int round = 0; round < 2 * k; round++) {
    s[T] = p[T] + round;  // tile_reused_too_soon: shared race
    __syncthreads();
    sum += s[63 - T];  // tile_reused_too_soon: also
  }
  q[T] = sum;
}
KERNEL(warp_without_syncwarp) {
  __shared__ int s[32];
  s[T] = p[T] + T;  // warp_without_syncwarp: shared race
  q[T] = s[T ^ k];  // warp_without_syncwarp: also
}
KERNEL(syncwarp_between_warps) {
  __shared__ int s[64];
  s[T] = T;  // syncwarp_between_warps: shared race
  __syncwarp();
  q[T] = s[63 - T];  // syncwarp_between_warps: also
}
KERNEL(syncwarp_of_halves) {
  __shared__ int s[32];
  s[T] = T;  // syncwarp_of_halves: shared race
  __syncwarp(T < 16 ? 0xffff : 0xffff0000);
  q[T] = s[31 - T];  // syncwarp_of_halves: also
}
KERNEL(two_writers) {
  __shared__ int s[32];
  s[T % 32] = T;  // two_writers: shared race
  __syncthreads();
  q[T] = s[T % 32];
}
KERNEL(histogram_cleared_too_late) {
  __shared__ int bins[64];
  bins[T] = 0;                   // histogram_cleared_too_late: shared race
  atomicAdd(&bins[63 - T], 1);  // histogram_cleared_too_late: also
  __syncthreads();
  q[T] = bins[T];
}
KERNEL(byte_under_word) {
  __shared__ int s[2];
  if (T == 0) s[0] = p[0] + 5;                        // byte_under_word: shared race
  if (T == 32) reinterpret_cast<char *>(s)[k] = 1;  // byte_under_word: also
  __syncthreads();
  q[T] = s[0];
}

// Races in global memory, and fences

KERNEL(global_counter) { p[0] += 1; }  // global_counter: global race
KERNEL(stencil_in_place) {
  int i = blockIdx.x * blockDim.x + T;
  int left = i ? p[i - 1] : 0;  // stencil_in_place: global race
  __syncthreads();
  p[i] = left + 1;  // stencil_in_place: also
}
KERNEL(variable_counter) { table[0] += k; }  // variable_counter: global race
KERNEL(block_atomic_across_blocks) { atomicAdd_block(p, 1); }  // block_atomic_across_blocks: global race

template <int Fence> __device__ void sum_in_last_block(int *p, int *q) {
  q[blockIdx.x] = 1 + blockIdx.x;  // no_fence, block_fence_only, fence_after_flag: global race
  if (Fence == 1) __threadfence_block();
  if (Fence == 2) __threadfence();
  const bool is_last = atomicAdd(p, 1) == gridDim.x - 1;
  if (Fence == 3) __threadfence();
  if (!is_last) return;
  for (int i = 0; i < gridDim.x; i++) p[1] += q[i];  // no_fence, block_fence_only, fence_after_flag: also
  p[0] = 0;
}
KERNEL(no_fence) { sum_in_last_block<0>(p, q); }
KERNEL(block_fence_only) { sum_in_last_block<1>(p, q); }
KERNEL(fence_after_flag) { sum_in_last_block<3>(p, q); }

template <bool Fenced> __device__ void add_under_lock(int *p) {
  while (atomicCAS(p, 0, 1) != 0) continue;
  if (Fenced) __threadfence();
  p[1] += 1;  // lock_without_fence: global race
  if (Fenced) __threadfence();
  atomicExch(p, 0);
}
KERNEL(lock_without_fence) { add_under_lock<false>(p); }

// Streams

KERNEL(produce) { q[T] = T + k; }  // two_streams, copy_too_soon, wrong_event, fill_while_running: stream race
KERNEL(consume) { p[T] = q[T]; }   // two_streams, wrong_event: also

KERNEL(failed_assertion) { assert(T != 3); }

// Right code

KERNEL(last_block_sums) { sum_in_last_block<2>(p, q); }  // last_block_sums: right
KERNEL(lock_with_fences) { add_under_lock<true>(p); }    // lock_with_fences: right
KERNEL(early_return) {                                   // early_return: right
  __shared__ int s[64];
  if (T >= 40 * k) return;
  s[T] = T;
  __syncthreads();
  q[T] = s[39 - T];
}
KERNEL(same_value) {  // same_value: right
  __shared__ int s;
  s = k;
  q[0] = s;
}
KERNEL(neighbouring_bytes) {  // neighbouring_bytes: right
  __shared__ char s[64];
  s[T] = T;
  reinterpret_cast<char *>(q)[blockIdx.x * 64 + T] = s[T];
}
KERNEL(guarded_load) {  // guarded_load: right
  __shared__ int s;
  if (T == 0) s = p[0];
  q[T] = T == k - 1 ? s : 0;
}
KERNEL(three_bytes) {  // three_bytes: right
  const char *last = reinterpret_cast<const char *>(q);
  p[0] = last[0] + last[1] + last[2];
}
KERNEL(compare_and_swap_loop) {  // compare_and_swap_loop: right
  int seen = *p, guess;
  do {
    guess = seen;
    seen = atomicCAS(p, guess, guess + 2);
  } while (seen != guess);
}
KERNEL(warp_reduction) {  // warp_reduction: right
  __shared__ int s[32];
  s[T] = T;
  for (int step = 16; step; step /= 2) {
    __syncwarp();
    if (T < step) s[T] += s[T + step];
  }
  if (T == 0) q[0] = s[0];
}
KERNEL(tiles) {  // tiles: right
  __shared__ int s[64];
  s[T] = T;
  cg::tiled_partition<8>(cg::this_thread_block()).sync();
  q[T] = s[T ^ 7];
}
KERNEL(syncwarp_on_both_sides) {  // syncwarp_on_both_sides: right
  __shared__ int s[32];
  if (T % 2) {
    s[T] = p[T];
    __syncwarp();
    q[T] = s[T - 1];
  } else {
    s[T] = 3;
    __syncwarp();
    atomicAdd(p + 100, s[T + 1]);
  }
  __syncthreads();
}
KERNEL(named_barrier) {  // named_barrier: right
  __shared__ int s[32];
  if (T < 32) {
    s[T] = T;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    q[T] = s[T - 32];
  }
}
KERNEL(grid_barrier) {  // grid_barrier: right
  q[blockIdx.x * 32 + T] = T;
  cg::this_grid().sync();
  p[blockIdx.x * 32 + T] = q[(blockIdx.x * 32 + T + 32) % 64];
}
KERNEL(heap_reuse) {  // heap_reuse: right
  for (int size = 1; size < 400; size += 99) {
    int *own = new int[size];
    own[size - k] = T;
    q[T] = own[size - 1];
    delete[] own;
  }
}
struct Padded {
  char small;
  double large;
};
KERNEL(padding) {  // padding: right
  Padded *all = reinterpret_cast<Padded *>(q);
  all[0].small = 1;
  all[0].large = 2;
  Padded copy = all[k - 1];
  copy.large++;
  all[1] = copy;
}

using Kernel = void(int *, int *, int);

struct Case {
  const char *name;
  Kernel *kernel;
  int blocks, threads;
};

#define CASE(name, blocks, threads) {#name, name, blocks, threads}
const Case simple_cases[] = {
    CASE(write_past_end, 4, 256), CASE(read_past_end, 1, 32), CASE(read_before_start, 1, 32),
    CASE(write_far_away, 1, 32), CASE(null_pointer, 1, 32), CASE(atomic_past_end, 1, 1),
    CASE(byte_past_end, 1, 1), CASE(memcpy_past_end, 1, 1), CASE(asm_past_end, 1, 1),
    CASE(variable_past_end, 1, 1), CASE(constant_past_end, 1, 1), CASE(inlined_past_end, 1, 1),
    CASE(misaligned_vector, 1, 1), CASE(misaligned_word, 1, 1), CASE(misaligned_shared, 1, 1),
    CASE(shared_past_end, 1, 32), CASE(shared_into_neighbour, 1, 32), CASE(shared_before_start, 1, 32),
    CASE(local_write_past_end, 1, 1), CASE(local_loop_too_long, 1, 1), CASE(local_in_callee, 1, 1),
    CASE(unset_global, 1, 128), CASE(unset_member, 1, 32), CASE(unset_accumulator, 1, 32),
    CASE(unset_counter, 1, 32), CASE(unset_shared, 1, 32), CASE(barrier_in_half_a_warp, 1, 64),
    CASE(barrier_in_one_warp, 1, 64), CASE(barrier_in_uneven_loop, 1, 64), CASE(barrier_on_both_sides, 1, 32),
    CASE(mask_without_caller, 1, 32), CASE(shuffle_without_caller, 1, 32), CASE(mask_names_absent_lanes, 1, 32),
    CASE(shared_counter, 1, 128), CASE(read_too_soon, 1, 128), CASE(broadcast_too_soon, 1, 128),
    CASE(tile_reused_too_soon, 1, 64), CASE(warp_without_syncwarp, 1, 32), CASE(syncwarp_between_warps, 1, 64),
    CASE(syncwarp_of_halves, 1, 32), CASE(two_writers, 1, 64), CASE(histogram_cleared_too_late, 1, 64),
    CASE(byte_under_word, 1, 64), CASE(global_counter, 2, 1), CASE(stencil_in_place, 2, 64),
    CASE(variable_counter, 2, 1), CASE(block_atomic_across_blocks, 2, 1), CASE(no_fence, 4, 1),
    CASE(block_fence_only, 4, 1), CASE(fence_after_flag, 4, 1), CASE(lock_without_fence, 4, 1),
    CASE(last_block_sums, 4, 1), CASE(lock_with_fences, 4, 32), CASE(early_return, 1, 64),
    CASE(same_value, 2, 64), CASE(neighbouring_bytes, 2, 64), CASE(guarded_load, 1, 64),
    CASE(compare_and_swap_loop, 2, 64), CASE(warp_reduction, 1, 32), CASE(tiles, 1, 64),
    CASE(syncwarp_on_both_sides, 1, 32), CASE(named_barrier, 1, 64), CASE(padding, 1, 1),
    CASE(heap_past_end, 1, 1), CASE(heap_use_after_free, 1, 1), CASE(heap_leak, 1, 1), CASE(heap_reuse, 1, 64),
    CASE(failed_assertion, 1, 8)};

const char *wanted;
bool is(const char *name) { return std::strcmp(wanted, name) == 0; }

void use_memory(int *p, int *q) {
  int on_host[32] = {}, *other = nullptr;
  if (is("host_pointer")) host_pointer<<<1, 32>>>(p, on_host, 1);
  if (is("dynamic_too_small")) dynamic_too_small<<<1, 64, 64>>>(p, q, 1);
  if (is("unset_after_short_copy")) {
    cudaMemcpy(q, on_host, 32, cudaMemcpyHostToDevice);
    unset_after_short_copy<<<1, 32>>>(p, q, 1);
  }
  if (is("vector_over_end") || is("three_bytes")) {
    cudaMalloc(&other, is("three_bytes") ? 3 : 28);
    cudaMemset(other, 0, is("three_bytes") ? 3 : 28);
    if (is("three_bytes")) three_bytes<<<1, 1>>>(p, other, 1);
    if (is("vector_over_end")) vector_over_end<<<1, 1>>>(other, q, 1);
    cudaFree(other);
  }
  if (is("managed_past_end")) {
    cudaMallocManaged(&other, 40);
    managed_past_end<<<1, 1>>>(p, other, 1);
    cudaFree(other);
  }
  if (is("pooled_past_end")) {
    cudaMallocAsync(&other, 40, 0);
    pooled_past_end<<<1, 1>>>(p, other, 1);
    cudaFreeAsync(other, 0);
  }
  if (is("use_after_free")) {
    cudaMalloc(&other, 4000);
    cudaFree(other);  // use_after_free: also
    use_after_free<<<1, 32>>>(p, other, 1);
  }
  if (is("use_after_free_async")) {
    cudaMallocAsync(&other, 4000, 0);
    cudaFreeAsync(other, 0);  // use_after_free_async: also
    use_after_free_async<<<1, 32>>>(p, other, 1);
  }
  for (int size = 4000; is("pool_reuse") && size > 3000; size -= 400) {  // pool_reuse: right
    cudaMallocAsync(&other, size, 0);
    produce<<<1, size / 4>>>(p, other, size);
    cudaFreeAsync(other, 0);
  }
  if (is("leak")) cudaMalloc(&other, 100);                 // leak: leak
  if (is("managed_leak")) cudaMallocManaged(&other, 100);  // managed_leak: leak
  if (is("leak_at_reset")) {
    cudaMalloc(&other, 100);  // leak_at_reset: leak
    cudaDeviceReset();
    exit(0);
  }
  if (is("double_free")) {
    cudaMalloc(&other, 100);
    cudaFree(other);
    cudaFree(other);  // double_free: call
  }
  if (is("fill_past_end")) cudaMemset(p, 0, 4004);      // fill_past_end: call
  if (is("block_too_large")) produce<<<1, 2048>>>(p, q, 1);  // block_too_large: call
}

void use_streams(int *p, int *q) {
  cudaStream_t first, second;
  cudaEvent_t event;
  int on_host[32];
  cudaStreamCreateWithFlags(&first, is("blocking_stream") ? cudaStreamDefault : cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaMemset(q, 0, 4000);
  cudaDeviceSynchronize();
  if (is("wrong_event")) cudaEventRecord(event, first);
  produce<<<1, 32, 0, first>>>(p, q, 1);
  if (is("right_event")) cudaEventRecord(event, first);  // right_event: right
  if (is("host_waits")) cudaStreamSynchronize(first);    // host_waits: right
  if (is("wrong_event") || is("right_event")) cudaStreamWaitEvent(second, event);
  if (is("copy_too_soon") || is("blocking_stream")) {      // blocking_stream: right
    cudaMemcpy(on_host, q, 128, cudaMemcpyDeviceToHost);  // copy_too_soon: also
  } else if (is("fill_while_running")) {
    cudaMemsetAsync(q, 0, 128, second);  // fill_while_running: also
  } else {
    consume<<<1, 32, 0, second>>>(p, q, 1);
  }
}

int main(int, char **arguments) {
  wanted = arguments[1];
  int *p, *q, k = 1;
  cudaMalloc(&p, 4000);
  cudaMalloc(&q, 4000);
  cudaMemset(p, 0, 4000);
  for (const Case &each : simple_cases) {
    if (is(each.name)) each.kernel<<<each.blocks, each.threads>>>(p, q, k);
  }
  if (is("never_waited_for")) {
    never_waited_for<<<1, 1>>>(p, q, 1);
    return 0;
  }
  void *pointers[] = {&p, &q, &k};
  if (is("grid_barrier")) cudaLaunchCooperativeKernel(reinterpret_cast<void *>(grid_barrier), 2, 32, pointers);
  use_memory(p, q);
  for (const char *name : {"two_streams", "wrong_event", "copy_too_soon", "fill_while_running", "right_event", "host_waits", "blocking_stream"}) {
    if (is(name)) use_streams(p, q);
  }
  cudaDeviceSynchronize();  // failed_assertion: call
  cudaFree(p);
  cudaFree(q);
}
