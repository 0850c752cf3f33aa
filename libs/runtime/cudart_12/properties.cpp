// cudaDeviceProp as CUDA 12 laid it out. Ours has the same fields in another order.
#include <cstring>

#include "cudart_12/properties.h"

namespace scalepy::cudart_12 {
namespace {

struct Field {
  size_t offset, bytes, alignment;
};

#define F(name) \
  {offsetof(cudaDeviceProp, name), sizeof(cudaDeviceProp::name), alignof(decltype(cudaDeviceProp::name))}
// clang-format off
constexpr Field fields[] = {
    F(name), F(uuid), F(luid), F(luidDeviceNodeMask), F(totalGlobalMem), F(sharedMemPerBlock),
    F(regsPerBlock), F(warpSize), F(memPitch), F(maxThreadsPerBlock), F(maxThreadsDim), F(maxGridSize),
    F(clockRate), F(totalConstMem), F(major), F(minor), F(textureAlignment), F(texturePitchAlignment),
    F(deviceOverlap), F(multiProcessorCount), F(kernelExecTimeoutEnabled), F(integrated),
    F(canMapHostMemory), F(computeMode), F(maxTexture1D), F(maxTexture1DMipmap), F(maxTexture1DLinear),
    F(maxTexture2D), F(maxTexture2DMipmap), F(maxTexture2DLinear), F(maxTexture2DGather), F(maxTexture3D),
    F(maxTexture3DAlt), F(maxTextureCubemap), F(maxTexture1DLayered), F(maxTexture2DLayered),
    F(maxTextureCubemapLayered), F(maxSurface1D), F(maxSurface2D), F(maxSurface3D), F(maxSurface1DLayered),
    F(maxSurface2DLayered), F(maxSurfaceCubemap), F(maxSurfaceCubemapLayered), F(surfaceAlignment),
    F(concurrentKernels), F(ECCEnabled), F(pciBusID), F(pciDeviceID), F(pciDomainID), F(tccDriver),
    F(asyncEngineCount), F(unifiedAddressing), F(memoryClockRate), F(memoryBusWidth), F(l2CacheSize),
    F(persistingL2CacheMaxSize), F(maxThreadsPerMultiProcessor), F(streamPrioritiesSupported),
    F(globalL1CacheSupported), F(localL1CacheSupported), F(sharedMemPerMultiprocessor),
    F(regsPerMultiprocessor), F(managedMemory), F(isMultiGpuBoard), F(multiGpuBoardGroupID),
    F(hostNativeAtomicSupported), F(singleToDoublePrecisionPerfRatio), F(pageableMemoryAccess),
    F(concurrentManagedAccess), F(computePreemptionSupported), F(canUseHostPointerForRegisteredMem),
    F(cooperativeLaunch), F(cooperativeMultiDeviceLaunch), F(sharedMemPerBlockOptin),
    F(pageableMemoryAccessUsesHostPageTables), F(directManagedMemAccessFromHost),
    F(maxBlocksPerMultiProcessor), F(accessPolicyMaxWindowSize), F(reservedSharedMemPerBlock),
    F(hostRegisterSupported), F(sparseCudaArraySupported), F(hostRegisterReadOnlySupported),
    F(timelineSemaphoreInteropSupported), F(memoryPoolsSupported), F(gpuDirectRDMASupported),
    F(gpuDirectRDMAFlushWritesOptions), F(gpuDirectRDMAWritesOrdering), F(memoryPoolSupportedHandleTypes),
    F(deferredMappingCudaArraySupported), F(ipcEventSupported), F(clusterLaunch),
    F(unifiedFunctionPointers),
};
// clang-format on
#undef F

template <class Visit> void for_each_field(Visit visit) {
  size_t old_offset = 0;
  for (const Field &field : fields) {
    old_offset += -old_offset & (field.alignment - 1);
    visit(old_offset, field.offset, field.bytes);
    old_offset += field.bytes;
  }
}

}  // namespace

Properties to_old(const cudaDeviceProp &present) {
  Properties old = {};
  for_each_field([&](size_t to, size_t from, size_t bytes) {
    std::memcpy(old.data() + to, reinterpret_cast<const char *>(&present) + from, bytes);
  });
  return old;
}

cudaDeviceProp from_old(const Properties &old) {
  cudaDeviceProp present = {};
  for_each_field([&](size_t from, size_t to, size_t bytes) {
    std::memcpy(reinterpret_cast<char *>(&present) + to, old.data() + from, bytes);
  });
  return present;
}

}  // namespace scalepy::cudart_12
