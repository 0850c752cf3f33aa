#include "rocm/streams.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/hip_stream.h"
#include "rocm/capture.h"

namespace scalepy::rocm {
namespace {

using Streams = Handles<Stream>;

std::shared_ptr<Stream> create_stream(std::shared_ptr<Context> context, unsigned flags, int priority) {
  auto stream = std::make_shared<Stream>();
  const Device &device = context->device;
  stream->context = std::move(context);
  stream->flags = flags;
  stream->priority = std::clamp(priority, device.greatest_priority, device.least_priority);
  const int hip_flags = hip::translate_flags(flags, {{CU_STREAM_NON_BLOCKING, hip::hipStreamNonBlocking}});
  hip::check(hip::StreamCreateWithPriority(&stream->hip, hip_flags, stream->priority));
  return stream;
}

unsigned thread_number() {
  static constinit thread_local unsigned number = 0;
  if (number == 0) number = next_id();
  return number;
}

std::shared_ptr<Stream> default_stream(bool per_thread) {
  const auto context = current_context();
  std::lock_guard lock(context->mutex);
  auto &stream = context->default_streams[per_thread ? thread_number() : 0];
  if (stream) return stream;
  if (per_thread) return stream = create_stream(context, CU_STREAM_DEFAULT, 0);
  stream = std::make_shared<Stream>();
  stream->context = context;
  return stream;
}

std::shared_ptr<Stream> find_stream(CUstream handle) {
  if (!handle) return default_stream(per_thread_default_stream);
  if (handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
    return default_stream(handle == CU_STREAM_PER_THREAD);
  }
  auto stream = the<Streams>().at(handle);
  stream->context->device.select();
  return stream;
}

void check_stream_attribute(CUstreamAttrID attribute) {
  require(attribute == CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW ||
          attribute == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
          attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY || attribute == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP ||
          attribute == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN);
}

}  // namespace

std::shared_ptr<Stream> stream_at(CUstream handle) {
  auto stream = find_stream(handle);
  stream->context->check_health();
  return stream;
}

void wait_for(Stream &stream) {
  hip::check((Waiting(), hip::StreamSynchronize(stream.hip)));
  stream.context->services.print();
  stream.context->check_health();
}

hip::Event record_marker(Stream &stream) {
  hip::Event event;
  hip::check(hip::EventCreateWithFlags(&event, hip::hipEventDisableTiming));
  hip::check(hip::EventRecord(event, stream.hip));
  return event;
}

void call_on_host(Stream &stream, std::function<void(CUresult)> function) {
  struct Call {
    std::shared_ptr<Context> context;
    std::function<void(CUresult)> function;
    // HIP orders the two threads, but a program's ThreadSanitizer cannot see into it.
    std::atomic<bool> handed_over = false;
  };
  auto call = std::make_unique<Call>(stream.context, std::move(function));
  call->handed_over.store(true, std::memory_order_release);
  const auto run = [](hip::Stream, hip::Status, void *data) {
    const std::unique_ptr<Call> call(static_cast<Call *>(data));
    call->handed_over.load(std::memory_order_acquire);
    call->context->services.print();
    call->function(attempt([&] { call->context->check_health(); }));
  };
  hip::check(hip::StreamAddCallback(stream.hip, run, call.get(), 0));
  call.release();
}

void destroy_streams_of(Context &context) {
  auto streams =
      the<Streams>().take_if([&](const Stream &stream) { return stream.context.get() == &context; });
  for (const auto &[thread, stream] : std::exchange(context.default_streams, {})) streams.push_back(stream);
  for (const auto &stream : streams) {
    if (!stream) continue;
    abandon_capture(*stream);
    if (!stream->is_legacy()) hip::StreamDestroy(stream->hip);
    hip::Free(stream->grid_workspace);
  }
}

void StreamCreate(CUstream *handle, unsigned flags) { StreamCreateWithPriority(handle, flags, 0); }

void StreamCreateWithPriority(CUstream *handle, unsigned flags, int priority) {
  require(handle != nullptr);
  *handle = the<Streams>().add<CUstream>(create_stream(current_context(), flags, priority));
}

void StreamDestroy(CUstream handle) {
  const auto stream = the<Streams>().take(handle);
  stream->context->device.select();
  abandon_capture(*stream);
  require(!gpu_has_faulted(), CUDA_ERROR_ILLEGAL_ADDRESS);
  hip::check((Waiting(), hip::StreamDestroy(stream->hip)));
  if (stream->grid_workspace) hip::check((Waiting(), hip::Free(stream->grid_workspace)));
}

void StreamQuery(CUstream handle) {
  const auto stream = stream_at(handle);
  refuse_while_capturing(*stream);
  hip::check(hip::StreamQuery(stream->hip));
  stream->context->services.print();
  stream->context->check_health();
}

void StreamSynchronize(CUstream handle) {
  const auto stream = find_stream(handle);
  refuse_while_capturing(*stream);
  require(!gpu_has_faulted(), CUDA_ERROR_ILLEGAL_ADDRESS);
  wait_for(*stream);
}

void StreamAddCallback(CUstream handle, CUstreamCallback callback, void *data, unsigned flags) {
  require(callback && flags == 0);
  const auto stream = stream_at(handle);
  refuse_while_capturing(*stream);
  call_on_host(*stream, [=](CUresult status) { callback(handle, status, data); });
}

void LaunchHostFunc(CUstream handle, CUhostFn function, void *data) {
  Operation operation(CU_GRAPH_NODE_TYPE_HOST);
  operation.host = {function, data};
  submit(*stream_at(handle), operation);
}

void StreamGetFlags(CUstream handle, unsigned *flags) { given(flags) = stream_at(handle)->flags; }
void StreamGetPriority(CUstream handle, int *priority) { given(priority) = stream_at(handle)->priority; }
void StreamGetId(CUstream handle, unsigned long long *id) { given(id) = stream_at(handle)->id; }
void StreamGetCtx(CUstream handle, CUcontext *context) {
  given(context) = stream_at(handle)->context->handle;
}

void StreamGetDevice(CUstream handle, CUdevice *device) {
  given(device) = stream_at(handle)->context->device.ordinal;
}

void StreamGetCtx_v2(CUstream handle, CUcontext *context, CUgreenCtx *green_context) {
  set_if_given(context, stream_at(handle)->context->handle);
  set_if_given(green_context, nullptr);
}

void StreamGetAttribute(CUstream handle, CUstreamAttrID attribute, CUstreamAttrValue *value) {
  const auto stream = stream_at(handle);
  if (int(attribute) == hip_stream_attribute)
    return void(std::memcpy(&given(value), &stream->hip, sizeof stream->hip));
  check_stream_attribute(attribute);
  CUstreamAttrValue initial{};
  if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY) initial.priority = stream->priority;
  if (attribute == CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY) initial.syncPolicy = CU_SYNC_POLICY_AUTO;
  std::lock_guard lock(stream->context->mutex);
  given(value) = stream->attributes.contains(attribute) ? stream->attributes[attribute] : initial;
}

void StreamSetAttribute(CUstream handle, CUstreamAttrID attribute, const CUstreamAttrValue *value) {
  const auto stream = stream_at(handle);
  check_stream_attribute(attribute);
  const CUstreamAttrValue wanted = given(value);
  // HIP fixes a stream's priority when it makes the stream.
  require(attribute != CU_LAUNCH_ATTRIBUTE_PRIORITY || wanted.priority == stream->priority,
          CUDA_ERROR_NOT_SUPPORTED);
  std::lock_guard lock(stream->context->mutex);
  stream->attributes[attribute] = wanted;
}

void StreamCopyAttributes(CUstream target_handle, CUstream source_handle) {
  const auto source = stream_at(source_handle), target = stream_at(target_handle);
  require(source->context == target->context);
  std::lock_guard lock(source->context->mutex);
  target->attributes = source->attributes;
  target->attributes.erase(CU_LAUNCH_ATTRIBUTE_PRIORITY);
}

}  // namespace scalepy::rocm
