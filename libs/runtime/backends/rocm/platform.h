// The device interface on HIP. devices.cpp, memory.cpp, streams.cpp and code.cpp each define a part.
#pragma once

#include "backends/rocm/faults.h"
#include "interface/platform.h"

namespace scalepy::rocm {

using gpu::Event, gpu::Function, gpu::Memory, gpu::Module, gpu::PhysicalMemory, gpu::Rows, gpu::SharedHandle,
    gpu::Stream;

class Platform : public gpu::Platform {
 public:
  Platform();

  void select(int device) override;
  void synchronize() override;
  void set_waiting(CUctx_flags schedule) override;
  bool set_stack_size(size_t bytes) override;
  std::pair<size_t, size_t> free_and_total_bytes() override;
  int failure() override { return rocm::failure(); }
  void give_up_if_stuck(int device, int error) override { rocm::give_up_if_stuck(device, error); }
  void prepare_for_exit() override { rocm::prepare_for_exit(); }
  bool can_reach(int device, int peer) override;
  void set_peer_access(int peer, bool open) override;

  void *allocate(Memory kind, size_t bytes) override;
  void free(Memory kind, void *start) override;
  std::optional<gpu::Placement> locate(const void *address) override;
  void *register_memory(void *start, size_t bytes) override;
  void advise(void *start, size_t bytes, CUmem_advise advice, int processor) override;
  void prefetch(Stream stream, void *start, size_t bytes, int processor) override;
  size_t granularity(int device) override;
  void *reserve_addresses(size_t bytes, size_t alignment, void *wanted) override;
  void free_addresses(void *start, size_t bytes) override;
  PhysicalMemory create_physical(int device, size_t bytes, bool shareable) override;
  void destroy(PhysicalMemory memory) noexcept override;
  void map(void *start, size_t bytes, PhysicalMemory memory) override;
  void unmap(void *start, size_t bytes) override;
  void set_access(void *start, size_t bytes, int device, CUmemAccess_flags flags) override;
  SharedHandle export_memory(void *start) override;
  std::span<char> import_memory(SharedHandle handle) override;
  int export_physical(PhysicalMemory memory) override;
  PhysicalMemory import_physical(int descriptor) override;

  Stream create_stream(bool blocking, int priority) override;
  void destroy(Stream stream) noexcept override;
  bool is_idle(Stream stream) override;
  void wait(Stream stream) override;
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
  uint64_t agent_of(int device);
  void wait_for_work_now_in(std::span<const Stream> streams);
};

}  // namespace scalepy::rocm
