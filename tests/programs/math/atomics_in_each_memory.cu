// Every atomic function, at each scope, on device, mapped and managed memory.
#include "../api/check.h"

constexpr int threads = 100;

template <class T> struct Integers {
  T least = 1000, most = 0, both = ~T(0), either = 0, odd = 0;
};

struct Cells {
  Integers<int> narrow;
  Integers<unsigned long long> wide;
  int sum = 0, difference = 0, swapped = 0, swapped_out = 0, winners = 0, taken = 0;
  unsigned up = 0, down = 0;
  float single = 0;
  double twice = 0;
};

#define KERNEL(name, scope)                                                             \
  template <class T> __device__ void name##_integers(Integers<T> &cells, T id) {        \
    atomicMin##scope(&cells.least, id + 7), atomicMax##scope(&cells.most, id);          \
    atomicAnd##scope(&cells.both, ~id), atomicOr##scope(&cells.either, id);             \
    atomicXor##scope(&cells.odd, id);                                                   \
  }                                                                                     \
  __global__ void name(Cells *cells) {                                                  \
    const int id = threadIdx.x + 1;                                                     \
    name##_integers(cells->narrow, id);                                                 \
    name##_integers(cells->wide, id * 0x100000001ull);                                  \
    atomicAdd##scope(&cells->sum, id), atomicSub##scope(&cells->difference, id);        \
    atomicAdd##scope(&cells->swapped_out, atomicExch##scope(&cells->swapped, id));      \
    atomicAdd##scope(&cells->winners, atomicCAS##scope(&cells->taken, 0, id) == 0);     \
    atomicInc##scope(&cells->up, 6), atomicDec##scope(&cells->down, 6);                 \
    atomicAdd##scope(&cells->single, 0.5f), atomicAdd##scope(&cells->twice, 0.25 * id); \
  }
KERNEL(in_block, _block)
KERNEL(in_device, )
KERNEL(in_system, _system)

int main() {
  Cells *places[3];
  OK(cudaMalloc(places, sizeof(Cells)));
  OK(cudaHostAlloc(places + 1, sizeof(Cells), cudaHostAllocMapped));
  OK(cudaMallocManaged(places + 2, sizeof(Cells)));
  for (Cells *place : places) {
    for (const auto kernel : {in_block, in_device, in_system}) {
      Cells cells;
      OK(cudaMemcpy(place, &cells, sizeof cells, cudaMemcpyDefault));
      kernel<<<1, threads>>>(place);
      OK(cudaDeviceSynchronize());
      OK(cudaMemcpy(&cells, place, sizeof cells, cudaMemcpyDefault));
      const auto &[narrow, wide] = std::pair(cells.narrow, cells.wide);
      EXPECT(narrow.least == 8 && narrow.most == 100 && narrow.both == ~127 && narrow.either == 127);
      EXPECT(wide.least == 1000 && wide.most == 0x6400000064 && wide.both == ~0x7f0000007full);
      EXPECT(wide.either == 0x7f0000007f && wide.odd == 0x6400000064 && narrow.odd == 100);
      EXPECT(cells.sum == 5050 && cells.difference == -5050 && cells.swapped + cells.swapped_out == 5050);
      EXPECT(cells.winners == 1 && cells.up == 2 && cells.down == 5);
      EXPECT(cells.single == 50 && cells.twice == 1262.5);
    }
  }
  puts("done");
}
