#include "portable/variants.h"

#include <cstring>

#include "os/process.h"
#include "portable/pools.h"

namespace scalepy::portable {
namespace {

using fatbin::Condition;

// A near variant adds 32-bit offsets to its pointers. An address that is made from a parameter by indexing
// stays in that parameter's allocation, so the variant runs only if its offsets span the whole of that.
//
// They reach from 1 GiB below a pointer to 3 GiB above it. These limits leave 512 MiB to spare, so that a
// kernel which strays out of its allocation goes where the general one would.
constexpr size_t most_below = 1u << 29, most_above = 1u << 31;

// Mappings of virtual memory, and registered parts of a buffer, join up into arrays of any size.
bool is_spanned(const Allocation &allocation, CUdeviceptr pointer) {
  if (allocation.kind == Allocation::Kind::mapped || allocation.kind == Allocation::Kind::registered)
    return false;
  const size_t below = pointer - allocation.start;
  return below <= most_below && allocation.size - below <= most_above;
}

// Other kinds may be in the host's memory, or move there.
bool is_on(const Allocation &allocation, const Device &gpu) {
  using enum Allocation::Kind;
  const bool is_plain = allocation.kind == device || allocation.kind == pooled || allocation.kind == graph;
  return is_plain && &allocation.device == &gpu && !(allocation.pool && is_imported(*allocation.pool));
}

// The start of one allocation may be meant as the end of the one before it.
bool holds_around(CUdeviceptr pointer, auto &&test) {
  const auto allocation = find_recorded(pointer);
  if (!allocation || !test(*allocation)) return false;
  const auto before = pointer == allocation->start ? find_recorded(pointer - 1) : nullptr;
  return !before || test(*before);
}

bool is_near(CUdeviceptr pointer) {
  return holds_around(pointer, [&](const Allocation &each) { return is_spanned(each, pointer); });
}

bool is_own(CUdeviceptr pointer, const Device &gpu) {
  return holds_around(pointer, [&](const Allocation &each) { return is_on(each, gpu); });
}

CUdeviceptr pointer_in(const Occasion &occasion, const Condition &condition) {
  CUdeviceptr pointer;
  std::memcpy(&pointer, occasion.arguments[condition.parameter], sizeof pointer);
  return pointer;
}

// Our frames are larger than NVIDIA's, so recursion that fits CUDA's limit needs more here.
size_t stack_needed(const Function &function) {
  const size_t limit = function.module.context->limit(CU_LIMIT_STACK_SIZE);
  return std::max(4 * limit, function.kernel.stack_bytes + 2 * limit);
}

bool holds(const Condition &condition, const Function &function, const Occasion &occasion) {
  switch (condition.kind) {
    case Condition::Kind::near: return occasion.is_plain && is_near(pointer_in(occasion, condition));
    case Condition::Kind::own:
      return occasion.is_plain && is_own(pointer_in(occasion, condition), function.module.context->device);
    case Condition::Kind::stack: return stack_needed(function) <= condition.value;
    case Condition::Kind::spilled: return occasion.spills;
    default: return false;  // the others are written only for NVIDIA
  }
}

bool has_condition(const fatbin::Variant &variant, Condition::Kind kind) {
  return std::ranges::count(variant.conditions, kind, &Condition::kind);
}

bool is_shortcut(const fatbin::Variant &variant) {
  return has_condition(variant, Condition::Kind::near) || has_condition(variant, Condition::Kind::own);
}

void bias_arguments(const fatbin::Variant &variant, Occasion &occasion) {
  occasion.biased.reserve(variant.conditions.size());
  for (const Condition &condition : variant.conditions) {
    if (condition.kind != Condition::Kind::near) continue;
    occasion.biased.push_back(pointer_in(occasion, condition) - condition.value);
    occasion.arguments[condition.parameter] = &occasion.biased.back();
  }
}

}  // namespace

void find_variants(Function &function) {
  const auto &variants = function.kernel.variants;
  const auto sizes_stack = [](const auto &variant) { return has_condition(variant, Condition::Kind::stack); };
  // A shortcut has the platform's own stack, which may be too small for a kernel with no known bound.
  const bool allows_shortcuts =
      os::setting("SCALEPY_SHORTCUTS") != "0" && std::ranges::none_of(variants, sizes_stack);
  for (const fatbin::Variant &variant : variants) {
    if (allows_shortcuts || !is_shortcut(variant))
      function.variants.emplace_back(&variant, find_function(function.code, variant.symbol));
  }
}

gpu::Function choose_variant(const Function &function, Occasion &occasion) {
  const auto is_met = [&](const Condition &condition) { return holds(condition, function, occasion); };
  for (const auto &[variant, native] : function.variants) {
    if (!std::ranges::all_of(variant->conditions, is_met)) continue;
    bias_arguments(*variant, occasion);
    return native;
  }
  return function.native;
}

}  // namespace scalepy::portable
