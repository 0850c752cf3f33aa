#include "cuda_x/nccl/meetings.h"

#include <algorithm>

namespace scalepy::cuda_x::nccl {
namespace {

using Queue = std::deque<std::shared_ptr<Request>>;

// A rank in another process would never come, and nothing tells us that it tried.
constexpr std::chrono::seconds longest_join(120);

void explain(const std::string &reason) {
  world().last_error = reason;
  std::fprintf(stderr, "scalepy: NCCL: %s\n", reason.c_str());
}

void conclude(Request &request, ncclResult_t result) {
  request.result = result;
  if (result != ncclSuccess) member_of(request).error = result;
  world().changed.notify_all();
}

void fail_all(Queue &queue, ncclResult_t result, const char *reason) {
  if (!queue.empty()) explain(reason);
  for (const auto &request : queue) conclude(*request, result);
  queue.clear();
}

// Performs operations for as long as each queue has a request.
void match(const std::vector<Queue *> &queues) {
  while (std::ranges::none_of(queues, &Queue::empty)) {
    std::vector<std::shared_ptr<Request>> requests;
    for (Queue *queue : queues) {
      requests.push_back(queue->front());
      queue->pop_front();
    }
    ncclResult_t result = ncclSuccess;
    try {
      const std::string name(requests[0]->name);
      for (const auto &other : requests) {
        if (other->name != name)
          refuse_because(ncclInvalidUsage,
                         "one rank's " + name + " meets another's " + std::string(other->name));
      }
      requests[0]->perform(requests);
    } catch (Problem problem) {
      result = status_of(problem);
    }
    for (const auto &request : requests) conclude(*request, result);
  }
}

void advance(Clique &clique) {
  constexpr const char *gone = "a rank that the operation needs was aborted or destroyed";
  std::vector<Member> &members = clique.members;
  std::vector<Queue *> collectives;
  for (Member &member : members) collectives.push_back(&member.collectives);
  match(collectives);
  const bool is_whole = std::ranges::none_of(members, &Member::has_left);
  for (int rank = 0; rank < std::ssize(members); ++rank) {
    for (auto &[peer, sends] : members[rank].sends) match({&sends, &members[peer].receives[rank]});
  }
  for (int rank = 0; rank < std::ssize(members); ++rank) {
    Member &member = members[rank];
    if (!is_whole) fail_all(member.collectives, ncclRemoteError, gone);
    for (auto *queues : {&member.sends, &member.receives}) {
      for (auto &[peer, queue] : *queues) {
        if (member.has_left || members[peer].has_left) fail_all(queue, ncclRemoteError, gone);
        if (peer == rank)
          fail_all(queue, ncclInvalidUsage, "a rank's send to itself needs its receive in the same group");
      }
    }
  }
}

// The program's stream goes on when the work is done.
ncclResult_t report(const Request &request) {
  if (request.result == ncclSuccess && request.done) {
    const OnDevice device(member_of(request).device);
    check(cudaStreamWaitEvent(request.stream, request.done.get(), 0));
  }
  return request.result;
}

void wait_for(Lock &lock, Request &request) {
  const auto has_ended = [&] { return request.result != ncclInProgress; };
  if (request.kind == Request::Kind::join && !world().changed.wait_for(lock, longest_join, has_ended)) {
    explain("the other ranks have not joined. Without RCCL or NVIDIA's NCCL, all must be in one process");
    leave(*request.clique, request.rank);
  }
  world().changed.wait(lock, has_ended);
}

void run(Lock &lock, Requests requests) {
  for (const auto &request : requests) {
    if (request->moves_data()) request->ready = record(member_of(*request).device, request->stream);
  }
  std::set<Clique *> cliques;
  for (const auto &request : requests) {
    Member &member = member_of(*request);
    Queue &queue = request->kind == Request::Kind::send      ? member.sends[request->other]
                   : request->kind == Request::Kind::receive ? member.receives[request->other]
                                                             : member.collectives;
    queue.push_back(request);
    cliques.insert(request->clique.get());
  }
  for (Clique *clique : cliques) advance(*clique);

  ncclResult_t overall = ncclSuccess;
  for (const auto &request : requests) {
    // No other thread could name this thread's own stream later.
    if (member_of(*request).is_blocking || request->stream == cudaStreamPerThread) wait_for(lock, *request);
    if (request->result == ncclInProgress) member_of(*request).unreported.push_back(request);
    const ncclResult_t result = report(*request);
    if (result != ncclSuccess && (overall == ncclSuccess || overall == ncclInProgress)) overall = result;
  }
  require_that(overall == ncclSuccess, overall);
}

}  // namespace

World &world() {
  static void *const shared = __scalepyShared("nccl 1", []() -> void * { return new World; });
  return *static_cast<World *>(shared);
}

void refuse_because(ncclResult_t status, const std::string &reason) {
  explain(reason);
  fail(Problem(first_own_problem + status));
}

const ncclComm &communicator(ncclComm_t comm) {
  require(world().communicators.contains(comm), Problem::bad_handle);
  return *comm;
}

Member &member_of(ncclComm_t comm) {
  const auto &[clique, rank] = communicator(comm);
  return clique->members[rank];
}

Member &member_of(const Request &request) { return request.clique->members[request.rank]; }

Event record(int device, cudaStream_t stream) {
  const OnDevice current(device);
  cudaEvent_t created;
  check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming));
  const Event event(created, cudaEventDestroy);
  check(cudaEventRecord(created, stream));
  return event;
}

void submit(Lock &lock, Request request) {
  const auto shared = std::make_shared<Request>(std::move(request));
  const auto group = world().groups.find(std::this_thread::get_id());
  if (group == world().groups.end()) return run(lock, {&shared, 1});
  group->second.requests.push_back(shared);
}

void leave(Clique &clique, int rank) {
  clique.members[rank].has_left = true;
  advance(clique);
  clique.members[rank].unreported.clear();
}

ncclResult_t poll(Member &member) {
  std::erase_if(member.unreported, [](const auto &request) { return report(*request) != ncclInProgress; });
  return member.error == ncclSuccess && !member.unreported.empty() ? ncclInProgress : member.error;
}

void start_group() {
  const Lock lock(world().mutex);
  ++world().groups[std::this_thread::get_id()].depth;
}

void end_group() {
  Lock lock(world().mutex);
  const auto group = world().groups.find(std::this_thread::get_id());
  if (group == world().groups.end()) refuse_because(ncclInvalidUsage, "no group has been started");
  if (--group->second.depth == 0) run(lock, world().groups.extract(group).mapped().requests);
}

}  // namespace scalepy::cuda_x::nccl
