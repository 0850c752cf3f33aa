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

// HIP reads and writes an event's stream even after destroying it. So a stream lasts until no event's latest
// record is in it.
class Streams {
 public:
  using Held = std::shared_ptr<gpu::OpaqueStream>;

  void add(Stream stream, int device, bool blocking) {
    const Held held(stream, [this](Stream unused) {
      std::lock_guard lock(mutex_);
      unused_.push_back(unused);
    });
    std::lock_guard lock(mutex_);
    open_[stream] = {held, device, blocking};
  }

  // Gives every stream that nothing holds now. Destroying one may wait, which other calls must not.
  std::vector<Stream> remove(Stream stream) {
    std::lock_guard lock(mutex_);
    open_.erase(stream);
    return std::exchange(unused_, {});
  }

  // The default stream lasts for ever.
  void note_record(Event event, Stream stream) {
    std::lock_guard lock(mutex_);
    records_.erase(event);
    if (const auto found = open_.find(stream); found != open_.end()) records_[event] = found->second.stream;
  }

  Held take_record(Event event) {
    std::lock_guard lock(mutex_);
    const auto record = records_.extract(event);
    return record ? record.mapped() : nullptr;
  }

  std::vector<Held> of_device(int device, bool blocking_only) {
    std::lock_guard lock(mutex_);
    std::vector<Held> streams;
    for (const auto &[stream, entry] : open_) {
      if (entry.device == device && (entry.blocking || !blocking_only)) streams.push_back(entry.stream);
    }
    return streams;
  }

 private:
  struct Entry {
    Held stream;
    int device;
    bool blocking;
  };

  std::recursive_mutex mutex_;
  std::unordered_map<Stream, Entry> open_;
  std::unordered_map<Event, Held> records_;
  std::vector<Stream> unused_;
};

struct HostCall {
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

// Asking about a stream also has HIP write its caches back after its work. While a blocking stream still owes
// that, each question about the default stream queues work there, and so is answered "not ready".
bool ask_blocking_streams() {
  bool are_idle = true;
  for (const auto &stream : the<Streams>().of_device(selected_device, true)) {
    are_idle &= is_ready(status_of(hip::StreamQuery, stream.get()));
  }
  return are_idle;
}

}  // namespace

// The side priority is HIP's lowest, and each priority has hardware queues of its own.
Stream Platform::create_stream(bool blocking, int priority) {
  Stream stream;
  call(hip::StreamCreateWithPriority, &stream, blocking ? hip::hipStreamDefault : hip::hipStreamNonBlocking,
       priority);
  the<Streams>().add(stream, selected_device, blocking);
  return stream;
}

void Platform::destroy(Stream stream) noexcept {
  for (const Stream unused : the<Streams>().remove(stream)) status_of(hip::StreamDestroy, unused);
}

bool Platform::is_idle(Stream stream) {
  return (stream || ask_blocking_streams()) && is_ready(status_of(hip::StreamQuery, stream));
}

void Platform::wait(Stream stream) {
  if (!is_idle(stream)) wait_for_work_now_in({&stream, 1});
}

// A record in the default stream would hold up the blocking streams' later work, so it comes last.
void Platform::synchronize() {
  const auto streams = the<Streams>().of_device(selected_device, false);
  std::vector<Stream> busy;
  for (const auto &stream : streams) {
    if (!is_idle(stream.get())) busy.push_back(stream.get());
  }
  wait_for_work_now_in(busy);
  wait(Stream());
}

// HIP's own waits hold locks that other threads need to go on using the stream, and often need the one thread
// that runs host functions. To wait for an event that nobody else knows needs neither.
void Platform::wait_for_work_now_in(std::span<const Stream> streams) {
  const auto destroyer = [this](Event event) { destroy(event); };
  std::vector<std::unique_ptr<gpu::OpaqueEvent, decltype(destroyer)>> events;
  for (const Stream stream : streams) {
    const auto &event = events.emplace_back(create_event(CU_EVENT_DISABLE_TIMING), destroyer);
    record(event.get(), stream);
  }
  for (const auto &event : events) wait(event.get());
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
  const Streams::Held stream = the<Streams>().take_record(event);
  status_of(hip::EventDestroy, event);
}

void Platform::record(Event event, Stream stream) {
  if (!stream) ask_blocking_streams();
  call(hip::EventRecord, event, stream);
  the<Streams>().note_record(event, stream);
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
