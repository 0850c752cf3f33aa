// Which launches, copies and fills are ordered, by streams, events and the host's waits.
//
// This goes by what the program has asked for, and not by when things happen to run. Where it cannot tell,
// work counts as ordered: all host threads are taken for one, and so are all devices' default streams.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <set>
#include <shared_mutex>

#include "abi/checker.h"
#include "check/findings.h"
#include "machine/launch.h"

namespace emulator::check {

using Handle = scalepy::Checker::Handle;

// Work is numbered from 1, in the order in which it is queued.
using WorkNumber = uint32_t;
constexpr unsigned kWorkBits = 24;

struct Work {
  WorkNumber number;
  Handle stream;
  // For each stream with earlier work that may be unfinished, the first of that.
  std::map<Handle, WorkNumber> unfinished;
  WorkNumber settled;  // All work before this has finished.
  HostStack host;

  // Of a kernel, once it runs.
  std::string kernel;
  Dimensions blocks, block;
  // It has made its writes visible, so that another kernel or the host may go by a flag.
  std::atomic<bool> has_published = false, has_published_to_host = false;
};

class Streams {
 public:
  void create(Handle stream, bool is_blocking);
  Work &add(Handle stream);
  // For a kernel that did not come through our runtime.
  Work &add_foreign();
  void record(Handle event, Handle stream);
  void await(Handle stream, Handle event);
  void lose_track(Handle stream);

  void finish_stream(Handle stream);
  void finish_event(Handle event);
  void finish_all();

  WorkNumber next_number();
  const Work &work(WorkNumber number);
  bool are_ordered(const Work &first, const Work &second) const;

 private:
  struct Clock {
    std::map<Handle, WorkNumber> last;  // The last work of each stream that comes before.
    bool is_lost = false;               // Any work may come before.

    void join(const Clock &other);
  };

  Clock &with_implied_waits(Handle stream);
  Work &add_work(Handle stream);
  void finish(const Clock &clock);

  std::shared_mutex mutex_;
  std::deque<Work> works_;
  std::map<Handle, Clock> streams_, events_;
  std::set<Handle> blocking_;
  std::map<Handle, std::deque<WorkNumber>> unfinished_;  // As far as the host knows.
};

}  // namespace emulator::check
