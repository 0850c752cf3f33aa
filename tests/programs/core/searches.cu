// Loops that leave at the first match, including next to the end of mapped memory.
#include "../api/check.h"

__global__ void bounded(const int *values, int count, int *found) {
  int wanted = threadIdx.x * 9, place = -1;
  for (int i = threadIdx.x % 11; i < count; i++) {
    if (values[i] >= wanted) {
      place = i;
      break;
    }
  }
  found[threadIdx.x] = place;
}

__global__ void unbounded(const int *values, int first, int *found) {
  long i = first + int(threadIdx.x);
  while (values[i] != 0) i++;
  found[threadIdx.x] = i;
}

int main() {
  constexpr int threads = 256, size = 1 << 19;
  int *values = upload(counting(size, 1 - size)), *found = upload(Ints(threads)), *rising = upload(counting(2100));
  for (const int count : {0, 1, 8, 9, 1023, 2100}) {
    Ints wanted(threads);
    for (int id = 0; id < threads; id++) wanted[id] = id * 9 < count ? id * 9 : -1;
    bounded<<<1, threads>>>(rising, count, found);
    EXPECT(fetch(found, threads) == wanted);
  }
  for (const int first : {-2000, 2000 - threads}) {
    unbounded<<<1, threads>>>(values + size - 2000, first, found);
    EXPECT(fetch(found, threads) == Ints(threads, 1999));
  }
  puts("done");
}
