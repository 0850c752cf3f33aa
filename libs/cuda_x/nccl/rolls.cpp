#include "cuda_x/nccl/rolls.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

namespace scalepy::cuda_x::nccl {
namespace {

using Clock = std::chrono::steady_clock;

// A rank may end as soon as its own share of the last operation is done, a moment before the others' is.
constexpr std::chrono::seconds grace(2);

// A file with a byte for each rank, which that rank sets and locks. The kernel ends the lock with the
// process.
class Roll {
 public:
  Roll(const std::string &key, int place)
      : name_("/scalepy-nccl-" + std::to_string(std::hash<std::string>()(key))),
        file_(shm_open(name_.c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR)),
        place_(place) {
    struct flock lock = lock_of(place);
    if (fcntl(file_, F_OFD_SETLK, &lock) != 0 || !mark(true))
      std::perror("scalepy: NCCL: the death of a rank in this machine may go unnoticed");
  }
  ~Roll() {
    forget_name();
    close(file_);
  }
  Roll(const Roll &) = delete;

  bool mark(bool is_present) const { return pwrite(file_, &is_present, 1, place_) == 1; }
  auto part(const std::string &which) const { return std::make_unique<Roll>(name_ + " " + which, place_); }

  // Once all have opened the file, nothing need outlast them.
  void forget_name() {
    if (std::exchange(has_name_, false)) shm_unlink(name_.c_str());
  }

  std::string marks() const {
    std::string bytes(std::max<off_t>(lseek(file_, 0, SEEK_END), 0), 0);
    bytes.resize(std::max<ssize_t>(pread(file_, bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

  bool misses_a_rank() {
    if (missed_) return Clock::now() - *missed_ > grace;
    const std::string present = marks();
    for (int place = 0; place < std::ssize(present); ++place) {
      struct flock lock = lock_of(place);
      // It may have signed off since the first look.
      if (place != place_ && present[place] && fcntl(file_, F_OFD_GETLK, &lock) == 0 &&
          lock.l_type == F_UNLCK && marks()[place])
        missed_ = Clock::now();
    }
    return false;
  }

  int splits = 0;

 private:
  static struct flock lock_of(int place) {
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
  }

  std::string name_;
  int file_, place_;
  bool has_name_ = true;
  std::optional<Clock::time_point> missed_;
};

// One for the process, however many copies of the library it holds.
struct Rolls {
  std::mutex mutex;
  std::map<ncclComm_t, std::unique_ptr<Roll>> by_communicator;
};

Rolls &rolls() {
  static void *const shared = __scalepyShared("nccl rolls 1", []() -> void * { return new Rolls; });
  return *static_cast<Rolls *>(shared);
}

// The handle may be given although the call is still in progress. A rank without one is not watched.
void make_with(std::unique_ptr<Roll> roll, ncclComm_t &made, Callback<void> make, bool handle_comes_last) {
  const auto keep = [&] {
    if (!made) return void(roll->mark(false));
    if (handle_comes_last) roll->forget_name();
    const std::lock_guard lock(rolls().mutex);
    rolls().by_communicator[made] = std::move(roll);
  };
  made = nullptr;
  try {
    make();
  } catch (Problem) {
    keep();
    throw;
  }
  keep();
}

// `which` tells this part from the whole's others. If it is empty, the rank belongs to none.
void make_part(ncclComm_t *made, ncclComm_t whole, Callback<std::string, Roll &> which, Callback<void> make) {
  std::unique_ptr<Roll> roll;
  if (std::lock_guard lock(rolls().mutex); made && rolls().by_communicator.contains(whole)) {
    Roll &parent = *rolls().by_communicator[whole];
    if (const std::string part = which(parent); !part.empty()) roll = parent.part(part);
  }
  roll ? make_with(std::move(roll), *made, make, true) : make();
}

}  // namespace

void join_roll(ncclComm_t *made, int size, const ncclUniqueId &id, int rank, Callback<void> make) {
  if (!rccl() || !made || size == 1 || rank < 0 || rank >= size) return make();
  auto roll = std::make_unique<Roll>(std::string(id.internal, sizeof id.internal), rank);
  if (std::ranges::count(roll->marks(), true) == size) roll->forget_name();
  make_with(std::move(roll), *made, make, false);
}

void split_roll(ncclComm_t *made, ncclComm_t whole, int colour, Callback<void> make) {
  const auto which = [&](Roll &parent) {
    const std::string number = std::to_string(++parent.splits);
    return colour == NCCL_SPLIT_NOCOLOR ? "" : number + " " + std::to_string(colour);
  };
  make_part(made, whole, which, make);
}

void shrink_roll(ncclComm_t *made, ncclComm_t whole, std::span<const int> excluded, Callback<void> make) {
  const auto which = [&](Roll &) {
    std::string text = "without";
    for (const int rank : std::set(excluded.begin(), excluded.end())) text += " " + std::to_string(rank);
    return text;
  };
  make_part(made, whole, which, make);
}

void leave_roll(ncclComm_t comm, bool signs_off) {
  const std::lock_guard lock(rolls().mutex);
  const auto entry = rolls().by_communicator.extract(comm);
  if (entry && signs_off) entry.mapped()->mark(false);
}

bool misses_a_rank(ncclComm_t comm) {
  const std::lock_guard lock(rolls().mutex);
  const auto entry = rolls().by_communicator.find(comm);
  return entry != rolls().by_communicator.end() && entry->second->misses_a_rank();
}

}  // namespace scalepy::cuda_x::nccl
