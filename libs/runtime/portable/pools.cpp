#include "portable/pools.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "os/tokens.h"
#include "portable/capture.h"

namespace scalepy::portable {

// Each block is one allocation from the platform. A freed block waits in the pool for a request of about its
// size.
struct Pool {
  struct Block {
    void *address;
    unsigned long long freed_on;  // the id of a stream, which may reuse the block at once
    gpu::Event freed;             // when other streams may; null if they already may
  };
  struct Counter {
    uint64_t current = 0, high = 0;
    void add(size_t bytes) { high = std::max(high, current += bytes); }
  };

  explicit Pool(const Device &device, size_t most_bytes = 0) : device(device), most_bytes(most_bytes) {}

  const Device &device;
  const size_t most_bytes;  // 0 for no limit
  bool is_shareable = false;
  bool is_imported = false;  // it allocates nothing, and only holds what the exporter did

  std::mutex mutex;
  std::multimap<size_t, Block> spare;
  std::map<void *, size_t> block_sizes;
  Counter used, reserved;
  uint64_t release_threshold = 0;
  bool destroyed = false;
  std::map<int, CUmemAccess_flags> access = {{device.ordinal, CU_MEM_ACCESS_FLAGS_PROT_READWRITE}};
  std::map<CUmemPool_attribute, int> policies = {{CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES, 1},
                                                 {CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC, 1},
                                                 {CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, 1}};

  void *reuse(size_t bytes, const Stream &stream);
  void *grow(size_t bytes);
  void give_back(const Allocation &allocation, Stream *stream);
  void trim(size_t bytes_to_keep);
};

namespace {

using Pools = Handles<Pool, CUDA_ERROR_INVALID_VALUE>;

constexpr size_t block_step = 512;

struct DevicePools {
  struct Entry {
    std::shared_ptr<Pool> standard, current, graphs;
  };

  DevicePools() {
    for (int ordinal = 0; ordinal < device_count(); ordinal++) {
      const auto pool = std::make_shared<Pool>(device_at(ordinal));
      the<Pools>().add<CUmemoryPool>(pool);
      of_device.push_back({pool, pool, std::make_shared<Pool>(pool->device)});
    }
  }

  std::mutex mutex;  // guards `current`
  std::vector<Entry> of_device;
};

DevicePools::Entry pools_of(const Device &device) {
  std::lock_guard lock(the<DevicePools>().mutex);
  return the<DevicePools>().of_device[device.ordinal];
}

CUmemoryPool handle_of(const std::shared_ptr<Pool> &pool) {
  return reinterpret_cast<CUmemoryPool>(pool.get());
}

const Device &pool_device(const CUmemLocation *location, CUmemAllocationType type) {
  require(type != CU_MEM_ALLOCATION_TYPE_MANAGED, CUDA_ERROR_NOT_SUPPORTED);
  require(type == CU_MEM_ALLOCATION_TYPE_PINNED);
  return device_at(given(location));
}

// What the descriptor of an exported pool holds. Each block is shared by itself, so this only names the
// device.
std::string token_of(const Device &device) {
  const CUuuid &uuid = device.description.uuid;
  return "scalepy pool " + std::string(uuid.bytes, sizeof uuid);
}

uint64_t &counter_of(Pool &pool, CUmemPool_attribute attribute) {
  switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return pool.release_threshold;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: return pool.reserved.current;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: return pool.reserved.high;
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT: return pool.used.current;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH: return pool.used.high;
    default: fail(CUDA_ERROR_INVALID_VALUE);
  }
}

void get_pool_attribute(Pool &pool, CUmemPool_attribute attribute, void *value) {
  require(value != nullptr);
  std::lock_guard lock(pool.mutex);
  if (pool.policies.contains(attribute)) {
    *static_cast<int *>(value) = pool.policies[attribute];
  } else {
    *static_cast<uint64_t *>(value) = counter_of(pool, attribute);
  }
}

void set_pool_attribute(Pool &pool, CUmemPool_attribute attribute, const void *value) {
  require(value != nullptr);
  std::lock_guard lock(pool.mutex);
  if (pool.policies.contains(attribute)) {
    pool.policies[attribute] = *static_cast<const int *>(value) != 0;
  } else if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) {
    pool.release_threshold = *static_cast<const uint64_t *>(value);
  } else {
    // A high-water mark can only be reset.
    require(attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH || attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH);
    require(*static_cast<const uint64_t *>(value) == 0);
    Pool::Counter &counter = attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH ? pool.used : pool.reserved;
    counter.high = counter.current;
  }
}

CUmemPool_attribute pool_attribute(CUgraphMem_attribute attribute) {
  constexpr CUmemPool_attribute in_order[] = {CU_MEMPOOL_ATTR_USED_MEM_CURRENT, CU_MEMPOOL_ATTR_USED_MEM_HIGH,
                                              CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT,
                                              CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH};
  require(unsigned(attribute) < std::size(in_order));
  return in_order[attribute];
}

void allocate_in_order(CUdeviceptr *address, size_t bytes, const std::shared_ptr<Pool> &pool,
                       Stream &stream) {
  given(address) = 0;
  require(!pool->is_imported);
  if (bytes == 0) return;
  Operation operation(CU_GRAPH_NODE_TYPE_MEM_ALLOC);
  operation.alloc.poolProps.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  operation.alloc.poolProps.location = {CU_MEM_LOCATION_TYPE_DEVICE, pool->device.ordinal};
  operation.alloc.bytesize = bytes;
  if (capture(stream, operation)) {
    *address = operation.alloc.dptr;
    return;
  }
  void *memory = pool->reuse(bytes, stream);
  if (!memory) memory = pool->grow(bytes);
  auto allocation = std::make_shared<Allocation>(Allocation::Kind::pooled, memory, bytes, pool->device);
  allocation->pool = pool;
  allocation->is_shareable = pool->is_shareable;
  remember(allocation);
  *address = allocation->start;
}

}  // namespace

void *Pool::reuse(size_t bytes, const Stream &stream) {
  std::lock_guard lock(mutex);
  for (auto entry = spare.lower_bound(bytes); entry != spare.end() && entry->first / 2 <= bytes + block_step;
       ++entry) {
    const Block block = entry->second;
    const bool idle =
        !block.freed || block.freed_on == stream.id ||
        (policies[CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC] && platform().is_done(block.freed));
    if (!idle) continue;
    if (block.freed) platform().destroy(block.freed);
    spare.erase(entry);
    used.add(bytes);
    return block.address;
  }
  return nullptr;
}

void *Pool::grow(size_t bytes) {
  require(bytes <= (most_bytes ? most_bytes : device.description.memory_bytes), CUDA_ERROR_OUT_OF_MEMORY);
  const size_t size = round_up(bytes, block_step);
  if (most_bytes) trim(most_bytes - bytes);
  void *memory = allocate_device_memory(device, size);
  std::lock_guard lock(mutex);
  if (most_bytes && reserved.current + bytes > most_bytes) {
    platform().free(gpu::Memory::device, memory);
    fail(CUDA_ERROR_OUT_OF_MEMORY);
  }
  block_sizes[memory] = size;
  reserved.add(size);
  used.add(bytes);
  return memory;
}

void Pool::give_back(const Allocation &allocation, Stream *stream) {
  Block block{to_pointer(allocation.start), stream ? stream->id : 0,
              stream ? record_marker(*stream) : nullptr};
  std::unique_lock lock(mutex);
  spare.emplace(block_sizes[block.address], block);
  used.current -= allocation.size;
  if (!destroyed) return;
  lock.unlock();
  trim(0);
}

// A block goes only after all of the device's work, so it is safe to free whatever its event says.
void Pool::trim(size_t bytes_to_keep) {
  for (std::unique_lock lock(mutex); !spare.empty() && reserved.current > bytes_to_keep; lock.lock()) {
    const auto [size, block] = *spare.rbegin();
    spare.erase(std::prev(spare.end()));
    block_sizes.erase(block.address);
    reserved.current -= size;
    lock.unlock();
    free_deferred(device, block.address);
    if (block.freed) platform().destroy(block.freed);
  }
}

bool is_imported(const Pool &pool) { return pool.is_imported; }

std::shared_ptr<GraphMemory> GraphMemory::create(const Device &device, size_t bytes) {
  void *address = pools_of(device).graphs->grow(bytes);
  auto memory = std::make_shared<GraphMemory>();
  memory->allocation = std::make_shared<Allocation>(Allocation::Kind::graph, address, bytes, device);
  memory->allocation->graph_memory = memory;
  remember(memory->allocation);
  return memory;
}

// Launches may still be using it. The graphs' pool never reuses a block, and frees it at the next wait.
GraphMemory::~GraphMemory() {
  forget(*allocation);
  pools_of(allocation->device).graphs->give_back(*allocation, nullptr);
}

void free_in_order(const Allocation &allocation, Stream *stream) {
  if (const auto memory = allocation.graph_memory.lock()) return require(memory->end_life());
  require(allocation.pool && forget(allocation));
  if (allocation.pool->is_imported)
    return free_deferred(allocation.device, to_pointer(allocation.start), gpu::Memory::imported);
  allocation.pool->give_back(allocation, stream);
}

void release_spare_pool_memory(const Device &device) {
  pools_of(device).graphs->trim(0);
  for (const auto &pool : the<Pools>().all()) {
    uint64_t threshold;
    get_pool_attribute(*pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
    if (&pool->device == &device) pool->trim(threshold);
  }
}

void release_all_spare_pool_memory(const Device &device) {
  pools_of(device).graphs->trim(0);
  for (const auto &pool : the<Pools>().all()) {
    if (&pool->device == &device) pool->trim(0);
  }
}

const Device &device_at(CUmemLocation location) {
  require(location.type < CU_MEM_LOCATION_TYPE_HOST || location.type > CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT,
          CUDA_ERROR_NOT_SUPPORTED);
  require(location.type == CU_MEM_LOCATION_TYPE_DEVICE);
  return device_at(location.id);
}

void grant_access(const CUmemAccessDesc &access, const Device &owner) {
  const Device &device = device_at(access.location);
  const bool granted = access.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  require(granted || access.flags == CU_MEM_ACCESS_FLAGS_PROT_NONE);
  require(granted || &device != &owner, CUDA_ERROR_INVALID_DEVICE);
  if (granted && &device != &owner) open_peer(device, owner);
}

void MemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream handle) {
  const auto stream = stream_at(handle);
  allocate_in_order(address, bytes, pools_of(stream->context->device).current, *stream);
}

void MemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream) {
  allocate_in_order(address, bytes, the<Pools>().at(pool), *stream_at(stream));
}

void MemFreeAsync(CUdeviceptr address, CUstream handle) {
  const auto stream = stream_at(handle);
  Operation operation(CU_GRAPH_NODE_TYPE_MEM_FREE);
  operation.free.dptr = address;
  if (!address || capture(*stream, operation)) return;
  const auto allocation = find_allocation(address);
  require(allocation && allocation->start == address);
  if (allocation->kind != Allocation::Kind::device) return free_in_order(*allocation, stream.get());
  require(forget(*allocation));
  free_deferred(allocation->device, to_pointer(address));
}

void MemPoolCreate(CUmemoryPool *handle, const CUmemPoolProps *properties) {
  const Device &device = pool_device(&given(properties).location, properties->allocType);
  const bool is_shareable = properties->handleTypes != CU_MEM_HANDLE_TYPE_NONE;
  require(!is_shareable || properties->handleTypes ==
                               device.attributes[CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES],
          CUDA_ERROR_NOT_SUPPORTED);
  require(handle != nullptr);
  // NVIDIA's pools grow in steps of 32 MiB, and so does their limit.
  const auto pool = std::make_shared<Pool>(device, round_up(properties->maxSize, 32 << 20));
  pool->is_shareable = is_shareable;
  *handle = the<Pools>().add<CUmemoryPool>(pool);
}

void MemPoolExportToShareableHandle(void *result, CUmemoryPool handle, CUmemAllocationHandleType type,
                                    unsigned long long flags) {
  const auto pool = the<Pools>().at(handle);
  require(result && flags == 0 && type == shareable_handle_type && pool->is_shareable);
  const int descriptor = os::make_token(token_of(pool->device));
  require(descriptor >= 0, CUDA_ERROR_OPERATING_SYSTEM);
  *static_cast<int *>(result) = descriptor;
}

void MemPoolImportFromShareableHandle(CUmemoryPool *handle, void *descriptor, CUmemAllocationHandleType type,
                                      unsigned long long flags) {
  require(handle && flags == 0 && type == shareable_handle_type);
  const std::string token = os::read_token(to_address(descriptor), 64);
  int ordinal = 0;
  while (ordinal < device_count() && token != token_of(device_at(ordinal))) ++ordinal;
  require(ordinal < device_count());
  const auto pool = std::make_shared<Pool>(device_at(ordinal));
  pool->is_imported = true;
  *handle = the<Pools>().add<CUmemoryPool>(pool);
}

void MemPoolExportPointer(CUmemPoolPtrExportData *data, CUdeviceptr address) {
  const auto allocation = find_recorded(address);
  require(data && allocation && allocation->start == address && allocation->pool && allocation->is_shareable);
  allocation->device.select();
  *data = std::bit_cast<CUmemPoolPtrExportData>(platform().export_memory(to_pointer(address)));
}

void MemPoolImportPointer(CUdeviceptr *address, CUmemoryPool handle, CUmemPoolPtrExportData *data) {
  const auto pool = the<Pools>().at(handle);
  require(address && data && pool->is_imported);
  pool->device.select();
  const std::span<char> memory = platform().import_memory(std::bit_cast<gpu::SharedHandle>(*data));
  auto allocation =
      std::make_shared<Allocation>(Allocation::Kind::pooled, memory.data(), memory.size(), pool->device);
  allocation->pool = pool;
  remember(allocation);
  *address = allocation->start;
}

void MemPoolDestroy(CUmemoryPool handle) {
  const auto pool = the<Pools>().at(handle);
  const auto pools = pools_of(pool->device);
  require(pool != pools.standard);
  if (pool == pools.current) DeviceSetMemPool(pool->device.ordinal, handle_of(pools.standard));
  the<Pools>().take(handle);
  std::unique_lock lock(pool->mutex);
  pool->destroyed = true;
  lock.unlock();
  pool->trim(0);
}

void MemPoolTrimTo(CUmemoryPool pool, size_t bytes) { the<Pools>().at(pool)->trim(bytes); }

void MemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  get_pool_attribute(*the<Pools>().at(pool), attribute, value);
}

void MemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value) {
  set_pool_attribute(*the<Pools>().at(pool), attribute, value);
}

void MemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool handle, CUmemLocation *location) {
  const auto pool = the<Pools>().at(handle);
  std::lock_guard lock(pool->mutex);
  given(flags) = pool->access[device_at(given(location)).ordinal];
}

void MemPoolSetAccess(CUmemoryPool handle, const CUmemAccessDesc *list, size_t count) {
  const auto pool = the<Pools>().at(handle);
  std::lock_guard lock(pool->mutex);
  for (const CUmemAccessDesc &access : std::span(&given(list), count)) {
    grant_access(access, pool->device);
    const Device &user = device_at(access.location);
    const bool had_access = std::exchange(pool->access[user.ordinal], access.flags);
    if (had_access && &user != &pool->device) close_peer(user, pool->device);
  }
}

void DeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device) {
  given(pool) = handle_of(pools_of(device_at(device)).standard);
}

void DeviceGetMemPool(CUmemoryPool *pool, CUdevice device) {
  given(pool) = handle_of(pools_of(device_at(device)).current);
}

void DeviceSetMemPool(CUdevice device, CUmemoryPool handle) {
  const auto pool = the<Pools>().at(handle);
  require(&pool->device == &device_at(device) && !pool->is_imported);
  std::lock_guard lock(the<DevicePools>().mutex);
  the<DevicePools>().of_device[device].current = pool;
}

void MemGetDefaultMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  DeviceGetDefaultMemPool(pool, pool_device(location, type).ordinal);
}

void MemGetMemPool(CUmemoryPool *pool, CUmemLocation *location, CUmemAllocationType type) {
  DeviceGetMemPool(pool, pool_device(location, type).ordinal);
}

void MemSetMemPool(CUmemLocation *location, CUmemAllocationType type, CUmemoryPool pool) {
  DeviceSetMemPool(pool_device(location, type).ordinal, pool);
}

void DeviceGetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value) {
  get_pool_attribute(*pools_of(device_at(device)).graphs, pool_attribute(attribute), value);
}

void DeviceSetGraphMemAttribute(CUdevice device, CUgraphMem_attribute attribute, void *value) {
  set_pool_attribute(*pools_of(device_at(device)).graphs, pool_attribute(attribute), value);
}

void DeviceGraphMemTrim(CUdevice device) { pools_of(device_at(device)).graphs->trim(0); }

}  // namespace scalepy::portable
