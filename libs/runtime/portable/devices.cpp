#include "portable/devices.h"

#include <algorithm>
#include <climits>
#include <cstdio>
#include <map>

#include "abi/constants.h"
#include "interface/program_code.h"
#include "portable/arrays.h"

namespace scalepy::portable {
namespace {

using Devices = std::vector<Device>;

struct Peers {
  std::mutex mutex;
  std::map<std::pair<int, int>, int> users;
};

// Zero if the user has not set one.
unsigned chosen_capability() {
  static const unsigned chosen = [] {
    const char *setting = std::getenv("SCALEPY_COMPUTE_CAPABILITY");
    if (!setting || !*setting) return 0;
    int major, minor;
    const int fields = std::sscanf(setting, "%d.%d", &major, &minor);
    if (fields < 1 || major <= 0)
      fail(CUDA_ERROR_INVALID_VALUE, "SCALEPY_COMPUTE_CAPABILITY must look like 8.6");
    return fields == 2 ? major * 10 + minor : major;
  }();
  return chosen;
}

// An attribute that is not listed is zero.
void describe(Device &device) {
  for (const auto &[attribute, value] : device.description.attributes) device.attributes[attribute] = value;
  const int shared_bytes = device.attributes[CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN];
  const std::pair<CUdevice_attribute, int> values[] = {
#define IS(name, value) {CU_DEVICE_ATTRIBUTE_##name, value},
#include "portable/device_attributes.def"
#undef IS
  };
  for (const auto &[attribute, value] : values) device.attributes[attribute] = value;
}

std::array<unsigned, 3> pci_address(const Device &device) {
  const auto part = [&](CUdevice_attribute attribute) -> unsigned { return device.attributes[attribute]; };
  return {part(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID), part(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
          part(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)};
}

struct SharedMemory {
  int for_a_block, for_a_multiprocessor;
};

// A GPU offers as much as NVIDIA's of its capability, though what it lacks is global memory.
SharedMemory offered_shared_memory(const Device &device) {
  const SharedMemory own = {device.hardware_shared_bytes(),
                            device.attributes[CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR]};
  if (own.for_a_block > abi::most_shared_bytes_that_spill || !all_code_can_spill()) return own;
  SharedMemory nvidias = {};
  switch (presented_capability()) {
#define CAPABILITY(number, block, multiprocessor) \
  case number: nvidias = {block << 10, multiprocessor << 10}; break;
#include "abi/capabilities.def"
#undef CAPABILITY
  }
  return nvidias.for_a_block > own.for_a_block ? nvidias : own;
}

void copy_text(char *target, int room, const char *text) {
  require(target && room > 0);
  std::snprintf(target, room, "%s", text);
}

}  // namespace

unsigned presented_capability() {
  return chosen_capability() ?: built_capability() ?: abi::default_capability;
}

// The GPU's own code is best. Then comes the newest PTX that asks for no more than we can present. Hopper's
// may need clusters, so the user must choose it.
int rank(const gpu::Description &gpu, fatbin::Kind kind, const std::string &target, unsigned capability) {
  constexpr unsigned before_hopper = 89;
  constexpr int own_code = 10000, ptx = 1000;
  if (kind == fatbin::Kind::ptx)
    return capability <= std::max(before_hopper, chosen_capability()) ? ptx + capability : ptx - capability;
  const auto place = std::ranges::find(gpu.targets, target);
  return kind == gpu.image_kind && place != gpu.targets.end() ? own_code - (place - gpu.targets.begin()) : 0;
}

// A processor's built-in GPU is often there beside the card that a program was built for. If the program has
// code for no GPU, all are shown: it may load its code later, and is otherwise told then what to build.
int Device::attribute(CUdevice_attribute which) const {
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return presented_capability() / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return presented_capability() % 10;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return offered_shared_memory(*this).for_a_block;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return offered_shared_memory(*this).for_a_multiprocessor;
    case CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED: return presented_capability() >= 90;
    default: return attributes[which];
  }
}

void find_devices() {
  chosen_capability();  // a bad setting fails cuInit
  const auto images = noted_images();
  const auto has_code = [&](const gpu::Description &gpu) {
    return std::ranges::any_of(images, [&](const fatbin::Summary &image) {
      return rank(gpu, image.kind, image.target, image.capability) > 0;
    });
  };
  const auto &all = platform().devices;
  for (int number = 0; number < std::ssize(all); number++) {
    if (has_code(all[number]) || std::ranges::none_of(all, has_code)) {
      describe(the<Devices>().emplace_back(Device{device_count(), number, all[number]}));
      continue;
    }
    const std::string &target = all[number].targets.front();
    explain("skipping GPU " + std::to_string(number) + ", since this program has no code for " + target +
            "; to use it, add " + target + " to --targets");
  }
}

int device_count() { return the<Devices>().size(); }

const Device &device_at(CUdevice ordinal) {
  require(ordinal >= 0 && ordinal < device_count(), CUDA_ERROR_INVALID_DEVICE);
  return the<Devices>()[ordinal];
}

const Device *device_numbered(int number) {
  const auto found = std::ranges::find(the<Devices>(), number, &Device::number);
  return found == the<Devices>().end() ? nullptr : &*found;
}

void open_peer(const Device &from, const Device &to) {
  require(platform().can_reach(from.number, to.number), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
  std::lock_guard lock(the<Peers>().mutex);
  from.select();
  platform().set_peer_access(to.number, true);
  the<Peers>().users[{from.ordinal, to.ordinal}]++;
}

void close_peer(const Device &from, const Device &to) {
  std::lock_guard lock(the<Peers>().mutex);
  if (--the<Peers>().users[{from.ordinal, to.ordinal}] != 0) return;
  from.select();
  platform().set_peer_access(to.number, false);
}

void DeviceGetCount(int *count) { given(count) = device_count(); }

void DeviceGet(CUdevice *device, int ordinal) { given(device) = device_at(ordinal).ordinal; }

void DeviceGetName(char *name, int room, CUdevice device) {
  copy_text(name, room, device_at(device).description.name.c_str());
}

void DeviceGetUuid(CUuuid *uuid, CUdevice device) { given(uuid) = device_at(device).description.uuid; }

void DeviceTotalMem(size_t *bytes, CUdevice device) {
  given(bytes) = device_at(device).description.memory_bytes;
}

void DeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  const Device &found = device_at(device);
  require(attribute > 0 && attribute < CU_DEVICE_ATTRIBUTE_MAX);
  given(value) = found.attribute(attribute);
}

void DeviceGetProperties(CUdevprop *properties, CUdevice device) {
  const int *all = device_at(device).attributes.data();
  given(properties).maxThreadsPerBlock = all[CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK];
  std::copy_n(all + CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 3, properties->maxThreadsDim);
  std::copy_n(all + CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 3, properties->maxGridSize);
  properties->sharedMemPerBlock = all[CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK];
  properties->totalConstantMemory = all[CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY];
  properties->SIMDWidth = all[CU_DEVICE_ATTRIBUTE_WARP_SIZE];
  properties->memPitch = all[CU_DEVICE_ATTRIBUTE_MAX_PITCH];
  properties->regsPerBlock = all[CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK];
  properties->clockRate = all[CU_DEVICE_ATTRIBUTE_CLOCK_RATE];
  properties->textureAlign = all[CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT];
}

void DeviceComputeCapability(int *major, int *minor, CUdevice device) {
  DeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  DeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

void DeviceGetPCIBusId(char *text, int room, CUdevice device) {
  const auto [domain, bus, slot] = pci_address(device_at(device));
  char id[32];
  std::snprintf(id, sizeof id, "%04X:%02X:%02X.0", domain, bus, slot);
  copy_text(text, room, id);
}

void DeviceGetByPCIBusId(CUdevice *result, const char *text) {
  unsigned domain, bus, slot;
  require(result && text);
  if (std::sscanf(text, "%x:%x:%x", &domain, &bus, &slot) != 3) {
    domain = 0;
    require(std::sscanf(text, "%x:%x", &bus, &slot) == 2);
  }
  const auto found = std::ranges::find(the<Devices>(), std::array{domain, bus, slot}, pci_address);
  *result = device_at(found - the<Devices>().begin()).ordinal;
}

void DeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format, unsigned channels,
                                      CUdevice device) {
  texel_of(format, channels);
  given(width) = device_at(device).attributes[CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH];
}

void DeviceGetExecAffinitySupport(int *supported, CUexecAffinityType type, CUdevice device) {
  device_at(device);
  require(type == CU_EXEC_AFFINITY_TYPE_SM_COUNT);
  given(supported) = 0;
}

void DeviceCanAccessPeer(int *possible, CUdevice device, CUdevice peer) {
  require(possible != nullptr);
  *possible = platform().can_reach(device_at(device).number, device_at(peer).number);
}

void DeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice source, CUdevice target) {
  require(source != target, CUDA_ERROR_INVALID_DEVICE);
  require(attribute >= CU_DEVICE_P2P_ATTRIBUTE_PERFORMANCE_RANK &&
          attribute <= CU_DEVICE_P2P_ATTRIBUTE_ONLY_PARTIAL_NATIVE_ATOMIC_SUPPORTED);
  DeviceCanAccessPeer(value, source, target);
  // Arrays are ordinary memory here. Atomics between GPUs are not promised, as they need not be coherent.
  if (attribute != CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED &&
      attribute != CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED)
    *value = 0;
}

}  // namespace scalepy::portable
