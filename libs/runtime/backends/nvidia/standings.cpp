#include "backends/nvidia/standings.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <set>
#include <utility>

#include "os/background.h"

namespace scalepy::nvidia {
namespace {

// A rival wins by taking under this share of the holder's time in its heat and in each of its duels.
constexpr float winning_ratio = 0.985f;
constexpr uint32_t bouts_to_lead = 2, bouts_of_a_finalist = 3;
constexpr size_t rivals_in_a_heat = 5, finalists = 2;
// Launches that never do the same work twice would otherwise be timed for ever.
constexpr uint32_t most_bouts = 20;
// A rival's very first launch finds none of its code in the GPU's caches.
constexpr float cold_start_in_milliseconds = 0.0003f;

// Where they differ, so may the work of the launches around them.
bool are_alike(float first, float second) {
  constexpr float share = 0.05f, jitter_in_milliseconds = 0.001f;
  return first > 0 && std::abs(first - second) <= share * first + jitter_in_milliseconds;
}

}  // namespace

bool Standing::Score::is_ahead() const { return bouts != 0 && worst < winning_ratio; }

size_t Standing::best(size_t holder) const {
  std::lock_guard lock(mutex_);
  size_t best = holder;
  float least = 1;
  for (size_t rival = 0; rival < most_entrants; rival++) {
    const Score &score = stored_.scores[rival];
    if (score.bouts >= bouts_to_lead && score.is_ahead() && score.mean() < least)
      best = rival, least = score.mean();
  }
  return best;
}

bool Standing::is_settled() const {
  std::lock_guard lock(mutex_);
  return stored_.is_settled;
}

// Work that rises and falls in step with the turns of a heat does not also with those of a duel.
std::optional<Bout> Standing::next(size_t holder, Entrants rivals) const {
  std::vector<size_t> heat = {holder}, ahead;
  for (size_t rival = 0; rival < most_entrants; rival++) {
    if (!rivals[rival]) continue;
    const bool is_untried = stored_.scores[rival].bouts + under_way_[rival] == 0;
    if (is_untried && heat.size() <= rivals_in_a_heat) heat.push_back(rival);
    if (stored_.scores[rival].is_ahead()) ahead.push_back(rival);
  }
  heat.push_back(holder);
  if (heat.size() > 2) return Bout{true, heat};
  std::ranges::stable_sort(ahead, {}, [&](size_t rival) { return stored_.scores[rival].mean(); });
  ahead.resize(std::min(ahead.size(), finalists));
  for (const size_t rival : ahead) {
    if (stored_.scores[rival].bouts + under_way_[rival] < bouts_of_a_finalist)
      return Bout{false, {rival, rival, holder, holder, rival, rival}};
  }
  return {};
}

std::optional<Bout> Standing::begin(size_t holder, Entrants rivals) {
  std::lock_guard lock(mutex_);
  if (stored_.is_settled) return {};
  has_news_ = true;
  const std::optional<Bout> bout = stored_.bouts_begun < most_bouts ? next(holder, rivals) : std::nullopt;
  if (bout) {
    stored_.bouts_begun++;
    for (const size_t entrant : std::set(bout->turns.begin(), bout->turns.end())) under_way_[entrant]++;
  }
  stored_.is_settled = under_way_[holder] == 0;
  return bout;
}

void Standing::end(const Bout &bout, const std::vector<float> &times) {
  std::lock_guard lock(mutex_);
  for (const size_t entrant : std::set(bout.turns.begin(), bout.turns.end())) under_way_[entrant]--;
  if (times.empty()) return;
  // In a duel the rival is timed after itself, and so finds the caches as it would leave them.
  const float first = times[!bout.is_heat], last = times.back();
  if (!are_alike(first, last)) return;
  // A delay only ever adds to a time, so the doubt is for the holder.
  if (!bout.is_heat) return score(bout.turns[0], (first + last) / 2 / std::min(times[2], times[3]));
  for (size_t turn = 1; turn + 1 < times.size(); turn++)
    score(bout.turns[turn], (times[turn] - cold_start_in_milliseconds) / std::min(first, last));
}

void Standing::score(size_t rival, float ratio) {
  Score &score = stored_.scores[rival];
  score = {score.bouts + 1, score.sum + ratio, std::max(score.worst, ratio)};
  has_news_ = true;
}

Standings::Standings(std::string path) : path_(std::move(path)) {
  const std::string bytes = os::read_own_file(path_).value_or("");
  Standing::Stored stored;
  for (size_t start = 0; bytes.size() % sizeof stored == 0 && start < bytes.size(); start += sizeof stored) {
    std::memcpy(&stored, &bytes[start], sizeof stored);
    by_key_[stored.key].stored_ = stored;
  }
}

Standing &Standings::of(uint64_t key) {
  std::lock_guard lock(mutex_);
  const auto [entry, is_new] = by_key_.try_emplace(key);
  if (is_new) entry->second.stored_.key = key;
  return entry->second;
}

void Standings::save() {
  std::lock_guard lock(mutex_);
  std::string bytes;
  bool has_news = false;
  for (auto &[key, standing] : by_key_) {
    std::lock_guard inner(standing.mutex_);
    has_news |= std::exchange(standing.has_news_, false);
    bytes.append(reinterpret_cast<const char *>(&standing.stored_), sizeof standing.stored_);
  }
  if (has_news) os::replace_own_file(path_, bytes);
}

}  // namespace scalepy::nvidia
