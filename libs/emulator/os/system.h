// Everything that the emulator asks of the operating system.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace emulator::os {

using Pages = std::span<std::byte>;

enum class Access { kNone, kReadWrite };

// Zeroed pages that cost nothing until they are written. `wanted` is only a hint. Empty on failure.
Pages reserve(size_t size, Access access, size_t alignment = 1, void *wanted = nullptr);
// Puts pages that nothing can touch in place of these.
bool make_inaccessible(Pages pages);
bool release(Pages pages);
void avoid_huge_pages(Pages pages);
bool is_mapped(const void *start, size_t size);
// From now on `listener` hears of all memory that the process unmaps, as a GPU's driver does.
void watch_unmapping(void (*listener)(Pages));

// Memory that can appear at several addresses, and in several processes.
class SharedMemory {
 public:
  // What another process of the same user needs to open it, while this object lives.
  struct Name {
    int32_t process, descriptor;
    uint64_t identity;
  };

  static std::optional<SharedMemory> create(size_t size);
  static std::optional<SharedMemory> open(const Name &name);
  // The descriptor stays the caller's.
  static std::optional<SharedMemory> from_descriptor(int descriptor);

  SharedMemory(SharedMemory &&other);
  ~SharedMemory();

  size_t size() const;
  Name name() const;
  // Negative on failure.
  int new_descriptor() const;
  bool write(size_t offset, std::span<const std::byte> bytes) const;
  bool map_over(Pages pages, size_t offset = 0) const;

 private:
  explicit SharedMemory(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

// Returns early if `word` is not `seen`, or on wake_all.
void sleep_while_equal(const std::atomic<uint32_t> &word, uint32_t seen, uint64_t nanoseconds);
void wake_all(const std::atomic<uint32_t> &word);

// Its symbols stay local. Null on failure, which library_error then explains.
void *load_library(const std::string &name);
std::string library_error();
// Null unless the process has it already.
void *loaded_library(const std::string &name);
std::string folder_of(void *library);
void *find_symbol(void *library, const std::string &name);

// The return addresses of this thread's calls, innermost first.
std::vector<void *> call_stack();
// The loaded file that holds an address, and that file's own address for it.
std::pair<std::string, uint64_t> place_in_file(const void *address);

// In one piece, even if other processes add to the file too.
bool append(const std::string &path, std::string_view text);

int process();
unsigned usable_cores();
uint64_t physical_memory();

}  // namespace emulator::os
