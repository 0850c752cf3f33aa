// Streams, events, and the clock that kernels read.
#include "backends/opencl/platform.h"
#include "interface/handles.h"
#include "os/faults.h"
#include "os/process.h"

namespace scalepy::opencl {
namespace {

constexpr std::chrono::microseconds between_ticks(20);

// What an event stands for: null until it is recorded.
using Recording = std::atomic<std::shared_ptr<const Marker>>;

Recording &recording_of(Event event) { return *reinterpret_cast<Recording *>(event); }

void tick(uint64_t *word) {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  std::atomic_ref(*word).store(now.count(), std::memory_order_relaxed);
}

struct Clock {
  std::mutex mutex;
  std::condition_variable is_wanted;
  uint64_t *word = nullptr;
  int readers = 0;

  void run() {
    for (; !failure(); std::this_thread::sleep_for(between_ticks)) {
      std::unique_lock lock(mutex);
      is_wanted.wait(lock, [this] { return readers > 0; });
      tick(word);
    }
  }
};

}  // namespace

Stream Platform::create_stream(bool blocking, int) {
  check(failure());
  return reinterpret_cast<Stream>(Queue::open(context_, units_[selected_].device, selected_, blocking));
}

void Platform::call_on_host(Stream stream, void (*function)(void *), void *argument) {
  queue_of(stream).add({[=](cl::CommandQueue) { os::run_as_host([=] { function(argument); }); }, false});
}

Event Platform::create_event(unsigned) { return reinterpret_cast<Event>(new Recording); }
void Platform::destroy(Event event) noexcept { delete &recording_of(event); }
void Platform::record(Event event, Stream stream) { recording_of(event) = queue_of(stream).mark(); }

void Platform::make_wait(Stream stream, Event event) {
  if (const auto marker = recording_of(event).load(); marker && !marker->is_reached())
    queue_of(stream).add({[=](cl::CommandQueue) { marker->wait(); }, false});
}

bool Platform::is_done(Event event) {
  check(failure());
  const auto marker = recording_of(event).load();
  return !marker || marker->is_reached();
}

void Platform::wait(Event event) {
  if (const auto marker = recording_of(event).load()) marker->wait();
}

float Platform::milliseconds_between(Event start, Event end) {
  const auto first = recording_of(start).load(), second = recording_of(end).load();
  require(first && second, CUDA_ERROR_INVALID_HANDLE);
  require(first->is_reached() && second->is_reached(), CUDA_ERROR_NOT_READY);
  return std::chrono::duration<float, std::milli>(second->time() - first->time()).count();
}

std::shared_ptr<const uint64_t> Platform::running_clock() {
  Clock &clock = the<Clock>();
  std::lock_guard lock(clock.mutex);
  if (!clock.word) {
    clock.word = static_cast<uint64_t *>(allocate(Memory::pinned, sizeof(uint64_t)));
    require(clock.word != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
    os::start_thread([&clock] { clock.run(); }).detach();
  }
  tick(clock.word);
  clock.readers++;
  clock.is_wanted.notify_one();
  const auto leave = [&clock](const uint64_t *) {
    std::lock_guard lock(clock.mutex);
    clock.readers--;
  };
  return {clock.word, leave};
}

}  // namespace scalepy::opencl
