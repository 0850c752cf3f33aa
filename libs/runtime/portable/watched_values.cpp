#include "portable/watched_values.h"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "os/process.h"
#include "portable/memory.h"

namespace scalepy::portable {
namespace {

enum class Place : uint32_t { before, waiting, past };

// In pinned memory. The stream says where it is, and we say when it may go on.
struct Gate {
  Place place;
  uint32_t is_open;
};

constexpr size_t gates_in_a_block = 1024;
constexpr std::chrono::microseconds shortest_pause(5);

struct Hold {
  Gate *gate;
  std::function<bool()> may_go_on;
};

struct WatchedValue {
  std::shared_ptr<Context> context;
  CUdeviceptr address;
  uint64_t value;
  size_t bytes;
  bool is_pinned;

  uint64_t current() const {
    void *const place = to_pointer(address);
    if (is_pinned && bytes == 4) return std::atomic_ref(*static_cast<uint32_t *>(place));
    if (is_pinned) return std::atomic_ref(*static_cast<uint64_t *>(place));
    uint64_t copy = 0;
    context->device.select();
    context->read(&copy, place, bytes);
    return copy;
  }

  // Only a failed GPU cannot be read, and its streams must not stay blocked.
  bool is_reached() const {
    bool reached = true;
    attempt([&] { reached = int64_t((current() - value) << (64 - 8 * bytes)) >= 0; });
    return reached;
  }
};

class ValueWatcher {
 public:
  Gate *take_gate() {
    std::lock_guard lock(mutex_);
    if (spare_gates_.empty()) {
      void *const block = allocate(gpu::Memory::pinned, gates_in_a_block * sizeof(Gate));
      for (Gate &gate : std::span(static_cast<Gate *>(block), gates_in_a_block))
        spare_gates_.push_back(&gate);
    }
    Gate *const gate = spare_gates_.back();
    spare_gates_.pop_back();
    *gate = {Place::before, false};
    return gate;
  }

  void add(Hold watched) {
    std::lock_guard lock(mutex_);
    if (!thread_.joinable()) thread_ = os::start_thread([this] { watch(); });
    added_.push_back(std::move(watched));
    changed_.notify_one();
  }

  void stop() {
    if (std::lock_guard lock(mutex_); true) is_stopping_ = true;
    changed_.notify_one();
    if (thread_.joinable()) thread_.join();
  }

 private:
  void watch() {
    std::list<Hold> watched;
    for (auto pause = shortest_pause;; pause = std::min(2 * pause, longest_pause)) {
      std::unique_lock lock(mutex_);
      const auto has_news = [&] { return is_stopping_ || !added_.empty(); };
      if (watched.empty()) changed_.wait(lock, has_news);
      if (changed_.wait_for(lock, pause, has_news)) pause = shortest_pause;
      watched.splice(watched.end(), added_);
      if (is_stopping_) return;
      std::erase_if(watched, [&](const Hold &each) {
        return std::atomic_ref(each.gate->place) == Place::past && spare_gates_.emplace_back(each.gate);
      });
      lock.unlock();
      for (const Hold &each : watched) {
        const bool is_held =
            std::atomic_ref(each.gate->place) == Place::waiting && !std::atomic_ref(each.gate->is_open);
        if (!is_held || !each.may_go_on()) continue;
        std::atomic_ref(each.gate->is_open).store(true);
        pause = shortest_pause;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Hold> added_;
  std::vector<Gate *> spare_gates_;
  std::thread thread_;
  bool is_stopping_ = false;
};

}  // namespace

void hold_stream(Stream &stream, std::function<bool()> may_go_on) {
  Gate *const gate = the<ValueWatcher>().take_gate();
  the<ValueWatcher>().add({gate, std::move(may_go_on)});
  platform().write_value(stream.native, &gate->place, uint32_t(Place::waiting), sizeof gate->place);
  platform().wait_for_value(stream.native, &gate->is_open, true, sizeof gate->is_open,
                            CU_STREAM_WAIT_VALUE_EQ);
  platform().write_value(stream.native, &gate->place, uint32_t(Place::past), sizeof gate->place);
}

void wait_until_reached(Stream &stream, CUdeviceptr address, uint64_t value, size_t bytes) {
  const bool is_pinned = given(find_allocation(address).get()).kind == Allocation::Kind::pinned;
  const WatchedValue watched = {stream.context, address, value, bytes, is_pinned};
  hold_stream(stream, [watched] { return watched.is_reached(); });
}

void stop_watching_values() { the<ValueWatcher>().stop(); }

}  // namespace scalepy::portable
