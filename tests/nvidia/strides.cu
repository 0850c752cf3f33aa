// Runs loops of unknown steps on the GPU and on the host, up to the ends of their counters' ranges.
// Prints how many cases it ran, and each that differs.
#include <cstdio>
#include <limits>
#include <type_traits>
#include <vector>

constexpr int table_size = 64, most_rounds = 70;
using Entry = unsigned short;

template <class T> struct Case {
  T start, step, bound;
  unsigned long long result;
};

enum Form { below, up_to, at_least_once, twice };

template <class T, Form F> __host__ __device__ bool goes_on(T counter, T bound) {
  return F == up_to ? counter <= bound : counter < bound;
}

// The result depends on the order of the rounds, and on the counter's last value.
template <class T, Form F> __host__ __device__ unsigned long long walk(Case<T> given, const Entry *table) {
  unsigned older = 1, newer = 2;
  T i = given.start;
  if (F == at_least_once || goes_on<T, F>(i, given.bound)) {
    do {
      const unsigned next = older * 31 + table[i & (table_size - 1)];
      older = newer, newer = next, i += given.step;
    } while (goes_on<T, F>(i, given.bound));
  }
  if (F == twice) {
    for (T j = given.start; j < given.bound; j += given.step) older = older * 7 + table[j & (table_size - 1)];
  }
  return (older * 1000003ull + newer) * 1000003 + i;
}

template <class T, Form F> __global__ void walk_all(Case<T> *cases, int count, const Entry *table) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  if (own < count) cases[own].result = walk<T, F>(cases[own], table);
}

// Whether the loop ends soon, and no signed counter overflows.
template <class T, Form F> bool is_valid(Case<T> given) {
  T i = given.start;
  for (int round = 0; round < most_rounds; round++) {
    if ((round || F != at_least_once) && !goes_on<T, F>(i, given.bound)) return true;
    if (__builtin_add_overflow(i, given.step, &i) && std::is_signed_v<T>) return false;
  }
  return false;
}

template <class T, Form F> void check(const Entry *table) {
  using Bits = std::make_unsigned_t<T>;
  const Bits top = Bits(-1) / 2 + 1,
             edges[] = {0, top / 4, top / 3, top / 2, top, top / 3 * 2, top + top / 2};
  std::vector<T> values;
  for (const Bits edge : edges) {
    for (const int distance : {-9, -1, 0, 1, 3, 12}) values.push_back(edge + distance);
  }
  Case<T> *cases;
  cudaMallocManaged(&cases, values.size() * values.size() * values.size() * sizeof *cases);
  int count = 0;
  for (const T start : values) {
    for (const T step : values) {
      for (const T bound : values) count += is_valid<T, F>(cases[count] = {start, step, bound});
    }
  }
  walk_all<T, F><<<(count + 127) / 128, 128>>>(cases, count, table);
  cudaDeviceSynchronize();
  printf("%d\n", count);
  for (const Case<T> *each = cases; each < cases + count; each++) {
    if (each->result != walk<T, F>(*each, table))
      printf("wrong: %lld %lld %lld\n", (long long)each->start, (long long)each->step,
             (long long)each->bound);
  }
  cudaFree(cases);
}

template <class... T> void check_forms(const Entry *table) {
  ((check<T, below>(table), check<T, up_to>(table), check<T, at_least_once>(table), check<T, twice>(table)),
   ...);
}

int main() {
  Entry *table;
  cudaMallocManaged(&table, table_size * sizeof *table);
  for (unsigned i = 0; i < table_size; i++) table[i] = i * 2654435761u;
  check_forms<int, unsigned, long long, unsigned long long>(table);
}
