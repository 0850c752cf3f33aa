// flags: -lcuda
#include "check.h"

__device__ int table[4];

void allocation() {
  size_t free_before, free_after, total, size, pitch;
  CUdeviceptr memory, base;
  OK(cudaMemGetInfo(&free_before, &total));
  OK(cuMemAlloc(&memory, 64 << 20));
  OK(cuMemGetInfo(&free_after, &size));
  EXPECT(size == total && free_after < free_before);
  OK(cuMemGetAddressRange(&base, &size, memory + 5));
  EXPECT(base == memory && size == 64 << 20);
  unsigned type = 0, on = 1, synchronous = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_SYNC_MEMOPS};
  void *values[] = {&synchronous};
  OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, memory));
  EXPECT(type == CU_MEMORYTYPE_DEVICE);
  OK(cuPointerSetAttribute(&on, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, memory));
  OK(cuPointerGetAttributes(1, names, values, memory));
  EXPECT(synchronous);
  OK(cuMemFree(memory));
  FAILS(cuMemFree(memory), CUDA_ERROR_INVALID_VALUE);
  FAILS(cuMemAlloc(&memory, size_t(1) << 50), CUDA_ERROR_OUT_OF_MEMORY);
  OK(cuMemAllocPitch(&memory, &pitch, 100, 3, 4));
  EXPECT(pitch >= 100 && pitch % 32 == 0);

  int *pinned, *mapped;
  unsigned flags;
  OK(cuMemHostAlloc((void **)&pinned, 4, CU_MEMHOSTALLOC_DEVICEMAP));
  OK(cuMemHostGetFlags(&flags, pinned));
  EXPECT(flags & CU_MEMHOSTALLOC_DEVICEMAP);
  OK(cudaHostGetFlags(&flags, pinned));
  EXPECT(flags & cudaHostAllocMapped);
  OK(cuMemHostGetDevicePointer(&memory, pinned, 0));
  *pinned = 1;
  append<<<1, 1>>>((int *)memory, 2);
  OK(cudaDeviceSynchronize());
  EXPECT(*pinned == 12);
  OK(cuMemFreeHost(pinned));
  OK(cuMemAllocHost((void **)&pinned, 4));
  cudaPointerAttributes attributes;
  OK(cudaPointerGetAttributes(&attributes, pinned));
  EXPECT(attributes.type == cudaMemoryTypeHost);
  OK(cudaFreeHost(pinned));
  alignas(4096) static int page[1024] = {3};
  OK(cuMemHostRegister(page, sizeof page, CU_MEMHOSTREGISTER_DEVICEMAP));
  OK(cudaHostGetDevicePointer(&mapped, page, 0));
  append<<<1, 1>>>(mapped, 4);
  OK(cudaDeviceSynchronize());
  EXPECT(page[0] == 34);
  OK(cuMemHostUnregister(page));
  FAILS(cuMemHostUnregister(page), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

void managed() {
  CUdeviceptr memory;
  int value = -1;
  void *values[] = {&value};
  size_t sizes[] = {4};
  cudaStream_t stream;
  OK(cuMemAllocManaged(&memory, 1 << 16, CU_MEM_ATTACH_GLOBAL));
  int *pointer = (int *)memory;
  *pointer = 5;
  OK(cudaStreamCreate(&stream));
  OK(cuMemAdvise(memory, 1 << 16, CU_MEM_ADVISE_SET_READ_MOSTLY, {CU_MEM_LOCATION_TYPE_DEVICE, 0}));
  OK(cudaMemRangeGetAttribute(&value, 4, cudaMemRangeAttributeReadMostly, pointer, 1 << 16));
  EXPECT(value == 1);
  OK(cudaMemAdvise(pointer, 1 << 16, cudaMemAdviseUnsetReadMostly, {cudaMemLocationTypeDevice, 0}));
  OK(cuMemRangeGetAttribute(&value, 4, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, memory, 1 << 16));
  EXPECT(value == 0);
  OK(cuMemPrefetchAsync(memory, 1 << 16, {CU_MEM_LOCATION_TYPE_DEVICE, 0}, 0, stream));
  cudaMemRangeAttribute last = cudaMemRangeAttributeLastPrefetchLocation;
  CUmem_range_attribute driver_last = CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION;
  OK(cudaMemRangeGetAttributes(values, sizes, &last, 1, pointer, 1 << 16));
  EXPECT(value == 0);
  OK(cudaMemPrefetchAsync(pointer, 1 << 16, {cudaMemLocationTypeHost, 0}, 0, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cuMemRangeGetAttributes(values, sizes, &driver_last, 1, memory, 1 << 16));
  EXPECT(value == cudaCpuDeviceId);
  OK(cudaStreamAttachMemAsync(stream, pointer));
  append<<<1, 1, 0, stream>>>(pointer, 6);
  OK(cuStreamAttachMemAsync(stream, memory, 0, CU_MEM_ATTACH_HOST));
  OK(cudaStreamSynchronize(stream));
  EXPECT(*pointer == 56);
}

void pools() {
  CUmemPoolProps properties = {
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemoryPool pool, standard, current;
  CUdeviceptr first, second;
  cuuint64_t value = 1 << 30;
  CUmemAccess_flags flags;
  OK(cuMemPoolCreate(&pool, &properties));
  OK(cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &value));
  OK(cuDeviceGetDefaultMemPool(&standard, 0));
  OK(cuDeviceSetMemPool(0, pool));
  OK(cudaDeviceGetMemPool(&current, 0));
  EXPECT(current == pool);
  OK(cuMemAllocAsync(&first, 4096, nullptr));
  OK(cuMemAllocFromPoolAsync(&second, 4096, pool, nullptr));
  OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &value));
  EXPECT(value == 8192);
  OK(cuMemFreeAsync(first, nullptr));
  OK(cuMemFreeAsync(second, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cuMemPoolTrimTo(pool, 0));
  OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &value));
  EXPECT(value == 0);
  CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  cudaMemLocation location = {cudaMemLocationTypeDevice, 0};
  OK(cuMemPoolSetAccess(pool, &access, 1));
  OK(cuMemPoolGetAccess(&flags, pool, &access.location));
  EXPECT(flags == access.flags);
  cudaMemAccessDesc runtime_access = {location, cudaMemAccessFlagsProtReadWrite};
  cudaMemAccessFlags runtime_flags;
  OK(cudaMemPoolSetAccess(pool, &runtime_access, 1));
  OK(cudaMemPoolGetAccess(&runtime_flags, pool, &location));
  EXPECT(runtime_flags == 3);
  OK(cudaDeviceSetMemPool(0, standard));
  OK(cuDeviceGetMemPool(&current, 0));
  EXPECT(current == standard);
  OK(cuMemSetMemPool(&properties.location, properties.allocType, pool));
  OK(cudaMemGetMemPool(&current, &location, cudaMemAllocationTypePinned));
  EXPECT(current == pool);
  OK(cudaMemGetDefaultMemPool(&current, &location, cudaMemAllocationTypePinned));
  OK(cudaMemSetMemPool(&location, cudaMemAllocationTypePinned, current));
  OK(cuMemGetMemPool(&current, &properties.location, properties.allocType));
  EXPECT(current == standard);
  OK(cuMemGetDefaultMemPool(&current, &properties.location, properties.allocType));
  EXPECT(current == standard);
  OK(cuMemPoolDestroy(pool));
}

void virtual_memory() {
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                    CU_MEM_HANDLE_TYPE_NONE,
                                    {CU_MEM_LOCATION_TYPE_DEVICE, 0}},
                      found;
  size_t page;
  CUdeviceptr range;
  CUmemGenericAllocationHandle parts[2], retained;
  unsigned long long flags;
  OK(cuMemGetAllocationGranularity(&page, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&range, 2 * page, 0, 0, 0));
  for (int index : {0, 1}) {
    OK(cuMemCreate(parts + index, page, &properties, 0));
    OK(cuMemMap(range + index * page, page, 0, parts[index], 0));
  }
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  OK(cuMemSetAccess(range, 2 * page, &access, 1));
  OK(cuMemGetAccess(&flags, &access.location, range));
  EXPECT(flags == access.flags);
  OK(cuMemcpyHtoD(range + page - 4, Ints{1, 2}.data(), 8));
  append<<<1, 1>>>((int *)(range + page), 3);
  EXPECT(fetch(range + page - 4, 2) == Ints{1, 23});
  OK(cuMemRetainAllocationHandle(&retained, (void *)(range + page)));
  EXPECT(retained == parts[1]);
  OK(cuMemGetAllocationPropertiesFromHandle(&found, retained));
  EXPECT(found.type == properties.type);
  OK(cuMemRelease(retained));
  OK(cuMemUnmap(range, 2 * page));
  OK(cuMemRelease(parts[0]));
  OK(cuMemRelease(parts[1]));
  OK(cuMemAddressFree(range, 2 * page));
}

void copies() {
  const Ints source = counting(8, 1);
  Ints found(2);
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  const CUdeviceptr a = address(upload(Ints(8))), b = address(upload(Ints(8)));
  OK(cuMemcpyHtoDAsync(a, source.data(), 32, nullptr));
  OK(cuMemcpyDtoD(b, a + 4, 4));
  OK(cuMemcpyDtoDAsync(b + 4, a + 8, 4, nullptr));
  OK(cuMemcpy(b + 8, a, 4));
  OK(cuMemcpyAsync(b + 12, a + 28, 4, nullptr));
  EXPECT(fetch(b, 4) == Ints{2, 3, 1, 8});
  OK(cuMemcpyDtoHAsync(&found[0], b, 4, nullptr));
  OK(cuMemcpyDtoH(&found[1], b + 12, 4));
  EXPECT(found == Ints{2, 8});
  CUDA_MEMCPY2D rows = {};
  rows.srcMemoryType = rows.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  rows.srcDevice = a, rows.dstDevice = b;
  rows.srcPitch = 16, rows.dstPitch = rows.WidthInBytes = 4, rows.Height = 2;
  OK(cuMemcpy2DUnaligned(&rows));
  rows.srcXInBytes = 4, rows.dstY = 2;
  OK(cuMemcpy2D(&rows));
  rows.srcXInBytes = 8, rows.dstY = 4;
  OK(cuMemcpy2DAsync(&rows, nullptr));
  OK(cudaMemcpy2DAsync((int *)b + 6, 4, (int *)a + 3, 16, 4, 2, cudaMemcpyDeviceToDevice));
  EXPECT(fetch(b, 8) == Ints{1, 5, 2, 6, 3, 7, 4, 8});

  CUDA_MEMCPY3D_PEER peer = {};
  OK(cuCtxGetCurrent(&peer.srcContext));
  peer.dstContext = peer.srcContext;
  CUDA_MEMCPY3D box = {};
  const auto describe = [&](auto &copy, size_t x, size_t z) {
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.srcDevice = a, copy.dstDevice = b + 8 * z;
    copy.srcXInBytes = 4 * (x % 2), copy.srcY = x / 2;
    copy.srcPitch = 8, copy.srcHeight = 2, copy.dstPitch = copy.WidthInBytes = 4,
    copy.dstHeight = copy.Height = 1, copy.Depth = 2;
    return &copy;
  };
  OK(cuMemcpy3D(describe(box, 3, 0)));
  OK(cuMemcpy3DAsync(describe(box, 2, 1), nullptr));
  OK(cuMemcpy3DPeer(describe(peer, 1, 2)));
  OK(cuMemcpy3DPeerAsync(describe(peer, 0, 3), nullptr));
  EXPECT(fetch(b, 8) == Ints{4, 8, 3, 7, 2, 6, 1, 5});
  cudaMemcpy3DPeerParms between = {};
  between.srcPtr = {(void *)a, 8, 8, 2}, between.dstPtr = {(void *)b, 4, 4, 1}, between.extent = {4, 1, 2};
  OK(cudaMemcpy3DPeer(&between));
  between.srcPos.y = 1, between.dstPos.z = 2;
  OK(cudaMemcpy3DPeerAsync(&between));
  EXPECT(fetch(b, 4) == Ints{1, 5, 3, 7});

  CUdeviceptr targets[] = {b, b + 4}, sources[] = {a + 24, a + 20};
  size_t sizes[] = {4, 4}, first = 0;
  CUmemcpyAttributes order = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  cudaMemcpyAttributes runtime_order = {cudaMemcpySrcAccessOrderStream};
  OK(cuMemcpyBatchAsync(targets, sources, sizes, 1, &order, &first, 1, stream));
  OK(cudaMemcpyBatchAsync((void *const *)targets + 1, (const void *const *)sources + 1, sizes, 1,
                          &runtime_order, &first, 1, stream));
  CUDA_MEMCPY3D_BATCH_OP step = {{CU_MEMCPY_OPERAND_TYPE_POINTER, {{a}}},
                                 {CU_MEMCPY_OPERAND_TYPE_POINTER, {{b + 8}}},
                                 {4, 1, 1},
                                 order.srcAccessOrder};
  OK(cuMemcpy3DBatchAsync(1, &step, 0, stream));
  step.dst.op.ptr.ptr += 4;
  OK(cudaMemcpy3DBatchAsync(1, (cudaMemcpy3DBatchOp *)&step, 0, stream));
  EXPECT(fetch(b, 4) == Ints{7, 6, 1, 1});

  OK(cudaMemcpyToSymbolAsync(table, source.data(), 8, 4, cudaMemcpyHostToDevice, stream));
  OK(cudaMemcpyFromSymbolAsync(found.data(), table, 8, 0, cudaMemcpyDeviceToHost, stream));
  OK(cudaStreamSynchronize(stream));
  EXPECT(found == Ints{0, 1});
  void *symbol;
  size_t size;
  OK(cudaGetSymbolAddress(&symbol, table));
  OK(cudaGetSymbolSize(&size, table));
  EXPECT(size == 16 && fetch(symbol, 3) == Ints{0, 1, 2});
}

void fills() {
  const CUdeviceptr a = address(upload(Ints(12)));
  OK(cuMemsetD8(a, 1, 1));
  OK(cuMemsetD16(a + 4, 2, 1));
  OK(cuMemsetD32(a + 8, 3, 1));
  OK(cuMemsetD8Async(a + 12, 4, 1, nullptr));
  OK(cuMemsetD16Async(a + 16, 5, 1, nullptr));
  OK(cuMemsetD32Async(a + 20, 6, 1, nullptr));
  EXPECT(fetch(a, 6) == counting(6, 1));
  OK(cuMemsetD2D8(a, 24, 6, 1, 2));
  OK(cuMemsetD2D16(a + 4, 24, 5, 1, 2));
  OK(cuMemsetD2D32(a + 8, 24, 4, 1, 2));
  OK(cuMemsetD2D8Async(a + 12, 24, 3, 1, 2, nullptr));
  OK(cuMemsetD2D16Async(a + 16, 24, 2, 1, 2, nullptr));
  OK(cuMemsetD2D32Async(a + 20, 24, 1, 1, 2, nullptr));
  EXPECT(fetch(a, 12) == Ints{6, 5, 4, 3, 2, 1, 6, 5, 4, 3, 2, 1});
  OK(cudaMemset2D((int *)a, 24, 7, 1, 2));
  OK(cudaMemset2DAsync((int *)a + 1, 24, 8, 1, 2));
  EXPECT(fetch(a + 24, 2) == Ints{7, 8});
  cudaPitchedPtr box;
  Ints found(4);
  OK(cudaMalloc3D(&box, {4, 2, 2}));
  OK(cudaMemset3D(box, 0, {4, 2, 2}));
  OK(cudaMemset3DAsync(box, 9, {1, 1, 2}));
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = box, copy.dstPtr = {found.data(), 4, 4, 2}, copy.extent = {4, 2, 2},
  copy.kind = cudaMemcpyDeviceToHost;
  OK(cudaMemcpy3DAsync(&copy));
  OK(cudaDeviceSynchronize());
  EXPECT(found == Ints{9, 0, 9, 0});
}

int main() {
  allocation();
  managed();
  pools();
  virtual_memory();
  copies();
  fills();
  puts("done");
}
