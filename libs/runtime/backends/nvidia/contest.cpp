#include "backends/nvidia/contest.h"

#include <utility>

#include "interface/outside_captures.h"

namespace scalepy::nvidia {

Contest::Contest(const Driver &driver, Standing &standing, Entrants entrants)
    : driver_(driver), standing_(standing), entrants_(entrants), is_settled_(standing.is_settled()) {
  while (!entrants[holder_]) holder_++;
  const size_t best = standing.best(holder_);
  best_ = entrants[best] ? best : holder_;
}

// The first launch finds the GPU cold.
bool Contest::is_bout_due() {
  if (!std::exchange(has_launched_, true)) return false;
  if (!bouts_.empty() && !bouts_.back().is_launched()) return true;
  collect();
  if (const size_t best = standing_.best(holder_); entrants_[best]) best_ = best;
  const std::optional<Bout> bout = standing_.begin(holder_, Entrants(entrants_).reset(holder_));
  if (bout) bouts_.push_back({*bout});
  is_settled_ = standing_.is_settled();
  return bout.has_value();
}

size_t Contest::whose_turn() const {
  const auto &[bout, marks] = bouts_.back();
  return bout.turns[marks.size() / 2];
}

// An event that could not be made or recorded gives no time, which ends its bout.
void Contest::mark(const Driver &table, CUstream stream) {
  const OutsideCaptures relaxed(driver_);
  CUevent &event = bouts_.back().marks.emplace_back();
  if (driver_.EventCreate(&event, CU_EVENT_DEFAULT) == CUDA_SUCCESS) table.EventRecord(event, stream);
}

void Contest::collect() {
  const OutsideCaptures relaxed(driver_);
  while (!bouts_.empty() && bouts_.front().is_launched()) {
    const auto &[bout, marks] = bouts_.front();
    std::vector<float> times(bout.turns.size());
    for (size_t turn = times.size(); turn-- > 0 && !times.empty();) {
      const CUresult status = driver_.EventElapsedTime(&times[turn], marks[2 * turn], marks[2 * turn + 1]);
      if (status == CUDA_ERROR_NOT_READY) return;
      if (status != CUDA_SUCCESS) times.clear();
    }
    end_first(times);
  }
}

void Contest::end_first(const std::vector<float> &times) {
  standing_.end(bouts_.front().bout, times);
  for (const CUevent event : bouts_.front().marks) {
    if (event) driver_.EventDestroy(event);
  }
  bouts_.pop_front();
}

void Contest::close() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || bouts_.empty()) return;
  collect();
  const OutsideCaptures relaxed(driver_);
  while (!bouts_.empty()) end_first({});
}

}  // namespace scalepy::nvidia
