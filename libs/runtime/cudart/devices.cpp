// Choosing a device, and the primary context that stands behind it.
#include <optional>

#include "cudart/functions.h"
#include "cudart/registry.h"

namespace scalepy::cudart {
namespace {

struct PrimaryContexts {
  std::mutex mutex;
  std::unordered_map<int, CUcontext> of_device;
};

constinit int devices_found = 0;  // once, so that a forked child learns it too, as from NVIDIA's runtime
constinit thread_local int chosen_device = 0;
// The value of Core::contexts_destroyed when this thread last saw that its context was alive.
constinit thread_local unsigned contexts_destroyed_seen = 0;

void check_device(int device) {
  CUdevice handle;
  check(driver().DeviceGet(&handle, device));
}

std::optional<int> device_of_primary(CUcontext context) {
  auto &[mutex, of_device] = the<PrimaryContexts>();
  std::lock_guard lock(mutex);
  for (const auto &[device, primary] : of_device) {
    if (primary == context) return device;
  }
  return std::nullopt;
}

void set_flags_of(int device, unsigned flags) {
  require(flags <= cudaDeviceMask);
  check(driver().DevicePrimaryCtxSetFlags(device, flags & ~cudaDeviceMapHost));
}

}  // namespace

void start_driver() {
  static const CUresult status = driver().Init(0) ?: driver().DeviceGetCount(&devices_found);
  check(status);
}

CUcontext current_context() {
  CUcontext context;
  check(driver().CtxGetCurrent(&context));
  return context;
}

CUcontext primary_context(int device) {
  unsigned flags;
  int active;
  check_device(device);
  auto &[mutex, of_device] = the<PrimaryContexts>();
  std::lock_guard lock(mutex);
  check(driver().DevicePrimaryCtxGetState(device, &flags, &active));
  CUcontext &context = of_device[device];
  if (!context || !active) check(driver().DevicePrimaryCtxRetain(&context, device));
  return context;
}

void need_context() {
  start_driver();
  CUcontext context;
  const CUresult status = driver().CtxGetCurrent(&context);
  if (status == CUDA_ERROR_DEINITIALIZED) return;  // the call itself says whether it may still be made
  check(status);
  const unsigned destroyed = core().contexts_destroyed;
  if (context && destroyed == contexts_destroyed_seen) return load_if_eager();
  if (const auto device = context ? device_of_primary(context) : chosen_device) SetDevice(*device);
  contexts_destroyed_seen = destroyed;
}

void DriverGetVersion(int *version) {
  if (driver().DriverGetVersion(&given(version)) != CUDA_SUCCESS) *version = 0;
}

void RuntimeGetVersion(int *version) { given(version) = CUDART_VERSION; }

void GetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                         cudaDriverEntryPointQueryResult *found) {
  GetDriverEntryPointByVersion(symbol, function, CUDART_VERSION, flags, found);
}

void GetDriverEntryPointByVersion(const char *symbol, void **function, unsigned version,
                                  unsigned long long flags, cudaDriverEntryPointQueryResult *found) {
  if (flags == cudaEnableDefault && per_thread_default_stream) flags = cudaEnablePerThreadDefaultStream;
  call(driver().GetProcAddress, symbol, function, version, flags, found);
}

void GetDeviceCount(int *count) {
  given(count) = 0;
  start_driver();
  *count = devices_found;
}

void GetDevice(int *device) {
  const CUresult status = driver().CtxGetDevice(&given(device));
  require(status != CUDA_ERROR_NOT_INITIALIZED, status);
  if (status != CUDA_SUCCESS) *device = chosen_device;
}

void SetDevice(int device) {
  check(driver().CtxSetCurrent(primary_context(device)));
  chosen_device = device;
  load_if_eager();
}

void InitDevice(int device, unsigned device_flags, unsigned flags) {
  check_device(device);
  require(flags <= cudaInitDeviceFlagsAreValid);
  if (flags) set_flags_of(device, device_flags);
  primary_context(device);
}

void SetValidDevices(int *devices, int count) {
  require(count >= 0 && (devices || count == 0));
  for (int index = 0; index < count; ++index) check_device(devices[index]);
  if (!current_context()) chosen_device = count ? devices[0] : 0;
}

void GetDeviceFlags(unsigned *flags) {
  int device, active;
  GetDevice(&device);
  if (driver().CtxGetFlags(&given(flags)) != CUDA_SUCCESS)
    check(driver().DevicePrimaryCtxGetState(device, flags, &active));
  *flags |= cudaDeviceMapHost;
}

void SetDeviceFlags(unsigned flags) {
  int device;
  GetDevice(&device);
  set_flags_of(device, flags);
}

void DeviceReset() {
  GetDevice(&chosen_device);
  check(driver().DevicePrimaryCtxReset(chosen_device));
}

void ThreadExit() { DeviceReset(); }

void DeviceEnablePeerAccess(int peer, unsigned flags) {
  require(primary_context(peer) != current_context(), cudaErrorPeerAccessUnsupported);
  check(driver().CtxEnablePeerAccess(primary_context(peer), flags));
}

void DeviceDisablePeerAccess(int peer) { check(driver().CtxDisablePeerAccess(primary_context(peer))); }

}  // namespace scalepy::cudart
