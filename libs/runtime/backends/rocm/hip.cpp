#include "backends/rocm/hip.h"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "backends/rocm/discovery.h"
#include "backends/rocm/hsa.h"
#include "interface/backend.h"
#include "interface/program_code.h"
#include "os/loaded_files.h"
#include "os/process.h"
#include "os/system.h"

namespace scalepy::hip {
namespace {

constexpr Translation error_codes[] = {
    {CUDA_ERROR_INVALID_VALUE, hipErrorInvalidValue},
    {CUDA_ERROR_INVALID_VALUE, hipErrorInvalidConfiguration},
    {CUDA_ERROR_INVALID_VALUE, hipErrorInvalidPitchValue},
    {CUDA_ERROR_INVALID_VALUE, hipErrorInvalidDevicePointer},
    {CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory},
    {CUDA_ERROR_NO_DEVICE, hipErrorNoDevice},
    {CUDA_ERROR_INVALID_DEVICE, hipErrorInvalidDevice},
    {CUDA_ERROR_INVALID_IMAGE, hipErrorInvalidImage},
    {CUDA_ERROR_INVALID_IMAGE, hipErrorInvalidKernelFile},
    {CUDA_ERROR_NO_BINARY_FOR_GPU, hipErrorNoBinaryForGpu},
    {CUDA_ERROR_SHARED_OBJECT_INIT_FAILED, hipErrorSharedObjectInitFailed},
    {CUDA_ERROR_INVALID_HANDLE, hipErrorInvalidHandle},
    {CUDA_ERROR_ILLEGAL_STATE, hipErrorIllegalState},
    {CUDA_ERROR_NOT_FOUND, hipErrorNotFound},
    {CUDA_ERROR_NOT_READY, hipErrorNotReady},
    {CUDA_ERROR_ILLEGAL_ADDRESS, hipErrorIllegalAddress},
    {CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, hipErrorLaunchOutOfResources},
    {CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, hipErrorHostMemoryAlreadyRegistered},
    {CUDA_ERROR_LAUNCH_FAILED, hipErrorLaunchFailure},
    {CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, hipErrorCooperativeLaunchTooLarge},
    {CUDA_ERROR_NOT_SUPPORTED, hipErrorNotSupported},
};

constexpr int oldest_major = 6;

// ROCm reads these when it starts.
std::vector<const char *> settings() {
  // Streams that share a hardware queue run one after the other, and HIP would make only four. NVIDIA runs
  // 128 kernels at once; two more queues serve the legacy stream and our own copies. Each is made when
  // needed.
  std::vector<const char *> entries = {"GPU_MAX_HW_QUEUES=130"};
  // A kernel with no known bound on its stack gets 4 KiB for each thread that the GPU can hold: 384 MiB on an
  // RX 7900 XTX. ROCm would keep only 140 MiB between launches, and allocate more anew for each. It sets this
  // much aside, so other programs leave it alone.
  if (std::ranges::any_of(noted_images(), &fatbin::Summary::has_stack_variants))
    entries.push_back("HSA_SCRATCH_SINGLE_LIMIT=536870912");
  return entries;
}

template <class Pointer> void find(void *library, const char *symbol, Pointer &function) {
  if (find_symbol(library, symbol, function)) return;
  throw Unavailable{"the HIP library in " + folder_of(library) + " lacks " + symbol + ": install ROCm 6 or 7",
                    CUDA_ERROR_SYSTEM_DRIVER_MISMATCH};
}

// A preloaded library comes first, as it does for HIP.
template <class Pointer> void find_in_hsa(void *library, const char *symbol, Pointer &function) {
  if (!find_symbol(nullptr, symbol, function)) find_symbol(library, symbol, function);
}

int private_rand() {
  unsigned value = 0;
  return getrandom(&value, sizeof value, 0) < 0 ? getpid() : value & RAND_MAX;
}

void private_srand(unsigned) {}

// ROCm's code object manager, and the LLVM in it, call srand() and rand(), which would change the program's
// own sequence.
void keep_random_numbers_apart() {
  for (const char *library : {"libamd_comgr", "libLLVM"}) {
    os::redirect_import(library, "rand", reinterpret_cast<void *>(private_rand));
    os::redirect_import(library, "srand", reinterpret_cast<void *>(private_srand));
  }
}

pid_t another_process() { return 0; }

}  // namespace

std::string start() {
  const os::DefaultSettings while_hip_starts(settings());
  void *library = rocm::open_hip_library();
  int count;
  find(library, "hipRuntimeGetVersion", RuntimeGetVersion);
  if (RuntimeGetVersion(&version) != hipSuccess) throw Unavailable{rocm::why_no_gpu()};
  if (const int major = version / 10'000'000; major < oldest_major) {
    throw Unavailable{folder_of(library) + " has ROCm " + std::to_string(major) + ": install ROCm 6 or later",
                      CUDA_ERROR_SYSTEM_DRIVER_MISMATCH};
  }
#define HIP(name, parameters) find(library, "hip" #name, name);
#include "backends/rocm/hip_functions.def"
#undef HIP
  if (Init(0) != hipSuccess || GetDeviceCount(&count) != hipSuccess || count == 0)
    throw Unavailable{rocm::why_no_gpu()};
  find_in_hsa(library, "hsa_amd_register_system_event_handler", hsa::register_system_event_handler);
  find_in_hsa(library, "hsa_amd_pointer_info", hsa::pointer_info);
  find_in_hsa(library, "hsa_amd_vmem_set_access", hsa::vmem_set_access);
  keep_random_numbers_apart();
  return folder_of(library);
}

// The handler does nothing in a forked child, which it knows by the process's number.
void skip_teardown() {
  os::redirect_import("libamdhip64", "getpid", reinterpret_cast<void *>(another_process));
}

int cuda_error(Status status) {
  for (const auto &[cuda, hip] : error_codes) {
    if (hip == status) return cuda;
  }
  explain("HIP failed with error " + std::to_string(status));
  return CUDA_ERROR_UNKNOWN;
}

int translate(int value, std::initializer_list<Translation> table) {
  for (const auto &[cuda, hip] : table) {
    if (cuda == value) return hip;
  }
  fail(CUDA_ERROR_INVALID_VALUE);
}

int translate_flags(unsigned flags, std::initializer_list<Translation> table) {
  int result = 0;
  for (; flags != 0; flags &= flags - 1) result |= translate(flags & -flags, table);
  return result;
}

}  // namespace scalepy::hip
