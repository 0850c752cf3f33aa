// Prints the host memory of a program that only holds a context, and the cost of a launch.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>

__global__ void nothing(int) {}

template <class Action> double median_microseconds(Action action) {
  constexpr int batch = 500;
  double times[41];
  for (double &time : times) {
    const auto start = std::chrono::steady_clock::now();
    for (int count = 0; count < batch; count++) action();
    time =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count() / batch;
    cudaDeviceSynchronize();
  }
  std::sort(times, times + 41);
  return times[20];
}

int main() {
  if (cudaFree(nullptr)) return 1;
  std::ifstream status("/proc/self/status");
  for (std::string line; getline(status, line);) {
    if (line.rfind("VmRSS", 0) == 0) printf("idle %s\n", line.c_str());
  }
  printf("launch: %.2f us\n", median_microseconds([] { nothing<<<1, 1>>>(0); }));
  printf("launch and wait: %.2f us\n",
         median_microseconds([] { nothing<<<1, 1>>>(0), cudaDeviceSynchronize(); }));
  return cudaGetLastError();
}
