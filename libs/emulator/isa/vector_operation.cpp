#include "isa/vector_operation.h"

namespace emulator {

VectorTable::VectorTable() {
  add_integer_operations(*this);
  add_float_operations(*this);
  add_conversions(*this);
  add_comparisons(*this);
  add_dot_products(*this);
}

void VectorTable::insert(std::string_view names, Kernel kernel, const Signature &signature,
                         const Traits &traits) {
  for (std::string_view spelling : split(names, ' ')) {
    std::string name(spelling);
    if (const size_t at = name.find('#'); at != name.npos) name.replace(at, 1, suffix_);
    operations_.emplace(name, VectorOperation{kernel, signature, traits});
  }
}

}  // namespace emulator
