// flags: -lnccl
// NCCL against sums on the host. The arguments name the checks. Ranks take the visible GPUs in turn.
#include <nccl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <thread>
#include <vector>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == 0)

void expect(bool holds, const char *text, int line) {
  if (holds) return;
  std::fprintf(stderr, "line %d: %s\n", line, text);
  std::_Exit(1);
}

// No count of ranks divides this.
constexpr int length = 37;
int size = std::atoi(std::getenv("RANKS") ?: "2");

int device_of(int rank) {
  int count;
  OK(cudaGetDeviceCount(&count));
  return rank % count;
}

int input(int rank, int index) { return (index * 7 + rank * 5) % 3 + 1; }

struct Rank {
  int number;
  ncclComm_t comm;
  cudaStream_t stream;
  void *source, *target;

  Rank(int number, ncclComm_t comm) : number(number), comm(comm) {
    select();
    OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    OK(cudaMalloc(&source, size * length * 8));
    OK(ncclMemAlloc(&target, size * length * 8));
  }

  void select() const { OK(cudaSetDevice(device_of(number))); }

  template <class T> void fill(int shift = 0) {
    std::vector<T> values;
    for (int index = 0; index < size * length; ++index)
      values.push_back(T(float(input(number, index) + shift)));
    select();
    OK(cudaMemcpyAsync(source, values.data(), values.size() * sizeof(T), cudaMemcpyDefault, stream));
    OK(cudaMemsetAsync(target, 0, values.size() * sizeof(T), stream));
  }

  template <class T, class Wanted> void holds(const void *data, int count, Wanted wanted) {
    std::vector<T> values(count);
    select();
    OK(cudaMemcpyAsync(values.data(), data, count * sizeof(T), cudaMemcpyDefault, stream));
    OK(cudaStreamSynchronize(stream));
    for (int index = 0; index < count; ++index)
      EXPECT(float(values[index]) == float(T(float(wanted(index)))));
  }
};

int total(int index) {
  int sum = 0;
  for (int rank = 0; rank < size; ++rank) sum += input(rank, index);
  return sum;
}

std::vector<Rank> all_ranks() {
  std::vector<ncclComm_t> comms(size);
  std::vector<int> devices;
  std::vector<Rank> ranks;
  for (int rank = 0; rank < size; ++rank) devices.push_back(device_of(rank));
  OK(ncclCommInitAll(comms.data(), size, devices.data()));
  for (int rank = 0; rank < size; ++rank) ranks.emplace_back(rank, comms[rank]);
  return ranks;
}

template <class T = float, class Call> void in_a_group(std::vector<Rank> &ranks, Call call, int shift = 0) {
  for (Rank &rank : ranks) rank.fill<T>(shift);
  OK(ncclGroupStart());
  for (Rank &rank : ranks) OK(call(rank));
  OK(ncclGroupEnd());
}

// These ranks are all, or those of one thread or process.
void each_operation(std::vector<Rank> &ranks) {
  const int root = size - 1;
  const auto check = [&](auto call, int count, auto wanted, bool only_root = false, bool in_place = false) {
    in_a_group(ranks, call);
    for (Rank &r : ranks) {
      r.holds<float>(in_place ? r.source : r.target, count,
                     [&](int index) { return only_root && r.number != root ? 0 : wanted(r.number, index); });
    }
  };
  const auto sum = [](int, int index) { return total(index); };
  const auto gathered = [](int, int index) { return input(index / length, index % length); };
  const auto roots = [&](int, int index) { return input(root, index); };
  check(
      [&](Rank &r) {
        return ncclAllReduce(r.source, r.target, length, ncclFloat, ncclSum, r.comm, r.stream);
      },
      length, sum);
  check(
      [&](Rank &r) {
        return ncclAllReduce(r.source, r.source, length, ncclFloat, ncclSum, r.comm, r.stream);
      },
      length, sum, false, true);
  check([&](Rank &r) { return ncclAllReduce(r.source, r.target, 1, ncclFloat, ncclSum, r.comm, r.stream); },
        1, sum);
  check(
      [&](Rank &r) {
        return ncclReduce(r.source, r.target, length, ncclFloat, ncclSum, root, r.comm, r.stream);
      },
      length, sum, true);
  check(
      [&](Rank &r) {
        return ncclReduceScatter(r.source, r.target, length, ncclFloat, ncclSum, r.comm, r.stream);
      },
      length, [](int rank, int index) { return total(rank * length + index); });
  check([&](Rank &r) { return ncclAllGather(r.source, r.target, length, ncclFloat, r.comm, r.stream); },
        size * length, gathered);
  check([&](Rank &r) { return ncclGather(r.source, r.target, length, ncclFloat, root, r.comm, r.stream); },
        size * length, gathered, true);
  check([&](Rank &r) { return ncclBroadcast(r.source, r.target, length, ncclFloat, root, r.comm, r.stream); },
        length, roots);
  check([&](Rank &r) { return ncclBcast(r.source, length, ncclFloat, root, r.comm, r.stream); }, length,
        roots, false, true);
  check([&](Rank &r) { return ncclScatter(r.source, r.target, length, ncclFloat, root, r.comm, r.stream); },
        length, [&](int rank, int index) { return input(root, rank * length + index); });
  check([&](Rank &r) { return ncclAlltoAll(r.source, r.target, length, ncclFloat, r.comm, r.stream); },
        size * length,
        [](int rank, int index) { return input(index / length, rank * length + index % length); });
  check(
      [&](Rank &r) {
        OK(ncclSend(r.source, length, ncclFloat, (r.number + 1) % size, r.comm, r.stream));
        return ncclRecv(r.target, length, ncclFloat, (r.number + root) % size, r.comm, r.stream);
      },
      length, [&](int rank, int index) { return input((rank + root) % size, index); });
  for (Rank &rank : ranks) {
    int device;
    OK(ncclCommCuDevice(rank.comm, &device));
    EXPECT(device == device_of(rank.number));
    OK(ncclCommDestroy(rank.comm));
  }
}

void one_thread() {
  auto ranks = all_ranks();
  each_operation(ranks);
}

Rank join(int number, ncclUniqueId id) {
  ncclComm_t comm;
  OK(cudaSetDevice(device_of(number)));
  OK(ncclCommInitRank(&comm, size, id, number));
  return Rank(number, comm);
}

void as_rank(int number, ncclUniqueId id) {
  std::vector<Rank> own = {join(number, id)};
  each_operation(own);
}

void threads() {
  ncclUniqueId id;
  OK(ncclGetUniqueId(&id));
  std::vector<std::thread> running;
  for (int rank = 0; rank < size; ++rank) running.emplace_back(as_rank, rank, id);
  for (std::thread &thread : running) thread.join();
}

// The child is rank 1. It is made before either process has used a GPU.
template <class Parent, class Child> void in_two_processes(Parent parent, Child child) {
  int ends[2], status;
  ncclUniqueId id;
  OK(pipe(ends));
  if (fork() == 0) {
    EXPECT(read(ends[0], &id, sizeof id) == sizeof id);
    child(id);
    std::exit(0);
  }
  OK(ncclGetUniqueId(&id));
  EXPECT(write(ends[1], &id, sizeof id) == sizeof id);
  parent(id);
  EXPECT(wait(&status) > 0 && status == 0);
}

void processes() {
  in_two_processes([](ncclUniqueId id) { as_rank(0, id); }, [](ncclUniqueId id) { as_rank(1, id); });
}

void no_other_process() {
  in_two_processes([](ncclUniqueId) {},
                   [](ncclUniqueId id) {
                     ncclComm_t comm;
                     EXPECT(ncclCommInitRank(&comm, 2, id, 1) == ncclInvalidUsage);
                   });
}

template <class T> void each_reduction(std::vector<Rank> &ranks, ncclDataType_t type) {
  const int shift = std::is_unsigned_v<T> ? 0 : -2;
  for (const ncclRedOp_t operation : {ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg, ncclNumOps}) {
    in_a_group<T>(
        ranks,
        [&](Rank &r) {
          ncclRedOp_t chosen = operation;
          T weight = T(float(r.number + 1));
          if (operation == ncclNumOps)
            OK(ncclRedOpCreatePreMulSum(&chosen, &weight, type, ncclScalarHostImmediate, r.comm));
          OK(ncclAllReduce(r.source, r.target, length, type, chosen, r.comm, r.stream));
          return operation == ncclNumOps ? ncclRedOpDestroy(chosen, r.comm) : ncclSuccess;
        },
        shift);
    const auto wanted = [&](int index) {
      float sum = 0, product = 1, most = -9, least = 9, weighted = 0;
      for (int rank = 0; rank < size; ++rank) {
        const float value = input(rank, index) + shift;
        sum += value;
        product *= value;
        most = std::max(most, value);
        least = std::min(least, value);
        weighted += value * (rank + 1);
      }
      return std::vector{sum, product, most, least, sum / size, weighted}[operation];
    };
    for (Rank &rank : ranks) rank.holds<T>(rank.target, length, wanted);
  }
}

void types() {
  auto ranks = all_ranks();
  each_reduction<int8_t>(ranks, ncclInt8);
  each_reduction<uint8_t>(ranks, ncclUint8);
  each_reduction<int32_t>(ranks, ncclInt32);
  each_reduction<uint32_t>(ranks, ncclUint32);
  each_reduction<int64_t>(ranks, ncclInt64);
  each_reduction<uint64_t>(ranks, ncclUint64);
  each_reduction<__half>(ranks, ncclHalf);
  each_reduction<float>(ranks, ncclFloat);
  each_reduction<double>(ranks, ncclDouble);
  each_reduction<__nv_bfloat16>(ranks, ncclBfloat16);
  each_reduction<__nv_fp8_e4m3>(ranks, ncclFloat8e4m3);
  each_reduction<__nv_fp8_e5m2>(ranks, ncclFloat8e5m2);
}

ncclResult_t sum(Rank &r, int count = length) {
  return ncclAllReduce(r.source, r.target, count, ncclFloat, ncclSum, r.comm, r.stream);
}

// The other process ends without a word, after a first sum has connected the two in a part of the whole.
void a_rank_dies() {
  ncclComm_t whole;
  const auto connect = [&](int number, ncclUniqueId id) {
    Rank rank = join(number, id);
    whole = rank.comm;
    OK(ncclCommSplit(whole, 0, number, &rank.comm, nullptr));
    rank.fill<float>();
    OK(sum(rank));
    rank.holds<float>(rank.target, length, total);
    return rank;
  };
  const auto survive = [&](ncclUniqueId id) {
    Rank rank = connect(0, id);
    OK(sum(rank));
    alarm(60);
    for (const ncclComm_t comm : {rank.comm, whole}) {
      ncclResult_t state = ncclSuccess;
      for (; state == ncclSuccess; usleep(10'000)) OK(ncclCommGetAsyncError(comm, &state));
      EXPECT(state == ncclRemoteError || state == ncclSystemError);
      OK(ncclCommAbort(comm));
    }
    OK(cudaStreamSynchronize(rank.stream));
    alarm(0);
  };
  in_two_processes(survive, [&](ncclUniqueId id) {
    connect(1, id);
    sleep(1);
    std::_Exit(0);
  });
}

// One that destroys its communicator first has not died.
void a_rank_leaves() {
  const auto stay = [](ncclUniqueId id) {
    const Rank rank = join(0, id);
    ncclResult_t state = ncclSuccess;
    for (int turn = 0; turn < 60 && state == ncclSuccess; ++turn, usleep(100'000))
      OK(ncclCommGetAsyncError(rank.comm, &state));
    OK(state);
    OK(ncclCommDestroy(rank.comm));
  };
  in_two_processes(stay, [](ncclUniqueId id) { OK(ncclCommDestroy(join(1, id).comm)); });
}

void splits() {
  auto ranks = all_ranks();
  std::vector<ncclComm_t> parts(size);
  // Rank 0 stays out, and the rest are turned round.
  in_a_group(ranks, [&](Rank &r) {
    return ncclCommSplit(r.comm, r.number ? 7 : NCCL_SPLIT_NOCOLOR, -r.number, &parts[r.number], nullptr);
  });
  EXPECT(parts[0] == nullptr);
  for (int rank = 1, found; rank < size; ++rank) {
    OK(ncclCommUserRank(parts[rank], &found));
    EXPECT(found == size - 1 - rank);
  }
  int excluded = 0;
  OK(ncclCommAbort(ranks[0].comm));
  ranks.erase(ranks.begin());
  in_a_group(ranks, [&](Rank &r) {
    return ncclCommShrink(r.comm, &excluded, 1, &r.comm, nullptr, NCCL_SHRINK_ABORT);
  });
  in_a_group(ranks, [](Rank &r) { return sum(r); });
  for (Rank &r : ranks)
    r.holds<float>(r.target, length, [](int index) { return total(index) - input(0, index); });
}

void errors() {
  auto ranks = all_ranks();
  OK(ncclGroupStart());
  for (Rank &rank : ranks) OK(sum(rank, 1 + rank.number));
  EXPECT(ncclGroupEnd() == ncclInvalidUsage);
  EXPECT(ncclGroupEnd() == ncclInvalidUsage);
  EXPECT(ncclSend(ranks[0].source, 1, ncclFloat, 0, ranks[0].comm, ranks[0].stream) == ncclInvalidUsage);
  EXPECT(ncclSend(ranks[0].source, 1, ncclFloat, size, ranks[0].comm, ranks[0].stream) ==
         ncclInvalidArgument);

  // Whether a waiting rank's own communicator is aborted, or that of the rank that it waits for.
  for (const int aborted : {0, 1}) {
    ranks = all_ranks();
    std::thread waiting([&] { EXPECT(sum(ranks[0]) != ncclSuccess); });
    usleep(50'000);
    OK(ncclCommAbort(ranks[aborted].comm));
    waiting.join();
    OK(cudaStreamSynchronize(ranks[0].stream));
    EXPECT(ncclCommAbort(ranks[aborted].comm) == ncclInvalidArgument);
  }
  ncclResult_t state;
  OK(ncclCommGetAsyncError(ranks[0].comm, &state));
  EXPECT(state == ncclRemoteError);
}

void without_blocking() {
  ncclUniqueId id;
  ncclConfig_t settings = NCCL_CONFIG_INITIALIZER;
  settings.blocking = 0;
  OK(ncclGetUniqueId(&id));
  std::vector<Rank> ranks;
  const auto pending = [](int rank) { return rank == size - 1 ? ncclSuccess : ncclInProgress; };
  for (int rank = 0; rank < size; ++rank) {
    ranks.emplace_back(rank, nullptr);
    EXPECT(ncclCommInitRankConfig(&ranks[rank].comm, size, id, rank, &settings) == pending(rank));
  }
  for (Rank &rank : ranks) {
    rank.fill<float>();
    EXPECT(sum(rank) == pending(rank.number));
  }
  for (Rank &rank : ranks) {
    ncclResult_t state;
    OK(ncclCommGetAsyncError(rank.comm, &state));
    OK(state);
    rank.holds<float>(rank.target, length, total);
  }
}

// The count is in bytes by mistake, and reaches into the allocation's padding.
void a_lone_rank() {
  ncclComm_t comm;
  float *number, value = 3;
  OK(cudaSetDevice(0));
  OK(ncclCommInitAll(&comm, 1, nullptr));
  OK(cudaMalloc(&number, sizeof value));
  OK(cudaMemcpy(number, &value, sizeof value, cudaMemcpyDefault));
  OK(ncclAllReduce(number, number, sizeof value, ncclFloat, ncclAvg, comm, nullptr));
  value = 0;
  OK(cudaMemcpy(&value, number, sizeof value, cudaMemcpyDefault));
  EXPECT(value == 3);
}

int main(int count, char **words) {
  const std::map<std::string, void (*)()> checks = {{"one_thread", one_thread},
                                                    {"threads", threads},
                                                    {"processes", processes},
                                                    {"no_other_process", no_other_process},
                                                    {"a_rank_dies", a_rank_dies},
                                                    {"a_rank_leaves", a_rank_leaves},
                                                    {"a_lone_rank", a_lone_rank},
                                                    {"types", types},
                                                    {"splits", splits},
                                                    {"errors", errors},
                                                    {"without_blocking", without_blocking}};
  for (int index = 1; index < count; ++index) checks.at(words[index])();
  std::puts("done");
}
