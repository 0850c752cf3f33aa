#include "check/checker.h"

#include <thread>

#include "check/block.h"
#include "machine/settings.h"
#include "os/system.h"

namespace emulator::check {
namespace {

constinit thread_local Work *being_queued = nullptr;
// A child that it forks has a copy of its allocations, but has not leaked them.
constinit std::atomic<int> listening_process = 0;
// After a kernel has failed, nothing can be freed.
constinit std::atomic<bool> has_stopped = false;
constinit std::atomic<int> unfinished_launches = 0;

Streams &streams() { return immortal<Streams>(); }
Allocations &allocations() { return immortal<Allocations>(); }

class LaunchChecker final : public Tool {
 public:
  LaunchChecker(const Launch &launch, Work &work) : state_{launch, work} {
    if (is_new("started", 0)) add_finding("started", "", {});
    work.kernel = launch.kernel_name();
    work.blocks = launch.blocks();
    work.block = launch.block;
    if (launch.code->has_probes()) return;
    if (is_new("no probes", launch.kernel)) add_finding("no probes", work.kernel, {});
    allocations().give_up_heaps();
  }

  ~LaunchChecker() { --unfinished_launches; }

  std::unique_ptr<Observer> observe(uint64_t block) override {
    return std::make_unique<Block>(state_, block);
  }

  bool takes(const Failure &failure) override {
    has_stopped = true;
    if (!state_.has_invalid_access)
      add_finding("fault", "A kernel has failed: " + failure.message,
                  {{.what = "launched", .host = state_.work.host}});
    return true;
  }

 private:
  LaunchState state_;
};

// A copy is recorded when it is queued. Whichever of two unordered accesses comes second finds the other.
class Transfer {
 public:
  explicit Transfer(const Work &work)
      : work_(work), record_{now(), 0, Record::kPlain, 0, work.number, 0, kNoSite} {}

  void follow(const scalepy::Checker::Rows &rows, bool writes) {
    for (size_t row = 0; row < rows.count; ++row) {
      const uint64_t address = reinterpret_cast<uint64_t>(rows.start) + row * rows.pitch;
      const auto [allocation, shadow] = allocations().find(address, work_);
      if (!shadow || allocation->kind == Memory::in_heap) continue;
      const uint64_t offset = address - allocation->start;
      uint64_t size = std::min(rows.row_bytes, allocation->size - offset);
      // The rest of the last page is nobody's, and taking it in keeps the page in one cell.
      if (offset + size == allocation->size) size = round_up(allocation->size, ShadowPage::kBytes) - offset;
      each_part(shadow.get(), offset, size, [&](ShadowPage &page, unsigned start, unsigned length) {
        const std::lock_guard lock(page);
        for (Cell &cell : page.cells(start, length)) update(cell, writes, *allocation);
      });
    }
  }

 private:
  void update(Cell &cell, bool writes, const Allocation &allocation) {
    check(cell.write, true, writes, allocation);
    if (!writes) {
      if (cell.reads[0].work >= work_.settled) cell.reads[1] = cell.reads[0];
      cell.reads[0] = record_;
      return;
    }
    for (const Record &read : cell.reads) check(read, read.value != 0, true, allocation);
    cell = {record_, {}};
  }

  void check(const Record &earlier, bool earlier_writes, bool writes, const Allocation &allocation) {
    if (earlier.work < work_.settled || earlier.manner != Record::kPlain) return;
    if (std::exchange(last_checked_, WorkNumber(earlier.work)) == earlier.work) return;
    const Work &other = streams().work(earlier.work);
    if (streams().are_ordered(other, work_) || other.has_published_to_host) return;
    if (!is_new("copy race", hash_of(other.host), hash_of(work_.host))) return;
    add_finding("stream race",
                format("Race in __global__ memory in an allocation of %lu bytes, between streams that are "
                       "not synchronised",
                       allocation.size),
                {side_of(earlier, verb_of(earlier_writes)), side_of(record_, verb_of(writes))});
  }

  const Work &work_;
  const Record record_;
  WorkNumber last_checked_ = 0;
};

class Listener final : public scalepy::Checker {
 public:
  Listener() { listening_process = os::process(); }

  void allocated(uint64_t start, size_t bytes, Memory kind) override {
    allocations().add(start, bytes, kind);
  }
  void freed(uint64_t start) override { allocations().free(start); }
  void abandoned(uint64_t start) override {
    if (!has_stopped) allocations().abandon(start);
  }
  void opened_heap(uint64_t start, size_t bytes) override { allocations().add_heap(start, bytes); }
  void created(Handle stream, bool is_blocking) override { streams().create(stream, is_blocking); }
  void records(Handle event, Handle stream) override { streams().record(event, stream); }
  void awaits(Handle stream, Handle event) override { streams().await(stream, event); }
  void signals(Handle stream) override { streams().lose_track(stream); }
  void stream_is_done(Handle stream) override { streams().finish_stream(stream); }
  void event_is_done(Handle event) override { streams().finish_event(event); }

  void launches(Handle stream) override {
    being_queued = &streams().add(stream);
    ++unfinished_launches;
  }

  void has_launched(bool is_queued) override {
    being_queued = nullptr;
    if (!is_queued) --unfinished_launches;
  }

  // A kernel may be meant never to end.
  void program_ends() override {
    using namespace std::chrono_literals;
    for (auto left = 10000ms; unfinished_launches > 0 && !has_stopped; left -= 10ms) {
      if (left == 0ms) return add_limit("kernels that were still running 10 s after the program's end");
      std::this_thread::sleep_for(10ms);
    }
  }

  void all_is_done() override {
    streams().finish_all();
    allocations().drop_freed_shadows();
  }

  void transfers(Handle stream, Rows written, Rows read) override {
    Transfer transfer(streams().add(stream));
    transfer.follow(read, false);
    transfer.follow(written, true);
  }

  void call_failed(const char *function, int error, const char *call) override {
    constexpr int kIllegalAddress = 700, kAssert = 710, kLaunchFailed = 719;
    // Every later call fails too. A bad address has been reported where it was used.
    const bool is_fault = error == kIllegalAddress || error == kAssert || error == kLaunchFailed;
    if (is_fault) has_stopped = true;
    if (is_fault && (error == kIllegalAddress || !is_new("failed", 0))) return;
    add_finding("call", format("Program hit error %d on CUDA API call to %s", error, call),
                {{.what = function, .host = os::call_stack()}});
  }
};

// The emulator is loaded before the program, so this comes after all of the program's own destructors.
[[gnu::destructor]] void report_leaks() {
  if (listening_process != os::process()) return;
  has_stopped ? add_limit("leaks, and all that follows the kernel that failed")
              : allocations().report_leaks();
}

}  // namespace

Work *work_being_queued() { return being_queued; }

std::unique_ptr<Tool> tool_for(const Launch &launch, Work *work) {
  if (!work) ++unfinished_launches;
  return std::make_unique<LaunchChecker>(launch, work ? *work : streams().add_foreign());
}

}  // namespace emulator::check

extern "C" scalepy::Checker *scalepy_checker() {
  using namespace emulator;
  if (settings().tool != Settings::Tool::kCheck) return nullptr;
  Mapping::reuses_addresses = false;  // or a stale pointer could lead into a later allocation
  return &immortal<check::Listener>();
}
