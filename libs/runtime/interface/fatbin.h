// Reads the fat binary that docs/formats.md specifies, and tells it from the other things that programs load.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scalepy::fatbin {

enum class Kind : uint32_t { cubin = 1, ptx = 2, code_object = 3, bitcode = 4, spirv = 5 };

struct Parameter {
  uint32_t offset, size;
};

struct Condition {
  enum class Kind : uint32_t {
    near = 1,   // 32-bit offsets span the allocation of this pointer, which the variant takes less `value`
    stack = 2,  // a thread needs no more than `value` bytes of stack
    // The launch has more shared memory than the hardware. `value` bytes of the kernel's are the compiler's
    // own.
    spilled = 3,
    bits = 4,      // in this word of the launch, the bits of `value`'s high half are those of its low half
    distinct = 5,  // the pointers at this word and at that of `value`'s low half are in different allocations
    lean = 7,      // the variant has no more registers than `value` or the kernel, as far as occupancy goes
    sized = 9,     // always: this size of the grid or the block becomes `value`
    rival = 10,  // `value` is 0, and this may run in the place of the last variant before it that is no rival
    own = 11,    // this pointer is to the memory of the GPU that runs the launch
  };
  Kind kind;
  uint32_t parameter;
  uint64_t value;
};

// Other code for a kernel, which may run in its place when all the conditions hold.
struct Variant {
  std::string symbol;
  std::vector<Condition> conditions;
};

struct Kernel {
  std::string name;
  std::vector<Parameter> parameters;
  bool reports;  // it may print, or fail an assert or a trap
  bool uses_heap;
  bool takes_long_launch_info, ignores_dynamic_shared;
  bool uses_runtime_api, launches_kernels;
  uint32_t most_threads;  // 0 without launch bounds
  uint32_t registers, shared_bytes, stack_bytes;
  std::vector<Variant> variants;  // the best first, and none with a condition that we do not know
};

struct Variable {
  std::string name;
  uint64_t size;
  bool constant, managed;
};

struct Image {
  Kind kind;
  uint32_t capability;
  std::string target;
  std::string_view code = {};  // inside the fat binary, or inside `unpacked`
  std::vector<Kernel> kernels = {};
  std::vector<Variable> variables = {};
  std::shared_ptr<const std::string> unpacked = {};
  uint64_t source_id = 0;  // not 0 if the compiler can make variants from what the fat binary holds

  std::vector<std::string> managed_variables() const;
};

enum class Format { ours, elf, nvidia_fatbin, text };

// Looks through the wrapper that __cudaRegisterFatBinary receives, if `image` is one.
const void *unwrap(const void *image);
Format format_of(const void *image);

// All of an image of any format. Programs pass no size, so it comes from the image's own header.
std::string_view bytes_of(const void *image);

// The image of one of our fat binaries with the highest rank. A rank of 0 means that `gpu`, a target's
// name, cannot run it. If it can run none, the user is told which targets there are. Only the chosen image is
// unpacked, so `rank` sees no code and no tables.
Image choose(const void *binary, const std::string &gpu, const std::function<int(const Image &)> &rank);

// Whether these bytes are all of a fat binary of today's version, with one image and the right checksum.
bool is_intact(std::string_view bytes);

// What a program's start needs to know of an image.
struct Summary {
  Kind kind;
  uint32_t capability;
  std::string target;
  bool any_capability;  // it has no say in the capability that a GPU presents, as a library has not
  bool has_stack_variants;
  bool can_spill;  // it is of a version that has spilled variants
  uint64_t source_id;
};

// Empty unless the binary is ours. It unpacks nothing, and leaves the checksum to choose().
std::vector<Summary> summarize(const void *binary);

// The contents of a file, checked to hold as much as its header claims.
std::string read_file(const char *path);

}  // namespace scalepy::fatbin
