// AMD GPUs as HIP lists them. It has applied HSA_OVERRIDE_GFX_VERSION and the *_VISIBLE_DEVICES variables.
#include <algorithm>
#include <bit>
#include <climits>
#include <cstring>

#include "backends/rocm/checked.h"
#include "backends/rocm/open.h"
#include "backends/rocm/platform.h"
#include "interface/handles.h"

namespace scalepy::rocm {
namespace {

std::vector<std::string> targets_of(const hip::Properties &gpu) {
  // HIP appends features, such as ":xnack-". Our code runs with any.
  std::vector<std::string> targets = {std::string(gpu.gcnArchName, std::strcspn(gpu.gcnArchName, ":"))};
  const auto consider = [&](const char *family, std::initializer_list<std::string_view> members) {
    if (std::ranges::count(members, targets.front())) targets.push_back(family);
  };
#define FAMILY(name, ...) consider(name, {__VA_ARGS__});
#include "abi/amd_families.def"
#undef FAMILY
  return targets;
}

gpu::Description describe(int device) {
  hip::Properties gpu;
  int least_priority, greatest_priority, virtual_memory = 0, timer_kilohertz = 0;
  call(hip::GetDevicePropertiesR0600, &gpu, device);
  call(hip::DeviceGetStreamPriorityRange, &least_priority, &greatest_priority);
  hip::DeviceGetAttribute(&virtual_memory, hip::hipDeviceAttributeVirtualMemoryManagementSupported, device);
  hip::DeviceGetAttribute(&timer_kilohertz, hip::hipDeviceAttributeWallClockRate, device);
  return {
      .name = *gpu.name ? gpu.name : targets_of(gpu).front(),
      .uuid = std::bit_cast<CUuuid>(gpu.uuid),
      .memory_bytes = gpu.totalGlobalMem,
      .timer_kilohertz = unsigned(timer_kilohertz ?: 100'000),  // most have this, and HIP may not know
      .greatest_priority = greatest_priority,  // HIP's default, 0, is in the middle of its range
      .image_kind = fatbin::Kind::code_object,
      .targets = targets_of(gpu),
      .attributes =
          {
              {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, std::min(gpu.maxThreadsPerBlock, 1024)},
              {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu.sharedMemPerBlock},
              {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, gpu.sharedMemPerBlock},
              {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, gpu.regsPerBlock},
              {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, gpu.regsPerBlock},
              {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu.multiProcessorCount},
              {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, gpu.maxThreadsPerMultiProcessor},
              {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 16},
              {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, gpu.clockRate},
              {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, gpu.memoryClockRate},
              {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, gpu.memoryBusWidth},
              {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, gpu.l2CacheSize},
              {CU_DEVICE_ATTRIBUTE_INTEGRATED, gpu.integrated},
              {CU_DEVICE_ATTRIBUTE_ECC_ENABLED, gpu.ECCEnabled},
              {CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, gpu.pciDomainID},
              {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, gpu.pciBusID},
              {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, gpu.pciDeviceID},
              {CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, gpu.asyncEngineCount},
              {CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, gpu.asyncEngineCount > 0},
              {CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, gpu.hostNativeAtomicSupported},
              {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, gpu.pageableMemoryAccess},
              {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, gpu.warpSize == 64 ? 2 : 32},
              {CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED, virtual_memory},
              {CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, virtual_memory},
              {CU_DEVICE_ATTRIBUTE_MEMPOOL_SUPPORTED_HANDLE_TYPES, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR},
              {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
              {CU_DEVICE_ATTRIBUTE_IPC_EVENT_SUPPORTED, 1},
          },
      .most_threads_along_x = UINT_MAX,
      // Without HMM, managed memory is pinned.
      .migrates_managed_memory = gpu.managedMemory != 0,
      // HIP ties this to global wave sync, which some GPUs lack.
      .launches_whole_grids = gpu.cooperativeLaunch != 0,
  };
}

}  // namespace

gpu::Platform &open() { return checker() ? the<CheckedPlatform>() : the<Platform>(); }

Platform::Platform() {
  vendor = "AMD";
  folder = hip::start();
  int count;
  call(hip::GetDeviceCount, &count);
  for (int device = 0; device < count; device++) devices.push_back(describe(device));
  watch_for_faults();
}

// This and the next three never wait for the GPU, and go on working after a failure.
void Platform::select(int device) {
  if (selected_device == device) return;
  check(hip::SetDevice(device));
  selected_device = device;
}

void Platform::set_waiting(CUctx_flags schedule) {
  check(hip::SetDeviceFlags(
      hip::translate(schedule, {{CU_CTX_SCHED_AUTO, hip::hipDeviceScheduleAuto},
                                {CU_CTX_SCHED_SPIN, hip::hipDeviceScheduleSpin},
                                {CU_CTX_SCHED_YIELD, hip::hipDeviceScheduleYield},
                                {CU_CTX_SCHED_BLOCKING_SYNC, hip::hipDeviceScheduleBlockingSync}})));
}

bool Platform::set_stack_size(size_t bytes) {
  return hip::DeviceSetLimit(hip::hipLimitStackSize, bytes) == hip::hipSuccess;
}

bool Platform::can_reach(int device, int peer) {
  int possible;
  check(hip::DeviceCanAccessPeer(&possible, device, peer));
  return possible;
}

void Platform::set_peer_access(int peer, bool open) {
  if (!open) return call(hip::DeviceDisablePeerAccess, peer);
  const hip::Status status = status_of(hip::DeviceEnablePeerAccess, peer, 0);
  if (status != hip::hipErrorPeerAccessAlreadyEnabled) check(status);
}

std::pair<size_t, size_t> Platform::free_and_total_bytes() {
  size_t available, total;
  call(hip::MemGetInfo, &available, &total);
  return {available, total};
}

}  // namespace scalepy::rocm
