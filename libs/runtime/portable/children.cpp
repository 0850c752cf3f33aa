#include "portable/children.h"

#include <algorithm>
#include <bit>
#include <shared_mutex>
#include <thread>
#include <utility>

#include "abi/children.h"
#include "os/process.h"
#include "portable/launch.h"
#include "portable/watched_values.h"

namespace scalepy::portable {

struct ChildQueue {
  children::Queue *on_device;
  children::Queue layout;
  Stream stream;  // in which the children run
};

namespace {

using namespace std::chrono_literals;

// On NVIDIA children end and make room while their parent runs, so a queue holds many more than the limit.
constexpr size_t least_launches = 1 << 17, argument_bytes_per_launch = 256;

constinit std::atomic<bool> is_stopped = false;
struct Running {
  std::shared_mutex mutex;  // each thread that runs children shares it
};

// It polls, so that it can give up. A copy of ordinary memory cannot, so the stream must be idle before one.
void wait_until_idle(const Stream &stream) {
  for (auto pause = 2us; !platform().is_idle(stream.native); pause = std::min(pause + pause / 2, 200us)) {
    require(!is_stopped, CUDA_ERROR_DEINITIALIZED);
    stream.context->check_health();
    std::this_thread::sleep_for(pause);
  }
}

void copy_now(const Stream &stream, void *target, const void *source, size_t bytes) {
  if (bytes == 0) return;
  queue_copy(stream.native, target, source, bytes);
  platform().wait(stream.native);
}

std::vector<int> attributes_of_all_devices() {
  std::vector<int> attributes;
  for (int ordinal = 0; ordinal < device_count(); ordinal++) {
    for (int attribute = 0; attribute < CU_DEVICE_ATTRIBUTE_MAX; attribute++)
      attributes.push_back(device_at(ordinal).attribute(CUdevice_attribute(attribute)));
  }
  return attributes;
}

std::shared_ptr<ChildQueue> make_queue(const std::shared_ptr<Context> &context, size_t launches) {
  const Device &device = context->device;
  const std::vector<int> attributes = attributes_of_all_devices();
  const size_t argument_bytes = launches * argument_bytes_per_launch;
  const size_t launch_bytes = launches * sizeof(children::Launch),
               attribute_bytes = attributes.size() * sizeof(int);
  char *const arguments = static_cast<char *>(
      allocate_at_once(argument_bytes + launch_bytes + sizeof(children::Queue) + attribute_bytes));

  const auto queue = std::make_shared<ChildQueue>();
  queue->on_device = reinterpret_cast<children::Queue *>(arguments + argument_bytes + launch_bytes);
  queue->layout = {.usage = {},
                   .depth = 0,
                   .launches = reinterpret_cast<children::Launch *>(arguments + argument_bytes),
                   .arguments = arguments,
                   .room_for_launches = launches,
                   .room_for_arguments = argument_bytes,
                   .attributes = reinterpret_cast<int *>(queue->on_device + 1),
                   .attribute_count = CU_DEVICE_ATTRIBUTE_MAX,
                   .device_count = device_count(),
                   .device = device.ordinal,
                   .hardware_shared_bytes = device.hardware_shared_bytes(),
                   .runtime_version = CUDA_VERSION};
  queue->stream.context = context;
  queue->stream.native = platform().create_stream(false, gpu::side_priority);
  copy_now(queue->stream, queue->on_device, &queue->layout, sizeof queue->layout);
  copy_now(queue->stream, queue->on_device + 1, attributes.data(), attribute_bytes);
  return queue;
}

// All that one kernel has launched, and what those launch in turn.
class Family {
 public:
  Family(std::shared_ptr<ChildQueue> queue, const LongLaunchInfo &info)
      : queue_(std::move(queue)), info_(info) {}

  // The first call starts the work, and must come after the parent has ended.
  static bool has_ended(const std::shared_ptr<Family> &family) {
    if (!std::exchange(family->has_started_, true))
      family->fail_if(attempt([&] { os::start_thread([family] { family->run(); }).detach(); }));
    return family->has_ended_;
  }

 private:
  struct Child {
    children::Launch launch;
    std::shared_ptr<std::vector<char>> arguments;  // of all its siblings
    unsigned depth;
  };

  void run() {
    const std::shared_lock running(the<Running>().mutex);
    if (is_stopped) return;
    fail_if(attempt([&] {
      queue_->stream.context->device.select();
      take_children(0);
      while (!pending_.empty()) launch_next();
      set_depth(0);
      wait_until_idle(queue_->stream);
    }));
    has_ended_ = true;
  }

  // No call is there to return the error, so it becomes the context's.
  void fail_if(CUresult error) {
    if (error == CUDA_SUCCESS || is_stopped) return;
    Context &context = *queue_->stream.context;
    if (attempt([&] { context.check_health(); }) == CUDA_SUCCESS) {
      explain("a launch that a kernel made has failed, with error " + std::to_string(error));
      context.late_failure = error;
    }
    has_ended_ = true;
  }

  void launch_next() {
    require(!is_stopped, CUDA_ERROR_DEINITIALIZED);
    const auto [launch, bytes, depth] = std::move(pending_.back());
    pending_.pop_back();
    const auto function = function_at(reinterpret_cast<CUfunction>(launch.function));
    require(launch.arguments <= bytes->size() &&
            function->parameter_bytes() <= bytes->size() - launch.arguments);
    std::vector<void *> arguments;
    for (const fatbin::Parameter &parameter : function->kernel.parameters)
      arguments.push_back(bytes->data() + launch.arguments + parameter.offset);

    LongLaunchInfo info = info_;
    std::ranges::copy(launch.grid, info.common.grid);
    std::ranges::copy(launch.block, info.common.block);
    info.common.dynamic_shared_bytes = launch.shared_bytes;
    if (function->kernel.launches_kernels) set_depth(depth);
    launch_grid(queue_->stream, *function, std::move(arguments), info, false);
    if (function->kernel.launches_kernels) take_children(depth);
  }

  void set_depth(unsigned depth) {
    if (std::exchange(depth_, depth) != depth)
      platform().fill(queue_->stream.native, &queue_->on_device->depth, depth, sizeof depth, 1);
  }

  // Those of the grid that ran last. They come before all that is pending, as that grid has not ended until
  // they have.
  void take_children(unsigned depth) {
    const Stream &stream = queue_->stream;
    const children::Queue &layout = queue_->layout;
    wait_until_idle(stream);
    stream.context->check_health();
    children::Usage usage;
    copy_now(stream, &usage, &queue_->on_device->usage, sizeof usage);
    if (usage.launches == 0 && usage.tail_launches == 0 && usage.argument_bytes == 0) return;
    if (usage.launches > layout.room_for_launches || usage.argument_bytes > layout.room_for_arguments) {
      fail(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
           "a grid has made more launches than its queue holds, which is " +
               std::to_string(layout.room_for_launches) + "; raise cudaLimitDevRuntimePendingLaunchCount");
    }

    std::vector<children::Launch> launches(usage.launches);
    const auto arguments = std::make_shared<std::vector<char>>(usage.argument_bytes);
    copy_now(stream, launches.data(), layout.launches, launches.size() * sizeof(children::Launch));
    copy_now(stream, arguments->data(), layout.arguments, arguments->size());
    platform().fill(stream.native, &queue_->on_device->usage, 0, 1, sizeof usage);

    std::ranges::stable_partition(launches, [](const children::Launch &launch) { return !launch.is_tail; });
    for (auto launch = launches.rbegin(); launch != launches.rend(); ++launch)
      pending_.push_back({*launch, arguments, launch->is_tail ? depth : depth + 1});
  }

  const std::shared_ptr<ChildQueue> queue_;
  const LongLaunchInfo info_;   // the parent's, whose services are enough for any child
  std::vector<Child> pending_;  // the next is last
  unsigned depth_ = 0;          // as the queue has it
  bool has_started_ = false;
  std::atomic<bool> has_ended_ = false;
};

}  // namespace

void describe_to_parents(const Function &function) {
  const auto variable = find_variable(function.module, function.kernel.name + "$child");
  if (!variable) return;
  children::ChildKernel record = {to_address(&function), function.parameter_bytes(), {}, {}};
  require(variable->size == sizeof record, CUDA_ERROR_INVALID_IMAGE);
  for (int attribute = 0; int &value : record.attributes)
    value = attribute_of(function, CUfunction_attribute(attribute++));
  for (int warps = 1; unsigned char &blocks : record.resident_blocks) {
    const int fewest_threads = 32 * warps++ - 31;
    blocks = blocks_per_multiprocessor(function, fewest_threads, 0);
  }
  function.module.context->write(to_pointer(variable->start), &record, sizeof record);
}

void launch_parent(Stream &stream, const Function &function, std::vector<void *> arguments,
                   LongLaunchInfo info, bool cooperative) {
  Context &context = *stream.context;
  ExtraLaunchInfo &extra = info.extra;
  extra.cache_configuration = context.cache_configuration;
  extra.stack_limit = context.limit(CU_LIMIT_STACK_SIZE);
  extra.printf_limit = context.limit(CU_LIMIT_PRINTF_FIFO_SIZE);
  extra.heap_limit = context.limit(CU_LIMIT_MALLOC_HEAP_SIZE);
  extra.pending_launch_limit = context.limit(CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT);
  require(extra.pending_launch_limit <= context.device.description.memory_bytes, CUDA_ERROR_OUT_OF_MEMORY);

  std::lock_guard lock(stream.launch_memory->parent_mutex);
  auto &queues = stream.launch_memory->child_queues;
  const size_t launches = std::max<size_t>(least_launches, std::bit_ceil(2 * extra.pending_launch_limit));
  if (queues.empty() || queues.back()->layout.room_for_launches < launches)
    queues.push_back(make_queue(stream.context, launches));
  extra.child_queue = to_address(queues.back()->on_device);

  launch_grid(stream, function, std::move(arguments), info, cooperative);
  if (!function.kernel.launches_kernels) return;
  hold_stream(stream,
              [family = std::make_shared<Family>(queues.back(), info)] { return Family::has_ended(family); });
}

void destroy(ChildQueue &queue) {
  platform().destroy(queue.stream.native);
  queue.stream.launch_memory->close();
  platform().free(gpu::Memory::device, queue.layout.arguments);
}

void stop_children() {
  is_stopped = true;
  const std::unique_lock none_running(the<Running>().mutex);
}

}  // namespace scalepy::portable
