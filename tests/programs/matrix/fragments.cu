// Every fragment type of mma.h: its size, where its elements lie, and a product of each kind.
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;
namespace packed = experimental::precision;

constexpr int capacity = 1024;
__device__ unsigned long long digests[32];

template <class Value> __device__ void absorb(Value value) {
  digests[threadIdx.x] = digests[threadIdx.x] * 1000003 + (long long)(float)value;
}

template <class Fragment> __device__ void absorb_all(const Fragment &fragment) {
  absorb(Fragment::num_elements + 100 * sizeof fragment + 10000 * alignof(Fragment));
  for (int n = 0; n < Fragment::num_storage_elements; n++) absorb(fragment.x[n]);
}

template <class Value> __device__ void fill(Value *values, int seed) {
  for (int n = threadIdx.x; n < capacity; n += 32) values[n] = Value(float((n * seed + n / 7) % 5));
  __syncwarp();
}

enum Kind { plain, saturated, exclusive_or, logical_and };

template <int M, int N, int K, class Factor, class Result, class Sum, class LayoutA, class LayoutB, Kind kind>
__global__ void multiply() {
  using A = fragment<matrix_a, M, N, K, Factor, LayoutA>;
  __shared__ __align__(32) typename A::storage_element_type factors[capacity];
  __shared__ __align__(32) Sum sums[capacity];
  __shared__ __align__(32) Result products[capacity];
  fill(factors, 3), fill(sums, 11), fill(products, 1);
  A a;
  fragment<matrix_b, M, N, K, Factor, LayoutB> b;
  fragment<accumulator, M, N, K, Sum> c;
  fragment<accumulator, M, N, K, Result> d;
  const unsigned stride = K > 16 ? 256 : 32;
  load_matrix_sync(a, factors, stride);
  load_matrix_sync(b, factors, stride);
  load_matrix_sync(c, sums, 32, mem_col_major);
  if constexpr (kind == plain) mma_sync(d, a, b, c);
  if constexpr (kind == saturated) mma_sync(d, a, b, c, true);
  if constexpr (kind == exclusive_or) bmma_sync(d, a, b, c);
  if constexpr (kind == logical_and) bmma_sync(d, a, b, c, experimental::bmmaBitOpAND);
  store_matrix_sync(products, d, 32, mem_row_major);
  __syncwarp();
  absorb_all(a), absorb_all(b), absorb_all(c), absorb_all(d);
  for (int n = threadIdx.x; n < capacity; n += 32) absorb(products[n]);
  fill_fragment(a, 3);
  absorb_all(a);
  absorb(1024 * __float_to_tf32(1 + threadIdx.x / 4096.f));
}

template <int M, int N, int K, class Factor, class Result, Kind kind = plain, class Sum = Result,
          class LayoutA = row_major, class LayoutB = col_major>
void test(const char *label) {
  unsigned long long lanes[32] = {}, digest = 0;
  cudaMemcpyToSymbol(digests, lanes, sizeof lanes);
  multiply<M, N, K, Factor, Result, Sum, LayoutA, LayoutB, kind><<<1, 32>>>();
  cudaMemcpyFromSymbol(lanes, digests, sizeof lanes);
  for (unsigned long long lane : lanes) digest = digest * 31 + lane;
  printf("%dx%dx%d %s: %016llx %s\n", M, N, K, label, digest, cudaGetErrorName(cudaGetLastError()));
}

template <int M, int N> void test_shape() {
  test<M, N, 16, half, half>("half");
  test<M, N, 16, half, float, plain, float, col_major, col_major>("half to float");
  test<M, N, 16, half, float, plain, half, row_major, row_major>("half and half to float");
  test<M, N, 16, half, half, plain, float, col_major, row_major>("half and float to half");
  test<M, N, 16, nv_bfloat16, float>("bfloat16");
  test<M, N, 16, signed char, int, saturated>("signed bytes");
  test<M, N, 16, unsigned char, int, plain, int, col_major, row_major>("unsigned bytes");
}

int main() {
  test_shape<16, 16>();
  test_shape<32, 8>();
  test_shape<8, 32>();
  test<16, 16, 8, precision::tf32, float, plain, float, col_major, row_major>("tf32");
  test<8, 8, 4, double, double, plain, double, col_major, row_major>("double");
  test<8, 8, 32, packed::s4, int, saturated>("s4");
  test<8, 8, 32, packed::u4, int>("u4");
  test<8, 8, 128, packed::b1, int, exclusive_or>("xor");
  test<8, 8, 128, packed::b1, int, logical_and>("and");
}
