// memcpy by several threads, since one cannot keep up with the bus.
#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <thread>

namespace scalepy::nvidia {

// Never destroyed, and used by one caller at a time.
class CopyTeam {
 public:
  static int helpers_available() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 0 : std::min(CPU_COUNT(&cores) - 1, 7);
  }

  void hire() {
    for (; helpers_ < helpers_available(); helpers_++) std::thread([this] { help(); }).detach();
  }

  // A write to a page that has only been read interrupts every running thread of the process, so there a
  // team is slower than one thread. After a slow copy the helpers therefore rest.
  void copy(char *target, const char *source, size_t bytes) {
    if (resting_) return resting_--, void(std::memcpy(target, source, bytes));
    const auto start = std::chrono::steady_clock::now();
    copy_together(target, source, bytes);
    if (std::chrono::steady_clock::now() - start > slow_byte * bytes) resting_ = rest_copies;
  }

 private:
  static constexpr size_t piece_bytes = 64 << 10;
  static constexpr std::chrono::microseconds patience{300};
  static constexpr std::chrono::nanoseconds slow_byte{1};
  static constexpr int rest_copies = 12;

  // The caller copies too, so a helper that is slow to wake delays nothing.
  void copy_together(char *target, const char *source, size_t bytes) {
    target_ = target, source_ = source, bytes_ = bytes;
    unfinished_ = (bytes + piece_bytes - 1) / piece_bytes;
    unclaimed_ = unfinished_.load();
    jobs_++;
    jobs_.notify_all();
    copy_pieces();
    while (unfinished_) std::this_thread::yield();
  }

  void copy_pieces() {
    for (size_t left = unclaimed_; left != 0;) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      const size_t start = --left * piece_bytes;
      std::memcpy(target_ + start, source_ + start, std::min(piece_bytes, bytes_ - start));
      unfinished_--;
    }
  }

  void help() {
    for (;;) {
      const unsigned seen = jobs_;
      copy_pieces();
      const auto deadline = std::chrono::steady_clock::now() + patience;
      while (jobs_ == seen && std::chrono::steady_clock::now() < deadline) __builtin_ia32_pause();
      jobs_.wait(seen);
    }
  }

  int helpers_ = 0, resting_ = 0;
  char *target_;
  const char *source_;
  size_t bytes_;
  std::atomic<size_t> unclaimed_ = 0, unfinished_ = 0;
  std::atomic<unsigned> jobs_ = 0;
};

}  // namespace scalepy::nvidia
