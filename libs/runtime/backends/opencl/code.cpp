// SPIR-V images, which docs/formats.md specifies, and launching their kernels. The driver compiles each at
// its first launch.
#include <algorithm>
#include <bit>
#include <cstring>

#include "abi/spirv.h"
#include "backends/opencl/platform.h"

namespace scalepy::opencl {
namespace {

using spirv::number;

class ImageReader {
 public:
  explicit ImageReader(std::string_view code) : rest_(code) {}

  uint64_t number() {
    uint64_t value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  std::string_view text() {
    const std::string_view found = take(number());
    take(-found.size() % 8);
    return found;
  }

 private:
  std::string_view take(size_t bytes) {
    require(bytes <= rest_.size(), CUDA_ERROR_INVALID_IMAGE);
    const std::string_view taken = rest_.substr(0, bytes);
    rest_.remove_prefix(bytes);
    return taken;
  }

  std::string_view rest_;
};

// A kernel as the driver has compiled it.
struct Built {
  ~Built() {
    if (failure()) return;
    if (kernel) cl::ReleaseKernel(kernel);
    if (program) cl::ReleaseProgram(program);
  }

  cl::Program program = nullptr;
  cl::Kernel kernel = nullptr;
  size_t most_threads;
  std::mutex mutex;  // held from setting its arguments until it is queued
};

struct LoadedKernel {
  uint64_t needs, dynamic_shared_start;
  std::string_view spirv;
  char *data;

  std::mutex mutex;
  std::map<uint32_t, std::shared_ptr<Built>> built;  // by the size of its stack, or 0 if it needs none
};

struct LoadedImage {
  char *data = nullptr;
  std::map<std::string_view, uint64_t> variables;
  std::map<std::string_view, LoadedKernel> kernels;
};

LoadedImage &image_of(Module module) { return *reinterpret_cast<LoadedImage *>(module); }

void check_needs(cl::Device device, const LoadedKernel &kernel, const std::string &name) {
  const std::tuple<unsigned, const char *, const char *> extensions[] = {
      {number("needs_doubles"), "cl_khr_fp64", "doubles"},
      {number("needs_wide_atomics"), "cl_khr_int64_extended_atomics", "64-bit atomic operations"},
  };
  for (const auto &[need, extension, what] : extensions) {
    if (kernel.needs & need && !cl::has_extension(device, extension))
      fail(CUDA_ERROR_NOT_SUPPORTED, name + " uses " + what + ", which this OpenCL device lacks");
  }
}

std::shared_ptr<Built> build(cl::Context context, cl::Device device, const LoadedKernel &kernel,
                             const std::string &name, uint32_t stack_bytes) {
  check_needs(device, kernel, name);
  const auto built = std::make_shared<Built>();
  cl::Status status;
  built->program = cl::CreateProgramWithIL(context, kernel.spirv.data(), kernel.spirv.size(), &status);
  if (status)
    fail(CUDA_ERROR_INVALID_IMAGE,
         "OpenCL refuses the SPIR-V of " + name + ": error " + std::to_string(status));
  if (stack_bytes) {
    cl::check(cl::SetProgramSpecializationConstant(built->program, number("stack_bytes_constant"),
                                                   sizeof stack_bytes, &stack_bytes),
              "specialise a kernel");
  }
  // A device that cannot divide as CUDA does must refuse this option.
  const char *const options = "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt";
  if ((status = cl::BuildProgram(built->program, 1, &device, options, nullptr, nullptr))) {
    fail(CUDA_ERROR_INVALID_IMAGE,
         "OpenCL cannot compile " + name + ": error " + std::to_string(status) + "\n" +
             cl::text_of(cl::GetProgramBuildInfo, built->program, device, cl::PROGRAM_BUILD_LOG));
  }
  built->kernel = cl::CreateKernel(built->program, "entry", &status);
  cl::check(status, "find a kernel");
  status = cl::GetKernelWorkGroupInfo(built->kernel, device, cl::KERNEL_WORK_GROUP_SIZE,
                                      sizeof built->most_threads, &built->most_threads, nullptr);
  cl::check(status, "describe a kernel");
  // Pointers arrive as numbers, so the driver cannot know which memory a kernel uses.
  for (const uint32_t access :
       {cl::KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, cl::KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        cl::KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}) {
    const uint32_t yes = 1;
    cl::check(cl::SetKernelExecInfo(built->kernel, access, sizeof yes, &yes), "open memory to a kernel");
  }
  return built;
}

size_t units_of(size_t amount, size_t unit) { return (amount + unit - 1) / unit; }

// A block's shared memory, in units of "room_unit". OpenCL wants some.
size_t room_of(const LoadedKernel &kernel, size_t threads, size_t dynamic_shared_bytes) {
  size_t bytes = units_of(kernel.dynamic_shared_start + dynamic_shared_bytes, 16) * 16;
  if (kernel.needs & number("needs_mailboxes")) bytes += units_of(threads, 32) * sizeof(spirv::WarpMailboxes);
  return std::max<size_t>(units_of(bytes, number("room_unit")), 1);
}

size_t most_blocks_in_group(cl::Device device, size_t threads, size_t room) {
  const size_t by_threads = threads_in_group(device) / (units_of(threads, 32) * 32);
  const size_t by_room = cl::number_of(device, cl::DEVICE_LOCAL_MEM_SIZE) / number("room_unit") / room;
  return std::clamp<size_t>(std::min(by_threads, by_room), 1, most_rows);
}

struct Shape {
  std::array<size_t, 3> local, global;
};

Shape shape_of(const LoadedKernel &kernel, const gpu::Launch &launch, size_t blocks_in_group) {
  const auto [x, y, z] = launch.block;
  Shape shape = {{x, y, z}, {launch.grid[0], launch.grid[1], launch.grid[2]}};
  auto &[local, global] = shape;
  if (kernel.needs & number("needs_rounds")) local = {x * y * z, blocks_in_group, 1};
  if (blocks_in_group > 1) global = {1, 1, 1};
  for (int axis = 0; axis < 3; axis++) global[axis] *= local[axis];
  return shape;
}

// It ends either form of the hidden argument.
LaunchInfo common_info(const gpu::Launch &launch) {
  LaunchInfo info;
  std::memcpy(&info, static_cast<const char *>(launch.arguments.back()) + launch.hidden_bytes - sizeof info,
              sizeof info);
  info.dynamic_shared_bytes = launch.dynamic_shared_bytes;
  return info;
}

std::vector<uint64_t> argument_words(const gpu::Launch &launch) {
  const auto &parameters = launch.kernel.parameters;
  std::vector<uint64_t> words(
      parameters.empty() ? 0 : (parameters.back().offset + parameters.back().size + 7) / 8);
  for (size_t index = 0; const auto [offset, size] : parameters)
    std::memcpy(reinterpret_cast<char *>(words.data()) + offset, launch.arguments[index++], size);
  return words;
}

}  // namespace

Module Platform::load(std::string &code) {
  ImageReader reader(code);
  auto image = std::make_unique<LoadedImage>();
  const uint64_t data_bytes = reader.number();
  std::string initial(reader.text());
  require(initial.size() <= data_bytes, CUDA_ERROR_INVALID_IMAGE);
  std::vector<uint64_t> pointers;
  for (uint64_t count = reader.number(); count; count--) {
    pointers.push_back(reader.number());
    require(pointers.back() < initial.size() && initial.size() - pointers.back() >= 8,
            CUDA_ERROR_INVALID_IMAGE);
  }
  for (uint64_t count = reader.number(); count; count--) {
    uint64_t &offset = image->variables[reader.text()];
    offset = reader.number();
    require(offset <= data_bytes, CUDA_ERROR_INVALID_IMAGE);
  }
  for (uint64_t count = reader.number(); count; count--) {
    LoadedKernel &kernel = image->kernels[reader.text()];
    kernel.needs = reader.number();
    kernel.dynamic_shared_start = reader.number();
    kernel.spirv = reader.text();
  }

  if (data_bytes == 0) return reinterpret_cast<Module>(image.release());
  image->data = static_cast<char *>(allocate(Memory::device, data_bytes));
  require(image->data != nullptr, CUDA_ERROR_OUT_OF_MEMORY);
  for (auto &[name, kernel] : image->kernels) kernel.data = image->data;
  for (const uint64_t place : pointers) {
    uint64_t address;
    std::memcpy(&address, &initial[place], sizeof address);
    address += uint64_t(image->data);
    std::memcpy(&initial[place], &address, sizeof address);
  }
  // The program's own streams may be held up.
  const Stream stream = create_stream(false, 0);
  const CUresult status = attempt([&] {
    fill(stream, image->data, 0, 1, data_bytes);
    if (!initial.empty()) copy(stream, {image->data, 0}, {initial.data(), 0}, initial.size(), 1);
    wait(stream);
  });
  destroy(stream);
  check(status);
  return reinterpret_cast<Module>(image.release());
}

void Platform::unload(Module module) noexcept {
  release(image_of(module).data);
  delete &image_of(module);
}

Function Platform::find_function(Module module, const std::string &symbol) {
  auto &kernels = image_of(module).kernels;
  const auto entry = kernels.find(symbol);
  return entry == kernels.end() ? nullptr : reinterpret_cast<Function>(&entry->second);
}

void *Platform::find_variable(Module module, const std::string &symbol) {
  const LoadedImage &image = image_of(module);
  const auto entry = image.variables.find(symbol);
  return entry == image.variables.end() ? nullptr : image.data + entry->second;
}

// A program may let all of these wait for each other. A GPU's hardware runs a work-group on each
// multiprocessor. A driver for CPUs may have fewer threads than it has compute units, so there the blocks
// must fit in one work-group.
int Platform::blocks_per_multiprocessor(Function function, int threads, size_t dynamic_shared_bytes) {
  if (!runs_on_host_) return 1;
  const LoadedKernel &kernel = *reinterpret_cast<LoadedKernel *>(function);
  const cl::Device device = units_[selected_].device;
  const int blocks = most_blocks_in_group(device, threads, room_of(kernel, threads, dynamic_shared_bytes));
  if (kernel.needs & number("needs_other_blocks")) return blocks;
  return blocks * cl::number_of(device, cl::DEVICE_MAX_COMPUTE_UNITS);
}

void Platform::launch(Stream stream, const gpu::Launch &launch) {
  check(failure());
  Queue &queue = queue_of(stream);
  LoadedKernel &kernel = *reinterpret_cast<LoadedKernel *>(launch.function);
  const std::string &name = launch.kernel.name;
  const LaunchInfo common = common_info(launch);
  uint32_t stack_bytes = 0;
  if (kernel.needs & number("needs_stack_bytes")) {
    std::lock_guard lock(mutex_);
    stack_bytes = (units_[queue.number].stack_bytes + 127) / 128 * 128;
  }
  std::unique_lock lock(kernel.mutex);
  if (!kernel.built[stack_bytes])
    kernel.built[stack_bytes] = build(context_, queue.device, kernel, name, stack_bytes);
  const std::shared_ptr<Built> built = kernel.built[stack_bytes];
  lock.unlock();

  const size_t threads = launch.block[0] * launch.block[1] * launch.block[2];
  const size_t room = room_of(kernel, threads, launch.dynamic_shared_bytes);
  const size_t blocks = size_t(common.grid[0]) * common.grid[1] * common.grid[2];
  const bool is_one_group = kernel.needs & number("needs_other_blocks") &&
                            blocks <= most_blocks_in_group(queue.device, threads, room);
  const size_t blocks_in_group = is_one_group ? blocks : 1;
  const size_t shared_bytes = blocks_in_group * room * number("room_unit");
  if (blocks_in_group * threads > built->most_threads ||
      shared_bytes > cl::number_of(queue.device, cl::DEVICE_LOCAL_MEM_SIZE)) {
    fail(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
         "this OpenCL device cannot run " + name + " with " + std::to_string(blocks_in_group * threads) +
             " threads and " + std::to_string(shared_bytes) + " bytes of shared memory in a work-group");
  }

  std::vector<uint64_t> words = argument_words(launch);
  std::shared_ptr<void> buffer;
  if (words.size() > number("most_argument_words")) {
    buffer = pinned_copy({reinterpret_cast<char *>(words.data()), 8 * words.size()});
    words = {uint64_t(buffer.get())};
  }
  const auto clock = kernel.needs & number("needs_clock") ? running_clock() : nullptr;
  const spirv::SpirvLaunchInfo info = {.common = common,
                                       .data = uint64_t(kernel.data),
                                       .clock = uint64_t(clock.get()),
                                       .number = ++launches_,
                                       .room = room,
                                       .blocks_in_group = blocks_in_group};
  const auto hidden = std::bit_cast<std::array<uint64_t, number("hidden_words")>>(info);
  words.insert(words.begin(), hidden.begin(), hidden.end());

  const auto run = [built, buffer, clock, words = std::move(words), shared_bytes,
                    shape = shape_of(kernel, launch, blocks_in_group)](cl::CommandQueue native) {
    std::lock_guard lock(built->mutex);
    cl::check(cl::SetKernelArg(built->kernel, 0, shared_bytes, nullptr), "give a kernel its shared memory");
    for (uint32_t index = 1; const uint64_t word : words)
      cl::check(cl::SetKernelArg(built->kernel, index++, sizeof word, &word), "give a kernel its arguments");
    cl::check(cl::EnqueueNDRangeKernel(native, built->kernel, 3, nullptr, shape.global.data(),
                                       shape.local.data(), 0, nullptr, nullptr),
              "launch a kernel");
  };
  queue.add({run, true});
}

}  // namespace scalepy::opencl
