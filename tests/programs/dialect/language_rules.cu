// The front end's rules for templates, expressions, constants and spellings. Each line begins with a rule's
// name.
#include <cstdio>
#include <memory>

template <class Value> struct Base {
  __device__ Value twice(Value value) { return 2 * value; }
  template <int Step> __device__ Value stepped(Value value) const { return value + Step; }
  __device__ Value plain() const { return 5; }
};
template <class Value> struct Derived : Base<Value> {
  __device__ Value run(Value value) { return twice(value); }
};
template <class Allocator> using Doubles = typename std::allocator_traits<Allocator>::rebind_alloc<double>;
template <int Count> __device__ int shadowing() {
  int sum = Count;
  {
    const int Count = 20;
    sum += Count;
  }
  return sum;
}
template <class Value> __device__ int offset(Value value, int by);
template <class Value> __device__ int offset(Value value, int by = 4) { return value + by; }
template <class Value> static __device__ __forceinline__ Value next(Value value) { return value + 1; }
template static __device__ __forceinline__ int next(int);
struct Repeated {
  int value;
  __device__ Repeated::Repeated(int value) : value(value) {}
};
struct alignas(2) Loose {
  int value;
};

struct Queue;
__device__ int rank(long) { return 1; }
template <int Scale> __device__ int depth(const Queue *queue) {
  const int found = queue->depth;
  return found * Scale + rank(0);
}
template <class Value> struct Cell {
  const Value fixed;
  __device__ Cell(const Queue *queue) : fixed(queue->depth) {}
  __device__ void never_called() { this->misspelt = 1; }
};
struct Queue {
  int depth;
};
__device__ int rank(int) { return 2; }

#ifdef __CUDA_ARCH__
template <int Bits> struct Limbs {
  static const int count = Bits / 32;
  static __device__ int bytes(int count = count) { return 4 * count; }
  static __device__ int bits(int limbs, int each = "none") { return limbs * each; }
};
#endif
template <class Value> __device__ int step(const Base<Value> &base) { return base.stepped<3>(1); }
template <class Object> __device__ int plainly(Object object) { return object.template plain(); }
struct Stepper {
  int value = 1;
  template <int Step, int Times = 1> static __device__ int by(int from) { return from + Step * Times; }
};
__device__ int both(bool first, bool second) { return 2 * first + second; }
template <class Object> __device__ void template_calls(Object object, Object *pointer) {
  printf("template_calls: %d %d %d", object.by<2>(1), pointer->by<2, 3>(1), Object::by<(4 > 3)>(1));
  printf(" %d %d\n", both(object.value<2, 3>(pointer->value)), object.value < 8 >> (pointer->value));
}
struct Shape {
  struct Tile {
    short rows = 6;
  };
  typedef char Cell;
};
template <class Tile> __device__ int rows(Tile tile) { return tile.rows; }
template <class Given> __device__ int tile_rows() { return rows(Given::Tile()) * 10 + sizeof(Given::Tile); }
template <class Value> __device__ int bytes_of(int count) { return count * sizeof(Value); }
template <class Given> __device__ int tile_bytes() { return bytes_of<Given::Tile>((Given::Cell)(258)); }
namespace far {
struct Weight {
  int grams;
};
}  // namespace far
template <class Value> __device__ int combined(Value value) { return (value + value) * 10 + -value; }
__device__ int operator+(far::Weight left, far::Weight right) { return left.grams + right.grams; }
__device__ int operator-(far::Weight weight) { return -weight.grams; }
template <class Value> __device__ int through(void *address) {
  Value __restrict__ *pointer = static_cast<Value *>(address);
  return *pointer;
}
__device__ int last_of(const int4 __restrict__ *vector) { return vector->w; }
template <class... Types> __device__ int arity() { return -1; }
template <class First, class Second> __device__ int arity() { return 2; }
__device__ int halved(auto value) { return value / 2; }

__global__ void templates() {
  Queue queue{3};
  printf("dependent_base: %d\n", Derived<int>().run(4));
  printf("template_keyword: %d\n", int(sizeof(Doubles<std::allocator<char>>::value_type)));
  printf("shadowed_parameter: %d\n", shadowing<1>());
  printf("late_default_argument: %d\n", offset(1));
  printf("instantiation_specifiers: %d\n", next(6));
  printf("qualified_member: %d\n", Repeated(3).value);
  printf("weaker_alignment: %d\n", int(alignof(Loose)));
  printf("late_checks: %d %d\n", depth<10>(&queue), Cell<int>(&queue).fixed);
#ifdef __CUDA_ARCH__
  printf("unused_default_argument: %d\n", Limbs<64>::bits(3, 4));
  printf("own_default_argument: %d %d\n", Limbs<64>::bytes(), Limbs<64>::bytes(3));
#endif
  printf("member_templates: %d\n", step(Base<int>()));
  Stepper stepper;
  template_calls(stepper, &stepper);
  printf("needless_template: %d\n", plainly(Base<int>()));
  printf("typename_keyword: %d %d\n", tile_rows<Shape>(), tile_bytes<Shape>());
  printf("later_operators: %d\n", combined(far::Weight{2}));
  const int4 vector = {1, 2, 3, 4};
  printf("restricted_values: %d %d\n", through<int>(&queue), last_of(&vector));
  printf("packless_templates: %d\n", arity<int, char>());
  printf("auto_parameters: %d\n", halved(9.0));
}

struct Boxed {
  int value;
  __device__ Boxed(int value) : value(value) {}
  __device__ Boxed(const Boxed &other) : value(other.value) {}
};
struct Pair {
  int first, second;
};
__device__ int unbox(const Boxed *box) { return box->value; }
template <class Pointer> __device__ Pointer advanced(Pointer pointer, int bytes) {
  return pointer += bytes, pointer - 4;
}

template <int Count> __device__ unsigned low_bits() { return (1u << Count) - 1; }

struct Scoped {
  int *count;
  __device__ ~Scoped() {
    if (count) *count += 1;
  }
};
struct Result {
  __device__ ~Result() {}
};
__device__ Result falls_off(int *count) { Scoped scoped{count}; }

__global__ void expressions(int choice) {
  alignas(16) int values[] = {1, 2, 3, 4};
  void *bytes = values;
  bool flag = false;
  flag++;
  printf("default_errors: %d %d\n", unbox(&Boxed(7)), flag);
  printf("void_arithmetic: %d %d\n", *(int *)(bytes + 4), *(int *)advanced(bytes, 16));
  printf("wide_shifts: %x %d %d\n", low_bits<32>(), -8 >> 40, 8 >> 32);
  int count = 0;
  falls_off(&count);
  printf("missing_return: %d\n", count);
  printf("ordered_null: %d %d %d\n", bytes > 0, 0 >= bytes, bytes <= nullptr);
  printf("truncated_pointers: %d %d %d\n", (int)(values + 1) & 15, unsigned(values + 2) & 15,
         reinterpret_cast<short>(values + 3) & 15);
  printf("variadic_objects: %d %d %d %g\n", Pair{8, 9}, 10, 1.5f);
  switch (choice) {
    case 0:
      int skipped = values[1];
      printf("%d\n", skipped);
      break;
    default: skipped = 11; printf("skipped_initializers: %d\n", skipped);
  }
}

const float width = 1.5f, area = width * 4;
template <class Real> struct Limits {
  static const Real largest;
};
template <class Real> const Real Limits<Real>::largest = 2.5;
template <int Value> __device__ int constant() { return Value; }
struct Extent {
  static constexpr int rows = 3;
  static constexpr __device__ int columns() { return 2; }
  __device__ int cells() const {
    char row[this->rows];
    return sizeof row * constant<this->columns()>();
  }
};
template <class Given> __device__ int rows_of(const Given &given) { return constant<given.rows>(); }
template <class Value> __device__ Value quartered_mask() {
  constexpr Value mask = -1 << 6;
  return (mask + (-1 << 2)) / 4;
}
enum Mode { slow, fast };
template <Mode mode> __device__ int number() { return mode; }

__global__ void constants() {
  const double local = area / 2;
  printf("constant_floats: %d %d %g\n", constant<int(area)>(), constant<int(local)>(),
         Limits<float>::largest);
  printf("unknown_references: %d %d\n", rows_of(Extent()), Extent().cells());
  printf("negative_shifts: %d %d\n", constant<(~0 << 4)>(), quartered_mask<int>());
  printf("enumeration_range: %d\n", number<Mode(6)>());
}

#define UNROLLED #pragma unroll 2
__device__ int *__noinline__ second(int *values) { return values + 1; }
template <int Count> __device__ int sum_below(int end) {
  int sum = 0;
#pragma unroll Count
  for (int index = 0; index < end; index++) sum += index;
  return sum;
}
struct Texts {
  static constexpr const char add[] = "add", subtract[] = "sub";
};
template <const char *operation> __device__ int apply(int left, int right) {
  int result;
  asm("%1.s32 %0, %2, %3;" : "=r"(result) : "C"(operation), "r"(left), "r"(right));
  return result;
}

__global__ void spellings(int end) {
  if (threadIdx.x + threadIdx.y + blockIdx.x != 3) return;
  int values[] = {0, 12}, lane;
  printf("launch_brackets: %d %d %d\n", gridDim.x, blockDim.x, blockDim.y);
  UNROLLED
  for (int index = 0; index < end; index++) values[0] += index;
  printf("macro_pragmas: %d\n", values[0]);
  printf("noinline_keyword: %d\n", *second(values));
  asm("sub.s32 %0, %1, %2;" : "=r"(lane) : "r"(end) "r"(values[1]));
  printf("asm_commas: %d\n", lane);
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  printf("asm_registers: %d\n", lane);
  printf("asm_text_operands: %d %d\n", apply<Texts::add>(end, 1), apply<Texts::subtract>(end, 1));
#pragma unroll
  printf("unroll_pragmas: %d %d\n", sum_below<-1>(end), sum_below<2>(end));
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1143
  printf("diagnostic_pragmas: %d\n", *(int *)((void *)values + 4));
#pragma nv_diagnostic pop
}

int main() {
  templates<<<1, 1>>>();
  expressions<<<1, 1>>>(1);
  constants<<<1, 1>>>();
  spellings<<<2, {2, 2}>>>(5);
  return cudaDeviceSynchronize();
}
