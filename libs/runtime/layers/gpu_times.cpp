#include "layers/gpu_times.h"

#include <cxxabi.h>

#include <deque>
#include <map>
#include <optional>

#include "interface/handles.h"
#include "interface/outside_captures.h"
#include "layers/timeline.h"

namespace scalepy::timeline {
namespace {

constinit const Tables *below = nullptr;
const Driver &next() { return below->tables[0]; }

struct Work {
  const char *category;
  std::string name;
  CUevent start = nullptr, end = nullptr;
};

struct Track {
  uint32_t number;
  std::deque<Work> queued;
};

struct Context {
  // An event whose time on the host is known. It is moved along, since a long span has too few digits.
  CUevent origin;
  double origin_time;
  std::map<unsigned long long, Track> by_stream;
};

struct Contexts {
  std::mutex mutex;
  std::map<CUcontext, Context> all;
};

CUevent mark(CUstream stream) {
  CUevent event;
  check(next().EventCreate(&event, CU_EVENT_DEFAULT));
  if (const CUresult error = next().EventRecord(event, stream)) {
    next().EventDestroy(event);
    fail(error);
  }
  return event;
}

Context new_context() {
  CUstream stream;
  check(next().StreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  const CUevent origin = mark(stream);
  check(next().EventSynchronize(origin));
  const double time = now();
  next().StreamDestroy(stream);
  return {origin, time, {}};
}

double microseconds_between(CUevent first, CUevent second) {
  float milliseconds = 0;
  next().EventElapsedTime(&milliseconds, first, second);
  return milliseconds * 1e3;
}

void collect(Context &context) {
  constexpr double longest_exact = 1e6;
  for (auto &[stream, track] : context.by_stream) {
    for (; !track.queued.empty() && next().EventQuery(track.queued.front().end) == CUDA_SUCCESS;
         track.queued.pop_front()) {
      Work &work = track.queued.front();
      const double start = context.origin_time + microseconds_between(context.origin, work.start);
      add({work.category, work.name, start, start + microseconds_between(work.start, work.end)},
          track.number);
      if (start - context.origin_time > longest_exact) {
        std::swap(context.origin, work.start);
        context.origin_time = start;
      }
      next().EventDestroy(work.start);
      next().EventDestroy(work.end);
    }
  }
}

// Nothing if the work cannot be timed: it is being captured, or the call will fail.
std::optional<Work> begin(Work work, CUstream stream) {
  const OutsideCaptures relaxed(next());
  const CUresult status = attempt([&] {
    CUstreamCaptureStatus capture;
    check(next().StreamIsCapturing(stream, &capture));
    require(capture == CU_STREAM_CAPTURE_STATUS_NONE);
    CUcontext context;
    check(next().CtxGetCurrent(&context));
    const std::lock_guard lock(the<Contexts>().mutex);
    if (!the<Contexts>().all.contains(context)) the<Contexts>().all.emplace(context, new_context());
    work.start = mark(stream);
  });
  return status == CUDA_SUCCESS ? std::optional(work) : std::nullopt;
}

void end(Work work, CUstream stream, CUresult result) {
  const OutsideCaptures relaxed(next());
  const CUresult status = result ?: attempt([&] {
    CUcontext handle;
    CUdevice device;
    unsigned long long id;
    check(next().CtxGetCurrent(&handle) ?: next().CtxGetDevice(&device) ?: next().StreamGetId(stream, &id));
    work.end = mark(stream);
    const std::lock_guard lock(the<Contexts>().mutex);
    Context &context = the<Contexts>().all.at(handle);
    const auto [track, is_new] = context.by_stream.try_emplace(id);
    if (is_new)
      track->second.number = new_track("GPU " + std::to_string(device) + ", stream " + std::to_string(id));
    track->second.queued.push_back(work);
    collect(context);
  });
  if (status != CUDA_SUCCESS) next().EventDestroy(work.start);
}

std::string name_of(CUfunction function) {
  const char *symbol = "";
  next().FuncGetName(&symbol, function);
  const std::unique_ptr<char, void (*)(void *)> text(
      std::string_view(symbol).starts_with("_Z") ? ::abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr)
                                                 : nullptr,
      std::free);
  return text ? text.get() : symbol;
}

// What a call's arguments say of its work.
struct Subject {
  void take(CUstream given) { stream = given; }
  void take(CUfunction given) { function = given; }
  void take(const CUlaunchConfig *shape) { stream = shape ? shape->hStream : nullptr; }
  void take(const auto &) {}

  CUstream stream = nullptr;
  CUfunction function = nullptr;
};

template <auto Slot, bool PerThread, class... Parameters>
void time(CUresult (*&function)(Parameters...), const char *category, const char *name) {
  static const Work kind = {category, name};
  function = [](Parameters... arguments) {
    Subject subject;
    (subject.take(arguments), ...);
    const CUstream stream = subject.stream ?: PerThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
    const auto work =
        begin({kind.category, subject.function ? name_of(subject.function) : kind.name}, stream);
    const CUresult result = (below->tables[PerThread].*Slot)(arguments...);
    if (work) end(*work, stream, result);
    return result;
  };
}

// A context's events end with it. Those of the others are given up too, and their clocks start again.
template <auto Slot, class... Parameters> void collect_before(CUresult (*&function)(Parameters...)) {
  function = [](Parameters... arguments) {
    collect_gpu_times();
    const std::lock_guard lock(the<Contexts>().mutex);
    the<Contexts>().all.clear();
    return (next().*Slot)(arguments...);
  };
}

template <bool PerThread> void add_to(Driver &table) {
#define TIME(function, category, name) time<&Driver::function, PerThread>(table.function, category, name)
#define TIME_BOTH(function, category, name) \
  TIME(function, category, name);           \
  TIME(function##Async, category, name)
  TIME(LaunchKernel, "kernel", "");
  TIME(LaunchKernelEx, "kernel", "");
  TIME(LaunchCooperativeKernel, "kernel", "");
  TIME(GraphLaunch, "graph", "graph");
  TIME_BOTH(Memcpy, "copy", "copy");
  TIME_BOTH(MemcpyHtoD, "copy", "copy to device");
  TIME_BOTH(MemcpyDtoH, "copy", "copy to host");
  TIME_BOTH(MemcpyDtoD, "copy", "copy within device");
  TIME_BOTH(MemcpyPeer, "copy", "copy between devices");
  TIME_BOTH(MemcpyHtoA, "copy", "copy to array");
  TIME_BOTH(MemcpyAtoH, "copy", "copy from array");
  TIME_BOTH(Memcpy2D, "copy", "copy in 2D");
  TIME(Memcpy2DUnaligned, "copy", "copy in 2D");
  TIME_BOTH(Memcpy3D, "copy", "copy in 3D");
  TIME_BOTH(Memcpy3DPeer, "copy", "copy between devices");
  TIME(MemcpyBatchAsync, "copy", "batch of copies");
  TIME(Memcpy3DBatchAsync, "copy", "batch of copies");
  TIME_BOTH(MemsetD8, "fill", "fill");
  TIME_BOTH(MemsetD16, "fill", "fill");
  TIME_BOTH(MemsetD32, "fill", "fill");
  TIME_BOTH(MemsetD2D8, "fill", "fill in 2D");
  TIME_BOTH(MemsetD2D16, "fill", "fill in 2D");
  TIME_BOTH(MemsetD2D32, "fill", "fill in 2D");
#undef TIME_BOTH
#undef TIME
  collect_before<&Driver::CtxDestroy>(table.CtxDestroy);
  collect_before<&Driver::DevicePrimaryCtxReset>(table.DevicePrimaryCtxReset);
  collect_before<&Driver::DevicePrimaryCtxRelease>(table.DevicePrimaryCtxRelease);
}

}  // namespace

void add_gpu_times(const Tables &next, Tables &own) {
  if (!is_asked_for()) return;
  below = &next;
  add_to<false>(own.tables[0]);
  add_to<true>(own.tables[1]);
}

void collect_gpu_times() {
  const OutsideCaptures relaxed(next());
  const std::lock_guard lock(the<Contexts>().mutex);
  for (auto &[handle, context] : the<Contexts>().all) collect(context);
}

}  // namespace scalepy::timeline
