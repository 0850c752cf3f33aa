// Task groups, and the reductions that their tasks take part in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

namespace scalepy::openmp {

// Clang does not say what alignment a task's or a reduction's variables need.
inline constexpr size_t widest_alignment = 128;

constexpr size_t padded(size_t size) { return (size + widest_alignment - 1) & -widest_alignment; }

struct AlignedDelete {
  void operator()(std::byte *bytes) const { operator delete(bytes, std::align_val_t(widest_alignment)); }
};
using AlignedBytes = std::unique_ptr<std::byte, AlignedDelete>;

inline AlignedBytes allocate(size_t size) {
  return AlignedBytes(static_cast<std::byte *>(operator new(size, std::align_val_t(widest_alignment))));
}

// As clang lays it out.
struct ReductionItem {
  void *result, *original;
  size_t size;
  void (*initialize)(void *copy, void *original);
  void (*destroy)(void *copy);
  void (*combine)(void *result, void *copy);
  uint32_t has_variable_length;
};

// One variable, with a copy for each thread that has run a task on it.
class Reduction {
 public:
  explicit Reduction(const ReductionItem &item);
  bool is_named_by(const void *address) const;
  void *copy_of_this_thread();
  void finish();

 private:
  ReductionItem item_;
  std::vector<char> is_used_;
  AlignedBytes copies_;
};

struct TaskGroup {
  TaskGroup *outer;
  // Clang's code can't combine arrays of variable length in a thread that ran none of their tasks. Those
  // tasks run at once, on the array itself.
  bool is_serial;
  std::vector<Reduction> reductions;
};

// Of the task that this thread is running.
inline thread_local TaskGroup *innermost_group = nullptr;

}  // namespace scalepy::openmp
