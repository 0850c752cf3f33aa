// Allocation from pools, registration of host memory, and questions about pointers.
#include <sys/mman.h>

#include <map>

#include "hsa/abi.h"

namespace emulator {

struct PointerInfo {
  enum Type : uint32_t { kUnknown = 0, kAllocated = 1, kLocked = 2 };
  uint32_t size;
  Type type;
  const void *device_base, *host_base;
  size_t bytes;
  void *user_data;
  Agent *owner;
  uint32_t flags;
};

namespace {

struct Region {
  Pool *pool;
  size_t size;
  std::unique_ptr<Mapping> mapping;  // Null for the program's own memory.
};

struct Regions {
  using Map = std::multimap<const std::byte *, Region>;

  static Map::iterator containing(Map &map, const void *pointer) {
    const auto *byte = static_cast<const std::byte *>(pointer);
    auto found = map.upper_bound(byte);
    if (found == map.begin()) return map.end();
    --found;
    return size_t(byte - found->first) < found->second.size ? found : map.end();
  }

  std::mutex mutex;
  Map allocated, locked;
};

// The driver refuses to pin pages that do not exist. An asynchronous msync does nothing but check that.
bool is_host_memory(void *pointer, size_t size) {
  const size_t before = reinterpret_cast<uint64_t>(pointer) % kPageSize;
  return msync(static_cast<std::byte *>(pointer) - before, size + before, MS_ASYNC) == 0;
}

}  // namespace

extern "C" {

Status hsa_amd_memory_pool_allocate(Pool *pool, size_t size, uint32_t, void **pointer) {
  if (!pool || size == 0 || pool->segment != Pool::kGlobal) return kInvalidArgument;
  Agent &owner = *pool->owner;
  if (!owner.reserve(size)) return kOutOfResources;
  try {
    auto mapping = std::make_unique<Mapping>(size, owner.model ? owner.gpu : kAllGpus, !owner.model);
    std::byte *const data = mapping->data();
    Regions &regions = immortal<Regions>();
    const std::lock_guard lock(regions.mutex);
    regions.allocated.emplace(data, Region{pool, size, std::move(mapping)});
    return answer(pointer, data);
  } catch (const std::bad_alloc &) {
    owner.bytes_in_use -= size;
    return kOutOfResources;
  }
}

Status hsa_amd_memory_pool_free(void *pointer) {
  if (!pointer) return kSuccess;
  Regions &regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  const auto found = regions.allocated.find(static_cast<std::byte *>(pointer));
  if (found == regions.allocated.end()) return kInvalidAllocation;
  found->second.pool->owner->bytes_in_use -= found->second.size;
  regions.allocated.erase(found);
  return kSuccess;
}

Status hsa_amd_agents_allow_access(uint32_t count, Agent *const *agents, const uint32_t *,
                                   const void *pointer) {
  Regions &regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  const auto found = Regions::containing(regions.allocated, pointer);
  // HIP also passes ranges of virtual memory, whose access is set in their own way.
  if (found == regions.allocated.end()) return kSuccess;
  for (const Agent *agent : std::span(agents, count))
    PageTable::set_access(found->first, found->second.size, agent->gpu, true, true);
  return kSuccess;
}

Status hsa_amd_memory_lock_to_pool(void *pointer, size_t size, Agent **, int, Pool *pool, uint32_t,
                                   void **device_pointer) {
  if (!pointer || size == 0) return kInvalidArgument;
  if (!is_host_memory(pointer, size)) return kError;
  Regions &regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  regions.locked.emplace(static_cast<std::byte *>(pointer), Region{pool, size, nullptr});
  PageTable::add_pins(pointer, size, 1);
  return answer(device_pointer, pointer);
}

Status hsa_amd_memory_unlock(void *pointer) {
  Regions &regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  // Of several registrations at one address, the smallest goes first, so no page is lost too early.
  const auto [first, last] = regions.locked.equal_range(static_cast<std::byte *>(pointer));
  if (first == last) return kInvalidArgument;
  const auto found = std::min_element(
      first, last, [](const auto &a, const auto &b) { return a.second.size < b.second.size; });
  PageTable::add_pins(pointer, found->second.size, -1);
  regions.locked.erase(found);
  return kSuccess;
}

// These are only hints.
Status hsa_memory_register(void *, size_t) { return kSuccess; }
Status hsa_memory_deregister(void *, size_t) { return kSuccess; }
Status hsa_amd_coherency_set_type(Agent *, uint32_t) { return kSuccess; }

Status hsa_amd_pointer_info(const void *pointer, PointerInfo *info, void *(*)(size_t), uint32_t *agent_count,
                            Agent ***) {
  Regions &regions = immortal<Regions>();
  const std::lock_guard lock(regions.mutex);
  PointerInfo result{};
  for (Regions::Map *map : {&regions.locked, &regions.allocated}) {
    const auto found = Regions::containing(*map, pointer);
    if (found == map->end()) continue;
    const auto &[base, region] = *found;
    result = {0,
              region.mapping ? PointerInfo::kAllocated : PointerInfo::kLocked,
              base,
              region.pool->owner->model ? nullptr : base,
              region.size,
              nullptr,
              region.pool->owner,
              region.pool->flags};
  }
  result.size = std::min<size_t>(info->size, sizeof result);
  std::memcpy(info, &result, result.size);
  if (agent_count) *agent_count = 0;
  return kSuccess;
}

}  // extern "C"

}  // namespace emulator
