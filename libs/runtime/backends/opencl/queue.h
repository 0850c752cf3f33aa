// A stream is a thread that hands its work to an OpenCL queue. It also does, in order, all that such a queue
// cannot: it calls host functions, waits for other streams and for values, and notes the time.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

#include "backends/opencl/api.h"

namespace scalepy::opencl {

// The error that has ended all use of the devices, or 0. Queued work is then dropped, and every wait throws.
int failure();
void give_up(int error, const std::string &reason);

// A point in a stream.
class Marker {
 public:
  bool is_reached() const;
  void wait() const;
  std::chrono::steady_clock::time_point time() const { return time_; }  // once it is reached

 private:
  friend class Queue;
  bool is_reached_ = false;
  std::chrono::steady_clock::time_point time_;
};

class Queue {
 public:
  struct Work {
    // It is kept, with all that it holds, until the device has done what it queued.
    std::function<void(cl::CommandQueue)> run;
    bool is_for_device;  // or else it runs when all earlier work is done, and is done when it returns
  };

  // It lives until it is closed and has done its work.
  static Queue *open(cl::Context context, cl::Device device, int number, bool blocking);
  void close();

  // A blocking queue and its device's first, the default one, wait for each other's earlier work.
  void add(Work work);
  std::shared_ptr<const Marker> mark();
  bool is_idle();

  static void wait_for_device(int number);
  // Ends all use of the devices. False if some are still at work after a while.
  static bool stop_all();

  const cl::Device device;
  const int number;  // of the device

 private:
  Queue(cl::Context context, cl::Device device, int number, bool blocking);
  void serve();
  void finish(std::deque<Work> &started);

  // These need the lock.
  bool has_work() const { return is_busy_ || !waiting_.empty(); }
  std::vector<Queue *> busy_partners() const;
  void follow_partners();
  void append(Work work);
  std::shared_ptr<const Marker> append_marker();

  const bool blocking_;
  cl::CommandQueue native_;
  std::deque<Work> waiting_;
  std::condition_variable arrival_;
  bool has_thread_ = false, is_busy_ = false, is_closed_ = false;
};

}  // namespace scalepy::opencl
