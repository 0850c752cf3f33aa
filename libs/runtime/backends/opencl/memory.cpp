// Memory, which is the driver's unified shared memory, and the work of streams on it.
#include <algorithm>
#include <cstring>
#include <thread>

#include "backends/opencl/platform.h"

namespace scalepy::opencl {
namespace {

// CUDA's allocations are aligned for textures, which is more than OpenCL can be asked for.
constexpr size_t allocation_alignment = 512;
constexpr std::chrono::microseconds between_polls(50);

void enqueue_copy(cl::CommandQueue queue, void *target, const void *source, size_t bytes) {
  cl::check(cl::EnqueueMemcpy(queue, false, target, source, bytes, 0, nullptr, nullptr), "copy memory");
}

void enqueue_fill(cl::CommandQueue queue, void *target, unsigned value, size_t element_bytes, size_t count) {
  const cl::Status status =
      cl::EnqueueMemFill(queue, target, &value, element_bytes, element_bytes * count, 0, nullptr, nullptr);
  cl::check(status, "fill memory");
}

void fill_at_once(cl::CommandQueue, void *target, unsigned value, size_t element_bytes, size_t count) {
  if (element_bytes == 4) return void(std::fill_n(static_cast<uint32_t *>(target), count, value));
  if (element_bytes == 2) return void(std::fill_n(static_cast<uint16_t *>(target), count, value));
  std::memset(target, value, count);
}

auto filler(bool on_host) { return on_host ? fill_at_once : enqueue_fill; }

char *row_of(Rows rows, size_t row) { return static_cast<char *>(rows.start) + row * rows.pitch; }

bool satisfies(uint64_t found, uint64_t value, uint64_t all_bits, CUstreamWaitValue_flags condition) {
  if (condition == CU_STREAM_WAIT_VALUE_EQ) return found == value;
  return (condition == CU_STREAM_WAIT_VALUE_AND ? found & value : ~(found | value) & all_bits) != 0;
}

}  // namespace

void *Platform::allocate(Memory kind, size_t bytes) {
  check(failure());
  const bool is_on_device = kind == Memory::device || kind == Memory::managed;
  if (bytes > (is_on_device ? free_and_total_bytes().first : SIZE_MAX / 2)) return nullptr;
  const cl::Device device = units_[selected_].device;
  const size_t padded = bytes + allocation_alignment;
  cl::Status status;
  void *const whole = !is_on_device ? cl::HostMemAlloc(context_, nullptr, padded, 0, &status)
                      : kind == Memory::device
                          ? cl::DeviceMemAlloc(context_, device, nullptr, padded, 0, &status)
                          : cl::SharedMemAlloc(context_, device, nullptr, padded, 0, &status);
  if (!whole) return nullptr;
  char *const start = static_cast<char *>(whole) + -uintptr_t(whole) % allocation_alignment;
  std::lock_guard lock(mutex_);
  allocations_[start] = {kind, bytes, whole, selected_};
  if (is_on_device) units_[selected_].used_bytes += bytes;
  return start;
}

void Platform::free(Memory, void *start) {
  for (size_t device = 0; device < units_.size(); device++) Queue::wait_for_device(device);
  release(start);
}

void Platform::release(void *start) {
  std::unique_lock lock(mutex_);
  const auto entry = allocations_.extract(static_cast<char *>(start));
  if (!entry) return;
  const auto [kind, bytes, from_driver, device] = entry.mapped();
  if (kind == Memory::device || kind == Memory::managed) units_[device].used_bytes -= bytes;
  lock.unlock();
  if (from_driver && !failure()) cl::MemFree(context_, from_driver);
}

std::shared_ptr<void> Platform::pinned_copy(std::span<const char> bytes) {
  void *const start = allocate(Memory::pinned, bytes.size());
  require(start != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  return {std::memcpy(start, bytes.data(), bytes.size()), [this](void *unused) { release(unused); }};
}

void *Platform::register_memory(void *start, size_t bytes) {
  require(runs_on_host_, CUDA_ERROR_NOT_SUPPORTED);
  std::lock_guard lock(mutex_);
  allocations_[static_cast<char *>(start)] = {Memory::registered, bytes, nullptr, selected_};
  return start;
}

std::optional<Memory> Platform::kind_at(const void *address) {
  std::lock_guard lock(mutex_);
  auto entry = allocations_.upper_bound(static_cast<const char *>(address));
  if (entry == allocations_.begin()) return std::nullopt;
  const auto &[start, allocation] = *--entry;
  return address < start + allocation.bytes ? std::optional(allocation.kind) : std::nullopt;
}

// Only this process's own use is known.
std::pair<size_t, size_t> Platform::free_and_total_bytes() {
  std::lock_guard lock(mutex_);
  const size_t total = devices[selected_].memory_bytes;
  return {total - std::min(total, units_[selected_].used_bytes), total};
}

// A driver for CPUs would copy and fill in the threads that run kernels, all of which may be waiting for that
// very copy. So the stream's own thread does it.
void Platform::copy(Stream stream, Rows target, Rows source, size_t row_bytes, size_t rows) {
  const auto run = [=, on_host = runs_on_host_](cl::CommandQueue queue) {
    for (size_t row = 0; row < rows; row++) {
      char *const to = row_of(target, row), *const from = row_of(source, row);
      on_host ? void(std::memmove(to, from, row_bytes)) : enqueue_copy(queue, to, from, row_bytes);
    }
  };
  queue_of(stream).add({run, !runs_on_host_});
  if (!kind_at(target.start) || !kind_at(source.start)) wait(stream);
}

void Platform::fill(Stream stream, void *target, unsigned value, unsigned element_bytes, size_t count) {
  const auto run = [=, fill = filler(runs_on_host_)](cl::CommandQueue queue) {
    fill(queue, target, value, element_bytes, count);
  };
  queue_of(stream).add({run, !runs_on_host_});
}

void Platform::fill_rows(Stream stream, Rows target, uint8_t value, size_t row_bytes, size_t rows) {
  const auto run = [=, fill = filler(runs_on_host_)](cl::CommandQueue queue) {
    for (size_t row = 0; row < rows; row++) fill(queue, row_of(target, row), value, 1, row_bytes);
  };
  queue_of(stream).add({run, !runs_on_host_});
}

// The host reaches its own memory at once, even while all of the device is busy.
void Platform::write_value(Stream stream, void *address, uint64_t value, size_t bytes) {
  const bool is_remote = !runs_on_host_ && kind_at(address) == Memory::device;
  const auto run = [=](cl::CommandQueue queue) {
    if (is_remote) return enqueue_copy(queue, address, &value, bytes);
    if (bytes == 4) return std::atomic_ref(*static_cast<uint32_t *>(address)).store(value);
    std::atomic_ref(*static_cast<uint64_t *>(address)).store(value);
  };
  queue_of(stream).add({run, is_remote});
}

void Platform::wait_for_value(Stream stream, void *address, uint64_t value, size_t bytes,
                              CUstreamWaitValue_flags condition) {
  const bool is_remote = !runs_on_host_ && kind_at(address) == Memory::device;
  const auto read = [=](cl::CommandQueue queue) -> uint64_t {
    if (is_remote) {
      uint64_t found = 0;
      enqueue_copy(queue, &found, address, bytes);
      cl::check(cl::Finish(queue), "read memory");
      return found;
    }
    if (bytes == 4) return std::atomic_ref(*static_cast<uint32_t *>(address));
    return std::atomic_ref(*static_cast<uint64_t *>(address));
  };
  const uint64_t all_bits = ~0ull >> (64 - 8 * bytes);
  const auto run = [=](cl::CommandQueue queue) {
    while (!opencl::failure() && !satisfies(read(queue), value & all_bits, all_bits, condition))
      std::this_thread::sleep_for(between_polls);
  };
  queue_of(stream).add({run, false});
}

}  // namespace scalepy::opencl
