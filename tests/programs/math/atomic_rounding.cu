// Each atomic addition rounds by itself. With equal terms, every order gives the same sums.
#include <algorithm>
#include <cstdio>
#include <vector>

constexpr int blocks = 3, threads = 333;

__host__ __device__ bool takes_part(int thread) { return thread % 7 != 0; }

template <class Real> __global__ void add(Real *sums, Real *seen, Real term) {
  __shared__ Real own;
  if (threadIdx.x == 0) own = 0;
  __syncthreads();
  if (takes_part(threadIdx.x)) {
    seen[blockIdx.x * threads + threadIdx.x] = atomicAdd(sums, term);
    atomicAdd_system(sums + 1, term);
    atomicAdd(&own, term);
  }
  __syncthreads();
  if (threadIdx.x == 0) sums[2 + blockIdx.x] = own;
}

template <class Real> void check(const char *name, Real term) {
  Real *sums, *seen;
  cudaMallocManaged(&sums, (2 + blocks) * sizeof(Real));
  cudaMallocManaged(&seen, blocks * threads * sizeof(Real));
  sums[0] = sums[1] = 0;
  add<<<blocks, threads>>>(sums, seen, term);
  cudaDeviceSynchronize();
  std::vector<Real> found, partial = {0};
  for (int index = 0; index < blocks * threads; index++) {
    if (!takes_part(index % threads)) continue;
    found.push_back(seen[index]);
    partial.push_back(partial.back() + term);
  }
  std::sort(found.begin(), found.end());
  std::printf("%s: device %d, system %d, shared %d, earlier values %d\n", name, sums[0] == partial.back(),
              sums[1] == partial.back(), sums[2] == partial[found.size() / blocks],
              std::equal(found.begin(), found.end(), partial.begin()));
  cudaFree(sums);
  cudaFree(seen);
}

int main() {
  check("float", 0.1f);
  check("double", 0.1);
}
