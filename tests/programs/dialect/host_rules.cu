// flags: -std=c++17 -Xcompiler -mpopcnt,-pthread,-fipa-pta -DM_E=2
// The front end's rules for host code, which is as under g++. Each line begins with a rule's name.
#include <immintrin.h>

#include <cstdio>
#include <string>

struct Macros {
  int is_gcc = 0, is_clang = 0, has_popcnt = 0, is_threaded = 0, is_strict = 0;
  int digits = __LDBL_MANT_DIG__, has_word_order = __FLOAT_WORD_ORDER__;
  double e = M_E;

  __host__ __device__ void show(const char *end) {
#if __GNUC__ > 4
    is_gcc = 1;
#endif
#if defined(__clang__) || defined(__CUDA__)
    is_clang = 1;
#endif
#ifdef __POPCNT__
    has_popcnt = 1;
#endif
#ifdef _REENTRANT
    is_threaded = 1;
#endif
#ifdef __STRICT_ANSI__
    is_strict = 1;
#endif
    printf("host_macros: %d %d %d %d %d %d %d %.2f%s", is_gcc, is_clang, has_popcnt, is_threaded, is_strict,
           digits, has_word_order, e, end);
  }
};
__global__ void show_macros() { Macros().show(" on the device\n"); }

int drawn = 0;
int draw() { return ++drawn; }
struct Two {
  int first, second;
  Two(int first, int second) : first(first), second(second) {}
  int operator-(const Two &other) const { return first - other.first; }
  int with(int left, int right) const { return 10 * left + right; }
};
__global__ void show_order(int first, int second) { printf(" %d%d\n", first, second); }

template <class Value> void variable_arrays(int count, Value value) {
  Value numbers[count] = {value, 2}, grid[count][count] = {{0}};
  char text[count + 2] = "ab";
  printf("variable_arrays: %d %d %d %d %s\n", numbers[0], numbers[1], numbers[2], grid[2][2], text);
}

template <class Value> typename std::enable_if<std::is_integral<Value>::value, int>::type named(Value) {
  return 5;
}
template int named(long);
extern "C" int _Z5namedIlENSt9enable_ifIXsrSt11is_integralIT_E5valueEiE4typeES2_(long);

#pragma GCC push_options
#pragma GCC target("sse4.1")
int largest(int first, int second) {
  return _mm_cvtsi128_si32(_mm_max_epi32(_mm_set1_epi32(first), _mm_set1_epi32(second)));
}
#pragma GCC pop_options

int count_of(int count, ...) { return count; }
typedef int Lanes __attribute__((vector_size(16)));

namespace space {
template <class Value> __host__ __device__ Value sum(Value);
}
template <class Value> __host__ __device__ Value space::sum(Value first, Value second) {
  return first + second;
}

template <int Flags, class = void> struct Flagged {
  static constexpr int value = 1;
};
template <int Flags> struct Flagged<Flags, std::enable_if_t<Flags & 8>> {
  static constexpr int value = 2;
};

extern const int long_table[20000] = {1, 2, 3};

int through_registers() {
  constexpr int given = 5;
  int found;
  asm("mov %%ebx, %0" : "=r"(found) : "b"(given));
  return found;
}

main(unsigned count, char **) {
  printf("odd_main: %d\n", count);
  Macros().show(" on the host\n");
  show_macros<<<1, 1>>>();
  cudaDeviceSynchronize();
  const Two called(draw(), draw()), listed{draw(), draw()};
  printf("argument_order: %d%d %d%d %d", called.first, called.second, listed.first, listed.second,
         called.with(draw(), draw()));
  printf(" %d", draw() - (draw(), draw()));
  printf(" %d", Two(draw(), 0) - Two(draw(), 0));
  fflush(stdout);
  show_order<<<1, 1>>>(draw(), draw());
  cudaDeviceSynchronize();
  variable_arrays(count + 2, 7);
  printf("variadic_objects: %d\n", count_of(1, std::string("passed by address")));
  printf("template_symbols: %d\n", _Z5namedIlENSt9enable_ifIXsrSt11is_integralIT_E5valueEiE4typeES2_(0));
  printf("target_pragmas: %d\n", largest(count, 6));
  const Lanes low = {1, 2, 3, 4}, high = {5, 6, 7, 8}, order = {6, 0, 9, 3};
  printf("shuffles: %d %d\n", __builtin_shuffle(low, order)[0], __builtin_shuffle(low, high, order)[0]);
  printf("qualified_overload: %d\n", space::sum(3, 4));
  printf("boolean_arguments: %d %d\n", Flagged<4>::value, Flagged<12>::value);
  printf("host_constraints: %d\n", through_registers());
  printf("host_tables: %d\n", long_table[count]);
}
