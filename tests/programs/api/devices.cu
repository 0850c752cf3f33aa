// flags: -lcuda
#include <cudaProfiler.h>
#include <cuda_profiler_api.h>

#include "check.h"

void describe() {
  int count, device, value, other, major, minor;
  OK(cuInit(0));
  OK(cuDeviceGetCount(&count));
  OK(cudaGetDeviceCount(&value));
  EXPECT(count >= 1 && value == count);
  OK(cuDeviceGet(&device, 0));
  FAILS(cuDeviceGet(&value, count), CUDA_ERROR_INVALID_DEVICE);
  OK(cudaRuntimeGetVersion(&value));
  EXPECT(value == CUDART_VERSION);
  OK(cudaDriverGetVersion(&value));
  OK(cuDriverGetVersion(&other));
  EXPECT(value == other && value >= 12000);
  cudaDeviceProp properties;
  char text[256];
  CUuuid uuid;
  size_t bytes;
  CUdevprop older;
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cuDeviceGetName(text, sizeof text, device));
  EXPECT(text[0] && !strcmp(text, properties.name));
  OK(cuDeviceGetUuid(&uuid, device));
  EXPECT(!memcmp(&uuid, &properties.uuid, 16));
  OK(cuDeviceTotalMem(&bytes, device));
  EXPECT(bytes == properties.totalGlobalMem);
  OK(cuDeviceComputeCapability(&major, &minor, device));
  EXPECT(major == properties.major && minor == properties.minor);
  OK(cuDeviceGetProperties(&older, device));
  EXPECT(older.SIMDWidth == 32 && older.maxThreadsPerBlock == 1024);
  OK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device));
  EXPECT(value == 32);
  OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
  EXPECT(value == properties.multiProcessorCount);
  OK(cudaDeviceGetPCIBusId(text, sizeof text, 0));
  OK(cuDeviceGetByPCIBusId(&value, text));
  EXPECT(value == 0);
  OK(cuDeviceGetPCIBusId(text, sizeof text, 0));
  OK(cudaDeviceGetByPCIBusId(&value, text));
  EXPECT(value == 0);
  OK(cudaChooseDevice(&value, &properties));
  EXPECT(value == 0);
  const cudaChannelFormatDesc texel = cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat);
  size_t width;
  OK(cudaDeviceGetTexture1DLinearMaxWidth(&width, &texel, 0));
  OK(cuDeviceGetTexture1DLinearMaxWidth(&bytes, CU_AD_FORMAT_FLOAT, 1, device));
  EXPECT(width == bytes && width >= 1 << 27);
  OK(cudaDeviceCanAccessPeer(&value, 0, 0));
  OK(cuDeviceCanAccessPeer(&other, 0, 0));
  EXPECT(!value && !other);
  const char *name;
  OK(cuGetErrorName(CUDA_ERROR_NOT_READY, &name));
  EXPECT(!strcmp(name, "CUDA_ERROR_NOT_READY"));
  OK(cuGetErrorString(CUDA_SUCCESS, &name));
  EXPECT(!strcmp(name, cudaGetErrorString(cudaSuccess)));

  void *function = nullptr, *again = nullptr;
  OK(cuGetProcAddress("cuDeviceGetCount", &function, 12000, 0, nullptr));
  OK(reinterpret_cast<CUresult (*)(int *)>(function)(&value));
  EXPECT(value == count);
  OK(cudaGetDriverEntryPointByVersion("cuDeviceGetCount", &again, 12000, cudaEnableDefault, nullptr));
  EXPECT(again);
  OK(cudaGetDriverEntryPoint("cuDeviceGetCount", &function, cudaEnableDefault, nullptr));
  EXPECT(function == again);
}

void primary_context() {
  unsigned flags;
  int active, device = 0;
  CUcontext primary, current;
  OK(cudaSetValidDevices(&device, 1));
  OK(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
  OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT((flags & 7) == CU_CTX_SCHED_YIELD);
  OK(cudaInitDevice(0, cudaDeviceScheduleSpin, cudaInitDeviceFlagsAreValid));
  OK(cuDevicePrimaryCtxGetState(0, &flags, &active));
  EXPECT(active && (flags & 7) == 1);
  OK(cudaSetDevice(0));
  OK(cudaGetDevice(&device));
  EXPECT(device == 0);
  OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  OK(cudaGetDeviceFlags(&flags));
  EXPECT((flags & 7) == cudaDeviceScheduleBlockingSync);
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxGetCurrent(&current));
  EXPECT(current == primary);
  OK(cuDevicePrimaryCtxRelease(0));

  size_t limit;
  int least, greatest, driver_least, driver_greatest;
  OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
  OK(cuCtxGetLimit(&limit, CU_LIMIT_MALLOC_HEAP_SIZE));
  EXPECT(limit == 16 << 20);
  OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 2048));
  OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  EXPECT(limit == 2048);
  cudaFuncCache cache;
  CUfunc_cache driver_cache;
  cudaSharedMemConfig banks;
  CUsharedconfig driver_banks;
  OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  OK(cuCtxGetCacheConfig(&driver_cache));
  EXPECT(driver_cache == CU_FUNC_CACHE_PREFER_L1);
  OK(cuCtxSetCacheConfig(CU_FUNC_CACHE_PREFER_SHARED));
  OK(cudaDeviceGetCacheConfig(&cache));
  EXPECT(cache == cudaFuncCachePreferShared);
  OK(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeFourByte));
  OK(cuCtxGetSharedMemConfig(&driver_banks));
  EXPECT(driver_banks == 1);
  OK(cuCtxSetSharedMemConfig(CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE));
  OK(cudaDeviceGetSharedMemConfig(&banks));
  EXPECT(banks == 1);
  OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  OK(cuCtxGetStreamPriorityRange(&driver_least, &driver_greatest));
  EXPECT(least == 0 && greatest < 0 && least == driver_least && greatest == driver_greatest);

  int *value = upload({1});
  OK(cudaProfilerStart());
  OK(cuProfilerStart());
  append<<<1, 1>>>(value, 2);
  OK(cuProfilerStop());
  OK(cudaProfilerStop());
  OK(cudaCtxResetPersistingL2Cache());
  OK(cuCtxResetPersistingL2Cache());
  EXPECT(fetch(value, 1)[0] == 12);
  OK(cudaDeviceReset());
  FAILS(cudaFree(value), cudaErrorInvalidValue);
  FAILS(cudaPeekAtLastError(), cudaErrorInvalidValue);
  FAILS(cudaGetLastError(), cudaErrorInvalidValue);
  append<<<1, 1>>>(value = upload({3}), 4);
  EXPECT(fetch(value, 1)[0] == 34);
}

void own_contexts() {
  CUcontext first, second, current;
  unsigned long long first_id, second_id;
  unsigned number;
  int device;
  OK(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_SPIN, 0));
  OK(cuCtxGetFlags(&number));
  EXPECT((number & 7) == CU_CTX_SCHED_SPIN);
  OK(cuCtxSetFlags(CU_CTX_SCHED_YIELD));
  OK(cuCtxGetFlags(&number));
  EXPECT((number & 7) == CU_CTX_SCHED_YIELD);
  OK(cuCtxCreate(&second, nullptr, 0, 0));
  OK(cuCtxGetId(first, &first_id));
  OK(cuCtxGetId(nullptr, &second_id));
  EXPECT(first_id != second_id);
  OK(cuCtxGetApiVersion(second, &number));
  EXPECT(number >= 3020);
  OK(cuCtxPopCurrent(&current));
  EXPECT(current == second);
  OK(cuCtxPushCurrent(second));
  OK(cuCtxGetDevice(&device));
  EXPECT(device == 0);
  OK(cuCtxAttach(&current, 0));
  EXPECT(current == second);
  OK(cuCtxDetach(current));
  int *value = upload({5});
  CUevent event;
  append<<<1, 1>>>(value, 6);
  OK(cuEventCreate(&event, CU_EVENT_DISABLE_TIMING));
  OK(cuCtxRecordEvent(second, event));
  OK(cuCtxWaitEvent(first, event));
  OK(cuCtxSynchronize());
  OK(cuEventQuery(event));
  OK(cuCtxSetCurrent(first));
  int *copy = upload({0, 0});
  OK(cuMemcpyPeer(address(copy), first, address(value), second, 4));
  OK(cuMemcpyPeerAsync(address(copy + 1), first, address(value), second, 4, nullptr));
  EXPECT(fetch(copy, 2) == Ints{56, 56});
  OK(cuCtxDestroy(second));
  OK(cuCtxDestroy(first));
  OK(cuDevicePrimaryCtxReset(0));
  OK(cuDevicePrimaryCtxGetState(0, &number, &device));
  EXPECT(!device);
}

// With one GPU, there is no peer to reach.
void peers() {
  int count, can, driver_can;
  OK(cudaGetDeviceCount(&count));
  OK(cudaSetDevice(count - 1));
  int *far = upload({7});
  CUcontext far_context;
  OK(cuCtxGetCurrent(&far_context));
  OK(cudaSetDevice(0));
  int *near = upload({0, 0});
  OK(cudaMemcpyPeer(near, 0, far, count - 1, 4));
  OK(cudaMemcpyPeerAsync(near + 1, 0, far, count - 1, 4));
  EXPECT(fetch(near, 2) == Ints{7, 7});
  if (count == 1) {
    FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorPeerAccessUnsupported);
    return;
  }
  OK(cudaDeviceGetP2PAttribute(&can, cudaDevP2PAttrAccessSupported, 0, count - 1));
  OK(cuDeviceGetP2PAttribute(&driver_can, CU_DEVICE_P2P_ATTRIBUTE_ACCESS_SUPPORTED, 0, count - 1));
  EXPECT(can == driver_can);
  if (!can) return;
  OK(cudaDeviceEnablePeerAccess(count - 1, 0));
  FAILS(cuCtxEnablePeerAccess(far_context, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  append<<<1, 1>>>(far, 8);
  EXPECT(fetch(far, 1)[0] == 78);
  OK(cuCtxDisablePeerAccess(far_context));
  FAILS(cudaDeviceDisablePeerAccess(count - 1), cudaErrorPeerAccessNotEnabled);
}

int main() {
  describe();
  primary_context();
  own_contexts();
  peers();
  puts("done");
}
