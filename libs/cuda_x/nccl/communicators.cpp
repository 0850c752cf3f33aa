// Making and ending communicators.
#include <unistd.h>

#include <algorithm>
#include <random>

#include "cuda_x/nccl/meetings.h"
#include "cuda_x/nccl/rolls.h"

namespace scalepy::cuda_x::nccl {
namespace {

constexpr int most_ranks = 1024;

struct Identity {
  long process;
  World *world;
  std::random_device::result_type random[4];
};

bool is_blocking(const ncclConfig_t *settings, bool otherwise) {
  if (!settings) return otherwise;
  constexpr ncclConfig_t initial = NCCL_CONFIG_INITIALIZER;
  require(settings->magic == initial.magic);
  if (settings->blocking == NCCL_CONFIG_UNDEF_INT) return true;
  require(settings->blocking == 0 || settings->blocking == 1);
  return settings->blocking;
}

ncclComm_t enrol(std::shared_ptr<Clique> clique, int rank, int device, bool is_blocking) {
  const OnDevice current(device);
  Member &member = clique->members[rank];
  check(cudaStreamCreateWithFlags(&member.stream, cudaStreamNonBlocking));
  member.device = device;
  member.is_blocking = is_blocking;
  return *world().communicators.insert(new ncclComm{clique, rank}).first;
}

// To meet is all that joining does.
void perform_join(Requests) {}

void join(Lock &lock, const std::string &id, ncclComm_t &comm, int size, int rank, int device, bool blocks) {
  auto clique = world().forming[id].lock();
  if (!clique) world().forming[id] = clique = std::make_shared<Clique>(Clique{std::vector<Member>(size)});
  if (std::ssize(clique->members) != size || clique->members[rank].device >= 0)
    refuse_because(ncclInvalidUsage, "the ranks disagree on their count, or two have one number");
  comm = enrol(clique, rank, device, blocks);
  if (std::ranges::all_of(clique->members, &Member::stream)) world().forming.erase(id);
  submit(lock, {Request::Kind::join, "joining", perform_join, clique, rank});
}

void perform_split(Requests requests) {
  std::map<int, std::multimap<int, const Request *>> parts;  // by colour, then key, then rank
  for (const auto &request : requests) {
    if (request->colour != NCCL_SPLIT_NOCOLOR) parts[request->colour].emplace(request->key, request.get());
  }
  for (const auto &[colour, members] : parts) {
    const auto clique = std::make_shared<Clique>(Clique{std::vector<Member>(members.size())});
    for (int rank = 0; const auto &[key, request] : members)
      *request->part = enrol(clique, rank++, member_of(*request).device, request->is_blocking);
  }
}

}  // namespace

const char *error_string(ncclResult_t status) {
  constexpr const char *texts[] = {
      "no error",         "unhandled cuda error", "unhandled system error", "internal error",
      "invalid argument", "invalid usage",        "a remote rank has gone", "NCCL operation in progress"};
  return unsigned(status) < std::size(texts) ? texts[status] : "unknown result code";
}

const char *last_error(ncclComm_t comm) {
  if (rccl()) return reinterpret_cast<decltype(&ncclGetLastError)>(rccl()->find("ncclGetLastError"))(comm);
  const Lock lock(world().mutex);
  static thread_local std::string copy;
  copy = world().last_error;
  return copy.c_str();
}

void get_version(int *version) { given(version) = NCCL_VERSION_CODE; }
void allocate(void **memory, size_t bytes) { check(cudaMalloc(&given(memory), bytes)); }
void release(void *memory) { check(cudaFree(memory)); }

void get_unique_id(ncclUniqueId *id) {
  std::random_device random;
  const Identity identity = {getpid(), &world(), {random(), random(), random(), random()}};
  given(id) = {};
  std::memcpy(id->internal, &identity, sizeof identity);
}

void init_rank(ncclComm_t *comm, int size, ncclUniqueId id, int rank,
               const ncclConfig_t *settings = nullptr) {
  require(comm && rank >= 0 && rank < size);
  int device;
  check(cudaGetDevice(&device));
  Identity identity;
  std::memcpy(&identity, id.internal, sizeof identity);
  Lock lock(world().mutex);
  if (size > most_ranks || (size > 1 && (identity.process != getpid() || identity.world != &world())))
    refuse_because(ncclInvalidUsage, "ranks in several processes need RCCL, or on NVIDIA its NCCL");
  join(lock, {id.internal, sizeof identity}, *comm, size, rank, device, is_blocking(settings, true));
}

void init_rank_by_list(ncclComm_t *comm, int size, int rank, int id_count, const ncclUniqueId *ids,
                       const ncclConfig_t *settings) {
  require(id_count > 0);
  init_rank(comm, size, given(ids), rank, settings);
}

// By the public functions, since RCCL's own would take the list for HIP's numbers of the devices.
void init_all(ncclComm_t *comms, int size, const int *devices) {
  const auto device_of = [&](int rank) { return devices ? devices[rank] : rank; };
  const auto succeed = [](ncclResult_t status) { require_that(status == ncclSuccess, status); };
  int count;
  check(cudaGetDeviceCount(&count));
  require(comms && size > 0);
  for (int rank = 0; rank < size; ++rank) require(device_of(rank) >= 0 && device_of(rank) < count);
  ncclUniqueId id;
  succeed(ncclGetUniqueId(&id));
  succeed(ncclGroupStart());
  ncclResult_t status = ncclSuccess;
  for (int rank = 0; rank < size && status == ncclSuccess; ++rank) {
    const OnDevice current(device_of(rank));
    status = ncclCommInitRank(comms + rank, size, id, rank);
  }
  const ncclResult_t ended = ncclGroupEnd();
  succeed(status ?: ended);
}

void split(ncclComm_t comm, int colour, int key, ncclComm_t *part, const ncclConfig_t *settings) {
  Lock lock(world().mutex);
  const auto &[clique, rank] = communicator(comm);
  given(part) = nullptr;
  submit(lock, {.kind = Request::Kind::split,
                .name = "split",
                .perform = perform_split,
                .clique = clique,
                .rank = rank,
                .colour = colour,
                .key = key,
                .is_blocking = is_blocking(settings, member_of(comm).is_blocking),
                .part = part});
}

void shrink(ncclComm_t comm, const int *excluded_list, int count, ncclComm_t *rest,
            const ncclConfig_t *settings, int flags) {
  Lock lock(world().mutex);
  const auto [clique, rank] = communicator(comm);
  const int size = clique->members.size();
  require(excluded_list && count > 0 && rest);
  const std::set<int> excluded(excluded_list, excluded_list + count);
  require(*excluded.begin() >= 0 && *excluded.rbegin() < size && !excluded.contains(rank));
  if (flags & NCCL_SHRINK_ABORT) leave(*clique, rank);
  std::string id = std::to_string(reinterpret_cast<uintptr_t>(clique.get()));
  for (const int each : excluded) id += " " + std::to_string(each);
  const Member &member = clique->members[rank];
  join(lock, id, *rest, size - excluded.size(),
       rank - std::distance(excluded.begin(), excluded.lower_bound(rank)), member.device,
       is_blocking(settings, member.is_blocking));
}

void finalize(ncclComm_t comm) {
  Lock lock(world().mutex);
  const Member &member = member_of(comm);
  const Event finished = record(member.device, member.stream);
  lock.unlock();
  check(cudaEventSynchronize(finished.get()));
}

void revoke(ncclComm_t comm, int flags) {
  const Lock lock(world().mutex);
  const auto &[clique, rank] = communicator(comm);
  require(flags == NCCL_REVOKE_DEFAULT);
  leave(*clique, rank);
  member_of(comm).error = ncclSuccess;
}

void abort(ncclComm_t comm) {
  if (!comm) return;
  const Lock lock(world().mutex);
  const auto [clique, rank] = communicator(comm);
  leave(*clique, rank);
  world().communicators.erase(comm);
  delete comm;
  check(cudaStreamDestroy(clique->members[rank].stream));
}

void destroy(ncclComm_t comm) {
  if (comm) finalize(comm);
  abort(comm);
}

void get_state(ncclComm_t comm, ncclResult_t *status) {
  const Lock lock(world().mutex);
  given(status) = poll(member_of(comm));
}

void get_size(ncclComm_t comm, int *size) {
  const Lock lock(world().mutex);
  given(size) = communicator(comm).clique->members.size();
}

void get_rank(ncclComm_t comm, int *rank) {
  const Lock lock(world().mutex);
  given(rank) = communicator(comm).rank;
}

void get_device(ncclComm_t comm, int *device) {
  const auto own = [](ncclComm_t comm, int *device) {
    const Lock lock(world().mutex);
    given(device) = member_of(comm).device;
  };
  routine("ncclCommCuDevice", own, comm, device);
  if (!rccl()) return;
  char place[32];
  (*rccl())("hipDeviceGetPCIBusId", +place, int(sizeof place), *device);
  check(cudaDeviceGetByPCIBusId(device, place));
}

// Copies need no preparation of the memory, so its address serves as the handle.
template <class Handle> void register_memory(ncclComm_t comm, void *memory, size_t, Handle *handle, int = 0) {
  const Lock lock(world().mutex);
  communicator(comm);
  given(handle) = static_cast<Handle>(memory);
}

void deregister_memory(ncclComm_t comm, void *) {
  const Lock lock(world().mutex);
  communicator(comm);
}

}  // namespace scalepy::cuda_x::nccl
