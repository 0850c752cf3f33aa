#include "backends/opencl/queue.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "interface/handles.h"
#include "os/faults.h"

namespace scalepy::opencl {
namespace {

constexpr std::chrono::seconds time_to_stop(2);
// A thread that is given work faster than the device does it lets go of what is done after this much.
constexpr size_t most_started = 256;

constinit std::atomic<int> ending_error = 0;

// One lock guards all queues and markers.
struct Queues {
  std::mutex mutex;
  std::condition_variable progress;
  std::vector<Queue *> all;  // in the order of their opening
  int with_device_work = 0;
};

void count_device_work(int change) {
  std::lock_guard lock(the<Queues>().mutex);
  the<Queues>().with_device_work += change;
  if (failure()) the<Queues>().progress.notify_all();
}

void end_with(int error) {
  std::lock_guard lock(the<Queues>().mutex);
  if (!ending_error) ending_error = error;
  the<Queues>().progress.notify_all();
}

}  // namespace

int failure() { return ending_error; }

void give_up(int error, const std::string &reason) {
  if (!failure()) explain(reason);  // first, since the program may end as soon as it sees the error
  end_with(error);
}

bool Marker::is_reached() const {
  std::lock_guard lock(the<Queues>().mutex);
  return is_reached_;
}

void Marker::wait() const {
  std::unique_lock lock(the<Queues>().mutex);
  the<Queues>().progress.wait(lock, [this] { return is_reached_ || failure(); });
  check(failure());
}

Queue::Queue(cl::Context context, cl::Device device, int number, bool blocking)
    : device(device), number(number), blocking_(blocking) {
  cl::Status status;
  native_ = cl::CreateCommandQueueWithProperties(context, device, nullptr, &status);
  cl::check(status, "make a queue");
}

Queue *Queue::open(cl::Context context, cl::Device device, int number, bool blocking) {
  Queue *const queue = new Queue(context, device, number, blocking);
  std::lock_guard lock(the<Queues>().mutex);
  return the<Queues>().all.emplace_back(queue);
}

void Queue::close() {
  std::lock_guard lock(the<Queues>().mutex);
  is_closed_ = true;
  append({[](cl::CommandQueue) {}, false});
}

void Queue::add(Work work) {
  check(failure());
  std::lock_guard lock(the<Queues>().mutex);
  follow_partners();
  append(std::move(work));
}

std::shared_ptr<const Marker> Queue::mark() {
  std::lock_guard lock(the<Queues>().mutex);
  follow_partners();
  return append_marker();
}

bool Queue::is_idle() {
  std::lock_guard lock(the<Queues>().mutex);
  const bool is_default = *std::ranges::find(the<Queues>().all, number, &Queue::number) == this;
  return !has_work() && (!is_default || busy_partners().empty());
}

void Queue::wait_for_device(int number) {
  std::vector<std::shared_ptr<const Marker>> ends;
  std::unique_lock lock(the<Queues>().mutex);
  for (Queue *queue : the<Queues>().all) {
    if (queue->number == number) ends.push_back(queue->append_marker());
  }
  lock.unlock();
  for (const auto &end : ends) end->wait();
}

bool Queue::stop_all() {
  end_with(CUDA_ERROR_DEINITIALIZED);
  std::unique_lock lock(the<Queues>().mutex);
  return the<Queues>().progress.wait_for(lock, time_to_stop, [] { return !the<Queues>().with_device_work; });
}

std::vector<Queue *> Queue::busy_partners() const {
  std::vector<Queue *> found;
  if (!blocking_) return found;
  Queue *const first = *std::ranges::find(the<Queues>().all, number, &Queue::number);
  if (first != this) return first->has_work() ? std::vector{first} : found;
  for (Queue *other : the<Queues>().all) {
    if (other != this && other->number == number && other->blocking_ && other->has_work())
      found.push_back(other);
  }
  return found;
}

void Queue::follow_partners() {
  for (Queue *partner : busy_partners())
    append({[end = partner->append_marker()](cl::CommandQueue) { end->wait(); }, false});
}

void Queue::append(Work work) {
  waiting_.push_back(std::move(work));
  if (!std::exchange(has_thread_, true)) os::start_device_thread([this] { serve(); }).detach();
  arrival_.notify_one();
}

std::shared_ptr<const Marker> Queue::append_marker() {
  const auto marker = std::make_shared<Marker>();
  const auto reach = [](Marker &reached) {
    reached.time_ = std::chrono::steady_clock::now();
    reached.is_reached_ = true;
  };
  if (!has_work()) {
    reach(*marker);
    return marker;
  }
  const auto run = [this, marker, reach](cl::CommandQueue) {
    std::lock_guard lock(the<Queues>().mutex);
    reach(*marker);
    is_busy_ = false;  // whoever has waited for the marker must find the stream idle
    the<Queues>().progress.notify_all();
  };
  append({run, false});
  return marker;
}

void Queue::serve() {
  std::deque<Work> started;
  std::unique_lock lock(the<Queues>().mutex);
  while (!is_closed_ || has_work()) {
    arrival_.wait(lock, [this] { return has_work(); });
    const bool must_finish = !started.empty() && (waiting_.empty() || !waiting_.front().is_for_device ||
                                                  started.size() == most_started);
    Work work = {};
    if (!must_finish) {
      work = std::move(waiting_.front());
      waiting_.pop_front();
    }
    is_busy_ = true;
    lock.unlock();
    if (work.is_for_device && started.empty()) count_device_work(1);
    const CUresult status = attempt([&] {
      if (must_finish) return finish(started);
      if (!work.is_for_device) return failure() ? void() : std::exchange(work.run, nullptr)(native_);
      const Work &kept = started.emplace_back(std::move(work));
      if (!failure()) kept.run(native_);
      cl::Flush(native_);
    });
    if (status != CUDA_SUCCESS) end_with(status);
    work = {};
    lock.lock();
    is_busy_ = !started.empty();
  }
  std::erase(the<Queues>().all, this);
  if (!failure()) cl::ReleaseCommandQueue(native_);
  lock.unlock();
  delete this;
}

void Queue::finish(std::deque<Work> &started) {
  const cl::Status status = cl::Finish(native_);
  started.clear();
  count_device_work(-1);
  if (status)
    give_up(CUDA_ERROR_LAUNCH_FAILED, "the OpenCL device has failed: error " + std::to_string(status));
}

}  // namespace scalepy::opencl
