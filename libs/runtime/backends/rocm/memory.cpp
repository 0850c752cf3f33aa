// Memory of each kind, and virtual memory.
#include <bit>
#include <map>

#include "backends/rocm/hsa.h"
#include "backends/rocm/platform.h"
#include "interface/handles.h"

namespace scalepy::rocm {
namespace {

int hip_processor(int processor) { return processor == CU_DEVICE_CPU ? hip::hipCpuDeviceId : processor; }

hip::AllocationProperties memory_of(int device) {
  return {hip::hipMemAllocationTypePinned, 0, {hip::hipMemLocationTypeDevice, device}, nullptr, 0};
}

hip::Status allocate_into(void **start, Memory kind, size_t bytes) {
  constexpr unsigned coherent =
      hip::hipHostMallocPortable | hip::hipHostMallocMapped | hip::hipHostMallocCoherent;
  switch (kind) {
    case Memory::managed: return status_of(hip::MallocManaged, start, bytes, hip::hipMemAttachGlobal);
    case Memory::pinned: return status_of(hip::HostMalloc, start, bytes, coherent);
    case Memory::staging: return status_of(hip::HostMalloc, start, bytes, hip::hipHostMallocPortable);
    default: return status_of(hip::Malloc, start, bytes);
  }
}

}  // namespace

void *Platform::allocate(Memory kind, size_t bytes) {
  void *start = nullptr;
  if (allocate_into(&start, kind, bytes) == hip::hipSuccess) return start;
  require(!failure(), failure());
  return nullptr;
}

void Platform::free(Memory kind, void *start) {
  switch (kind) {
    case Memory::pinned:
    case Memory::staging: return call(hip::HostFree, start);
    case Memory::registered: return call(hip::HostUnregister, start);
    case Memory::imported: return call(hip::IpcCloseMemHandle, start);
    default: return call(hip::Free, start);
  }
}

// For host memory, HIP either fails or reports another type, depending on its version.
std::optional<gpu::Placement> Platform::locate(const void *address) {
  hip::PointerAttributes found;
  if (status_of(hip::PointerGetAttributes, &found, address) != hip::hipSuccess) return std::nullopt;
  gpu::Placement place = {nullptr, 0, found.device, nullptr};
  if (found.type == hip::hipMemoryTypeHost && found.hostPointer && found.hostPointer != address) {
    place.on_host = found.hostPointer;
    return place;
  }
  if (found.type != hip::hipMemoryTypeDevice ||
      status_of(hip::MemGetAddressRange, &place.start, &place.size, const_cast<void *>(address)))
    return std::nullopt;
  return place;
}

void *Platform::register_memory(void *start, size_t bytes) {
  void *on_device;
  call(hip::HostRegister, start, bytes, hip::hipHostRegisterPortable | hip::hipHostRegisterMapped);
  call(hip::HostGetDevicePointer, &on_device, start, 0);
  return on_device;
}

void Platform::advise(void *start, size_t bytes, CUmem_advise advice, int processor) {
  const int hip_advice = hip::translate(
      advice, {{CU_MEM_ADVISE_SET_READ_MOSTLY, hip::hipMemAdviseSetReadMostly},
               {CU_MEM_ADVISE_UNSET_READ_MOSTLY, hip::hipMemAdviseUnsetReadMostly},
               {CU_MEM_ADVISE_SET_PREFERRED_LOCATION, hip::hipMemAdviseSetPreferredLocation},
               {CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, hip::hipMemAdviseUnsetPreferredLocation},
               {CU_MEM_ADVISE_SET_ACCESSED_BY, hip::hipMemAdviseSetAccessedBy},
               {CU_MEM_ADVISE_UNSET_ACCESSED_BY, hip::hipMemAdviseUnsetAccessedBy}});
  call(hip::MemAdvise, start, bytes, hip_advice, hip_processor(processor));
}

void Platform::prefetch(Stream stream, void *start, size_t bytes, int processor) {
  call(hip::MemPrefetchAsync, start, bytes, hip_processor(processor), stream);
}

size_t Platform::granularity(int device) {
  const hip::AllocationProperties asked = memory_of(device);
  size_t bytes;
  call(hip::MemGetAllocationGranularity, &bytes, &asked, hip::hipMemAllocationGranularityMinimum);
  return bytes;
}

void *Platform::reserve_addresses(size_t bytes, size_t alignment, void *wanted) {
  void *start;
  call(hip::MemAddressReserve, &start, bytes, alignment, wanted, 0);
  return start;
}

void Platform::free_addresses(void *start, size_t bytes) { call(hip::MemAddressFree, start, bytes); }

PhysicalMemory Platform::create_physical(int device, size_t bytes, bool shareable) {
  hip::AllocationProperties asked = memory_of(device);
  if (shareable) asked.requestedHandleType = hip::hipMemHandleTypePosixFileDescriptor;
  PhysicalMemory memory;
  call(hip::MemCreate, &memory, bytes, &asked, 0);
  return memory;
}

void Platform::destroy(PhysicalMemory memory) noexcept { status_of(hip::MemRelease, memory); }

void Platform::map(void *start, size_t bytes, PhysicalMemory memory) {
  call(hip::MemMap, start, bytes, 0, memory, 0);
}

void Platform::unmap(void *start, size_t bytes) { call(hip::MemUnmap, start, bytes); }

// HIP does not tell which of HSA's agents a device is, but HSA tells who owns an allocation. That is kept,
// since freeing it would wait for the device.
uint64_t Platform::agent_of(int device) {
  struct Agents {
    std::mutex mutex;
    std::map<int, hsa::Agent> of_device;
  };
  std::lock_guard lock(the<Agents>().mutex);
  hsa::Agent &agent = the<Agents>().of_device[device];
  if (agent) return agent;
  const int before = selected_device;
  select(device);
  const void *sample = allocate(Memory::device, 1);
  if (before >= 0) select(before);
  hsa::PointerInfo info;
  require(sample && hsa::pointer_info(sample, &info, nullptr, nullptr, nullptr) == hsa::success,
          CUDA_ERROR_OUT_OF_MEMORY);
  return agent = info.owner;
}

void Platform::set_access(void *start, size_t bytes, int device, CUmemAccess_flags flags) {
  const hip::Access asked = {
      {hip::hipMemLocationTypeDevice, device},
      hip::translate(flags, {{CU_MEM_ACCESS_FLAGS_PROT_NONE, hip::hipMemAccessFlagsProtNone},
                             {CU_MEM_ACCESS_FLAGS_PROT_READ, hip::hipMemAccessFlagsProtRead},
                             {CU_MEM_ACCESS_FLAGS_PROT_READWRITE, hip::hipMemAccessFlagsProtReadWrite}})};
  const hip::Status status = status_of(hip::MemSetAccess, start, bytes, &asked, 1);
  if (status != hip::hipErrorInvalidValue || !hsa::vmem_set_access || !hsa::pointer_info)
    return check(status);
  // ROCm 7.1 and 7.2 refuse any size but a running total of the reservation's mappings. After that check, HIP
  // would only pass the call on.
  const hsa::Access access = {asked.flags, agent_of(device)};
  require(hsa::vmem_set_access(start, bytes, &access, 1) == hsa::success);
}

SharedHandle Platform::export_memory(void *start) {
  hip::SharedHandle handle;
  call(hip::IpcGetMemHandle, &handle, start);
  return std::bit_cast<SharedHandle>(handle);
}

std::span<char> Platform::import_memory(SharedHandle handle) {
  void *start;
  size_t size;
  call(hip::IpcOpenMemHandle, &start, std::bit_cast<hip::SharedHandle>(handle),
       hip::hipIpcMemLazyEnablePeerAccess);
  call(hip::MemGetAddressRange, &start, &size, start);
  return {static_cast<char *>(start), size};
}

int Platform::export_physical(PhysicalMemory memory) {
  int descriptor;
  call(hip::MemExportToShareableHandle, &descriptor, memory, hip::hipMemHandleTypePosixFileDescriptor, 0);
  return descriptor;
}

PhysicalMemory Platform::import_physical(int descriptor) {
  // Before ROCm 7.1, HIP takes the descriptor's address.
  constexpr int takes_value = 70'100'000;
  PhysicalMemory memory;
  call(hip::MemImportFromShareableHandle, &memory,
       hip::version >= takes_value ? to_pointer(descriptor) : &descriptor,
       hip::hipMemHandleTypePosixFileDescriptor);
  return memory;
}

}  // namespace scalepy::rocm
