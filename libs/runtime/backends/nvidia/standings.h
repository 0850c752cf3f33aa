// How a variant's rivals have done against it, in this run and in earlier ones.
//
// A bout times launches that follow each other. In a heat, rivals have one each between two of the holder's.
// The fastest then meet the holder in duels, in which each has launches in a row.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace scalepy::nvidia {

// Entrants are numbered as in the image: the variant, and then its rivals.
constexpr size_t most_entrants = 32;
using Entrants = std::bitset<most_entrants>;

struct Bout {
  bool is_heat;
  std::vector<size_t> turns;  // the entrant of each launch
};

class Standing {
 public:
  // The fastest of the entrants so far, or the holder. It stays so once the standing is settled.
  size_t best(size_t holder) const;
  bool is_settled() const;

  // Nothing if no bout is due before those under way have ended.
  std::optional<Bout> begin(size_t holder, Entrants rivals);

  // The times are those of its launches in milliseconds, or none if it was cut short.
  void end(const Bout &bout, const std::vector<float> &times);

 private:
  friend class Standings;

  // Ratios are of the rival's time to the holder's.
  struct Score {
    uint32_t bouts = 0;
    float sum = 0, worst = 0;

    bool is_ahead() const;
    float mean() const { return sum / bouts; }
  };

  struct Stored {
    uint64_t key = 0;
    uint32_t bouts_begun = 0, is_settled = false;
    std::array<Score, most_entrants> scores = {};
  };

  std::optional<Bout> next(size_t holder, Entrants rivals) const;
  void score(size_t rival, float ratio);

  mutable std::mutex mutex_;
  Stored stored_;
  std::array<uint32_t, most_entrants> under_way_ = {};
  bool has_news_ = false;
};

// Those of one image. docs/formats.md specifies their file.
class Standings {
 public:
  explicit Standings(std::string path);

  // It lasts as long as these.
  Standing &of(uint64_t key);

  void save();

 private:
  const std::string path_;
  std::mutex mutex_;
  std::map<uint64_t, Standing> by_key_;
};

}  // namespace scalepy::nvidia
