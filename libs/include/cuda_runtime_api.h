/* The C functions of the runtime API. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

/* Build systems read this line as text. */
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION

#include "builtin_types.h"
#include "scalepy/api/runtime_symbols.h"

__SCALEPY_BEGIN_C

/* Errors and versions */
const char *cudaGetErrorName(cudaError_t error);
const char *cudaGetErrorString(cudaError_t error);
cudaError_t cudaGetLastError(void);
cudaError_t cudaPeekAtLastError(void);
cudaError_t cudaDriverGetVersion(int *driver_version);
cudaError_t cudaRuntimeGetVersion(int *runtime_version);
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *driver_status __SCALEPY_DEFAULT(0));
cudaError_t cudaGetDriverEntryPointByVersion(
    const char *symbol, void **function, unsigned cuda_version, unsigned long long flags,
    cudaDriverEntryPointQueryResult *driver_status __SCALEPY_DEFAULT(0));

/* Devices */
cudaError_t cudaGetDeviceCount(int *count);
cudaError_t cudaGetDevice(int *device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *properties);
cudaError_t cudaSetValidDevices(int *device_list, int length);
cudaError_t cudaGetDeviceFlags(unsigned *flags);
cudaError_t cudaSetDeviceFlags(unsigned flags);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device);
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceGetPCIBusId(char *pci_bus_id, int length, int device);
cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pci_bus_id);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *most_width_in_elements,
                                                 const cudaChannelFormatDesc *format_description, int device);
cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *cache_configuration);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache cache_configuration);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *configuration);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig configuration);
cudaError_t cudaDeviceGetStreamPriorityRange(int *least_priority, int *greatest_priority);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaCtxResetPersistingL2Cache(void);
cudaError_t cudaDeviceCanAccessPeer(int *can_access_peer, int device, int peer_device);
cudaError_t cudaDeviceEnablePeerAccess(int peer_device, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer_device);
cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attribute, int source_device,
                                      int target_device);
cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(cudaFlushGPUDirectRDMAWritesTarget target,
                                               cudaFlushGPUDirectRDMAWritesScope scope);
cudaError_t cudaDeviceGetHostAtomicCapabilities(unsigned *capabilities, const cudaAtomicOperation *operations,
                                                unsigned count, int device);
cudaError_t cudaDeviceGetP2PAtomicCapabilities(unsigned *capabilities, const cudaAtomicOperation *operations,
                                               unsigned count, int source, int target);

/* Older names of the above, which CUDA 13 removed */
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadGetLimit(size_t *value, cudaLimit limit);
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *configuration);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache configuration);

/* Other functions that CUDA 13 removed */
cudaError_t cudaSetDoubleForDevice(double *value);
cudaError_t cudaSetDoubleForHost(double *value);
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams *launches, unsigned count,
                                                   unsigned flags __SCALEPY_DEFAULT(0));

/* Allocation */
cudaError_t cudaMalloc(void **address, size_t size);
cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height);
cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched_device_address, cudaExtent extent);
cudaError_t cudaMallocManaged(void **address, size_t size,
                              unsigned flags __SCALEPY_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaFree(void *address);
cudaError_t cudaMallocHost(void **address, size_t size);
cudaError_t cudaHostAlloc(void **host, size_t size, unsigned flags);
cudaError_t cudaFreeHost(void *address);
cudaError_t cudaHostRegister(void *address, size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void *address);
cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags);
cudaError_t cudaHostGetFlags(unsigned *flags, void *host);
cudaError_t cudaMemGetInfo(size_t *free, size_t *total);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *address);
cudaError_t cudaGetSymbolAddress(void **address, const void *symbol);
cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol);

/* Managed memory */
cudaError_t cudaMemAdvise(const void *address, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location);
cudaError_t cudaMemPrefetchAsync(const void *address, size_t count, cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemPrefetchBatchAsync(void **addresses, size_t *sizes, size_t count,
                                      cudaMemLocation *prefetch_locations, size_t *prefetch_loc_indices,
                                      size_t prefetch_locations_count, unsigned long long flags,
                                      cudaStream_t stream);
cudaError_t cudaMemDiscardBatchAsync(void **addresses, size_t *sizes, size_t count, unsigned long long flags,
                                     cudaStream_t stream);
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void **addresses, size_t *sizes, size_t count,
                                                cudaMemLocation *prefetch_locations,
                                                size_t *prefetch_loc_indices, size_t prefetch_locations_count,
                                                unsigned long long flags, cudaStream_t stream);
cudaError_t cudaMemRangeGetAttribute(void *data, size_t data_size, cudaMemRangeAttribute attribute,
                                     const void *address, size_t count);
cudaError_t cudaMemRangeGetAttributes(void **data, size_t *data_sizes, cudaMemRangeAttribute *attributes,
                                      size_t attributes_count, const void *address, size_t count);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *address, size_t length __SCALEPY_DEFAULT(0),
                                     unsigned flags __SCALEPY_DEFAULT(cudaMemAttachSingle));

/* Stream-ordered allocation */
cudaError_t cudaMallocAsync(void **address, size_t size, cudaStream_t stream);
cudaError_t cudaMallocFromPoolAsync(void **address, size_t size, cudaMemPool_t pool, cudaStream_t stream);
cudaError_t cudaFreeAsync(void *address, cudaStream_t stream);
cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *pool_properties);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t least_bytes_to_keep);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool, cudaMemLocation *location);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *description_list, size_t count);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device);
cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool);
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, cudaMemLocation *location,
                                     cudaMemAllocationType type);
cudaError_t cudaMemGetMemPool(cudaMemPool_t *pool, cudaMemLocation *location, cudaMemAllocationType type);
cudaError_t cudaMemSetMemPool(cudaMemLocation *location, cudaMemAllocationType type, cudaMemPool_t pool);

/* Sharing with other processes */
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *address);
cudaError_t cudaIpcOpenMemHandle(void **address, cudaIpcMemHandle_t handle, unsigned flags);
cudaError_t cudaIpcCloseMemHandle(void *address);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t *handle, cudaEvent_t event);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t *event, cudaIpcEventHandle_t handle);
cudaError_t cudaMemPoolExportToShareableHandle(void *shared, cudaMemPool_t pool,
                                               cudaMemAllocationHandleType type, unsigned flags);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *shared,
                                                 cudaMemAllocationHandleType type, unsigned flags);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData *data, void *address);
cudaError_t cudaMemPoolImportPointer(void **address, cudaMemPool_t pool, cudaMemPoolPtrExportData *data);

/* Copies */
cudaError_t cudaMemcpy(void *target, const void *source, size_t count, cudaMemcpyKind kind);
cudaError_t cudaMemcpyAsync(void *target, const void *source, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyPeer(void *target, int target_device, const void *source, int source_device,
                           size_t count);
cudaError_t cudaMemcpyPeerAsync(void *target, int target_device, const void *source, int source_device,
                                size_t count, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *source, size_t count,
                               size_t offset __SCALEPY_DEFAULT(0),
                               cudaMemcpyKind kind __SCALEPY_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *source, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyFromSymbol(void *target, const void *symbol, size_t count,
                                 size_t offset __SCALEPY_DEFAULT(0),
                                 cudaMemcpyKind kind __SCALEPY_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void *target, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpy2D(void *target, size_t target_pitch, const void *source, size_t source_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DAsync(void *target, size_t target_pitch, const void *source, size_t source_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *copy);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *copy,
                                  cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyBatchAsync(void *const *targets, const void *const *sources, const size_t *sizes,
                                 size_t count, cudaMemcpyAttributes *attributes, size_t *attributes_indices,
                                 size_t attributes_count, cudaStream_t stream);
cudaError_t cudaMemcpy3DBatchAsync(size_t operations_count, cudaMemcpy3DBatchOp *operation_list,
                                   unsigned long long flags, cudaStream_t stream);
cudaError_t cudaMemcpy2DToArray(cudaArray_t target, size_t x_bytes, size_t y, const void *source,
                                size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t target, size_t x_bytes, size_t y, const void *source,
                                     size_t source_pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpy2DFromArray(void *target, size_t target_pitch, cudaArray_const_t source, size_t x_bytes,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void *target, size_t target_pitch, cudaArray_const_t source,
                                       size_t x_bytes, size_t y, size_t width, size_t height,
                                       cudaMemcpyKind kind, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t target, size_t target_x_bytes, size_t target_y,
                                     cudaArray_const_t source, size_t source_x_bytes, size_t source_y,
                                     size_t width, size_t height,
                                     cudaMemcpyKind kind __SCALEPY_DEFAULT(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpyToArray(cudaArray_t target, size_t x_bytes, size_t y, const void *source, size_t count,
                              cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t target, size_t x_bytes, size_t y, const void *source,
                                   size_t count, cudaMemcpyKind kind,
                                   cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyFromArray(void *target, cudaArray_const_t source, size_t x_bytes, size_t y,
                                size_t count, cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArrayAsync(void *target, cudaArray_const_t source, size_t x_bytes, size_t y,
                                     size_t count, cudaMemcpyKind kind,
                                     cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemcpyArrayToArray(cudaArray_t target, size_t target_x_bytes, size_t target_y,
                                   cudaArray_const_t source, size_t source_x_bytes, size_t source_y,
                                   size_t count,
                                   cudaMemcpyKind kind __SCALEPY_DEFAULT(cudaMemcpyDeviceToDevice));

/* Fills */
cudaError_t cudaMemset(void *address, int value, size_t count);
cudaError_t cudaMemsetAsync(void *address, int value, size_t count, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemset2D(void *address, size_t pitch, int value, size_t width, size_t height);
cudaError_t cudaMemset2DAsync(void *address, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaMemset3D(cudaPitchedPtr pitched_device_address, int value, cudaExtent extent);
cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitched_device_address, int value, cudaExtent extent,
                              cudaStream_t stream __SCALEPY_DEFAULT(0));

/* Arrays */
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind);
cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *description, size_t width,
                            size_t height __SCALEPY_DEFAULT(0), unsigned flags __SCALEPY_DEFAULT(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *description, cudaExtent extent,
                              unsigned flags __SCALEPY_DEFAULT(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *description, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *description, cudaArray_const_t array);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap, const cudaChannelFormatDesc *description,
                                     cudaExtent extent, unsigned levels_count,
                                     unsigned flags __SCALEPY_DEFAULT(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmapped_array,
                                       unsigned level);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);
cudaError_t cudaArrayGetPlane(cudaArray_t *plane, cudaArray_t array, unsigned index);
cudaError_t cudaArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements, cudaArray_t array,
                                           int device);
cudaError_t cudaMipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements *requirements,
                                                    cudaMipmappedArray_t mipmap, int device);
cudaError_t cudaArrayGetSparseProperties(cudaArraySparseProperties *properties, cudaArray_t array);
cudaError_t cudaMipmappedArrayGetSparseProperties(cudaArraySparseProperties *properties,
                                                  cudaMipmappedArray_t mipmap);

/* Texture and surface objects */
cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture,
                                    const cudaResourceDesc *resource_description,
                                    const cudaTextureDesc *texture_description,
                                    const cudaResourceViewDesc *resource_view_description);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource_description,
                                             cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *texture_description,
                                            cudaTextureObject_t texture);
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *resource_view_description,
                                                 cudaTextureObject_t texture);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource_description);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource_description,
                                             cudaSurfaceObject_t surface);

/* Texture and surface references, which CUDA 12 removed */
cudaError_t cudaBindTexture(size_t *offset, const textureReference *reference, const void *address,
                            const cudaChannelFormatDesc *format, size_t bytes __SCALEPY_DEFAULT(~0u));
cudaError_t cudaBindTexture2D(size_t *offset, const textureReference *reference, const void *address,
                              const cudaChannelFormatDesc *format, size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format);
cudaError_t cudaBindTextureToMipmappedArray(const textureReference *reference,
                                            cudaMipmappedArray_const_t mipmap,
                                            const cudaChannelFormatDesc *format);
cudaError_t cudaUnbindTexture(const textureReference *reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference *reference);
cudaError_t cudaGetTextureReference(const textureReference **reference, const void *symbol);
cudaError_t cudaBindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc *format);
cudaError_t cudaGetSurfaceReference(const surfaceReference **reference, const void *symbol);

/* Streams */
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *data);
cudaError_t cudaStreamCreate(cudaStream_t *stream);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamQuery(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags __SCALEPY_DEFAULT(0));
cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned flags);
cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data);
cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags);
cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority);
cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *stream_id);
cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device);
cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue *value);
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value);
cudaError_t cudaStreamCopyAttributes(cudaStream_t target, cudaStream_t source);

/* Events */
cudaError_t cudaEventCreate(cudaEvent_t *event);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __SCALEPY_DEFAULT(0),
                                     unsigned flags __SCALEPY_DEFAULT(0));
cudaError_t cudaEventQuery(cudaEvent_t event);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end);

/* Kernels. A `function` is the address of a __global__ function, or a cudaKernel_t. */
cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *function,
                                void **arguments);
cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attribute, const void *function);
cudaError_t cudaFuncSetAttribute(const void *function, cudaFuncAttribute attribute, int value);
cudaError_t cudaFuncSetCacheConfig(const void *function, cudaFuncCache cache_configuration);
cudaError_t cudaFuncSetSharedMemConfig(const void *function, cudaSharedMemConfig configuration);
cudaError_t cudaFuncGetName(const char **name, const void *function);
cudaError_t cudaFuncGetParamInfo(const void *function, size_t parameter_index, size_t *parameter_offset,
                                 size_t *parameter_size);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t *function_address, const void *symbol_address);
cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *entry_function_address);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks_count, const void *function,
                                                          int block_size, size_t shared_bytes);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks_count, const void *function,
                                                                   int block_size, size_t shared_bytes,
                                                                   unsigned flags);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared_bytes, const void *function,
                                                      int blocks_count, int block_size);
cudaError_t cudaOccupancyMaxActiveClusters(int *clusters_count, const void *function,
                                           const cudaLaunchConfig_t *launch_configuration);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int *cluster_size, const void *function,
                                                 const cudaLaunchConfig_t *launch_configuration);

/* What <<<...>>> compiles to */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes __SCALEPY_DEFAULT(0),
                                     struct CUstream_st *stream __SCALEPY_DEFAULT(0));
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, void *stream);

/* Libraries of kernels that are loaded at run time */
cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *jit_options,
                                void **jit_options_values, unsigned jit_options_count,
                                cudaLibraryOption *library_options, void **library_option_values,
                                unsigned library_options_count);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path, cudaJitOption *jit_options,
                                    void **jit_options_values, unsigned jit_options_count,
                                    cudaLibraryOption *library_options, void **library_option_values,
                                    unsigned library_options_count);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned kernels_count, cudaLibrary_t library);
cudaError_t cudaLibraryGetGlobal(void **address, size_t *bytes, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetManaged(void **address, size_t *bytes, cudaLibrary_t library, const char *name);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value,
                                            int device);
cudaError_t cudaLibraryGetUnifiedFunction(void **function, cudaLibrary_t library, const char *symbol);

/* Graphics resources */
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags);
cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t *resources,
                                     cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t *resources,
                                       cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaGraphicsResourceGetMappedPointer(void **address, size_t *size,
                                                 cudaGraphicsResource_t resource);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t *array, cudaGraphicsResource_t resource,
                                                  unsigned index, unsigned level);
cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t *mipmap,
                                                        cudaGraphicsResource_t resource);

/* Memory and semaphores of other APIs */
cudaError_t cudaDeviceGetNvSciSyncAttributes(void *attributes, int device, int flags);
cudaError_t cudaImportExternalMemory(cudaExternalMemory_t *memory,
                                     const cudaExternalMemoryHandleDesc *description);
cudaError_t cudaExternalMemoryGetMappedBuffer(void **address, cudaExternalMemory_t memory,
                                              const cudaExternalMemoryBufferDesc *description);
cudaError_t cudaExternalMemoryGetMappedMipmappedArray(
    cudaMipmappedArray_t *mipmap, cudaExternalMemory_t memory,
    const cudaExternalMemoryMipmappedArrayDesc *description);
cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t memory);
cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t *semaphore,
                                        const cudaExternalSemaphoreHandleDesc *description);
cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                              const cudaExternalSemaphoreSignalParams *parameters,
                                              unsigned count, cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t *semaphores,
                                            const cudaExternalSemaphoreWaitParams *parameters, unsigned count,
                                            cudaStream_t stream __SCALEPY_DEFAULT(0));
cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t semaphore);

/* Notifications, logs and tools */
cudaError_t cudaDeviceRegisterAsyncNotification(int device, cudaAsyncCallback callback, void *data,
                                                cudaAsyncCallbackHandle_t *handle);
cudaError_t cudaDeviceUnregisterAsyncNotification(int device, cudaAsyncCallbackHandle_t handle);
cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t callback, void *data, cudaLogsCallbackHandle *handle);
cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle handle);
cudaError_t cudaLogsCurrent(cudaLogIterator *iterator, unsigned flags);
cudaError_t cudaLogsDumpToFile(cudaLogIterator *iterator, const char *path, unsigned flags);
cudaError_t cudaLogsDumpToMemory(cudaLogIterator *iterator, char *buffer, size_t *size, unsigned flags);
cudaError_t cudaGetExportTable(const void **table, const cudaUUID_t *id);

__SCALEPY_END_C

#include "scalepy/api/runtime_graph_functions.h"

/* These call the functions above. */
#include "scalepy/api/runtime_older_forms.h"

#endif
