// flags: -lcuda
#include "check.h"

__global__ void sample(cudaTextureObject_t texture, cudaSurfaceObject_t surface, int *result) {
  result[0] = tex2D<int>(texture, 1.5f, 1.5f);
  result[1] = surf2Dread<int>(surface, 8, 0);
}

void runtime_arrays() {
  const cudaChannelFormatDesc texel = cudaCreateChannelDesc<int>();
  cudaChannelFormatDesc found_texel;
  cudaExtent extent;
  unsigned flags;
  cudaArray_t first, second, level;
  const Ints source = counting(8, 1);
  Ints found(8);
  OK(cudaMallocArray(&first, &texel, 4, 2, cudaArraySurfaceLoadStore));
  OK(cudaMalloc3DArray(&second, &texel, {4, 2, 0}));
  OK(cudaArrayGetInfo(&found_texel, &extent, &flags, first));
  EXPECT(found_texel.x == 32 && extent.width == 4 && flags == cudaArraySurfaceLoadStore);
  OK(cudaGetChannelDesc(&found_texel, second));
  EXPECT(found_texel.f == texel.f && found_texel.y == 0);
  OK(cudaMemcpy2DToArrayAsync(first, 0, 0, source.data(), 16, 16, 2, cudaMemcpyHostToDevice));
  OK(cudaMemcpy2DArrayToArray(second, 0, 0, first, 0, 0, 16, 2));
  OK(cudaMemcpy2DFromArray(found.data(), 8, second, 4, 0, 8, 2, cudaMemcpyDeviceToHost));
  OK(cudaMemcpy2DFromArrayAsync(&found[4], 16, second, 0, 1, 16, 1, cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  EXPECT(found == Ints{2, 3, 6, 7, 5, 6, 7, 8});
  OK(cudaMemcpyToArray(second, 12, 0, source.data(), 8, cudaMemcpyHostToDevice));
  OK(cudaMemcpyToArrayAsync(second, 0, 0, &source[7], 4, cudaMemcpyHostToDevice));
  OK(cudaMemcpyArrayToArray(second, 4, 1, first, 0, 0, 12));
  OK(cudaMemcpyFromArray(found.data(), second, 0, 0, 20, cudaMemcpyDeviceToHost));
  OK(cudaMemcpyFromArrayAsync(&found[5], second, 4, 1, 12, cudaMemcpyDeviceToHost));
  OK(cudaDeviceSynchronize());
  EXPECT(found == Ints{8, 2, 3, 1, 2, 1, 2, 3});

  cudaResourceDesc resource = {cudaResourceTypeArray, {{first}}}, found_resource;
  cudaTextureDesc settings = {{cudaAddressModeClamp, cudaAddressModeBorder}}, found_settings;
  cudaResourceViewDesc view = {cudaResViewFormatSignedInt1, 4, 2}, found_view;
  cudaTextureObject_t texture;
  cudaSurfaceObject_t surface;
  int *result = upload({0, 0});
  OK(cudaCreateTextureObject(&texture, &resource, &settings, &view));
  OK(cudaCreateSurfaceObject(&surface, &resource));
  sample<<<1, 1>>>(texture, surface, result);
  EXPECT(fetch(result, 2) == Ints{6, 3});
  OK(cudaGetTextureObjectResourceDesc(&found_resource, texture));
  EXPECT(found_resource.res.array.array == first);
  OK(cudaGetTextureObjectTextureDesc(&found_settings, texture));
  EXPECT(found_settings.addressMode[1] == cudaAddressModeBorder);
  OK(cudaGetTextureObjectResourceViewDesc(&found_view, texture));
  EXPECT(found_view.width == 4);
  OK(cudaGetSurfaceObjectResourceDesc(&found_resource, surface));
  EXPECT(found_resource.res.array.array == first);
  OK(cudaDestroyTextureObject(texture));
  OK(cudaDestroySurfaceObject(surface));
  OK(cudaFreeArray(first));
  cudaMipmappedArray_t mipmap;
  OK(cudaMallocMipmappedArray(&mipmap, &texel, {8, 4, 0}, 3));
  OK(cudaGetMipmappedArrayLevel(&level, mipmap, 2));
  OK(cudaArrayGetInfo(&found_texel, &extent, &flags, level));
  EXPECT(extent.width == 2 && extent.height == 1);
  OK(cudaFreeMipmappedArray(mipmap));
}

void driver_arrays() {
  CUDA_ARRAY_DESCRIPTOR line = {4, 0, CU_AD_FORMAT_SIGNED_INT32, 1}, found_line;
  CUarray first, second, plane;
  const Ints source = counting(8, 1);
  Ints found(4);
  OK(cuArrayCreate(&first, &line));
  OK(cuArrayCreate(&second, &line));
  OK(cuArrayGetDescriptor(&found_line, first));
  EXPECT(found_line.Width == 4);
  const CUdeviceptr memory = address(upload({9, 0}));
  OK(cuMemcpyHtoA(first, 0, source.data(), 8));
  OK(cuMemcpyHtoAAsync(first, 8, &source[6], 4, nullptr));
  OK(cuMemcpyDtoA(first, 12, memory, 4));
  OK(cuMemcpyAtoA(second, 0, first, 0, 16));
  OK(cuMemcpyAtoHAsync(found.data(), second, 0, 8, nullptr));
  OK(cuMemcpyAtoH(&found[2], second, 8, 8));
  OK(cuMemcpyAtoD(memory + 4, second, 8, 4));
  EXPECT(fetch(memory, 2) == Ints{9, 7} && found == Ints{1, 2, 7, 9});
  OK(cuArrayDestroy(second));

  CUDA_ARRAY3D_DESCRIPTOR shape = {4, 2, 0, CU_AD_FORMAT_SIGNED_INT32, 1, CUDA_ARRAY3D_SURFACE_LDST},
                          found_shape;
  OK(cuArray3DCreate(&plane, &shape));
  OK(cudaMemcpy2DToArray((cudaArray_t)plane, 0, 0, source.data(), 16, 16, 2, cudaMemcpyHostToDevice));
  CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY, {{plane}}}, found_resource;
  CUDA_TEXTURE_DESC settings = {}, found_settings;
  settings.flags = CU_TRSF_READ_AS_INTEGER;
  CUDA_RESOURCE_VIEW_DESC view = {CU_RES_VIEW_FORMAT_SINT_1X32, 4, 2}, found_view;
  CUtexObject texture;
  CUsurfObject surface;
  OK(cuTexObjectCreate(&texture, &resource, &settings, &view));
  OK(cuSurfObjectCreate(&surface, &resource));
  sample<<<1, 1>>>(texture, surface, (int *)memory);
  EXPECT(fetch(memory, 2) == Ints{6, 3});
  OK(cuTexObjectGetResourceDesc(&found_resource, texture));
  EXPECT(found_resource.res.array.hArray == plane);
  OK(cuTexObjectGetTextureDesc(&found_settings, texture));
  EXPECT(found_settings.flags == settings.flags);
  OK(cuTexObjectGetResourceViewDesc(&found_view, texture));
  EXPECT(found_view.height == 2);
  OK(cuSurfObjectGetResourceDesc(&found_resource, surface));
  EXPECT(found_resource.res.array.hArray == plane);
  OK(cuTexObjectDestroy(texture));
  OK(cuSurfObjectDestroy(surface));
  CUmipmappedArray mipmap;
  OK(cuMipmappedArrayCreate(&mipmap, &shape, 2));
  OK(cuMipmappedArrayGetLevel(&second, mipmap, 1));
  OK(cuArray3DGetDescriptor(&found_shape, second));
  EXPECT(found_shape.Width == 2 && found_shape.Height == 1);
  OK(cuMipmappedArrayDestroy(mipmap));
}

int main() {
  runtime_arrays();
  driver_arrays();
  puts("done");
}
