// Large copies to and from pageable memory go through two pinned buffers: threads fill or empty one while
// the GPU works on the other. The driver does the same with one thread.
#include <map>

#include "core/handles.h"
#include "core/modules.h"
#include "nvidia/copy_team.h"
#include "nvidia/shortcuts.h"

namespace scalepy::nvidia {
namespace {

constexpr size_t smallest_staged = 512 << 10, buffer_bytes = 2 << 20;
// A copy goes in three steps, so that they overlap, unless starting each would cost more than that saves.
constexpr size_t smallest_step = 1 << 20;
// Until this much has been copied, pinning the buffers costs more than they save.
constexpr size_t worth_pinning = 16 << 20;

struct Buffers {
  char *memory = nullptr;  // it and the events go when the context does
  CUevent finished[2];
  size_t bytes_seen = 0;

  char *operator[](size_t turn) const { return memory + turn % 2 * buffer_bytes; }
};

struct Staging {
  std::mutex mutex;
  CopyTeam team;
  std::map<ContextId, Buffers> of_context;
};

void pin(Buffers &buffers) {
  if (CopyTeam::helpers_available() < 3) return;
  the<Staging>().team.hire();
  for (CUevent &event : buffers.finished) check(real().EventCreate(&event, CU_EVENT_DISABLE_TIMING));
  check(real().MemHostAlloc(reinterpret_cast<void **>(&buffers.memory), 2 * buffer_bytes, 0));
}

bool is_pageable(CUdeviceptr start, size_t bytes) {
  unsigned type;
  const auto unknown = [&](CUdeviceptr address) {
    return real().PointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) ==
           CUDA_ERROR_INVALID_VALUE;
  };
  return start && unknown(start) && unknown(start + bytes - 1);
}

bool is_on_device(CUdeviceptr address, size_t bytes) {
  unsigned type = 0, managed = 0;
  CUdeviceptr start = 0;
  size_t size = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *values[] = {&type, &managed, &start, &size};
  return !real().PointerGetAttributes(std::size(names), names, values, address) &&
         type == CU_MEMORYTYPE_DEVICE && !managed && bytes <= start + size - address;
}

class StagedCopy {
 public:
  StagedCopy(const Driver &driver, const Buffers &buffers, size_t bytes)
      : driver_(driver),
        buffers_(buffers),
        bytes_(bytes),
        step_(std::clamp<size_t>(round_up(bytes / 3, 4096), smallest_step, buffer_bytes)) {}

  void upload(CUdeviceptr target, const char *source) {
    check(driver_.StreamSynchronize(nullptr));  // earlier work may still be writing the source
    for (size_t turn = 0; size(turn); turn++) {
      if (turn >= 2) wait(turn);
      the<Staging>().team.copy(buffers_[turn], source + turn * step_, size(turn));
      started(turn, driver_.MemcpyHtoDAsync(target + turn * step_, buffers_[turn], size(turn), nullptr));
    }
    check(driver_.StreamSynchronize(nullptr));
  }

  void download(char *target, CUdeviceptr source) {
    const auto fetch = [&](size_t turn) {
      if (size(turn))
        started(turn, driver_.MemcpyDtoHAsync(buffers_[turn], source + turn * step_, size(turn), nullptr));
    };
    fetch(0);
    for (size_t turn = 0; size(turn); turn++) {
      fetch(turn + 1);
      wait(turn);
      the<Staging>().team.copy(target + turn * step_, buffers_[turn], size(turn));
    }
  }

 private:
  size_t size(size_t turn) const { return std::min(step_, bytes_ - std::min(bytes_, turn * step_)); }
  void wait(size_t turn) { check(driver_.EventSynchronize(buffers_.finished[turn % 2])); }
  void started(size_t turn, CUresult status) {
    check(status);
    check(driver_.EventRecord(buffers_.finished[turn % 2], nullptr));
  }

  const Driver &driver_;
  const Buffers &buffers_;
  size_t bytes_, step_;
};

// Otherwise a stream capture elsewhere in the process would forbid the waits.
class RelaxedCapture {
 public:
  RelaxedCapture() { real().ThreadExchangeStreamCaptureMode(&mode_); }
  ~RelaxedCapture() { real().ThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

// False if the copy is left to the driver, which then also reports whatever is wrong with it.
bool staged(const Driver &driver, CUdeviceptr host, CUdeviceptr device, size_t bytes, bool to_device) {
  if (bytes < smallest_staged || !is_pageable(host, bytes) || !is_on_device(device, bytes)) return false;
  CUstreamCaptureStatus capture;
  ContextId context;
  if (driver.StreamIsCapturing(nullptr, &capture) || capture || driver.CtxGetId(nullptr, &context))
    return false;
  const std::unique_lock lock(the<Staging>().mutex, std::try_to_lock);
  if (!lock) return false;
  const RelaxedCapture relaxed;
  Buffers &buffers = the<Staging>().of_context[context];
  const bool was_worth_it = buffers.bytes_seen >= worth_pinning;
  buffers.bytes_seen += bytes;
  if (!buffers.memory && !was_worth_it && buffers.bytes_seen >= worth_pinning) attempt([&] { pin(buffers); });
  if (!buffers.memory) return false;
  StagedCopy copy(driver, buffers, bytes);
  char *const pageable = static_cast<char *>(to_pointer(host));
  to_device ? copy.upload(device, pageable) : copy.download(pageable, device);
  return true;
}

template <int Table> void copy_to_device(CUdeviceptr target, const void *source, size_t bytes) {
  if (!staged(real(Table), to_address(source), target, bytes, true))
    check(real(Table).MemcpyHtoD(target, source, bytes));
}

template <int Table> void copy_to_host(void *target, CUdeviceptr source, size_t bytes) {
  if (!staged(real(Table), to_address(target), source, bytes, false))
    check(real(Table).MemcpyDtoH(target, source, bytes));
}

template <int Table> void copy_either_way(CUdeviceptr target, CUdeviceptr source, size_t bytes) {
  if (!staged(real(Table), source, target, bytes, true) && !staged(real(Table), target, source, bytes, false))
    check(real(Table).Memcpy(target, source, bytes));
}

template <int Table> void add_copies(Drivers &drivers) {
  drivers.tables[Table].MemcpyHtoD = guarded<copy_to_device<Table>>;
  drivers.tables[Table].MemcpyDtoH = guarded<copy_to_host<Table>>;
  drivers.tables[Table].Memcpy = guarded<copy_either_way<Table>>;
}

}  // namespace

void prepare_staging() {
  ContextId context;
  check(real().CtxGetId(nullptr, &context));
  std::lock_guard lock(the<Staging>().mutex);
  pin(the<Staging>().of_context[context]);
}

void add_staged_copies(Drivers &drivers) { add_copies<0>(drivers), add_copies<1>(drivers); }

}  // namespace scalepy::nvidia
