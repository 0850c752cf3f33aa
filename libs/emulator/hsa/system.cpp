// The agents (one CPU, and the emulated GPUs), their memory pools, and what they say about themselves.
#include <cstdio>
#include <deque>
#include <thread>

#include "hsa/abi.h"
#include "hsa/kept_compiles.h"
#include "os/loaded_files.h"
#include "os/system.h"

namespace emulator {

struct MemoryFaultEvent {
  uint32_t type = 0;
  Agent *agent;
  uint64_t address;
  enum Reason : uint32_t { kNotPresent = 1, kReadOnly = 2 } reason;
};

enum class AgentInfo : uint32_t {
  kName = 0,
  kVendorName = 1,
  kProfile = 4,
  kWaveSize = 6,
  kWorkgroupMaxDimensions = 7,
  kWorkgroupMaxSize = 8,
  kQueueMaxSize = 14,
  kNode = 16,
  kDevice = 17,
  kCacheSizes = 18,
  kExtensions = 20,
  kVersionMajor = 21,
  kVersionMinor = 22,
  kChipId = 0xa000,
  kCacheLineSize = 0xa001,
  kComputeUnits = 0xa002,
  kClockMegahertz = 0xa003,
  kDriverNode = 0xa004,
  kBusDeviceFunction = 0xa006,
  kMemoryWidth = 0xa007,
  kMemoryMegahertz = 0xa008,
  kProductName = 0xa009,
  kWavesPerComputeUnit = 0xa00a,
  kSimdsPerComputeUnit = 0xa00b,
  kHostDataPathFlush = 0xa00e,
  kDomain = 0xa00f,
  kCooperativeQueues = 0xa010,
  kUuid = 0xa011,
  kRevision = 0xa012,
  kDirectHostAccess = 0xa013,
  kCooperativeComputeUnits = 0xa014,
  kMemoryAvailable = 0xa015,
  kRealTimeFrequency = 0xa016,
  kCopyEngines = 0xa10a,
  kChiplets = 0xa111,
  kMemoryProperties = 0xa114,
  kMostScratch = 0xa116,
  kScratchLimit = 0xa117,
};

namespace {

constexpr uint64_t kTimestampFrequency = 1'000'000'000;
constexpr uint64_t kSharesHostMemory = 1 << 1;
constexpr uint64_t kMostScratchBytes = uint64_t{4} << 30;

struct System {
  System() {
    Agent &host = agents.emplace_back(VisibleGpu{});
    host.pools = {{&host, Pool::kGlobal, Pool::kFineGrained},
                  {&host, Pool::kGlobal, Pool::kFineGrained | Pool::kKernelArguments},
                  {&host, Pool::kGlobal, Pool::kCoarseGrained}};
    const auto visible = visible_gpus();
    can_start = visible.has_value();
    for (const VisibleGpu &identity : visible.value_or(std::vector<VisibleGpu>())) {
      Agent &gpu = agents.emplace_back(identity);
      gpu.gpu = 1 << (gpu.node - 1);
      gpu.pools = {{&gpu, Pool::kGlobal, Pool::kCoarseGrained},
                   {&gpu, Pool::kGlobal, Pool::kFineGrained},
                   {&gpu, Pool::kGroup, 0}};
    }
  }

  std::deque<Agent> agents;
  bool can_start;
};

struct EventHandlers {
  std::optional<bool> first_was_handled;
  std::mutex mutex;
  std::vector<std::pair<Status (*)(const MemoryFaultEvent *, void *), void *>> list;
};

Status gpu_info(const Agent &agent, AgentInfo attribute, void *value) {
  using enum AgentInfo;
  const GpuModel &model = *agent.model;
  const bool paired = model.has(Feature::kPairedComputeUnits);
  switch (attribute) {
    case kName: return answer_text(value, agent.presented->name, 64);
    case kProductName: return answer_text(value, "scalepy emulated " + std::string(model.name), 64);
    case kUuid: return answer_text(value, agent.uuid(), 21);
    case kChipId: return answer(value, model.chip_id);
    case kWaveSize: return answer(value, model.wave_size);
    case kWorkgroupMaxSize: return answer(value, kMaxWorkgroupSize);
    case kWorkgroupMaxDimensions:
      return answer(value, std::array<uint16_t, 3>{kMaxWorkgroupSize, kMaxWorkgroupSize, kMaxWorkgroupSize});
    case kComputeUnits:
    case kCooperativeComputeUnits: return answer(value, model.multiprocessors * (paired ? 2 : 1));
    case kSimdsPerComputeUnit: return answer(value, paired ? 2u : 4u);
    case kWavesPerComputeUnit: return answer(value, 32u);
    case kQueueMaxSize: return answer(value, 4096u);
    case kCooperativeQueues: return answer(value, settings().has_wave_sync);
    case kChiplets: return answer(value, model.chiplets);
    case kCopyEngines: return answer(value, 2u);
    case kCacheSizes: return answer(value, std::array<uint32_t, 4>{32 << 10, 4 << 20, 0, 0});
    case kCacheLineSize: return answer(value, 128u);
    case kClockMegahertz:
    case kMemoryMegahertz: return answer(value, 1000u);
    case kRealTimeFrequency: return answer(value, model.real_time_megahertz * uint64_t{1'000'000});
    case kMemoryWidth: return answer(value, 256u);
    case kMemoryAvailable: return answer(value, agent.memory_size() - agent.bytes_in_use);
    case kBusDeviceFunction: return answer(value, agent.node << 8);
    case kDomain:
    case kRevision: return answer(value, 0u);
    case kDirectHostAccess: return answer(value, false);
    case kHostDataPathFlush: return answer(value, std::array<void *, 2>{});
    case kMemoryProperties: return answer(value, model.has(Feature::kBuiltIn) ? kSharesHostMemory : 0);
    case kMostScratch: return answer(value, kMostScratchBytes);
    case kScratchLimit: return answer(value, agent.scratch_limit.load());
    default: return kInvalidArgument;
  }
}

// HIP waits for a GPU by yielding in a loop, which would take a core from the threads that are the GPU.
int rest() {
  std::this_thread::sleep_for(std::chrono::microseconds(20));
  return 0;
}

[[gnu::noinline]] Status start() {
  keep_compiles();
  scalepy::os::redirect_import("libamdhip64", "sched_yield", reinterpret_cast<void *>(rest));
  return immortal<System>().can_start ? kSuccess : kError;
}

std::string isa_name(const GpuModel &model) {
  return "amdgcn-amd-amdhsa--" + std::string(model.name) +
         (model.has(Feature::kRegisterEcc) ? ":sramecc+:xnack-" : "");
}

struct LinkInfo {
  uint32_t latency[2] = {}, bandwidth[2] = {};
  bool atomics32 = true, atomics64 = true, coherent = false;
  uint32_t type = 2;  // PCI Express.
  uint32_t distance = 20;
};

}  // namespace

uint64_t Agent::memory_size() const { return model ? kDeviceMemoryBytes : os::physical_memory(); }

bool Agent::reserve(uint64_t bytes) {
  if (bytes > memory_size()) return false;
  if ((bytes_in_use += bytes) <= memory_size()) return true;
  bytes_in_use -= bytes;
  return false;
}

bool announce_memory_fault(Agent *agent, uint64_t address) {
  EventHandlers &handlers = immortal<EventHandlers>();
  const std::lock_guard lock(handlers.mutex);
  // ROCm stops listening after the first fault, and is told only its page.
  if (handlers.first_was_handled) return *handlers.first_was_handled;
  const bool is_readable = PageTable::find(address).allows(agent->gpu, false);
  const MemoryFaultEvent event{
      .agent = agent,
      .address = address & -kPageSize,
      .reason = is_readable ? MemoryFaultEvent::kReadOnly : MemoryFaultEvent::kNotPresent};
  bool handled = false;
  for (const auto &[callback, data] : handlers.list) handled |= callback(&event, data) == kSuccess;
  handlers.first_was_handled = handled;
  return handled;
}

extern "C" {

// Built for any x86-64, so that it can say what the rest needs.
[[gnu::target("arch=x86-64")]] Status hsa_init() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    std::fputs("scalepy emulator: this processor lacks AVX2 or FMA, which the emulator needs\n", stderr);
    return kError;
  }
  return start();
}

Status hsa_shut_down() { return kSuccess; }

// The emulator has no log to add to HIP's.
Status hsa_amd_enable_logging(uint8_t *, void *) { return kSuccess; }

Status hsa_status_string(Status status, const char **text) {
  switch (status) {
    case kSuccess: return answer(text, +"HSA_STATUS_SUCCESS");
    case kOutOfResources: return answer(text, +"HSA_STATUS_ERROR_OUT_OF_RESOURCES: out of memory");
    case kInvalidCodeObject:
      return answer(text, +"HSA_STATUS_ERROR_INVALID_CODE_OBJECT: the code object is invalid");
    case kException: return answer(text, +"HSA_STATUS_ERROR_EXCEPTION: a kernel trapped");
    default: return answer(text, +"HSA_STATUS_ERROR: the emulator refused the request");
  }
}

Status hsa_system_get_info(uint32_t attribute, void *value) {
  enum {
    kTimestamp = 2,
    kFrequency = 3,
    kHasHmm = 0x201,
    kHasPageableAccess = 0x202,
    kHasVirtualMemory = 0x205
  };
  switch (attribute) {
    case kTimestamp: return answer(value, nanoseconds());
    case kFrequency: return answer(value, kTimestampFrequency);
    case kHasHmm: return answer(value, settings().has_hmm);
    case kHasPageableAccess: return answer(value, false);
    case kHasVirtualMemory: return answer(value, true);
    default: return kInvalidArgument;
  }
}

Status hsa_system_extension_supported(uint16_t, uint16_t, uint16_t, bool *result) {
  return answer(result, false);
}
Status hsa_agent_extension_supported(uint16_t, Agent *, uint16_t, uint16_t, bool *result) {
  return answer(result, false);
}

Status hsa_amd_register_system_event_handler(Status (*callback)(const MemoryFaultEvent *, void *),
                                             void *data) {
  if (!callback) return kInvalidArgument;
  EventHandlers &handlers = immortal<EventHandlers>();
  const std::lock_guard lock(handlers.mutex);
  handlers.list.emplace_back(callback, data);
  return kSuccess;
}

Status hsa_iterate_agents(Status (*callback)(Agent *, void *), void *data) {
  return iterate(immortal<System>().agents, callback, data);
}

Status hsa_agent_get_info(Agent *agent, AgentInfo attribute, void *value) {
  using enum AgentInfo;
  switch (attribute) {
    case kDevice: return answer(value, agent->model ? 1u : 0u);
    case kProfile: return answer(value, agent->model ? 0u : 1u);
    case kVendorName: return answer_text(value, agent->model ? "AMD" : "CPU", 64);
    case kNode:
    case kDriverNode: return answer(value, agent->node);
    case kVersionMajor:
    case kVersionMinor: return answer(value, uint16_t{1});
    case kExtensions: return answer(value, std::array<uint8_t, 128>{});
    default: return agent->model ? gpu_info(*agent, attribute, value) : kInvalidArgument;
  }
}

Status hsa_amd_agent_set_async_scratch_limit(Agent *agent, size_t bytes) {
  if (!agent->model || bytes > kMostScratchBytes) return kInvalidArgument;
  agent->scratch_limit = bytes;
  return kSuccess;
}

// Newer releases of ROCm list the generic family too, but HIP 6.3 refuses a GPU that has two.
Status hsa_agent_iterate_isas(Agent *agent, Status (*callback)(const GpuModel *, void *), void *data) {
  return agent->model ? callback(agent->presented, data) : kSuccess;
}

Status hsa_isa_get_info_alt(const GpuModel *model, uint32_t attribute, void *value) {
  enum { kNameLength = 0, kName = 1 };
  const std::string name = isa_name(*model);
  if (attribute == kNameLength) return answer(value, uint32_t(name.size() + 1));
  return attribute == kName ? answer_text(value, name, name.size() + 1) : kInvalidArgument;
}

Status hsa_amd_agent_iterate_memory_pools(Agent *agent, Status (*callback)(Pool *, void *), void *data) {
  return iterate(agent->pools, callback, data);
}

Status hsa_amd_memory_pool_get_info(Pool *pool, uint32_t attribute, void *value) {
  enum {
    kSegment = 0,
    kFlags = 1,
    kSize = 2,
    kAllocatable = 5,
    kGranule = 6,
    kAlignment = 7,
    kBestGranule = 18
  };
  switch (attribute) {
    case kSegment: return answer(value, pool->segment);
    case kFlags: return answer(value, pool->flags);
    case kSize:
      return answer(value, pool->segment == Pool::kGroup ? pool->owner->model->shared_bytes
                                                         : pool->owner->memory_size());
    case kAllocatable: return answer(value, pool->segment == Pool::kGlobal);
    case kGranule:
    case kAlignment:
    case kBestGranule: return answer(value, kPageSize);
    default: return kInvalidArgument;
  }
}

Status hsa_amd_agent_memory_pool_get_info(Agent *agent, Pool *pool, uint32_t attribute, void *value) {
  enum { kAccess = 0, kHops = 1, kLinks = 2 };
  enum Access : uint32_t { kNever = 0, kByDefault = 1, kOnRequest = 2 };
  const bool is_own = pool->owner == agent;
  switch (attribute) {
    // The CPU cannot reach a GPU's memory, as on a machine without a large BAR.
    case kAccess: return answer(value, is_own ? kByDefault : agent->model ? kOnRequest : kNever);
    case kHops: return answer(value, is_own ? 0u : 1u);
    case kLinks: return is_own ? kSuccess : answer(value, LinkInfo());
    default: return kInvalidArgument;
  }
}

}  // extern "C"

}  // namespace emulator
