// Allocation, and fills of three dimensions. Unlike the driver, the runtime accepts no bytes and null
// pointers.
#include "cudart/functions.h"

namespace scalepy::cudart {
namespace {

template <class Fill, class... Stream>
void fill_box(Fill fill, cudaPitchedPtr box, int value, cudaExtent extent, Stream... stream) {
  if (extent.width == 0 || extent.height == 0) return;
  require(extent.depth <= 1 || extent.height <= box.ysize);
  const bool slices_adjoin = extent.height == box.ysize && extent.depth != 0;
  for (size_t slice = 0; slice < (slices_adjoin ? 1 : extent.depth); ++slice) {
    call(fill, to_address(box.ptr) + slice * box.pitch * box.ysize, box.pitch, value, extent.width,
         extent.height * (slices_adjoin ? extent.depth : 1), stream...);
  }
}

}  // namespace

void Malloc(void **address, size_t bytes) {
  given(address) = nullptr;
  if (bytes != 0) call(driver().MemAlloc, address, bytes);
}

void MallocPitch(void **address, size_t *pitch, size_t width, size_t height) {
  given(address) = nullptr;
  given(pitch) = 0;
  if (width != 0 && height != 0) call(driver().MemAllocPitch, address, pitch, width, height, 4);
}

void Malloc3D(cudaPitchedPtr *box, cudaExtent extent) {
  size_t rows;
  require(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
  given(box) = {nullptr, 0, extent.width, extent.height};
  MallocPitch(&box->ptr, &box->pitch, extent.width, rows);
}

void MallocManaged(void **address, size_t bytes, unsigned flags) {
  given(address) = nullptr;
  if (bytes != 0) call(driver().MemAllocManaged, address, bytes, flags);
}

void MallocHost(void **address, size_t bytes) { HostAlloc(address, bytes, cudaHostAllocDefault); }

void HostAlloc(void **address, size_t bytes, unsigned flags) {
  given(address) = nullptr;
  if (bytes != 0) check(driver().MemHostAlloc(address, bytes, flags));
}

void Free(void *address) {
  if (address) call(driver().MemFree, address);
}

void FreeHost(void *address) {
  if (address) check(driver().MemFreeHost(address));
}

void PointerGetAttributes(cudaPointerAttributes *result, const void *address) {
  cudaPointerAttributes &attributes = given(result) = {};
  unsigned type = 0, managed = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                 CU_POINTER_ATTRIBUTE_HOST_POINTER};
  void *values[] = {&type, &managed, &attributes.device, &attributes.devicePointer, &attributes.hostPointer};
  call(driver().PointerGetAttributes, std::size(names), names, values, address);
  attributes.type = managed ? cudaMemoryTypeManaged : cudaMemoryType(type);
  if (type == 0)
    attributes = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, const_cast<void *>(address), {}};
}

void Memset2DAsync(void *address, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
  if (width != 0 && height != 0) call(driver().MemsetD2D8Async, address, pitch, value, width, height, stream);
}

void Memset3D(cudaPitchedPtr box, int value, cudaExtent extent) {
  fill_box(driver().MemsetD2D8, box, value, extent);
}

void Memset3DAsync(cudaPitchedPtr box, int value, cudaExtent extent, cudaStream_t stream) {
  fill_box(driver().MemsetD2D8Async, box, value, extent, stream);
}

}  // namespace scalepy::cudart
