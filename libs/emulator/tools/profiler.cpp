// Memory is judged for warps of 32 lanes, by the rules that NVIDIA's GPUs have: sectors of 32 bytes, and 32
// banks of 4 bytes. AMD's are much the same.
#include "tools/profiler.h"

#include <set>

#include "isa/observer.h"
#include "tools/journal.h"

namespace emulator {
namespace {

constexpr unsigned kWarpLanes = 32, kSectorBytes = 32, kBanks = 32, kBankBytes = 4;

// In the order of scalepy/tools/profiling/lines.py.
enum Counter {
  kInstructions,
  kLanes,
  kIdleLanes,
  kSectors,
  kExtraSectors,
  kBankCycles,
  kConflicts,
  kCounters
};
using Counts = std::unordered_map<uint64_t, std::array<uint64_t, kCounters>>;

// The units of memory that some lanes touch, each once.
std::vector<uint64_t> units_of(const uint64_t *addresses, uint32_t lanes, unsigned size, unsigned unit) {
  std::vector<uint64_t> units;
  units.reserve(2 * kWarpLanes);
  for_each_lane(lanes, [&](unsigned lane) {
    for (uint64_t index = addresses[lane] / unit; index * unit < addresses[lane] + size; ++index)
      units.push_back(index);
  });
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

class Profiler final : public Tool {
 public:
  explicit Profiler(const Launch &launch) : launch_(launch) {}
  ~Profiler();

  std::unique_ptr<Observer> observe(uint64_t) override;

  void add(const Counts &counts) {
    const std::lock_guard lock(mutex_);
    for (const auto &[address, values] : counts)
      std::ranges::transform(values, counts_[address], counts_[address].begin(), std::plus());
  }

  unsigned threads() const { return launch_.block[0] * launch_.block[1] * launch_.block[2]; }

 private:
  const Launch &launch_;
  std::mutex mutex_;
  Counts counts_;
};

class BlockProfiler final : public Observer {
 public:
  explicit BlockProfiler(Profiler &profiler) : profiler_(profiler) {
    sees_instructions = sees_accesses = true;
  }

  void execute(const Wave &wave, InstructionClass category) override {
    auto &counts = counts_[wave.instruction];
    ++counts[kInstructions];
    if (category < InstructionClass::kVector || !wave.exec()) return;
    const unsigned lanes = std::min(wave.lanes, profiler_.threads() - wave.index * wave.lanes);
    counts[kLanes] += lanes;
    counts[kIdleLanes] += std::popcount(low_bits(lanes) & ~wave.exec());
  }

  void access(const Wave &wave, const Request &request, uint64_t lanes, const Addresses &addresses) override {
    if (request.space == Space::kPrivate || request.is_scalar) return;
    for (unsigned first = 0; first < wave.lanes; first += kWarpLanes) {
      uint32_t shared = 0, global = 0;
      for_each_lane(uint32_t(lanes >> first), [&](unsigned lane) {
        const uint32_t aperture =
            request.space == Space::kShared ? kSharedAperture : addresses[first + lane] >> 32;
        shared |= uint32_t{aperture == kSharedAperture} << lane;
        global |= uint32_t{aperture != kSharedAperture && aperture != kPrivateAperture} << lane;
      });
      if (global) count_sectors(counts_[wave.instruction], &addresses[first], global, request.size);
      if (shared) count_banks(counts_[wave.instruction], &addresses[first], shared, request.size);
    }
  }

  void finish() override { profiler_.add(counts_); }

 private:
  static void count_sectors(Counts::mapped_type &counts, const uint64_t *addresses, uint32_t lanes,
                            unsigned size) {
    const size_t sectors = units_of(addresses, lanes, size, kSectorBytes).size();
    const size_t needed = round_up(std::popcount(lanes) * size, kSectorBytes) / kSectorBytes;
    counts[kSectors] += sectors;
    counts[kExtraSectors] += sectors - std::min(sectors, needed);
  }

  // A wide access is served in parts, each of as many lanes as fill the banks once.
  static void count_banks(Counts::mapped_type &counts, const uint64_t *addresses, uint32_t lanes,
                          unsigned size) {
    const unsigned part = kWarpLanes / std::bit_ceil(std::max(size / kBankBytes, 1u));
    for (unsigned first = 0; first < kWarpLanes; first += part) {
      std::array<unsigned, kBanks> words{};
      for (const uint64_t word : units_of(addresses, lanes & low_bits(part) << first, size, kBankBytes))
        ++words[word % kBanks];
      const unsigned cycles = std::ranges::max(words);
      counts[kBankCycles] += cycles;
      counts[kConflicts] += std::max(cycles, 1u) - 1;
    }
  }

  Profiler &profiler_;
  Counts counts_;
};

std::unique_ptr<Observer> Profiler::observe(uint64_t) { return std::make_unique<BlockProfiler>(*this); }

struct Places {
  std::mutex mutex;
  // Holding the code keeps its addresses from being used again.
  std::unordered_map<uint64_t, std::pair<std::shared_ptr<CodeObject>, std::string>> by_address;
};

Profiler::~Profiler() {
  Places &places = immortal<Places>();
  const std::lock_guard lock(places.mutex);
  Counts::mapped_type none{};
  std::map<std::string_view, Counts::mapped_type> by_place;
  for (const auto &[address, values] : counts_) {
    auto &[code, frames] = places.by_address[address];
    if (!code && (code = CodeObject::containing(address))) frames = to_json(code->frames_at(address));
    auto &sums = by_place.try_emplace(frames, none).first->second;
    std::ranges::transform(values, sums, sums.begin(), std::plus());
  }
  std::vector<std::string> rows;
  for (const auto &[frames, values] : by_place) {
    std::vector<std::string> row = {frames.empty() ? "[]" : std::string(frames)};
    for (const uint64_t value : values) row.push_back(std::to_string(value));
    rows.push_back(joined(row));
  }
  add_to_journal(format(R"({"kernel": %s, "places": %s})", emulator::quoted(launch_.kernel_name()).c_str(),
                        joined(rows).c_str()));
}

}  // namespace

std::unique_ptr<Tool> profiler_for(const Launch &launch) { return std::make_unique<Profiler>(launch); }

}  // namespace emulator
