#include "portable/streams.h"

#include <pthread.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "abi/backend.h"
#include "portable/capture.h"
#include "portable/memory.h"

namespace scalepy::portable {
namespace {

using Streams = Handles<Stream>;

constinit std::atomic<bool> host_functions_are_stopped = false;

bool is_idle(const Stream &stream) { return platform().is_idle(stream.native); }

// Of a retired stream, under its context's mutex. Another thread may still be going through streams_of().
bool is_unused(const std::shared_ptr<Stream> &stream) { return stream.use_count() == 1 && is_idle(*stream); }

void destroy_native(Stream &stream) {
  if (!stream.is_legacy()) platform().destroy(stream.native);
  stream.launch_memory->close();
  for (const auto &branch : stream.branches) destroy_native(*branch);
}

bool take_over_retired(Stream &stream) {
  std::lock_guard lock(stream.context->mutex);
  auto &retired = stream.context->retired_streams;
  const auto found = std::ranges::find_if(retired, [&](const auto &old) {
    return old->flags == stream.flags && old->priority == stream.priority && is_unused(old);
  });
  if (found == retired.end()) return false;
  stream.native = (*found)->native;
  stream.launch_memory = (*found)->launch_memory;
  retired.erase(found);
  return true;
}

// A platform fixes a priority when it makes a stream, so the work goes on in a new one.
void set_priority(Stream &stream, int priority) {
  const Device &device = stream.context->device;
  priority = device.clamp_priority(priority);
  if (priority == stream.priority) return;
  require(!stream.is_legacy(), CUDA_ERROR_NOT_SUPPORTED);
  const auto other = create_stream(stream.context, stream.flags, priority);
  follow(*other, stream);
  std::swap(other->native, stream.native);
  std::swap(other->priority, stream.priority);
  retire(other);
}

void retire_streams_of_thread(void *number) {
  for (const auto &context : all_contexts()) {
    std::unique_lock lock(context->mutex);
    const auto entry = context->default_streams.extract(to_address(number));
    lock.unlock();
    if (!entry) continue;
    abandon_capture(*entry.mapped());
    retire(entry.mapped());
  }
}

// A key's destructor runs after those of thread_local objects, which may use the stream, and never at exit().
unsigned thread_number() {
  static const pthread_key_t key = [] {
    pthread_key_t made;
    require(pthread_key_create(&made, retire_streams_of_thread) == 0, CUDA_ERROR_OPERATING_SYSTEM);
    return made;
  }();
  if (!pthread_getspecific(key)) pthread_setspecific(key, to_pointer(next_id()));
  return to_address(pthread_getspecific(key));
}

std::shared_ptr<Stream> default_stream(bool per_thread) {
  const auto context = current_context();
  const unsigned number = per_thread ? thread_number() : 0;
  std::unique_lock lock(context->mutex);
  const auto known = context->default_streams.find(number);
  if (known != context->default_streams.end()) return known->second;
  require(per_thread, CUDA_ERROR_CONTEXT_IS_DESTROYED);
  lock.unlock();
  const auto stream = create_stream(context, CU_STREAM_DEFAULT, 0);
  lock.lock();
  return context->default_streams[number] = stream;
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

std::shared_ptr<Stream> create_stream(std::shared_ptr<Context> context, unsigned flags, int priority) {
  auto stream = std::make_shared<Stream>();
  stream->context = context;
  stream->flags = flags;
  stream->priority = priority;
  if (!take_over_retired(*stream))
    stream->native = platform().create_stream(!(flags & CU_STREAM_NON_BLOCKING), stream->priority);
  std::lock_guard lock(context->mutex);
  // A side stream does the work of another, which has its own waits.
  if (context->awaited && priority != gpu::side_priority)
    platform().make_wait(stream->native, context->awaited);
  return stream;
}

void retire(std::shared_ptr<Stream> stream) {
  Context &context = *stream->context;
  std::unique_lock lock(context.mutex);
  const auto branches = std::exchange(stream->branches, {});
  context.retired_streams.push_back(std::move(stream));
  lock.unlock();
  for (const auto &branch : branches) retire(branch);
}

void destroy_idle_retired_streams(Context &context) {
  std::vector<std::shared_ptr<Stream>> idle;
  std::unique_lock lock(context.mutex);
  std::erase_if(context.retired_streams,
                [&](const auto &stream) { return is_unused(stream) && idle.emplace_back(stream); });
  lock.unlock();
  for (const auto &stream : idle) destroy_native(*stream);
}

std::vector<std::shared_ptr<Stream>> streams_of(Context &context) {
  auto streams = the<Streams>().all();
  std::erase_if(streams, [&](const auto &stream) { return stream->context.get() != &context; });
  std::lock_guard lock(context.mutex);
  for (const auto &[thread, stream] : context.default_streams) streams.push_back(stream);
  streams.insert(streams.end(), context.retired_streams.begin(), context.retired_streams.end());
  return streams;
}

// To ask about the legacy stream makes it wait for the other streams, and so their later work for each other.
bool is_idle(const Device &device) {
  device.select();
  for (const auto &context : all_contexts()) {
    if (&context->device != &device) continue;
    for (const auto &stream : streams_of(*context)) {
      if (!stream->is_legacy() && !is_idle(*stream)) return false;
    }
  }
  return platform().is_idle(nullptr);
}

void follow(Stream &later, Stream &earlier) {
  const gpu::Event marker = record_marker(earlier);
  const CUresult status = attempt([&] { platform().make_wait(later.native, marker); });
  platform().destroy(marker);
  check(status);
}

void wait_for(Stream &stream) {
  platform().wait(stream.native);
  stream.context->services.print();
  stream.context->check_health();
}

gpu::Event record_marker(Stream &stream) {
  const gpu::Event event = platform().create_event(CU_EVENT_DISABLE_TIMING);
  platform().record(event, stream.native);
  return event;
}

void call_on_host(Stream &stream, std::function<void(CUresult)> function) {
  struct Call {
    std::shared_ptr<Context> context;
    std::function<void(CUresult)> function;
  };
  auto call = std::make_unique<Call>(stream.context, std::move(function));
  const auto run = [](void *data) {
    const std::unique_ptr<Call> call(static_cast<Call *>(data));
    if (host_functions_are_stopped) return;
    call->context->services.print();
    call->function(attempt([&] { call->context->check_health(); }));
  };
  platform().call_on_host(stream.native, run, call.get());
  call.release();
}

void stop_host_functions() { host_functions_are_stopped = true; }

void destroy_streams_of(Context &context) {
  const auto streams = streams_of(context);
  the<Streams>().take_if([&](const Stream &stream) { return stream.context.get() == &context; });
  std::unique_lock lock(context.mutex);
  context.default_streams.clear();
  context.retired_streams.clear();
  lock.unlock();
  for (const auto &stream : streams) {
    abandon_capture(*stream);
    destroy_native(*stream);
  }
  if (context.awaited) platform().destroy(context.awaited);
}

void StreamCreate(CUstream *handle, unsigned flags) { StreamCreateWithPriority(handle, flags, 0); }

void StreamCreateWithPriority(CUstream *handle, unsigned flags, int priority) {
  require(handle && flags <= CU_STREAM_NON_BLOCKING);
  const auto context = current_context();
  *handle =
      the<Streams>().add<CUstream>(create_stream(context, flags, context->device.clamp_priority(priority)));
}

void StreamDestroy(CUstream handle) {
  const auto stream = the<Streams>().take(handle);
  abandon_capture(*stream);
  retire(stream);
  check(platform().failure());
}

void StreamQuery(CUstream handle) {
  const auto stream = stream_at(handle);
  refuse_while_capturing(*stream);
  refuse_unsafe_call_during_capture();
  require(is_idle(*stream), CUDA_ERROR_NOT_READY);
  stream->context->services.print();
  stream->context->check_health();
}

void StreamSynchronize(CUstream handle) {
  refuse_while_capturing(*find_stream(handle));
  refuse_unsafe_call_during_capture();
  finish(handle);
  free_deferred_if_idle(find_stream(handle)->context->device);
}

void finish(CUstream handle) {
  const auto stream = find_stream(handle);
  refuse_while_capturing(*stream);
  check(platform().failure());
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
  if (int(attribute) == native_stream_attribute)
    return void(std::memcpy(&given(value), &stream->native, sizeof stream->native));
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
  if (attribute == CU_LAUNCH_ATTRIBUTE_PRIORITY) return set_priority(*stream, wanted.priority);
  std::lock_guard lock(stream->context->mutex);
  stream->attributes[attribute] = wanted;
}

void StreamCopyAttributes(CUstream target_handle, CUstream source_handle) {
  const auto source = stream_at(source_handle), target = stream_at(target_handle);
  require(source->context == target->context);
  set_priority(*target, source->priority);
  std::lock_guard lock(source->context->mutex);
  target->attributes = source->attributes;
}

}  // namespace scalepy::portable
