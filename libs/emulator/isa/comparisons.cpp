// Vector comparisons. One loop serves all the comparisons of a type.
#include "isa/vector_operation.h"

namespace emulator {
namespace {

template <class T> void add_ordering(VectorTable &table, const char *type) {
  for (uint32_t outcomes = 0; outcomes < std::size(kComparisons); ++outcomes) {
    for (std::string_view spelling : split(kComparisons[outcomes], ' ')) {
      table.add("v_cmp_" + std::string(spelling) + "_" + type,
                [](T a, T b, uint32_t wanted) { return compare(a, b, wanted); }, {.constant = outcomes});
    }
  }
}

// The bit of v_cmp_class's mask for this value: two kinds of NaN, then from -infinity up to +infinity.
template <class T> uint32_t class_of(T value) {
  const auto magnitude = to_bits(value) & ~Format<T>::kSign;
  const uint32_t rank =
      (magnitude != 0) + (magnitude > Format<T>::kMantissa) + (magnitude == Format<T>::kExponent);
  return is_nan(value) ? !is_signalling(value) : is_negative(value) ? 5 - rank : 6 + rank;
}

template <class T> void add_float(VectorTable &table, const char *type) {
  add_ordering<T>(table, type);
  table.add(format("v_cmp_class_%s", type),
            [](T a, uint32_t classes) { return (classes >> class_of(a) & 1) != 0; },
            {.keeps_denormal_inputs = true});
}

}  // namespace

void add_comparisons(VectorTable &table) {
  add_ordering<int16_t>(table, "i16");
  add_ordering<uint16_t>(table, "u16");
  add_ordering<int32_t>(table, "i32");
  add_ordering<uint32_t>(table, "u32");
  add_ordering<int64_t>(table, "i64");
  add_ordering<uint64_t>(table, "u64");
  add_float<Half>(table, "f16");
  add_float<float>(table, "f32");
  add_float<double>(table, "f64");
}

}  // namespace emulator
