#include "check/streams.h"

#include "os/system.h"

namespace emulator::check {
namespace {

constexpr Handle kDefaultStream = nullptr;
// No stream has this address.
constexpr char kForeignStream = 0;

}  // namespace

void Streams::Clock::join(const Clock &other) {
  for (const auto &[stream, number] : other.last) last[stream] = std::max(last[stream], number);
  is_lost |= other.is_lost;
}

// The default stream and the blocking streams wait for each other's earlier work.
Streams::Clock &Streams::with_implied_waits(Handle stream) {
  Clock &clock = streams_[stream];
  if (blocking_.contains(stream)) clock.join(streams_[kDefaultStream]);
  if (stream == kDefaultStream) {
    for (const Handle other : blocking_) clock.join(streams_[other]);
  }
  std::erase_if(clock.last, [&](const auto &entry) { return !unfinished_.contains(entry.first); });
  return clock;
}

void Streams::create(Handle stream, bool is_blocking) {
  const std::lock_guard lock(mutex_);
  blocking_.erase(stream);
  if (is_blocking) blocking_.insert(stream);
}

Work &Streams::add_work(Handle stream) {
  if ((works_.size() + 1) >> kWorkBits)
    stop(format("at most %u launches and copies can be checked", 1 << kWorkBits));
  Work &work = works_.emplace_back();
  work.number = work.settled = works_.size();
  work.stream = stream;
  return work;
}

Work &Streams::add(Handle stream) {
  HostStack host = os::call_stack();
  const std::lock_guard lock(mutex_);
  Clock &clock = with_implied_waits(stream);
  Work &work = add_work(stream);
  work.host = std::move(host);
  for (const auto &[other, numbers] : unfinished_) {
    const auto first = std::ranges::upper_bound(numbers, clock.last[other]);
    if (clock.is_lost || first == numbers.end()) continue;
    work.unfinished[other] = *first;
    work.settled = std::min(work.settled, *first);
  }
  clock.last[stream] = work.number;
  unfinished_[stream].push_back(work.number);
  return work;
}

Work &Streams::add_foreign() {
  const std::lock_guard lock(mutex_);
  return add_work(&kForeignStream);
}

void Streams::record(Handle event, Handle stream) {
  const std::lock_guard lock(mutex_);
  events_[event] = with_implied_waits(stream);
}

void Streams::await(Handle stream, Handle event) {
  const std::lock_guard lock(mutex_);
  streams_[stream].join(events_[event]);
}

void Streams::lose_track(Handle stream) {
  add_limit("races between streams, around host functions and waits for values");
  const std::lock_guard lock(mutex_);
  Clock &clock = with_implied_waits(stream);
  // The host may learn at any time that its work so far is done.
  finish(clock);
  clock.is_lost = true;
}

void Streams::finish(const Clock &clock) {
  for (const auto &[stream, number] : clock.last) {
    std::deque<WorkNumber> &numbers = unfinished_[stream];
    numbers.erase(numbers.begin(), std::ranges::upper_bound(numbers, number));
    if (numbers.empty()) unfinished_.erase(stream);
  }
}

void Streams::finish_stream(Handle stream) {
  const std::lock_guard lock(mutex_);
  finish(with_implied_waits(stream));
}

void Streams::finish_event(Handle event) {
  const std::lock_guard lock(mutex_);
  finish(events_[event]);
}

void Streams::finish_all() {
  const std::lock_guard lock(mutex_);
  unfinished_.clear();
  streams_.clear();
}

WorkNumber Streams::next_number() {
  const std::shared_lock lock(mutex_);
  return works_.size() + 1;
}

const Work &Streams::work(WorkNumber number) {
  const std::shared_lock lock(mutex_);
  return works_[number - 1];
}

bool Streams::are_ordered(const Work &first, const Work &second) const {
  const auto &[earlier, later] =
      std::minmax(first, second, [](auto &a, auto &b) { return a.number < b.number; });
  const auto found = later.unfinished.find(earlier.stream);
  return found == later.unfinished.end() || earlier.number < found->second;
}

}  // namespace emulator::check
