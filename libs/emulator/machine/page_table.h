// Which host pages the emulated GPUs may touch. A device address is the host address of the same byte, so
// this table translates nothing: it is what turns a stray access into a report instead of a crash.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

namespace emulator {

constexpr unsigned kPageBits = 12;
constexpr uint64_t kPageSize = uint64_t{1} << kPageBits;

using GpuSet = uint8_t;  // One bit for each GPU.
constexpr GpuSet kAllGpus = 0xff;

struct Page {
  GpuSet readers;
  GpuSet writers;
  uint16_t unused_tail;  // Bytes of this page that lie beyond the end of its allocation.
  uint16_t pins;         // Registrations of host memory may overlap. Every GPU can use a pinned page.
  bool host_visible;     // Or visible to another process: something besides our GPUs may change it.

  bool allows(GpuSet gpu, bool write) const { return pins || ((write ? writers : readers) & gpu); }
};

class PageTable {
 public:
  // Takes no lock: a program that frees memory while a kernel uses it has a race on hardware too.
  static Page find(uint64_t address) {
    if (address >> kAddressBits) return {};
    const Page *leaf = leaves_[address >> kLeafBits].load(std::memory_order_acquire);
    return leaf ? leaf[(address >> kPageBits) % kPagesInLeaf] : Page{};
  }

  static void map(const void *start, size_t size, GpuSet gpus, bool host_visible);
  static void unmap(const void *start, size_t size) { map(start, size, 0, false); }
  static void set_access(const void *start, size_t size, GpuSet gpus, bool read, bool write);
  static void set_host_visible(const void *start, size_t size);
  static void add_pins(const void *start, size_t size, int count);

 private:
  static constexpr unsigned kAddressBits = 47;
  static constexpr unsigned kLeafBits = 30;
  static constexpr size_t kPagesInLeaf = size_t{1} << (kLeafBits - kPageBits);

  template <class Change> static void update(const void *start, size_t size, Change change);

  static inline std::atomic<Page *> leaves_[size_t{1} << (kAddressBits - kLeafBits)];
};

// Zeroed pages with an unmapped gap on either side, so that an overrun lands in no other allocation.
class Mapping {
 public:
  // Throws std::bad_alloc.
  Mapping(size_t size, GpuSet gpus, bool host_visible);
  ~Mapping();
  Mapping(const Mapping &) = delete;
  Mapping &operator=(const Mapping &) = delete;

  std::byte *data() const { return data_; }
  uint64_t address() const { return reinterpret_cast<uint64_t>(data_); }
  size_t size() const { return size_; }

  static inline std::atomic<bool> reuses_addresses = true;

 private:
  std::span<std::byte> reservation_;
  std::byte *data_;
  size_t size_;
};

}  // namespace emulator
