// Each worker thread runs one workgroup at a time. When a group does not finish in its turn, the worker
// starts more beside it, up to what a large GPU could hold, so groups that wait for each other finish.
#include "machine/launch.h"

#include <chrono>
#include <cstdio>
#include <thread>

#include "machine/settings.h"
#include "machine/stoppage.h"
#include "machine/workgroup.h"

namespace emulator {
namespace {

using Status = Workgroup::Status;

constexpr uint64_t kMostResidentThreads = 1 << 19;
constexpr uint64_t kMostResidentGroups = 8192;
// A launch shorter than this is not worth a second thread.
constexpr uint64_t kNanosecondsBeforeHelpers = 200'000;
// How much longer the watchdog waits when the loops might still end by themselves or by the host's doing.
constexpr double kPatienceWhenUnsure = 6;

// scalepy's suffix for a variant of a kernel.
constexpr std::string_view kNear = "$near", kOwn = "$own";

std::string kernel_symbol(const Launch &launch) {
  for (const Symbol &symbol : launch.code->symbols()) {
    if (symbol.is_kernel() && symbol.address == launch.kernel)
      return std::string(symbol.name.substr(0, symbol.name.rfind('.')));
  }
  return "";
}

// Shared by all launches, because a kernel may wait for a kernel in another queue.
class Watchdog {
 public:
  void note(Status status) {
    const uint64_t now = nanoseconds();
    if (status < Status::kPolling) last_work_ = now;
    if (status < Status::kStuck) last_doubt_ = now;
  }

  // How long nothing has happened, if that is too long.
  std::optional<double> expired() const {
    const double limit = settings().deadlock_seconds;
    const auto since = [now = nanoseconds()](uint64_t then) { return int64_t(now - then) * 1e-9; };
    const double idle = since(last_work_);
    return limit > 0 && (since(last_doubt_) > limit || idle > limit * kPatienceWhenUnsure)
               ? std::optional(idle)
               : std::nullopt;
  }

 private:
  std::atomic<uint64_t> last_work_, last_doubt_;
};

class Grid {
 public:
  Grid(const Launch &launch, Tool *tool) : launch_(launch), tool_(tool) {
    const Dimensions blocks = launch.blocks();
    groups_ = uint64_t{blocks[0]} * blocks[1] * blocks[2];
    most_resident_ = std::min(kMostResidentGroups,
                              kMostResidentThreads / (launch.block[0] * launch.block[1] * launch.block[2]));
  }

  std::optional<Failure> run() {
    immortal<Watchdog>().note(Status::kWorking);
    work(true);
    helpers_.clear();
    if (!settings().counts_file.empty()) write_counts();
    return failure_;
  }

 private:
  using Groups = std::vector<std::unique_ptr<Workgroup>>;

  void work(bool is_first) {
    InstructionCounts counts{};
    std::optional<Failure> failure;
    try {
      schedule(is_first, counts);
    } catch (const Failure &caught) {
      failure = caught;
    } catch (const std::bad_alloc &) {
      stop("out of host memory for the threads of kernel " + launch_.kernel_name());
    }
    const std::lock_guard lock(mutex_);
    if (failure && !failed_.exchange(true)) failure_ = failure;
    for (size_t index = 0; index < counts.size(); ++index) counts_[index] += counts[index];
  }

  void schedule(bool wants_helpers, InstructionCounts &counts) {
    thread_local std::unique_ptr<Workgroup> spare;
    Watchdog &watchdog = immortal<Watchdog>();
    Groups resident;
    unsigned idle_passes = 0;
    for (size_t wanted = 1; !failed_ && !is_halted(launch_.gpu);) {
      while (wanted-- > 0 && admit(resident, spare)) continue;
      if (resident.empty()) return;
      Status best = Status::kStuck;
      for (auto &group : resident) {
        const auto in_use = use_memory();
        const Status status = group->take_turn(counts);
        watchdog.note(status);
        best = std::min(best, status);
        if (status != Status::kFinished) continue;
        spare = std::move(group);
        --resident_;
      }
      const size_t finished = std::erase(resident, nullptr);
      if (wants_helpers && nanoseconds() - start_ > kNanosecondsBeforeHelpers) {
        wants_helpers = false;
        for (unsigned index = 1; index < settings().threads && next_ + index <= groups_; ++index)
          helpers_.emplace_back([this] { work(false); });
      }
      wanted = best == Status::kFinished ? finished : best == Status::kWorking ? 1 : resident.size();
      idle_passes = best >= Status::kPolling && !can_admit() ? idle_passes + 1 : 0;
      if (idle_passes) wait(*resident.front(), idle_passes);
    }
  }

  bool can_admit() const { return next_ < groups_ && resident_ < most_resident_; }

  // Groups start in order, as on hardware, so one may wait for any earlier one.
  bool admit(Groups &resident, std::unique_ptr<Workgroup> &spare) {
    const uint64_t number = resident.empty() || can_admit() ? next_++ : groups_;
    if (number >= groups_) return false;
    ++resident_;
    resident.push_back(spare ? std::move(spare) : std::make_unique<Workgroup>());
    resident.back()->start(launch_, number, tool_ ? tool_->observe(number) : nullptr);
    return true;
  }

  void wait(const Workgroup &group, unsigned idle_passes) const {
    if (const auto seconds = immortal<Watchdog>().expired()) {
      const uint64_t unstarted = groups_ - std::min<uint64_t>(next_, groups_);
      stop(format("deadlock: every wave has been waiting for %.1f s, and no memory has changed", *seconds) +
           "\n  kernel: " + launch_.kernel_name() +
           (unstarted ? format("\n  %lu of its %lu blocks cannot start until others end", unstarted, groups_)
                      : "") +
           group.describe_waves());
    }
    // A loop that only reads looks like waiting too, so it must keep most of the time.
    if (idle_passes % 64 == 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }

  // One line of JSON for each launch.
  void write_counts() const {
    const Dimensions blocks = launch_.blocks(), block = launch_.block;
    std::string classes;
    uint64_t total = 0;
    for (size_t index = 0; index < counts_.size(); ++index) {
      classes +=
          format("%s\"%s\": %lu", index ? ", " : "", kInstructionClassNames[index].data(), counts_[index]);
      total += counts_[index];
    }
    std::string name = launch_.kernel_name();
    std::erase_if(name, [](unsigned char letter) { return letter == '"' || letter == '\\' || letter < ' '; });
    const std::string &path = settings().counts_file;
    std::FILE *file = path == "-" ? stderr : std::fopen(path.c_str(), "ae");
    if (!file) stop(format("cannot write to %s, which SCALEPY_EMULATOR_COUNTS names: %m", path.c_str()));
    std::fprintf(file,
                 "{\"kernel\": \"%s\", \"gpu\": \"%s\", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], "
                 "\"seconds\": %.6f, \"instructions\": %lu, \"classes\": {%s}, \"near\": %s, \"own\": %s}\n",
                 name.c_str(), launch_.model->name.data(), blocks[0], blocks[1], blocks[2], block[0],
                 block[1], block[2], (nanoseconds() - start_) * 1e-9, total, classes.c_str(),
                 kernel_symbol(launch_).ends_with(kNear) ? "true" : "false",
                 kernel_symbol(launch_).rfind(kOwn) != std::string::npos ? "true" : "false");
    if (file != stderr) std::fclose(file);
  }

  const Launch &launch_;
  Tool *const tool_;
  const uint64_t start_ = nanoseconds();
  uint64_t groups_, most_resident_;
  std::atomic<uint64_t> next_ = 0, resident_ = 0;
  std::atomic<bool> failed_ = false;
  std::mutex mutex_;
  std::optional<Failure> failure_;
  InstructionCounts counts_{};
  std::vector<std::jthread> helpers_;
};

}  // namespace

Dimensions Launch::blocks() const {
  Dimensions counts;
  for (unsigned axis = 0; axis < 3; ++axis) counts[axis] = round_up(grid[axis], block[axis]) / block[axis];
  return counts;
}

std::string Launch::kernel_name() const {
  const std::string symbol = kernel_symbol(*this);
  if (symbol.empty()) return format("at 0x%lx", kernel);
  return demangle(
      symbol.substr(0, std::min({symbol.rfind(kOwn), symbol.rfind(kNear), symbol.rfind("$stack")})));
}

std::optional<Failure> run(const Launch &launch, Tool *tool) { return Grid(launch, tool).run(); }

}  // namespace emulator
