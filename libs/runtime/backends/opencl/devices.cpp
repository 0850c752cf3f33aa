// Which devices can run our code, and which of them a program gets.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <future>
#include <sstream>

#include "abi/spirv.h"
#include "backends/opencl/open.h"
#include "backends/opencl/platform.h"
#include "interface/backend.h"
#include "interface/handles.h"
#include "os/faults.h"
#include "os/process.h"
#include "os/teardown.h"

namespace scalepy::opencl {
namespace {

constexpr size_t default_stack_bytes = 4 << 10, most_stack_bytes = 128 << 10;
// A GPU's compute units may be the parts of one multiprocessor, as on Intel's, which have up to this many.
constexpr int most_units_per_multiprocessor = 16;
constexpr int most_mailbox_bytes = 1024 / 32 * sizeof(spirv::WarpMailboxes);

struct Candidate {
  cl::Driver driver;
  cl::Device device;
  std::string name;
  bool is_gpu;
  std::string lacks;  // empty if it is usable
};

// By default, PoCL's compiler for CPUs repeats a load after a barrier rather than keep its value, and can
// lose branches that the first thread does not take. Its other method has neither fault. Only the environment
// chooses that, and it is read whenever a kernel is compiled.
bool choose_sound_method(cl::Driver driver) {
  if (cl::text_of(cl::GetPlatformInfo, driver, cl::PLATFORM_ICD_SUFFIX_KHR) != "POCL") return true;
  [[maybe_unused]] static const auto *const for_good =
      new os::DefaultSettings({"POCL_WORK_GROUP_METHOD=cbs"});
  return os::setting("POCL_WORK_GROUP_METHOD") == "cbs";
}

std::string what_it_lacks(cl::Device device, bool is_sound) {
  const std::string languages = cl::text_of(cl::GetDeviceInfo, device, cl::DEVICE_IL_VERSION);
  const std::pair<bool, const char *> needs[] = {
      {languages.find("SPIR-V_1.2") != std::string::npos, "SPIR-V 1.2"},
      {cl::number_of(device, cl::DEVICE_ADDRESS_BITS) == 64, "64-bit addresses"},
      {cl::number_of(device, cl::DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), "generic pointers"},
      {cl::has_extension(device, "cl_intel_unified_shared_memory"), "cl_intel_unified_shared_memory"},
      {cl::number_of(device, cl::DEVICE_SINGLE_FP_CONFIG) & cl::FP_DENORM, "denormal floats"},
      {is_sound, "barriers that work (unset POCL_WORK_GROUP_METHOD)"},
  };
  std::string lacks;
  for (const auto &[is_met, need] : needs) {
    if (!is_met) lacks += (lacks.empty() ? "" : ", ") + std::string(need);
  }
  return lacks;
}

// GPUs come first.
std::vector<Candidate> list_candidates() {
  std::vector<Candidate> all;
  for (const cl::Driver driver : cl::drivers()) {
    const std::string maker = cl::text_of(cl::GetPlatformInfo, driver, cl::PLATFORM_NAME);
    const bool is_sound = choose_sound_method(driver);
    for (const cl::Device device : cl::devices_of(driver)) {
      all.push_back({driver, device,
                     cl::text_of(cl::GetDeviceInfo, device, cl::DEVICE_NAME) + " (" + maker + ")",
                     (cl::number_of(device, cl::DEVICE_TYPE) & cl::DEVICE_TYPE_GPU) != 0,
                     what_it_lacks(device, is_sound)});
    }
  }
  std::ranges::stable_partition(all, &Candidate::is_gpu);
  return all;
}

// What `scalepy doctor` shows, in lines that scalepy/tools/probe.py reads.
void print_candidates(const std::vector<Candidate> &all) {
  for (const Candidate &each : all) {
    const char *const doubles = cl::has_extension(each.device, "cl_khr_fp64") ? "" : "doubles";
    std::printf("device\t%s\t%s\t%s\t%s\n", each.is_gpu ? "GPU" : "CPU", each.name.c_str(),
                each.lacks.c_str(), doubles);
  }
  std::fflush(stdout);
}

// The first usable device and its like. They have one driver, since memory belongs to that.
std::vector<Candidate> choose_candidates(const std::vector<Candidate> &all) {
  const std::string wanted(os::setting("SCALEPY_OPENCL_DEVICE"));
  const bool takes_any = os::setting("SCALEPY_BACKEND") == "opencl";
  std::vector<Candidate> chosen;
  std::string reasons;
  for (const Candidate &each : all) {
    std::string reason;
    if (!strcasestr(each.name.c_str(), wanted.c_str())) {
      reason = "is not named '" + wanted + "'";
    } else if (!each.lacks.empty()) {
      reason = "lacks " + each.lacks;
    } else if (!each.is_gpu && !takes_any) {
      reason = "is no GPU, and is used only with SCALEPY_BACKEND=opencl";
    } else if (chosen.empty() || (chosen[0].driver == each.driver && chosen[0].is_gpu == each.is_gpu)) {
      chosen.push_back(each);
    }
    reasons += (reasons.empty() ? "" : "; ") + each.name + " " + reason;
  }
  if (all.empty()) {
    throw Unavailable{
        "no driver lists a device; if one is installed, OCL_ICD_DEBUG=2 tells why it did not load"};
  }
  if (chosen.empty()) throw Unavailable{reasons};
  return chosen;
}

// As on NVIDIA, the list ends at its first entry that is no device's number.
std::vector<Candidate> visible_among(const std::vector<Candidate> &all) {
  const char *const list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (!list) return all;
  std::vector<Candidate> visible;
  std::istringstream entries(list);
  for (size_t number; entries >> number && number < all.size(); entries.ignore())
    visible.push_back(all[number]);
  if (visible.empty()) throw Unavailable{"CUDA_VISIBLE_DEVICES hides its devices"};
  return visible;
}

gpu::Description description_of(const Candidate &candidate, int number) {
  const auto figure = [&](uint32_t property) {
    return int(std::min<uint64_t>(cl::number_of(candidate.device, property), INT_MAX));
  };
  const int threads = std::min(figure(cl::DEVICE_MAX_WORK_GROUP_SIZE), 1024);
  // A CPU is one multiprocessor, since only the blocks of one work-group are sure to run at once.
  const int units = figure(cl::DEVICE_MAX_COMPUTE_UNITS);
  const int multiprocessors = candidate.is_gpu ? std::max(units / most_units_per_multiprocessor, 1) : 1;
  const int resident_blocks = candidate.is_gpu ? 1 : most_rows * units;
  const int resident_threads = candidate.is_gpu ? threads : threads_in_group(candidate.device) * units;
  // A kernel may need its mailboxes too.
  const int shared_bytes = (figure(cl::DEVICE_LOCAL_MEM_SIZE) - most_mailbox_bytes) / 1024 * 1024;
  CUuuid uuid = {};
  const size_t identity[] = {std::hash<std::string>()(candidate.name), size_t(number)};
  std::memcpy(&uuid, identity, sizeof uuid);
  return {
      .name = candidate.name,
      .uuid = uuid,
      .memory_bytes = cl::number_of(candidate.device, cl::DEVICE_GLOBAL_MEM_SIZE),
      .timer_kilohertz = 1'000'000,
      .greatest_priority = -1,  // a hint, which we have no use for
      .image_kind = fatbin::Kind::spirv,
      .targets = {"spirv"},
      .attributes =
          {
              {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, threads},
              {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, resident_threads},
              {CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, resident_blocks},
              {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, multiprocessors},
              {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, shared_bytes},
              {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, shared_bytes},
              {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 65536},
              {CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 65536},
              {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1'000'000},  // clock() counts nanoseconds
              {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, figure(cl::DEVICE_GLOBAL_MEM_CACHE_SIZE)},
              {CU_DEVICE_ATTRIBUTE_INTEGRATED, figure(cl::DEVICE_HOST_UNIFIED_MEMORY)},
              {CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, number},
              {CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO, 2},
              {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED,
               figure(cl::DEVICE_TYPE) & cl::DEVICE_TYPE_CPU ? 1 : 0},
          },
      .most_threads_along_x = INT_MAX,
      .migrates_managed_memory = false,
      .launches_whole_grids = false,
  };
}

void report_bad_address(const void *address) {
  char reason[100];
  std::snprintf(reason, sizeof reason, "a kernel accessed the illegal address %#zx", size_t(address));
  give_up(CUDA_ERROR_ILLEGAL_ADDRESS, reason);
}

}  // namespace

gpu::Platform &open() { return the<Platform>(); }

// A driver for CPUs starts its threads here, and they must be device threads.
Platform::Platform() {
  std::packaged_task<void()> task([this] { start(); });
  os::start_device_thread([&] { task(); }).join();
  task.get_future().get();
  if (runs_on_host_) os::catch_device_faults(report_bad_address);
}

void Platform::start() {
  vendor = "OpenCL";
  folder = cl::load();
  const std::vector<Candidate> all = list_candidates();
  if (os::setting("SCALEPY_OPENCL_LIST") == "1") print_candidates(all);
  const std::vector<Candidate> chosen = visible_among(choose_candidates(all));
  cl::use_driver(chosen[0].driver);
  runs_on_host_ = cl::number_of(chosen[0].device, cl::DEVICE_TYPE) & cl::DEVICE_TYPE_CPU;
  std::vector<cl::Device> handles;
  for (const Candidate &each : chosen) handles.push_back(each.device);
  cl::Status status;
  context_ = cl::CreateContext(nullptr, handles.size(), handles.data(), nullptr, nullptr, &status);
  if (status) throw Unavailable{chosen[0].name + " does not start: error " + std::to_string(status)};
  for (int number = 0; const Candidate &each : chosen) {
    devices.push_back(description_of(each, number));
    units_.push_back({each.device, Queue::open(context_, each.device, number++, true), default_stack_bytes});
  }
}

bool Platform::set_stack_size(size_t bytes) {
  if (bytes > most_stack_bytes) return false;
  std::lock_guard lock(mutex_);
  units_[selected_].stack_bytes = std::max(bytes, default_stack_bytes);
  return true;
}

// Intel's driver would wait for a kernel that has faulted, or that never ends.
void Platform::prepare_for_exit() {
  if (!Queue::stop_all()) os::abandon_teardown_of(reinterpret_cast<void *>(cl::HostMemAlloc));
}

}  // namespace scalepy::opencl
