// Events, and making streams and contexts wait for them.
#include <algorithm>
#include <thread>
#include <utility>

#include "portable/capture.h"
#include "portable/watched_values.h"

namespace scalepy::portable {
namespace {

using Events = Handles<Event>;

// Programs may ask about an event only after its last record was a real one.
std::shared_ptr<Event> real_event_at(CUevent handle) {
  auto event = event_at(handle);
  check(platform().failure());
  refuse_if_captured(*event);
  event->context->device.select();
  return event;
}

void report_after(const Event &event) {
  event.context->services.print();
  event.context->check_health();
}

std::shared_ptr<gpu::OpaqueEvent> create_native(unsigned flags) {
  return {platform().create_event(flags), [](gpu::Event event) { platform().destroy(event); }};
}

std::shared_ptr<gpu::OpaqueEvent> native_of(Event &event) {
  std::lock_guard lock(event.mutex);
  return event.native;
}

// Gives a test of whether the record that is now the latest has completed.
std::function<bool()> latest_record(Event &event) {
  if (event.shared) return event.shared->latest_record();
  return [native = native_of(event)] { return platform().is_done(native.get()); };
}

// A platform's own wait would keep the event from other threads. The pauses add a 64th to the time at most.
void poll(const Event &event, const std::function<bool()> &is_done) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds shortest_sleep(50);
  const bool spins =
      !(event.flags & CU_EVENT_BLOCKING_SYNC) && !(event.context->flags & CU_CTX_SCHED_BLOCKING_SYNC);
  for (const auto start = Clock::now(); !is_done();) {
    if (attempt([&] { event.context->check_health(); })) return;
    const Clock::duration pause = (Clock::now() - start) / 64;
    if (spins && pause < shortest_sleep) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::clamp<Clock::duration>(pause, shortest_sleep, longest_pause));
    }
  }
}

}  // namespace

std::shared_ptr<Event> event_at(CUevent handle) { return the<Events>().at(handle); }

void record_event(Event &event, Stream &stream) {
  require(&event.context->device == &stream.context->device, CUDA_ERROR_INVALID_HANDLE);
  if (event.shared) return event.shared->record(stream);
  std::lock_guard lock(event.mutex);
  if (event.native.use_count() > 1) event.native = create_native(event.flags);
  platform().record(event.native.get(), stream.native);
  event.recorded = true;
}

void make_wait(Stream &stream, Event &event) {
  if (!event.shared) return platform().make_wait(stream.native, native_of(event).get());
  if (auto is_done = latest_record(event); !is_done()) hold_stream(stream, std::move(is_done));
}

void destroy_events_of(Context &context) {
  the<Events>().take_if([&](const Event &event) { return event.context.get() == &context; });
}

void EventCreate(CUevent *handle, unsigned flags) {
  require(handle && (!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING));
  require(!(flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS)));
  auto event = std::make_shared<Event>();
  event->context = current_context();
  event->flags = flags;
  if (flags & CU_EVENT_INTERPROCESS) {
    event->shared.emplace();
  } else {
    event->native = create_native(flags);
  }
  *handle = the<Events>().add<CUevent>(event);
}

void EventDestroy(CUevent handle) {
  the<Events>().take(handle);
  check(platform().failure());
}

void EventRecord(CUevent event, CUstream stream) { EventRecordWithFlags(event, stream, 0); }

void EventRecordWithFlags(CUevent handle, CUstream stream_handle, unsigned flags) {
  require(flags <= CU_EVENT_RECORD_EXTERNAL);
  const auto event = event_at(handle);
  const auto stream = stream_at(stream_handle);
  if (flags == CU_EVENT_RECORD_EXTERNAL) {
    Operation operation(CU_GRAPH_NODE_TYPE_EVENT_RECORD);
    operation.eventRecord.event = handle;
    return require(capture(*stream, operation), CUDA_ERROR_ILLEGAL_STATE);
  }
  if (!capture_record(*stream, *event)) record_event(*event, *stream);
}

void StreamWaitEvent(CUstream stream_handle, CUevent handle, unsigned flags) {
  require(flags <= CU_EVENT_WAIT_EXTERNAL);
  const auto event = event_at(handle);
  const auto stream = stream_at(stream_handle);
  Operation operation(CU_GRAPH_NODE_TYPE_WAIT_EVENT);
  operation.eventWait.event = handle;
  if (flags == CU_EVENT_WAIT_EXTERNAL) return require(capture(*stream, operation), CUDA_ERROR_ILLEGAL_STATE);
  if (!capture_wait(*stream, *event)) run(*stream, operation);
}

void EventQuery(CUevent handle) {
  const auto event = real_event_at(handle);
  refuse_unsafe_call_during_capture();
  require(latest_record(*event)(), CUDA_ERROR_NOT_READY);
  report_after(*event);
}

void EventSynchronize(CUevent handle) {
  const auto event = real_event_at(handle);
  refuse_unsafe_call_during_capture();
  const auto native = native_of(*event);
  poll(*event, latest_record(*event));
  // After a kernel has failed, its other threads may have more to say.
  if (native && !platform().is_done(native.get())) platform().wait(native.get());
  report_after(*event);
}

void EventElapsedTime(float *milliseconds, CUevent start_handle, CUevent end_handle) {
  require(milliseconds != nullptr);
  const auto start = real_event_at(start_handle), end = real_event_at(end_handle);
  require(start->recorded && end->recorded && !((start->flags | end->flags) & CU_EVENT_DISABLE_TIMING),
          CUDA_ERROR_INVALID_HANDLE);
  *milliseconds = platform().milliseconds_between(native_of(*start).get(), native_of(*end).get());
}

void CtxRecordEvent(CUcontext handle, CUevent event) {
  const auto context = context_at(handle);
  require(event_at(event)->context == context, CUDA_ERROR_INVALID_HANDLE);
  context->check_health();
  refuse_while_capturing(*context);
  const auto joiner = create_stream(context, CU_STREAM_NON_BLOCKING, 0);
  for (const auto &stream : streams_of(*context)) follow(*joiner, *stream);
  if (!capture_record(*joiner, *event_at(event))) record_event(*event_at(event), *joiner);
  retire(joiner);
}

void CtxWaitEvent(CUcontext handle, CUevent event_handle) {
  const auto event = real_event_at(event_handle);
  const auto context = context_at(handle);
  refuse_while_capturing(*context);
  // As a new stream, it begins with the waits of earlier calls.
  const auto joiner = create_stream(context, CU_STREAM_NON_BLOCKING, 0);
  make_wait(*joiner, *event);
  for (const auto &stream : streams_of(*context)) make_wait(*stream, *event);
  const gpu::Event marker = record_marker(*joiner);
  retire(joiner);
  std::lock_guard lock(context->mutex);
  if (const gpu::Event earlier = std::exchange(context->awaited, marker)) platform().destroy(earlier);
}

void IpcGetEventHandle(CUipcEventHandle *shared, CUevent handle) {
  const auto event = event_at(handle);
  require(event->shared.has_value(), CUDA_ERROR_INVALID_HANDLE);
  require(shared != nullptr);
  *shared = event->shared->handle();
}

void IpcOpenEventHandle(CUevent *handle, CUipcEventHandle shared) {
  require(handle != nullptr);
  auto event = std::make_shared<Event>();
  event->context = current_context();
  event->flags = CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING;
  event->shared.emplace(shared);
  *handle = the<Events>().add<CUevent>(event);
}

}  // namespace scalepy::portable
