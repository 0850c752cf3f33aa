// How the ranks of one process find each other. A call leaves a request, and whichever thread brings the last
// one that an operation needs queues the work of all its ranks. So no GPU ever waits for a rank that may not
// come: only threads do, and an abort can wake those.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <thread>
#include <vector>

#include "cuda_x/nccl/routine.h"

namespace scalepy::cuda_x::nccl {

using Event = std::shared_ptr<CUevent_st>;
using Lock = std::unique_lock<std::mutex>;

// What a rank's values are multiplied by, before a sum.
struct Weight {
  ncclDataType_t type;
  const void *on_device;
  uint64_t bits;
};

struct Clique;
struct Request;
using Requests = std::span<const std::shared_ptr<Request>>;

struct Request {
  enum class Kind { join, split, collective, send, receive };

  Kind kind;
  std::string_view name;
  // Is given a request of each rank in order, or a send and its receive.
  void (*perform)(Requests);
  std::shared_ptr<Clique> clique;
  int rank;

  const char *source = nullptr;
  char *target = nullptr;
  size_t count = 0;
  ncclDataType_t type = ncclInt8;
  ncclRedOp_t operation = ncclSum;
  std::optional<Weight> weight;
  int other = 0;  // the root or the peer
  cudaStream_t stream = nullptr;
  Event ready, done;

  // Of a split.
  int colour = 0, key = 0;
  bool is_blocking = true;
  ncclComm_t *part = nullptr;

  ncclResult_t result = ncclInProgress;

  bool moves_data() const { return kind >= Kind::collective; }
};

struct Member {
  int device = -1;
  bool is_blocking = true, has_left = false;
  cudaStream_t stream = nullptr;  // of its share of the work
  ncclResult_t error = ncclSuccess;
  std::deque<std::shared_ptr<Request>> collectives;
  std::map<int, std::deque<std::shared_ptr<Request>>> sends, receives;  // by peer
  std::vector<std::shared_ptr<Request>> unreported;                     // of calls that did not wait
  std::map<int, Weight> weights;                                        // by operation
};

struct Clique {
  std::vector<Member> members;
};

struct Group {
  int depth = 0;
  std::vector<std::shared_ptr<Request>> requests;
};

// One for the process, however many copies of the library it holds. The mutex guards all that is here.
struct World {
  std::mutex mutex;
  std::condition_variable changed;
  std::set<ncclComm_t> communicators;
  std::map<std::string, std::weak_ptr<Clique>> forming;  // by id
  std::map<std::thread::id, Group> groups;
  std::string last_error;
};
World &world();

// Makes a device the current one for a while.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    check(cudaGetDevice(&previous_));
    check(cudaSetDevice(device));
  }
  ~OnDevice() { cudaSetDevice(previous_); }
  OnDevice(const OnDevice &) = delete;

 private:
  int previous_;
};

// These need the lock.

// Prints the reason, and keeps it for ncclGetLastError.
[[noreturn]] void refuse_because(ncclResult_t status, const std::string &reason);
const ncclComm &communicator(ncclComm_t comm);
Member &member_of(ncclComm_t comm);
Member &member_of(const Request &request);
Event record(int device, cudaStream_t stream);
// Outside a group, it waits for the other ranks.
void submit(Lock &lock, Request request);
// Ends the rank's requests, and all that need the rank.
void leave(Clique &clique, int rank);
ncclResult_t poll(Member &member);

void start_group();
void end_group();

}  // namespace scalepy::cuda_x::nccl

struct ncclComm {
  std::shared_ptr<scalepy::cuda_x::nccl::Clique> clique;
  int rank;
};
