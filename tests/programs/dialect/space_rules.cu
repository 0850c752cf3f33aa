// flags: --extended-lambda --expt-relaxed-constexpr
// The front end's rules for execution spaces, memories and lambdas. Each line begins with a rule's name.
#include <array>
#include <cstddef>
#include <cstdio>
#include <string>
#include <type_traits>
#include <vector>

template <class Function> __global__ void call(Function function) { function(); }
#define RUN(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__), cudaDeviceSynchronize()

struct Picker {
  __device__ char operator()(int) const { return 1; }
  long operator()(double) const { return 2; }
};
__global__ void overloads(int seen_by_host) {
  printf("overloads: %d %d %d\n", seen_by_host, int(sizeof(Picker()(1.0))),
         int(std::is_invocable<Picker, int>()));
}

struct Plain {
  int value;
  __device__ Plain() = default;
  __host__ Plain(const Plain &) = default;
};
struct Listed {
  virtual ~Listed() = default;
  std::vector<std::string> names{"one"};
};
__global__ void defaulted_members(Plain given, int count) {
  Plain copy = given;
  printf("defaulted_members: %d %d\n", copy.value, count);
}

struct Lane {
  __device__ int index();
  friend int doubled(Lane);
};
int Lane::index() {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  __syncthreads();
  return lane + 5;
}
__device__ int doubled(Lane lane) { return 2 * lane.index(); }
__host__ __device__ int both(int);
int both(int value) { return value + 1; }
template <class Value> __device__ int secret_of(Value);
template <class Value> class Vault {
  template <class Other> friend int secret_of(Other);
  Value secret = 4;
};
template <class Value> __device__ int secret_of(Value vault) { return vault.secret + threadIdx.x; }
__global__ void redeclarations(int from_host) {
  printf("redeclarations: %d %d %d %d\n", doubled({}), both(1), from_host, secret_of(Vault<int>()));
}

__device__ constexpr int cube(int side) { return side * side * side; }

template <class Value> __device__ int kind(Value) { return 0; }
template <> int kind(char) { return 1 + threadIdx.x; }
template int kind(float);
template <class Value> int size(Value);
template <> __device__ int size(short) { return __syncthreads_count(1) + 1; }
__global__ void specializations() {
  printf("specializations: %d %d %d\n", kind('a'), kind(1.f), size(short(1)));
}

#ifdef __CUDA_ARCH__
__device__ int only_there(int value) { return value * 7; }
#endif
template <class Value> __global__ void device_bodies(Value value) {
  printf("device_bodies: %d\n", only_there(value));
}

struct Halves {
  int on_host() const { return 3; }
  __device__ int on_device() const { return 4; }
};
template <bool is_device, class Object> __host__ __device__ int half_of(Object object) {
  return is_device ? object.on_device() : object.on_host();
}
__global__ void crossing_calls(int from_host) {
  printf("crossing_calls: %d %d\n", from_host, half_of<true>(Halves()));
}

#pragma nv_exec_check_disable
template <class Object> __host__ __device__ int unchecked(Object object, bool wanted) {
  return wanted ? object.on_host() : 6;
}
__global__ void unchecked_calls(bool wanted) { printf("unchecked_calls: %d\n", unchecked(Halves(), wanted)); }

int counter = 8;
template <class Value> __device__ int never_used(Value) { return counter; }
inline __host__ __device__ float never_on_host(float value) {
  asm("add.f32 %0, %0, %0;" : "+f"(value));
  return value;
}
__global__ void unused_faults() { printf("unused_faults: %g\n", never_on_host(1.5f)); }

constexpr int checked(int index) { return index < 3 ? index : throw index; }
__global__ void constexpr_throw(std::array<int, 3> values, int index) {
  printf("constexpr_throw: %d %d\n", checked(index), values.at(index));
}

struct Annotated {
  __device__ int value;
};
__device__ int first(__shared__ const int *values) { return values[0]; }
__global__ void misplaced_memories(Annotated given) {
  __device__ __shared__ int tile[1];
  tile[0] = given.value;
  printf("misplaced_memories: %d\n", first(tile));
}

extern __constant__ int scales[2];
__device__ void store(int value) {
  extern __shared__ int slot;
  slot = value;
}
__global__ void extern_variables() {
  extern __shared__ int slot, dynamic[];
  store(scales[1] + 7);
  dynamic[0] = 1;
  __syncthreads();
  printf("extern_variables: %d %d\n", slot, dynamic[0]);
}

__device__ int constructions;
struct Counted {
  int value;
  __device__ Counted() { constructions++; }
};
__global__ void shared_objects() {
  __shared__ Counted cell;
  auto read = [=] { return cell.value; };
  cell.value = 9;
  printf("shared_objects: %d %d\n", constructions, read());
}

template <float (*function)(float)> __global__ void library_arguments() {
  printf("library_arguments: %g\n", function(16));
}

typedef struct surface surface;
struct texture {
  char texels[3];
};
const int warpSize = 32;
__global__ void yielding_names() { printf("yielding_names: %d\n", int(sizeof(texture[warpSize]))); }

struct Wide {
  char tag;
  long double values[2];
  std::max_align_t aligned;
  int last;
};
__global__ void long_double(double start, int count) {
  long double product = 0.5L;
  for (int index = 1; index < count; index++) product = product * start - index;
  printf("long_double: %d %d %g %d\n", int(sizeof(Wide)), int(alignof(Wide)), double(product),
         int(product < 0));
}

template <class Value> void lambda_names(Value value) {
#ifndef __CUDA_ARCH__
  [] { printf("lambda_names: host, "), fflush(stdout); }();
#endif
  auto launch = [=] {
#ifdef __CUDA_ARCH__
    [] {}();
#endif
    RUN(call, [=] __device__ { printf("first %d, ", value); });
    RUN(call, [=] __device__ { printf("second %d\n", value + 1); });
  };
  launch();
}

void lambda_traits() {
  auto plain = [] {};
  auto on_device = [] __device__ {};
  auto on_both = [] __host__ __device__ {};
  printf("lambda_traits: %d %d %d %d\n", __nv_is_extended_device_lambda_closure_type(decltype(plain)),
         __nv_is_extended_device_lambda_closure_type(decltype(on_device)),
         __nv_is_extended_device_lambda_closure_type(decltype(on_both)),
         __nv_is_extended_host_device_lambda_closure_type(decltype(on_both)));
}

int main(int count, char **) {
  RUN(overloads, sizeof(Picker()(1)));
  Plain plain;
  plain.value = 2;
  RUN(defaulted_members, plain, Listed().names.size());
  RUN(redeclarations, both(2));
  printf("device_constexpr: %d\n", cube(count + 2));
  RUN(specializations);
  RUN(device_bodies, 2);
  RUN(crossing_calls, half_of<false>(Halves()));
  RUN(unchecked_calls, false);
  RUN(unused_faults);
  RUN(constexpr_throw, {10, 20, 30}, 2);
  RUN(misplaced_memories, {11});
  const int given[] = {12, 13};
  cudaMemcpyToSymbol(scales, given, sizeof given);
  printf("extern_variables: %s\n", cudaGetErrorName(cudaGetLastError()));
  extern_variables<<<1, 1, 4>>>();
  RUN(shared_objects);
  RUN(library_arguments<sqrtf>);
  RUN(yielding_names);
  RUN(long_double, -4.0, 3);
  lambda_names(1);
  lambda_traits();
  return cudaGetLastError();
}
