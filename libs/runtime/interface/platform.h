// The device interface: all that portable/ needs from a vendor's runtime to make the CUDA driver API of it.
//
// The caller has checked every argument, and keeps the books: contexts, captures, graphs, pools and arrays
// are its own. A function fails by throwing a Failure, and may be called from any thread. Devices are
// numbered by their place in `devices`. Host and devices share one address space.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "abi/launch_info.h"
#include "interface/failure.h"
#include "interface/fatbin.h"

namespace scalepy::gpu {

// The vendor's own handles. The null stream is the selected device's default stream.
using Stream = struct OpaqueStream *;
using Event = struct OpaqueEvent *;
using Module = struct OpaqueModule *;
using Function = struct OpaqueFunction *;
using PhysicalMemory = struct OpaquePhysicalMemory *;

struct Description {
  std::string name;
  CUuuid uuid;
  size_t memory_bytes;
  unsigned timer_kilohertz;  // of the counter behind %globaltimer
  int greatest_priority;     // of a stream; the least is 0

  // The images that it runs have this kind and one of these targets. The first is best, and is its own.
  fatbin::Kind image_kind;
  std::vector<std::string> targets;

  // The attributes that portable/device_attributes.def leaves to the GPU. Any other is zero.
  std::vector<std::pair<CUdevice_attribute, int>> attributes;

  uint64_t most_threads_along_x;  // in one launch; a longer grid is launched in parts
  bool migrates_managed_memory;   // so that advise() and prefetch() work
  bool launches_whole_grids;      // so that Launch::whole_grid works
};

enum class Memory {
  device,
  managed,
  pinned,      // the host and running kernels see each other's writes
  staging,     // pinned, but only for copies
  registered,  // made by register_memory()
  imported,    // made by import_memory()
};

// Memory that was got from the vendor's runtime without us.
struct Placement {
  void *start;
  size_t size;
  int device;
  void *on_host;  // if not null, the address asked about is the device's one for this, and the rest is unset
};

struct Rows {
  void *start;
  size_t pitch;
};

struct Launch {
  Function function;
  const fatbin::Kernel &kernel;
  std::span<void *> arguments;          // one for each of the kernel's parameters, and then the hidden one
  size_t hidden_bytes;                  // of a LaunchInfo or a LongLaunchInfo
  std::array<unsigned, 3> grid, block;  // of this part of the grid
  unsigned dynamic_shared_bytes;        // of the hardware's
  bool whole_grid;                      // all blocks must run at once, whatever else the device has to do
};

// A stream of this priority runs even while any of the program's streams is held up: they share no queue.
inline constexpr int side_priority = 1;

using SharedHandle = CUipcMemHandle;

class Platform {
 public:
  std::string vendor;  // as in "AMD GPUs"
  std::string folder;  // of the vendor's runtime
  std::vector<Description> devices;

  // Devices. Calls that name no device or stream concern the one that this thread has selected.
  virtual void select(int device) = 0;
  virtual void synchronize() = 0;
  virtual void set_waiting(CUctx_flags schedule) = 0;
  virtual bool set_stack_size(size_t bytes) = 0;  // false if that is too much
  virtual std::pair<size_t, size_t> free_and_total_bytes() = 0;

  // The error that has ended all use of the devices, or 0. No call waits for ever after one.
  virtual int failure() = 0;
  // A kernel of this device has failed, and others may wait for it. If a call has long been waiting for the
  // device, `error` becomes the failure().
  virtual void give_up_if_stuck(int device, int error) = 0;
  // The process must end without waiting for the devices. From now on there is a failure().
  virtual void prepare_for_exit() = 0;

  // Memory. Freeing it waits for the device.
  virtual void *allocate(Memory kind, size_t bytes) = 0;  // null if there is not enough
  virtual void free(Memory kind, void *start) = 0;
  virtual std::optional<Placement> locate(const void *address) = 0;

  // Streams. A blocking stream and the default stream wait for each other's earlier work.
  virtual Stream create_stream(bool blocking, int priority) = 0;
  virtual void destroy(Stream stream) noexcept = 0;
  virtual bool is_idle(Stream stream) = 0;
  // Neither this nor synchronize() holds up other threads' calls, or needs a host function to end.
  virtual void wait(Stream stream) = 0;

  // Work for a stream. A copy of ordinary host memory may wait for the stream.
  virtual void copy(Stream stream, Rows target, Rows source, size_t row_bytes, size_t rows) = 0;
  virtual void fill(Stream stream, void *target, unsigned value, unsigned element_bytes, size_t count) = 0;
  virtual void fill_rows(Stream stream, Rows target, uint8_t value, size_t row_bytes, size_t rows) = 0;
  virtual void launch(Stream stream, const Launch &launch) = 0;
  virtual void call_on_host(Stream stream, void (*function)(void *), void *argument) = 0;
  virtual void write_value(Stream stream, void *address, uint64_t value, size_t bytes) = 0;
  // The condition is any of CUDA's but "greater or equal".
  virtual void wait_for_value(Stream stream, void *address, uint64_t value, size_t bytes,
                              CUstreamWaitValue_flags condition) = 0;

  // Events. Destroying one leaves the waits for it in force.
  virtual Event create_event(unsigned cuda_flags) = 0;
  virtual void destroy(Event event) noexcept = 0;
  virtual void record(Event event, Stream stream) = 0;
  virtual void make_wait(Stream stream, Event event) = 0;
  virtual bool is_done(Event event) = 0;
  virtual void wait(Event event) = 0;  // may hold up other threads' calls on that event
  virtual float milliseconds_between(Event start, Event end) = 0;

  // Code, which may be changed as it loads, and outlives its module. A search that finds nothing gives null.
  virtual Module load(std::string &code) = 0;
  virtual void unload(Module module) noexcept = 0;
  virtual Function find_function(Module module, const std::string &symbol) = 0;
  virtual void *find_variable(Module module, const std::string &symbol) = 0;
  virtual int blocks_per_multiprocessor(Function function, int threads, size_t dynamic_shared_bytes) = 0;

  // A platform may lack all that follows.

  virtual bool can_reach(int /*device*/, int /*peer*/) { return false; }
  virtual void set_peer_access(int /*peer*/, bool /*open*/) { lacking(); }

  // Gives the devices' address for it. Events that processes share need this too.
  virtual void *register_memory(void * /*start*/, size_t /*bytes*/) { lacking(); }

  // A processor is a device or CU_DEVICE_CPU.
  virtual void advise(void * /*start*/, size_t /*bytes*/, CUmem_advise, int /*processor*/) { lacking(); }
  virtual void prefetch(Stream, void * /*start*/, size_t /*bytes*/, int /*processor*/) { lacking(); }

  // Virtual memory. Each of the last three concerns one whole mapping.
  virtual size_t granularity(int /*device*/) { lacking(); }
  virtual void *reserve_addresses(size_t /*bytes*/, size_t /*alignment*/, void * /*wanted*/) { lacking(); }
  virtual void free_addresses(void * /*start*/, size_t /*bytes*/) { lacking(); }
  virtual PhysicalMemory create_physical(int /*device*/, size_t /*bytes*/, bool /*shareable*/) { lacking(); }
  virtual void destroy(PhysicalMemory) noexcept {}
  virtual void map(void * /*start*/, size_t /*bytes*/, PhysicalMemory) { lacking(); }
  virtual void unmap(void * /*start*/, size_t /*bytes*/) { lacking(); }
  virtual void set_access(void * /*start*/, size_t /*bytes*/, int /*device*/, CUmemAccess_flags) {
    lacking();
  }

  // Sharing with other processes.
  virtual SharedHandle export_memory(void * /*start*/) { lacking(); }
  virtual std::span<char> import_memory(SharedHandle) { lacking(); }
  virtual int export_physical(PhysicalMemory) { lacking(); }  // gives a file descriptor
  virtual PhysicalMemory import_physical(int /*descriptor*/) { lacking(); }

 protected:
  ~Platform() = default;  // it lasts as long as the process

 private:
  [[noreturn]] static void lacking() { fail(CUDA_ERROR_NOT_SUPPORTED); }
};

}  // namespace scalepy::gpu
