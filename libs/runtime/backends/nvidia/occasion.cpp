#include "backends/nvidia/occasion.h"

namespace scalepy::nvidia {

using fatbin::Condition;

namespace {

bool always_holds(const Condition &condition, Words words) {
  const uint32_t bits = condition.value, mask = condition.value >> 32;
  switch (condition.kind) {
    case Condition::Kind::bits:
      return condition.parameter < words.size() && (words[condition.parameter] & mask) == bits;
    case Condition::Kind::sized:
    case Condition::Kind::lean: return true;  // tested when the variant is loaded
    default: return false;                    // a rival is never chosen by itself, and some are for AMD
  }
}

}  // namespace

bool always_fits(Words words, const fatbin::Variant &variant) {
  return std::ranges::all_of(variant.conditions, [&](const auto &each) { return always_holds(each, words); });
}

bool Occasion::fits(const fatbin::Variant &variant) {
  return std::ranges::all_of(variant.conditions, [this](const Condition &each) { return holds(each); });
}

bool Occasion::holds(const Condition &condition) {
  if (condition.kind != Condition::Kind::distinct) return always_holds(condition, words_);
  const uint32_t low = condition.value, high = condition.value >> 32;
  return is_outside(condition.parameter, low, high & 1) && is_outside(low, condition.parameter, high & 2);
}

// The start of one allocation may be meant as the end of the one before it, if the kernel counts down.
bool Occasion::is_outside(size_t word, size_t others_word, bool goes_back) {
  if (std::max(word, others_word) + 2 > words_.size()) return false;
  const Extent other = extent_at(pointer_at(others_word));
  return other.size != 0 && pointer_at(word) - other.start >= other.size + goes_back;
}

Occasion::Extent Occasion::extent_at(CUdeviceptr pointer) {
  for (const Extent &extent : extents_) {
    if (pointer - extent.start < extent.size) return extent;
  }
  return extents_.emplace_back(allocation_at(pointer));
}

// Empty unless the memory has no second address, as virtual, registered and imported memory may.
Occasion::Extent Occasion::allocation_at(CUdeviceptr pointer) const {
  Extent extent;
  unsigned is_plain = 0, is_managed = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                                 CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                                 CU_POINTER_ATTRIBUTE_IS_MANAGED};
  void *values[] = {&extent.start, &extent.size, &is_plain, &is_managed};
  const CUresult status = driver_.PointerGetAttributes(std::size(names), names, values, pointer);
  return status == CUDA_SUCCESS && (is_plain || is_managed) ? extent : Extent{};
}

}  // namespace scalepy::nvidia
