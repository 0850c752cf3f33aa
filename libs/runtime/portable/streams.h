// Streams and events. Each wraps the vendor's, and adds its context and its part in a capture.
#pragma once

#include "portable/contexts.h"
#include "portable/launch_memory.h"
#include "portable/shared_events.h"

namespace scalepy::portable {

struct Capture;

// The launch attributes of a stream or a kernel node. All that we accept are hints, apart from COOPERATIVE.
using Attributes = std::map<CUlaunchAttributeID, CUlaunchAttributeValue>;

// A position in a capture: what the next captured operation will depend on.
struct CapturePoint {
  std::shared_ptr<Capture> capture;  // null outside a capture
  std::vector<CUgraphNode> nodes;
  std::vector<CUgraphEdgeData> edges =
      {};  // all zero, for programs that ask: every edge is a full dependency
};

struct Stream {
  const unsigned long long id = next_id();
  gpu::Stream native = nullptr;
  std::shared_ptr<Context> context;
  unsigned flags = 0;
  int priority = 0;
  Attributes attributes;  // under the context's mutex
  CapturePoint point;     // under GraphLock
  std::shared_ptr<LaunchMemory> launch_memory = std::make_shared<LaunchMemory>();
  std::vector<std::shared_ptr<Stream>> branches;  // for graphs launched here; under the context's mutex

  bool is_legacy() const { return native == nullptr; }
};

struct Event {
  std::optional<SharedEvent> shared;
  std::mutex mutex;                          // guards the next
  std::shared_ptr<gpu::OpaqueEvent> native;  // unless it is shared; whoever holds a copy keeps its record
  std::shared_ptr<Context> context;
  unsigned flags = 0;
  std::atomic<bool> recorded = false;
  CapturePoint point;  // under GraphLock
};

// Also selects the stream's device, and throws if its context has failed.
std::shared_ptr<Stream> stream_at(CUstream handle);
std::shared_ptr<Event> event_at(CUevent handle);

std::shared_ptr<Stream> create_stream(std::shared_ptr<Context> context, unsigned flags, int priority);

// Destroying a vendor's stream may wait for it. So streams retire, and their work goes on. One
// that has become idle serves as the next new stream, or ends when the program waits for the whole context.
void retire(std::shared_ptr<Stream> stream);
void destroy_idle_retired_streams(Context &context);

// Every stream that can have work, but for graphs' branches, which are always joined to one of these.
std::vector<std::shared_ptr<Stream>> streams_of(Context &context);

// Whether no stream of any context has work on a device.
bool is_idle(const Device &device);

// Makes a stream's later work wait for the work now in another.
void follow(Stream &later, Stream &earlier);

// Waits for a stream, and reports what its kernels printed or did wrong.
void wait_for(Stream &stream);

// The same for a call that ends by waiting. It is refused if the stream is in a capture.
void finish(CUstream handle);

// A new event of the vendor's that completes after the work now in a stream.
gpu::Event record_marker(Stream &stream);

void record_event(Event &event, Stream &stream);
void make_wait(Stream &stream, Event &event);
void call_on_host(Stream &stream, std::function<void(CUresult)> function);

// For the end of the process: those that have not begun never run.
void stop_host_functions();

void destroy_streams_of(Context &context);
void destroy_events_of(Context &context);

}  // namespace scalepy::portable
