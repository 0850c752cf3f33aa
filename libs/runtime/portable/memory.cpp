#include "portable/memory.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "interface/checker.h"
#include "portable/capture.h"
#include "portable/managed.h"
#include "portable/pools.h"

namespace scalepy::portable {
namespace {

using Kind = Allocation::Kind;

struct Allocations {
  std::mutex mutex;
  std::map<CUdeviceptr, std::shared_ptr<Allocation>, std::greater<>> by_start;
};

struct Deferred {
  std::mutex mutex;
  std::map<int, std::vector<std::pair<gpu::Memory, void *>>> of_device;
};

void free_deferred_now(const Device &device) {
  std::unique_lock lock(the<Deferred>().mutex);
  const auto blocks = std::exchange(the<Deferred>().of_device[device.ordinal], {});
  lock.unlock();
  for (const auto &[kind, block] : blocks) platform().free(kind, block);
}

std::shared_ptr<Allocation> find_foreign(CUdeviceptr address) {
  const auto found = address ? platform().locate(to_pointer(address)) : std::nullopt;
  if (!found) return nullptr;
  if (found->on_host) {  // registered memory has a second address, for the device
    const auto registered = find_recorded(to_address(found->on_host));
    if (!registered) return nullptr;
    return std::make_shared<Allocation>(Kind::foreign, to_pointer(registered->device_start), registered->size,
                                        registered->device);
  }
  const Device *device = device_numbered(found->device);
  return device ? std::make_shared<Allocation>(Kind::foreign, found->start, found->size, *device) : nullptr;
}

std::shared_ptr<Allocation> in_current_context(Kind kind, void *start, size_t size, unsigned flags = 0) {
  auto context = current_context();
  auto allocation = std::make_shared<Allocation>(kind, start, size, context->device);
  allocation->context = std::move(context);
  allocation->flags = flags;
  return allocation;
}

std::shared_ptr<Allocation> starting_at(CUdeviceptr address, std::initializer_list<Kind> kinds,
                                        int error = CUDA_ERROR_INVALID_VALUE) {
  auto allocation = find_recorded(address);
  require(allocation && allocation->start == address && std::ranges::count(kinds, allocation->kind), error);
  return allocation;
}

std::shared_ptr<Allocation> reachable_from_host(void *address) {
  auto allocation = find_recorded(to_address(address));
  require(allocation && (allocation->on_host() || allocation->kind == Kind::managed));
  return allocation;
}

gpu::Memory platform_kind(Kind kind) {
  switch (kind) {
    case Kind::managed: return gpu::Memory::managed;
    case Kind::pinned: return gpu::Memory::pinned;
    case Kind::registered: return gpu::Memory::registered;
    case Kind::imported: return gpu::Memory::imported;
    default: return gpu::Memory::device;
  }
}

Checker::Memory kind_for_checker(Kind kind) {
  switch (kind) {
    case Kind::device: return Checker::Memory::device;
    case Kind::pooled: return Checker::Memory::pooled;
    case Kind::managed:
    case Kind::pinned: return Checker::Memory::with_host;
    default: return Checker::Memory::other;
  }
}

// This waits for the device first, as CUDA's calls do.
void release(const Allocation &allocation) {
  require(forget(allocation));
  platform().free(platform_kind(allocation.kind), to_pointer(allocation.start));
}

void free_and_report(const Allocation &allocation) {
  refuse_unsafe_call_during_capture();
  release(allocation);
  allocation.context->services.print();
  allocation.context->check_health();
}

template <class T> void store(void *data, T value) {
  std::memcpy(&given(static_cast<char *>(data)), &value, sizeof value);
}

// With no allocation, it gives the null value of the attribute's type.
void get_pointer_attribute(void *data, CUpointer_attribute attribute, CUdeviceptr address,
                           const Allocation *found) {
  const bool managed = found && found->kind == Kind::managed, on_host = found && found->on_host();
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(data, found && found->context ? found->context->handle : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store<unsigned>(data, !found ? 0 : on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(data, found ? address - found->start + found->device_start : 0);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER: return store(data, !found || on_host || managed ? address : 0);
    case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS:
      return store<unsigned>(data, managed || (found && found->synchronous));
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_MEMORY_BLOCK_ID: return store(data, found ? found->id : 0);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return store<unsigned>(data, managed);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(data, found ? found->device.ordinal : CU_DEVICE_INVALID);
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return store<unsigned>(data, found && found->kind == Kind::device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_MAPPING_BASE_ADDR: return store(data, found ? found->start : 0);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
    case CU_POINTER_ATTRIBUTE_MAPPING_SIZE: return store(data, found ? found->size : 0);
    case CU_POINTER_ATTRIBUTE_MAPPED: return store<unsigned>(data, found != nullptr);
    case CU_POINTER_ATTRIBUTE_ACCESS_FLAGS:
      return store<unsigned>(data, found ? CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE : 0);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE: return store(data, found ? found->pool.get() : nullptr);
    case CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES:
      return store<unsigned long long>(data, found && found->is_shareable ? shareable_handle_type : 0);
    case CU_POINTER_ATTRIBUTE_IS_GPU_DIRECT_RDMA_CAPABLE:
    case CU_POINTER_ATTRIBUTE_IS_HW_DECOMPRESS_CAPABLE: return store(data, 0u);
    default: fail(CUDA_ERROR_INVALID_VALUE);
  }
}

}  // namespace

// The last allocation that starts in or before a range, if it reaches into the range.
std::shared_ptr<Allocation> find_recorded(CUdeviceptr address, size_t bytes) {
  Allocations &all = the<Allocations>();
  std::lock_guard lock(all.mutex);
  const auto entry = all.by_start.lower_bound(address + bytes - 1);
  return entry != all.by_start.end() && entry->first + entry->second->size > address ? entry->second
                                                                                     : nullptr;
}

void remember(std::shared_ptr<Allocation> allocation) {
  if (checker())
    checker()->allocated(allocation->start, allocation->size, kind_for_checker(allocation->kind));
  Allocations &all = the<Allocations>();
  std::lock_guard lock(all.mutex);
  const CUdeviceptr start = allocation->start;
  all.by_start[start] = std::move(allocation);
}

bool forget(const Allocation &allocation) {
  Allocations &all = the<Allocations>();
  std::lock_guard lock(all.mutex);
  const auto entry = all.by_start.find(allocation.start);
  if (entry == all.by_start.end() || entry->second.get() != &allocation) return false;
  if (checker()) checker()->freed(allocation.start);
  all.by_start.erase(entry);
  return true;
}

std::shared_ptr<Allocation> find_allocation(CUdeviceptr address) {
  auto allocation = find_recorded(address);
  return allocation ? allocation : find_foreign(address);
}

bool needs_waiting_for(CUdeviceptr address) {
  const auto allocation = find_allocation(address);
  return !allocation || allocation->on_host() || allocation->kind == Kind::managed ||
         allocation->synchronous || current_context()->flags & CU_CTX_SYNC_MEMOPS;
}

bool spans(const Allocation &first, CUdeviceptr address, size_t bytes) {
  if (first.holds(address, bytes)) return true;
  const CUdeviceptr end = first.start + first.size;
  const auto next = first.kind == Kind::mapped ? find_recorded(end) : nullptr;
  return next && next->kind == Kind::mapped && spans(*next, end, bytes - (end - address));
}

void *allocate(gpu::Memory kind, size_t bytes) {
  void *memory = platform().allocate(kind, bytes);
  require(memory != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  return memory;
}

void *allocate_device_memory(const Device &device, size_t bytes) {
  require(bytes <= device.description.memory_bytes, CUDA_ERROR_OUT_OF_MEMORY);
  device.select();
  free_deferred_if_idle(device);
  if (void *memory = platform().allocate(gpu::Memory::device, bytes)) return memory;
  release_all_spare_pool_memory(device);
  free_deferred_now(device);
  return allocate(gpu::Memory::device, bytes);
}

void free_deferred(const Device &device, void *memory, gpu::Memory kind) {
  if (std::lock_guard lock(the<Deferred>().mutex); true)
    the<Deferred>().of_device[device.ordinal].emplace_back(kind, memory);
  free_deferred_if_idle(device);
}

void free_deferred_if_idle(const Device &device) {
  if (std::lock_guard lock(the<Deferred>().mutex); the<Deferred>().of_device[device.ordinal].empty()) return;
  if (is_idle(device)) free_deferred_now(device);
}

void free_memory_of(const Context &context) {
  std::vector<std::shared_ptr<Allocation>> owned;
  {
    std::lock_guard lock(the<Allocations>().mutex);
    for (const auto &[start, allocation] : the<Allocations>().by_start) {
      if (allocation->context.get() == &context) owned.push_back(allocation);
    }
  }
  for (const auto &allocation : owned) {
    if (checker()) checker()->abandoned(allocation->start);
    attempt([&] { release(*allocation); });
  }
}

// Device and managed memory

void MemAlloc(CUdeviceptr *address, size_t bytes) {
  require(address && bytes != 0);
  refuse_unsafe_call_during_capture();
  void *memory = allocate_device_memory(current_context()->device, bytes);
  remember(in_current_context(Kind::device, memory, bytes));
  *address = to_address(memory);
}

void MemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element_bytes) {
  require(pitch && (element_bytes == 4 || element_bytes == 8 || element_bytes == 16));
  const size_t row = round_up(width, texture_alignment);
  size_t bytes;
  require(row >= width && !__builtin_mul_overflow(row, height, &bytes), CUDA_ERROR_OUT_OF_MEMORY);
  MemAlloc(address, bytes);
  *pitch = row;
}

void MemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
  require(address && bytes != 0 && (flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST));
  refuse_unsafe_call_during_capture();
  auto allocation = in_current_context(Kind::managed, allocate(gpu::Memory::managed, bytes), bytes);
  allocation->hints = std::make_shared<ManagedHints>();
  remember(allocation);
  *address = allocation->start;
}

void MemFree(CUdeviceptr address) {
  if (!address) return;
  const auto allocation = starting_at(address, {Kind::device, Kind::managed, Kind::pooled, Kind::graph});
  if (allocation->context) return free_and_report(*allocation);
  free_in_order(*allocation, nullptr);
}

void MemGetInfo(size_t *available, size_t *total) {
  free_deferred_if_idle(current_context()->device);
  const auto [free_bytes, total_bytes] = platform().free_and_total_bytes();
  set_if_given(available, free_bytes);
  set_if_given(total, total_bytes);
}

void MemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr address) {
  const auto allocation = find_allocation(address);
  require(allocation != nullptr, CUDA_ERROR_NOT_FOUND);
  set_if_given(start, allocation->start);
  set_if_given(size, allocation->size);
}

// Host memory

void MemAllocHost(void **address, size_t bytes) { MemHostAlloc(address, bytes, 0); }

// With unified addresses, CUDA's pinned memory is always portable and mapped, and host and kernel see
// each other's writes while the kernel runs.
void MemHostAlloc(void **address, size_t bytes, unsigned flags) {
  require(flags <= (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP | CU_MEMHOSTALLOC_WRITECOMBINED));
  given(address) = nullptr;
  if (bytes == 0) return;
  refuse_unsafe_call_during_capture();
  *address = allocate(gpu::Memory::pinned, bytes);
  remember(in_current_context(Kind::pinned, *address, bytes, flags | CU_MEMHOSTALLOC_DEVICEMAP));
}

void MemFreeHost(void *address) {
  if (address) free_and_report(*starting_at(to_address(address), {Kind::pinned}));
}

void MemHostRegister(void *address, size_t bytes, unsigned flags) {
  require(address && bytes != 0 && flags < 2 * CU_MEMHOSTREGISTER_READ_ONLY);
  require(!(flags & (CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY)), CUDA_ERROR_NOT_SUPPORTED);
  if (const auto other = find_recorded(to_address(address), bytes)) {
    fail(other->kind == Kind::registered ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                                         : CUDA_ERROR_INVALID_VALUE);
  }
  refuse_unsafe_call_during_capture();
  void *const on_device = platform().register_memory(address, bytes);
  auto allocation = in_current_context(Kind::registered, address, bytes, flags | CU_MEMHOSTALLOC_DEVICEMAP);
  allocation->device_start = to_address(on_device);
  remember(allocation);
}

void MemHostUnregister(void *address) {
  require(address != nullptr);
  release(*starting_at(to_address(address), {Kind::registered}, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED));
}

void MemHostGetDevicePointer(CUdeviceptr *on_device, void *address, unsigned flags) {
  require(flags == 0);
  get_pointer_attribute(on_device, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, to_address(address),
                        reachable_from_host(address).get());
}

void MemHostGetFlags(unsigned *flags, void *address) { given(flags) = reachable_from_host(address)->flags; }

// Pointers

void PointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address) {
  const auto allocation = find_allocation(address);
  require(allocation != nullptr);
  require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || allocation->on_host() ||
          allocation->kind == Kind::managed);
  get_pointer_attribute(data, attribute, address, allocation.get());
}

void PointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **data, CUdeviceptr address) {
  require(count != 0 && attributes && data);
  const auto allocation = find_allocation(address);
  for (unsigned i = 0; i < count; i++)
    get_pointer_attribute(data[i], attributes[i], address, allocation.get());
}

void PointerSetAttribute(const void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  const auto allocation = find_recorded(address);
  require(allocation && attribute == CU_POINTER_ATTRIBUTE_SYNC_MEMOPS);
  allocation->synchronous = given(static_cast<const unsigned *>(value)) != 0;
}

// Other processes

void IpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
  const auto allocation = find_recorded(address);
  require(handle && allocation && allocation->kind == Kind::device);
  *handle = platform().export_memory(to_pointer(allocation->start));
}

void IpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags) {
  require(address && flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
  const std::span<char> memory = platform().import_memory(handle);
  remember(in_current_context(Kind::imported, memory.data(), memory.size()));
  *address = to_address(memory.data());
}

void IpcCloseMemHandle(CUdeviceptr address) { release(*starting_at(address, {Kind::imported})); }

}  // namespace scalepy::portable
