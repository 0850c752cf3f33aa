#include "backends/nvidia/requests.h"

#include <cinttypes>
#include <condition_variable>
#include <cstdio>
#include <map>
#include <set>
#include <utility>

#include "interface/handles.h"
#include "os/background.h"
#include "os/process.h"

namespace scalepy::nvidia {
namespace {

using namespace std::chrono_literals;

// Launches that have shown nothing new for this long are taken to have settled.
constexpr auto settling_time = 50ms;
// A killed compiler is collected in a few milliseconds. A busy machine must not make the exit wait longer.
constexpr auto longest_farewell = 20ms;
// How often the compiler is started for one source by one process, and for one request by all.
constexpr int most_starts = 4, most_resumptions = 8;

std::string request_path(uint64_t source_id) { return cache_entry(source_id, "launches"); }

struct CacheFolder {
  const std::string path = os::setting("SCALEPY_SHORTCUTS") == "0" || os::setting("CUDA_FORCE_PTX_JIT") == "1"
                               ? ""
                               : os::cache_folder();
};

class Requests {
 public:
  Requests() {
    os::at_own_exit([] { the<Requests>().finish(); });
  }

  // The file's first byte counts the runs that have taken it up.
  void resume(uint64_t source_id, std::string request) {
    std::lock_guard lock(mutex_);
    if (!command_.is_found() || uint8_t(request[0]++) >= most_resumptions) return;
    if (!os::replace_own_file(request_path(source_id), request)) return;
    written_.insert(source_id);
    wake();
  }

  void add(uint64_t source_id, std::function<std::string()> contents) {
    std::lock_guard lock(mutex_);
    unwritten_[source_id] = {std::chrono::steady_clock::now(), std::move(contents)};
    if (command_.is_found() && starts_[source_id] < most_starts) wake();
  }

 private:
  struct News {
    std::chrono::steady_clock::time_point time;
    std::function<std::string()> contents;
  };

  void wake() {
    if (is_working_ || is_finished_) return;
    attempt([this] {
      if (!background_) background_.emplace();
      os::start_thread([this] { work(); }).detach();
      is_working_ = true;
    });
  }

  void work() {
    std::unique_lock lock(mutex_);
    attempt([&] {
      while (!is_finished_) {
        const bool expects_more = write_settled(lock);
        if (!written_.empty())
          compile(lock);
        else if (expects_more)
          changed_.wait_for(lock, settling_time);
        else
          break;
      }
    });
    if (!lock) lock.lock();
    is_working_ = false;
    changed_.notify_all();
  }

  // Returns whether others have yet to settle. No launch waits for the disk.
  bool write_settled(std::unique_lock<std::mutex> &lock) {
    bool expects_more = false;
    for (auto &[source_id, news] : unwritten_) {
      if (!news.contents || starts_[source_id] >= most_starts) continue;
      expects_more = true;
      if (std::chrono::steady_clock::now() < news.time + settling_time) continue;
      const auto contents = std::exchange(news.contents, nullptr);
      lock.unlock();
      const bool is_written = write(source_id, contents());
      lock.lock();
      if (is_written) written_.insert(source_id);
    }
    return expects_more;
  }

  static bool write(uint64_t source_id, const std::string &contents) {
    return os::replace_own_file(request_path(source_id), '\0' + contents);
  }

  void compile(std::unique_lock<std::mutex> &lock) {
    ScalepyCommand command = command_;
    for (const uint64_t source_id : std::exchange(written_, {})) {
      command.add(request_path(source_id));
      starts_[source_id]++;
    }
    lock.unlock();
    background_->run(command);
    lock.lock();
  }

  void finish() {
    std::unique_lock lock(mutex_);
    is_finished_ = true;
    if (background_) background_->stop();
    changed_.notify_all();
    changed_.wait_for(lock, longest_farewell, [this] { return !is_working_; });
    for (const auto &[source_id, news] : unwritten_) {
      if (news.contents && command_.is_found()) attempt([&] { write(source_id, news.contents()); });
    }
  }

  const ScalepyCommand command_{{"stage", "specialize"}};
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<os::Background> background_;
  std::map<uint64_t, News> unwritten_;
  std::set<uint64_t> written_;
  std::map<uint64_t, int> starts_;
  bool is_working_ = false, is_finished_ = false;
};

struct LeftRequests {
  std::mutex mutex;
  std::map<uint64_t, bool> by_source;
};

}  // namespace

std::string cache_entry(uint64_t source_id, const std::string &name) {
  char digits[25];
  std::snprintf(digits, sizeof digits, "%024" PRIx64, source_id);
  const std::string &folder = the<CacheFolder>().path;
  return folder.empty() ? "" : folder + '/' + digits + '-' + name;
}

bool resume_request(uint64_t source_id) {
  std::lock_guard lock(the<LeftRequests>().mutex);
  const auto [entry, is_new] = the<LeftRequests>().by_source.try_emplace(source_id);
  if (!is_new) return entry->second;
  std::string request = os::read_own_file(request_path(source_id)).value_or("");
  entry->second = !request.empty();
  if (entry->second) the<Requests>().resume(source_id, std::move(request));
  return entry->second;
}

void request_soon(uint64_t source_id, std::function<std::string()> contents) {
  the<Requests>().add(source_id, std::move(contents));
}

}  // namespace scalepy::nvidia
