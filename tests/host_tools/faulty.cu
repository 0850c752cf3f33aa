// Uses the GPU from two threads, and then makes the mistake that its argument names.
#include <climits>
#include <cstdio>
#include <string>
#include <thread>

__managed__ int step = 3;
__global__ void add(int *total) { atomicAdd(total, step); }

int table[4], unguarded;

static size_t initialized_once() {
  static std::string text(100, 'x');
  return text.size();
}

int main(int count, char **arguments) {
  const std::string mistake = arguments[1];
  int *total, result;
  cudaMalloc(&total, sizeof *total), cudaMemset(total, 0, sizeof *total);
  const auto work = [&] {
    initialized_once();
    if (mistake == "race") unguarded++;
  };
  std::thread other([&] { work(), add<<<1, 1>>>(total); });
  work();
  other.join();
  add<<<1, 1>>>(total);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  if (mistake == "overrun") result += table[count + 2];
  if (mistake == "mismatch") free(new int[count]);
  for (int round = 0; round < 3 && mistake == "leak"; round++) std::printf("%p\n", new int[20]);
  if (mistake == "overflow") result += INT_MAX - count;
  std::printf("%d\n", result);
}
