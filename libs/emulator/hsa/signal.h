// HSA's signals: 64-bit values that threads wait on. Device code changes them in memory without a call, so
// they live in device-visible pages with ROCm's layout, and every wait also polls.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>

namespace emulator {

enum class Condition : uint32_t { kEqual, kNotEqual, kLess, kAtLeast };

bool holds(Condition condition, int64_t value, int64_t reference);

// Lets threads sleep until something has changed.
class Bell {
 public:
  uint32_t rings() const { return rings_; }
  void ring();
  // Returns early if the bell has rung since rings() gave `seen`.
  void sleep(uint32_t seen, uint64_t nanoseconds);

 private:
  std::atomic<uint32_t> rings_ = 0, sleepers_ = 0;
};

struct alignas(64) Signal {
  int64_t kind = 1;
  std::atomic<int64_t> value = 0;
  uint64_t mailbox = 0;  // With none, device code sends no interrupt.
  uint32_t event = 0;
  std::atomic<uint32_t> watchers = 0;
  uint64_t start_time = 0, end_time = 0;
  Bell bell;

  static Signal *create(int64_t initial);
  void destroy();

  void store(int64_t next);
  void add(int64_t amount);
  // Marks the work that this signal stands for as done.
  void complete(uint64_t started);
  // Returns the last value seen, which fails the test only after a timeout.
  int64_t wait(const std::function<bool(int64_t)> &test, uint64_t nanoseconds = UINT64_MAX);
};
static_assert(sizeof(Signal) == 64);

// A thread that calls handlers when signals meet their conditions.
class Watcher {
 public:
  // The handler returns whether it wants to go on watching.
  void watch(Signal *signal, Condition condition, int64_t reference, std::function<bool(int64_t)> handler);

 private:
  struct Watch {
    Signal *signal;
    Condition condition;
    int64_t reference;
    std::function<bool(int64_t)> handler;
  };

  [[noreturn]] void run();

  std::mutex mutex_;
  std::list<Watch> added_;
  bool started_ = false;
};

}  // namespace emulator
