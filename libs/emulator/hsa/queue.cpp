// Queues of packets. Each has a thread that does what a GPU's command processor would, one packet at a time.
#include <cstdio>
#include <thread>

#include "check/checker.h"
#include "hsa/abi.h"
#include "hsa/signal.h"
#include "machine/launch.h"
#include "machine/stoppage.h"
#include "tools/debugger.h"
#include "tools/profiler.h"

namespace emulator {

enum PacketType : uint8_t { kVendor = 0, kInvalid = 1, kDispatch = 2, kBarrierAnd = 3 };
constexpr uint8_t kBarrierValueFormat = 2;
constexpr uint32_t kCooperativeQueue = 2;

struct DispatchPacket {
  uint16_t header, setup, block[3], reserved;
  Dimensions grid;
  uint32_t stack_size, shared_size;
  uint64_t kernel, arguments;
};

struct BarrierPacket {
  uint64_t header;
  Signal *signals[5];
};

struct BarrierValuePacket {
  uint16_t header;
  uint8_t format;
  Signal *signal;
  int64_t reference, mask;
  Condition condition;
};

struct Packet {
  std::atomic<uint16_t> header;
  std::byte body[54];
  Signal *completion;
};
static_assert(sizeof(Packet) == 64);

class Queue;

// ROCm's amd_queue_t. HIP reads the first part, and device code may read the apertures.
struct QueueHeader {
  uint32_t type, features;
  Packet *packets;
  Signal *doorbell;
  uint32_t size, reserved0;
  uint64_t id;
  uint32_t reserved1[4];
  std::atomic<uint64_t> write_index;
  uint32_t shared_aperture, private_aperture;
  uint32_t reserved2[14];
  std::atomic<uint64_t> read_index;
  Queue *owner;
};
static_assert(offsetof(QueueHeader, shared_aperture) == 0x40 && offsetof(QueueHeader, read_index) == 0x80);

using ErrorCallback = void (*)(Status, QueueHeader *, void *);

class Queue {
 public:
  Queue(Agent *agent, uint32_t size, uint32_t type, ErrorCallback callback, void *data)
      : agent_(agent),
        callback_(callback),
        data_(data),
        memory_(kPageSize + size * sizeof(Packet), kAllGpus, true) {
    static std::atomic<uint64_t> next_id;
    QueueHeader &queue = header();
    queue.type = type;
    queue.features = 1;
    queue.packets = reinterpret_cast<Packet *>(memory_.data() + kPageSize);
    queue.doorbell = Signal::create(-1);
    queue.size = size;
    queue.id = next_id++;
    queue.shared_aperture = kSharedAperture;
    queue.private_aperture = kPrivateAperture;
    queue.owner = this;
    for (Packet &packet : std::span(queue.packets, size)) packet.header = kInvalid;
    thread_ = std::thread(&Queue::process, this);
  }

  ~Queue() {
    closing_ = true;
    header().doorbell->bell.ring();
    thread_.join();
    header().doorbell->destroy();
  }

  QueueHeader &header() const { return *reinterpret_cast<QueueHeader *>(memory_.data()); }

  // HIP writes a launch's packets on the thread that asked for it.
  uint64_t reserve_packets(uint64_t count) {
    check::Work *const work = check::work_being_queued();
    if (!work) return header().write_index.fetch_add(count);
    const std::lock_guard lock(works_mutex_);
    const uint64_t first = header().write_index.fetch_add(count);
    for (uint64_t index = first; index < first + count; ++index) works_[index] = work;
    return first;
  }

 private:
  check::Work *take_work(uint64_t index) {
    const std::lock_guard lock(works_mutex_);
    const auto entry = works_.extract(index);
    works_.erase(works_.begin(), works_.lower_bound(index));
    return entry ? entry.mapped() : nullptr;
  }

  // HIP's own kernels, which copy and fill, are left alone.
  std::unique_ptr<Tool> tool_for(const Launch &launch) {
    using enum Settings::Tool;
    if (settings().tool == kNone || launch.kernel_name().starts_with("__amd_rocclr_")) return nullptr;
    if (settings().tool == kCheck) return check::tool_for(launch, take_work(launch.id));
    return settings().tool == kProfile ? profiler_for(launch) : debugger_for(launch);
  }

  // As on hardware, the packet that failed never completes, and nor does any after it.
  bool is_dead() const { return has_failed_ || is_halted(agent_->gpu); }

  void process() {
    QueueHeader &queue = header();
    while (true) {
      const uint32_t seen = queue.doorbell->bell.rings();
      if (closing_ || is_dead()) return;
      Packet &packet = queue.packets[queue.read_index % queue.size];
      if (uint8_t(packet.header) == kInvalid) {
        queue.doorbell->bell.sleep(seen, 1'000'000'000);
        continue;
      }
      const uint64_t started = nanoseconds();
      execute(packet);
      if (is_dead()) return;
      Signal *const completion = packet.completion;
      packet.header = kInvalid;
      ++queue.read_index;
      if (completion) completion->complete(started);
    }
  }

  void execute(const Packet &packet) {
    const uint8_t type = packet.header;
    if (type == kDispatch) return dispatch(packet);
    if (type == kBarrierAnd) {
      for (Signal *signal : load<BarrierPacket>(&packet).signals) {
        if (signal) signal->wait([&](int64_t value) { return value == 0 || closing_; });
      }
      return;
    }
    const auto barrier = load<BarrierValuePacket>(&packet);
    if (type != kVendor || barrier.format != kBarrierValueFormat)
      stop(format("packets of type %u are not emulated", type));
    if (!barrier.signal) return;
    barrier.signal->wait([&](int64_t value) {
      return holds(barrier.condition, value & barrier.mask, barrier.reference) || closing_;
    });
  }

  void dispatch(const Packet &packet) {
    const auto fields = load<DispatchPacket>(&packet);
    const Launch launch{.model = agent_->model,
                        .gpu = agent_->gpu,
                        .code = CodeObject::containing(fields.kernel),
                        .kernel = fields.kernel,
                        .grid = fields.grid,
                        .block = {fields.block[0], fields.block[1], fields.block[2]},
                        .shared_size = fields.shared_size,
                        .stack_size = uint32_t(round_up(fields.stack_size, 16)),
                        .arguments = fields.arguments,
                        .packet = reinterpret_cast<uint64_t>(&packet),
                        .queue = memory_.address(),
                        .id = header().read_index};
    if (!launch.code) stop("a kernel was launched whose code object is not loaded");
    const uint64_t threads = uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
    if (threads == 0 || threads > kMaxWorkgroupSize || launch.shared_size > agent_->model->shared_bytes) {
      report(format("no GPU can launch kernel %s with blocks of %lu threads and %u bytes of shared memory",
                    launch.kernel_name().c_str(), threads, launch.shared_size));
      return fail(kInvalidPacket);
    }
    const std::unique_ptr<Tool> tool = tool_for(launch);
    const std::optional<Failure> failure = run(launch, tool.get());
    if (!failure) return;
    if (failure->fault.kind == Fault::kUnsupported) stop(failure->message);
    if (!tool || !tool->takes(*failure)) report(failure->message);
    if (failure->fault.kind == Fault::kTrap) return fail(kException);
    halt(agent_->gpu);
    if (announce_memory_fault(agent_, failure->fault.address)) return;
    // As ROCm does when nothing handles the fault.
    std::fflush(stdout);
    std::abort();
  }

  // HIP 6's callback aborts the program.
  void fail(Status status) {
    has_failed_ = true;
    std::fflush(stdout);
    if (callback_) callback_(status, &header(), data_);
  }

  Agent *agent_;
  ErrorCallback callback_;
  void *data_;
  Mapping memory_;
  std::atomic<bool> closing_ = false;
  bool has_failed_ = false;
  std::mutex works_mutex_;
  std::map<uint64_t, check::Work *> works_;  // By the index of the packet.
  std::thread thread_;
};

extern "C" {

Status hsa_queue_create(Agent *agent, uint32_t size, uint32_t type, ErrorCallback callback, void *data,
                        uint32_t, uint32_t, QueueHeader **queue) {
  if (!agent->model || !std::has_single_bit(size)) return kInvalidArgument;
  if (type == kCooperativeQueue && !settings().has_wave_sync) return kInvalidQueueCreation;
  return answer(queue, &(new Queue(agent, size, type, callback, data))->header());
}

Status hsa_queue_destroy(QueueHeader *queue) {
  delete queue->owner;
  return kSuccess;
}

uint64_t hsa_queue_add_write_index_screlease(QueueHeader *queue, uint64_t count) {
  return queue->owner->reserve_packets(count);
}
uint64_t hsa_queue_load_write_index_relaxed(QueueHeader *queue) { return queue->write_index; }
uint64_t hsa_queue_load_read_index_relaxed(QueueHeader *queue) { return queue->read_index; }
uint64_t hsa_queue_load_read_index_scacquire(QueueHeader *queue) { return queue->read_index; }

// Priorities and masks of compute units change only how fast work is done.
Status hsa_amd_queue_set_priority(QueueHeader *, uint32_t) { return kSuccess; }
Status hsa_amd_queue_cu_set_mask(QueueHeader *, uint32_t, const uint32_t *) { return kSuccess; }

}  // extern "C"

}  // namespace emulator
