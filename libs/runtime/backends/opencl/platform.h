// The device interface on OpenCL. devices.cpp, memory.cpp, streams.cpp and code.cpp each define a part.
#pragma once

#include <algorithm>
#include <atomic>
#include <map>

#include "backends/opencl/queue.h"
#include "interface/platform.h"

namespace scalepy::opencl {

using gpu::Event, gpu::Function, gpu::Memory, gpu::Module, gpu::Rows, gpu::Stream;

// The limits of a work-group that holds several blocks.
inline constexpr int most_rows = 16;
inline int threads_in_group(cl::Device device) {
  return std::min<uint64_t>(cl::number_of(device, cl::DEVICE_MAX_WORK_GROUP_SIZE), 2048);
}

class Platform final : public gpu::Platform {
 public:
  Platform();

  void select(int device) override { selected_ = device; }
  void synchronize() override { Queue::wait_for_device(selected_); }
  void set_waiting(CUctx_flags) override {}  // CUDA lets every wait sleep
  bool set_stack_size(size_t bytes) override;
  std::pair<size_t, size_t> free_and_total_bytes() override;
  int failure() override { return opencl::failure(); }
  void give_up_if_stuck(int, int) override {}  // threads that wait look for a failure themselves
  void prepare_for_exit() override;

  void *allocate(Memory kind, size_t bytes) override;
  void free(Memory kind, void *start) override;
  std::optional<gpu::Placement> locate(const void *) override { return std::nullopt; }
  void *register_memory(void *start, size_t bytes) override;

  Stream create_stream(bool blocking, int priority) override;
  void destroy(Stream stream) noexcept override { queue_of(stream).close(); }
  bool is_idle(Stream stream) override { return queue_of(stream).is_idle(); }
  void wait(Stream stream) override { queue_of(stream).mark()->wait(); }
  void copy(Stream stream, Rows target, Rows source, size_t row_bytes, size_t rows) override;
  void fill(Stream stream, void *target, unsigned value, unsigned element_bytes, size_t count) override;
  void fill_rows(Stream stream, Rows target, uint8_t value, size_t row_bytes, size_t rows) override;
  void call_on_host(Stream stream, void (*function)(void *), void *argument) override;
  void write_value(Stream stream, void *address, uint64_t value, size_t bytes) override;
  void wait_for_value(Stream stream, void *address, uint64_t value, size_t bytes,
                      CUstreamWaitValue_flags condition) override;
  Event create_event(unsigned cuda_flags) override;
  void destroy(Event event) noexcept override;
  void record(Event event, Stream stream) override;
  void make_wait(Stream stream, Event event) override;
  bool is_done(Event event) override;
  void wait(Event event) override;
  float milliseconds_between(Event start, Event end) override;

  Module load(std::string &code) override;
  void unload(Module module) noexcept override;
  Function find_function(Module module, const std::string &symbol) override;
  void *find_variable(Module module, const std::string &symbol) override;
  int blocks_per_multiprocessor(Function function, int threads, size_t dynamic_shared_bytes) override;
  void launch(Stream stream, const gpu::Launch &launch) override;

 private:
  struct Unit {
    cl::Device device;
    Queue *default_queue;
    size_t stack_bytes;
    size_t used_bytes = 0;
  };
  struct Allocation {
    Memory kind;
    size_t bytes;
    void *from_driver;  // null for registered memory
    int device;
  };

  void start();
  Queue &queue_of(Stream stream) {
    return stream ? *reinterpret_cast<Queue *>(stream) : *units_[selected_].default_queue;
  }
  std::optional<Memory> kind_at(const void *address);
  // These never wait for the device.
  void release(void *start);
  std::shared_ptr<void> pinned_copy(std::span<const char> bytes);
  // While the result is held, the word that it points to has the time.
  std::shared_ptr<const uint64_t> running_clock();

  static inline thread_local int selected_ = 0;
  cl::Context context_;
  std::vector<Unit> units_;
  bool runs_on_host_;  // the devices are this machine's processors
  std::atomic<uint64_t> launches_ = 0;

  std::mutex mutex_;  // guards what follows, and the sizes in each unit
  std::map<const char *, Allocation> allocations_;
};

}  // namespace scalepy::opencl
