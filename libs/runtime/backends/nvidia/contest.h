// Chooses between a variant and its rivals in one context, by timing the launches that the program makes.
//
// No launch is added and none waits. Events stand around those of a bout, and are read once they have passed.
#pragma once

#include <atomic>
#include <deque>
#include <vector>

#include "backends/nvidia/standings.h"
#include "interface/driver.h"

namespace scalepy::nvidia {

class Contest {
 public:
  // The first of the entrants holds the place until another wins it.
  Contest(const Driver &driver, Standing &standing, Entrants entrants);

  // `start` launches an entrant in the stream, as `table` understands that.
  template <class Start> CUresult launch(const Driver &table, CUstream stream, Start start) {
    if (is_settled_) return start(best_);
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || !is_bout_due()) return start(best_);
    mark(table, stream);
    const CUresult status = start(whose_turn());
    mark(table, stream);
    return status;
  }

  size_t best() const { return best_; }

  // Takes in the bouts that have ended, and gives up the rest. The context must be the current one.
  void close();

 private:
  struct TimedBout {
    Bout bout;
    std::vector<CUevent> marks = {};  // a start and an end for each launch so far

    bool is_launched() const { return marks.size() == 2 * bout.turns.size(); }
  };

  bool is_bout_due();
  size_t whose_turn() const;
  void mark(const Driver &table, CUstream stream);
  void collect();
  void end_first(const std::vector<float> &times);

  const Driver &driver_;
  Standing &standing_;
  size_t holder_ = 0;
  Entrants entrants_;
  std::atomic<size_t> best_;
  std::atomic<bool> is_settled_;
  std::mutex mutex_;
  bool has_launched_ = false;
  std::deque<TimedBout> bouts_;
};

}  // namespace scalepy::nvidia
