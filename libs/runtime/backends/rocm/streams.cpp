// Streams, their work other than kernels, and events.
#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "backends/rocm/platform.h"
#include "interface/handles.h"

namespace scalepy::rocm {
namespace {

constinit std::atomic<size_t> unfinished_host_calls = 0;

// HIP reads and writes an event's stream even after destroying it. So a stream lasts until no event's latest
// record is in it.
class StreamUsers {
 public:
  void add(Stream stream) {
    std::lock_guard lock(mutex_);
    counts_[stream]++;
  }

  // The null stream stands for none.
  void move(Event event, Stream stream) {
    std::lock_guard lock(mutex_);
    if (const auto earlier = streams_.extract(event)) release(earlier.mapped());
    if (!stream) return;
    streams_[event] = stream;
    counts_[stream]++;
  }

  // Gives every stream that nothing uses now. Destroying one may wait, which an event's calls must not.
  std::vector<Stream> remove(Stream stream) {
    std::lock_guard lock(mutex_);
    release(stream);
    return std::exchange(unused_, {});
  }

 private:
  void release(Stream stream) {
    if (--counts_[stream] > 0) return;
    counts_.erase(stream);
    unused_.push_back(stream);
  }

  std::mutex mutex_;
  std::unordered_map<Event, Stream> streams_;
  std::unordered_map<Stream, size_t> counts_;
  std::vector<Stream> unused_;
};

struct HostCall {
  HostCall(void (*function)(void *), void *argument) : function(function), argument(argument) {
    unfinished_host_calls++;
  }
  ~HostCall() { unfinished_host_calls--; }

  void (*const function)(void *);
  void *const argument;
  // HIP orders the two threads, but a program's ThreadSanitizer cannot see into it.
  std::atomic<bool> handed_over = false;
};

void run_host_call(Stream, hip::Status, void *data) {
  const std::unique_ptr<HostCall> host(static_cast<HostCall *>(data));
  host->handed_over.load(std::memory_order_acquire);
  os::run_uninterrupted(host->function, host->argument);
}

bool is_ready(hip::Status status) {
  if (status != hip::hipErrorNotReady) check(status);
  return status == hip::hipSuccess;
}

}  // namespace

// The side priority is HIP's lowest, and each priority has hardware queues of its own.
Stream Platform::create_stream(bool blocking, int priority) {
  Stream stream;
  call(hip::StreamCreateWithPriority, &stream, blocking ? hip::hipStreamDefault : hip::hipStreamNonBlocking,
       priority);
  the<StreamUsers>().add(stream);
  return stream;
}

void Platform::destroy(Stream stream) noexcept {
  for (const Stream unused : the<StreamUsers>().remove(stream)) status_of(hip::StreamDestroy, unused);
}

bool Platform::is_idle(Stream stream) { return is_ready(status_of(hip::StreamQuery, stream)); }

// HIP has one thread for host functions. hipStreamSynchronize often needs it, and hipEventSynchronize does
// not.
void Platform::wait(Stream stream) {
  if (unfinished_host_calls == 0) return call(hip::StreamSynchronize, stream);
  const Event event = create_event(CU_EVENT_DISABLE_TIMING);
  const hip::Status status =
      status_of(hip::EventRecord, event, stream) ?: status_of(hip::EventSynchronize, event);
  destroy(event);
  check(status);
}

void Platform::copy(Stream stream, Rows target, Rows source, size_t row_bytes, size_t rows) {
  if (rows == 1)
    return call(hip::MemcpyAsync, target.start, source.start, row_bytes, hip::hipMemcpyDefault, stream);
  call(hip::Memcpy2DAsync, target.start, target.pitch, source.start, source.pitch, row_bytes, rows,
       hip::hipMemcpyDefault, stream);
}

void Platform::fill(Stream stream, void *target, unsigned value, unsigned element_bytes, size_t count) {
  if (element_bytes == 1) return call(hip::MemsetD8Async, target, value, count, stream);
  if (element_bytes == 2) return call(hip::MemsetD16Async, target, value, count, stream);
  call(hip::MemsetD32Async, target, value, count, stream);
}

void Platform::fill_rows(Stream stream, Rows target, uint8_t value, size_t row_bytes, size_t rows) {
  call(hip::Memset2DAsync, target.start, target.pitch, value, row_bytes, rows, stream);
}

void Platform::call_on_host(Stream stream, void (*function)(void *), void *argument) {
  auto host = std::make_unique<HostCall>(function, argument);
  host->handed_over.store(true, std::memory_order_release);
  call(hip::StreamAddCallback, stream, run_host_call, host.get(), 0);
  host.release();
}

void Platform::write_value(Stream stream, void *address, uint64_t value, size_t bytes) {
  if (bytes == 4) return call(hip::StreamWriteValue32, stream, address, value, 0);
  call(hip::StreamWriteValue64, stream, address, value, 0);
}

void Platform::wait_for_value(Stream stream, void *address, uint64_t value, size_t bytes,
                              CUstreamWaitValue_flags condition) {
  const int test = hip::translate(condition, {{CU_STREAM_WAIT_VALUE_EQ, hip::hipStreamWaitValueEq},
                                              {CU_STREAM_WAIT_VALUE_AND, hip::hipStreamWaitValueAnd},
                                              {CU_STREAM_WAIT_VALUE_NOR, hip::hipStreamWaitValueNor}});
  if (bytes == 4) return call(hip::StreamWaitValue32, stream, address, value, test, ~0u);
  call(hip::StreamWaitValue64, stream, address, value, test, ~0ull);
}

Event Platform::create_event(unsigned cuda_flags) {
  Event event;
  call(hip::EventCreateWithFlags, &event,
       hip::translate_flags(cuda_flags, {{CU_EVENT_BLOCKING_SYNC, hip::hipEventBlockingSync},
                                         {CU_EVENT_DISABLE_TIMING, hip::hipEventDisableTiming}}));
  return event;
}

void Platform::destroy(Event event) noexcept {
  the<StreamUsers>().move(event, nullptr);
  status_of(hip::EventDestroy, event);
}

void Platform::record(Event event, Stream stream) {
  call(hip::EventRecord, event, stream);
  the<StreamUsers>().move(event, stream);
}

void Platform::make_wait(Stream stream, Event event) { call(hip::StreamWaitEvent, stream, event, 0); }
bool Platform::is_done(Event event) { return is_ready(status_of(hip::EventQuery, event)); }
void Platform::wait(Event event) { call(hip::EventSynchronize, event); }

float Platform::milliseconds_between(Event start, Event end) {
  float milliseconds;
  call(hip::EventElapsedTime, &milliseconds, start, end);
  return milliseconds;
}

}  // namespace scalepy::rocm
