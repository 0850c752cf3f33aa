// The operations among the ranks of one process. Each rank copies what it needs from the others' memory.
#include "cuda_x/nccl/combine.h"
#include "cuda_x/nccl/meetings.h"

namespace scalepy::cuda_x::nccl {
namespace {

using Kind = Request::Kind;

// Bounds the memory that a reduction takes on each GPU.
constexpr size_t most_staged_bytes = 64 << 20;

size_t bytes_of(ncclDataType_t type, size_t count = 1) {
  constexpr size_t sizes[ncclNumTypes] = {1, 1, 4, 4, 8, 8, 2, 4, 8, 2, 1, 1};
  require(unsigned(type) < ncclNumTypes);
  return sizes[type] * count;
}

size_t bytes_of(const Request &request) { return bytes_of(request.type, request.count); }

// A lone rank works in the program's stream, which may be captured.
cudaStream_t stream_of(const Request &request) {
  return request.clique->members.size() == 1 ? request.stream : member_of(request).stream;
}

// Each rank's step follows all ranks' earlier steps, and their programs' earlier work.
void step(Requests requests, Callback<void, const Request &> action) {
  for (const auto &request : requests) {
    const OnDevice current(member_of(*request).device);
    for (const auto &other : requests) check(cudaStreamWaitEvent(stream_of(*request), other->ready.get(), 0));
    action(*request);
  }
  for (const auto &request : requests)
    request->ready = record(member_of(*request).device, stream_of(*request));
}

// No rank may change its data while another reads them.
void last_step(Requests requests, Callback<void, const Request &> action) {
  step(requests, action);
  step(requests, [](const Request &) {});
  for (const auto &request : requests) request->done = request->ready;
}

void copy(const Request &by, void *target, const void *source, size_t bytes) {
  if (bytes != 0 && target != source)
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream_of(by)));
}

// Combines `count` elements of every rank's source, from the one numbered `first`.
void reduce_into(Requests requests, const Request &by, char *target, size_t first, size_t count) {
  if (count == 0) return;
  const int ranks = requests.size();
  const size_t size = bytes_of(by.type), longest = std::min(count, most_staged_bytes / size / ranks);
  const cudaStream_t stream = stream_of(by);
  std::optional<Scratch<uint64_t>> weights;
  if (by.weight) {
    weights.emplace(ranks, stream);
    for (const auto &from : requests) {
      uint64_t *const place = weights->data() + from->rank;
      const Weight &weight = *from->weight;
      weight.on_device ? copy(by, place, weight.on_device, size) : store_word(stream, place, weight.bits);
    }
  }
  const uint64_t *const factors = weights ? weights->data() : nullptr;
  // A lone rank has nothing to fetch. It reads in a kernel, as NCCL does, so a count may run past the
  // buffer into its padding: llm.c's does, and a copy would be refused.
  if (ranks == 1)
    return combine(stream, by.type, by.operation, {by.source + first * size, factors, 1, count}, target);
  const Scratch<char> runs(ranks * longest * size, stream);
  for (size_t done = 0; done < count; done += longest) {
    const size_t run = std::min(longest, count - done);
    for (const auto &from : requests)
      copy(by, runs.data() + from->rank * run * size, from->source + (first + done) * size, run * size);
    combine(stream, by.type, by.operation, {runs.data(), factors, ranks, run}, target + done * size);
  }
}

void perform_all_reduce(Requests requests) {
  const size_t count = requests[0]->count, size = bytes_of(requests[0]->type);
  const auto start = [&](int rank) { return count * rank / requests.size(); };
  const auto length = [&](int rank) { return start(rank + 1) - start(rank); };
  step(requests, [&](const Request &own) {
    reduce_into(requests, own, own.target + start(own.rank) * size, start(own.rank), length(own.rank));
  });
  last_step(requests, [&](const Request &own) {
    for (const auto &from : requests) {
      const size_t offset = start(from->rank) * size;
      copy(own, own.target + offset, from->target + offset, length(from->rank) * size);
    }
  });
}

// What one rank does, in the operations that have one step.
using Share = void(Requests, const Request &);

void share_of_reduce(Requests requests, const Request &own) {
  if (own.rank == own.other) reduce_into(requests, own, own.target, 0, own.count);
}

void share_of_reduce_scatter(Requests requests, const Request &own) {
  reduce_into(requests, own, own.target, own.rank * own.count, own.count);
}

void share_of_all_gather(Requests requests, const Request &own) {
  const size_t bytes = bytes_of(own);
  for (const auto &from : requests) copy(own, own.target + from->rank * bytes, from->source, bytes);
}

void share_of_gather(Requests requests, const Request &own) {
  if (own.rank == own.other) share_of_all_gather(requests, own);
}

void share_of_all_to_all(Requests requests, const Request &own) {
  const size_t bytes = bytes_of(own);
  for (const auto &from : requests)
    copy(own, own.target + from->rank * bytes, from->source + own.rank * bytes, bytes);
}

void share_of_broadcast(Requests requests, const Request &own) {
  copy(own, own.target, requests[own.other]->source, bytes_of(own));
}

void share_of_scatter(Requests requests, const Request &own) {
  copy(own, own.target, requests[own.other]->source + own.rank * bytes_of(own), bytes_of(own));
}

template <Share share> void in_one_step(Requests requests) {
  last_step(requests, [&](const Request &own) { share(requests, own); });
}

template <void Perform(Requests)> void if_agreed(Requests requests) {
  const auto terms = [](const Request &request) {
    return std::tuple(bytes_of(request), request.other, request.operation, request.weight.has_value());
  };
  for (const auto &request : requests) {
    if (terms(*request) != terms(*requests[0]))
      refuse_because(ncclInvalidUsage, "the ranks disagree on an operation's size, root or reduction");
  }
  Perform(requests);
}

void perform_transfer(Requests requests) {
  const Request &sent = *requests[0];
  if (bytes_of(sent) != bytes_of(*requests[1]))
    refuse_because(ncclInvalidUsage, "a send and its receive differ in size");
  last_step(requests, [&](const Request &own) {
    if (own.kind == Kind::receive) copy(own, own.target, sent.source, bytes_of(own));
  });
}

// Which ranks must give a buffer.
enum class Users { none, root, all };

struct Operation {
  Kind kind;
  std::string_view name;
  void (*perform)(Requests);
  Users readers = Users::all, writers = Users::all;

  void operator()(const void *source, void *target, size_t count, ncclDataType_t type, ncclRedOp_t operation,
                  int other, ncclComm_t comm, cudaStream_t stream) const {
    Lock lock(world().mutex);
    const auto [clique, rank] = communicator(comm);
    const Member &member = member_of(comm);
    const auto uses = [&](Users users) {
      return users == Users::all || (users == Users::root && rank == other);
    };
    require(unsigned(other) < clique->members.size());
    require(bytes_of(type, count) == 0 || ((source || !uses(readers)) && (target || !uses(writers))));
    std::optional<Weight> weight;
    if (unsigned(operation) >= ncclNumOps) {
      require(member.weights.contains(operation) && member.weights.at(operation).type == type);
      weight = member.weights.at(operation);
      operation = ncclSum;
    }
    if (clique->members.size() > 1) {
      const OnDevice current(member.device);
      cudaStreamCaptureStatus capture;
      check(cudaStreamIsCapturing(stream, &capture));
      require(capture == cudaStreamCaptureStatusNone, Problem::not_supported);
    }
    submit(lock, {kind, name, perform, clique, rank, static_cast<const char *>(source),
                  static_cast<char *>(target), count, type, operation, weight, other, stream});
  }
};

template <Share share>
Operation collective(const char *name, Users readers = Users::all, Users writers = Users::all) {
  return {Kind::collective, name, if_agreed<in_one_step<share>>, readers, writers};
}

}  // namespace

void create_weighted_sum(ncclRedOp_t *operation, const void *factor, ncclDataType_t type,
                         ncclScalarResidence_t place, ncclComm_t comm) {
  const Lock lock(world().mutex);
  auto &weights = member_of(comm).weights;
  const size_t bytes = bytes_of(type);
  require(operation && factor);
  Weight weight = {type, place == ncclScalarDevice ? factor : nullptr, 0};
  if (!weight.on_device) std::memcpy(&weight.bits, factor, bytes);
  *operation = weights.empty() ? ncclNumOps : ncclRedOp_t(weights.rbegin()->first + 1);
  weights[*operation] = weight;
}

void destroy_weighted_sum(ncclRedOp_t operation, ncclComm_t comm) {
  const Lock lock(world().mutex);
  require(member_of(comm).weights.erase(operation));
}

void all_reduce(const void *source, void *target, size_t count, ncclDataType_t type, ncclRedOp_t operation,
                ncclComm_t comm, cudaStream_t stream) {
  Operation{Kind::collective, "all-reduce", if_agreed<perform_all_reduce>}(source, target, count, type,
                                                                           operation, 0, comm, stream);
}

void reduce(auto... arguments) {
  collective<share_of_reduce>("reduce", Users::all, Users::root)(arguments...);
}

void reduce_scatter(const void *source, void *target, size_t count, ncclDataType_t type,
                    ncclRedOp_t operation, ncclComm_t comm, cudaStream_t stream) {
  collective<share_of_reduce_scatter>("reduce-scatter")(source, target, count, type, operation, 0, comm,
                                                        stream);
}

void all_gather(const void *source, void *target, size_t count, ncclDataType_t type, auto... rest) {
  collective<share_of_all_gather>("all-gather")(source, target, count, type, ncclSum, 0, rest...);
}

void all_to_all(const void *source, void *target, size_t count, ncclDataType_t type, auto... rest) {
  collective<share_of_all_to_all>("all-to-all")(source, target, count, type, ncclSum, 0, rest...);
}

void gather(const void *source, void *target, size_t count, ncclDataType_t type, auto... rest) {
  collective<share_of_gather>("gather", Users::all, Users::root)(source, target, count, type, ncclSum,
                                                                 rest...);
}

void scatter(const void *source, void *target, size_t count, ncclDataType_t type, auto... rest) {
  collective<share_of_scatter>("scatter", Users::root)(source, target, count, type, ncclSum, rest...);
}

void broadcast(const void *source, void *target, size_t count, ncclDataType_t type, auto... rest) {
  collective<share_of_broadcast>("broadcast", Users::root)(source, target, count, type, ncclSum, rest...);
}

void broadcast_in_place(void *data, auto... rest) { broadcast(data, data, rest...); }

void send(const void *source, size_t count, ncclDataType_t type, auto... rest) {
  Operation{Kind::send, "transfer", perform_transfer, Users::all, Users::none}(source, nullptr, count, type,
                                                                               ncclSum, rest...);
}

void receive(void *target, size_t count, ncclDataType_t type, auto... rest) {
  Operation{Kind::receive, "transfer", perform_transfer, Users::none}(nullptr, target, count, type, ncclSum,
                                                                      rest...);
}

}  // namespace scalepy::cuda_x::nccl
