// Runs texture and surface instructions on resources that a file describes. jobs.py writes that file, and
// the kernels. Usage: harness JOBS RESULTS
#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

struct Operands {
  unsigned words[14];
};
using Kernel = void (*)(unsigned long long object, const Operands *operands, uint4 *results, int count);

#include "kernels.h"

namespace {

#define CHECK(call)                                                           \
  if (const cudaError_t error = call) {                                       \
    fprintf(stderr, "job %d: %s: %s\n", job_number, #call, cudaGetErrorName(error)); \
    exit(1);                                                                  \
  }

// Followed in the file by the texels of each level, and then by the operands.
struct Job {
  int kernel, count, is_surface, resource;
  int channel_kind, channel_count, channel_bytes;
  int width, height, depth, array_flags, level_count;
  int address_mode[3], filter_mode, mipmap_filter_mode;
  int normalized_coordinates, read_mode, srgb, seamless_cubemap, exact_trilinear, max_anisotropy;
  float level_bias, min_level, max_level, border[4];

  size_t texel_bytes() const { return channel_count * channel_bytes; }

  cudaChannelFormatDesc format() const {
    const auto bits = [&](int channel) { return channel < channel_count ? 8 * channel_bytes : 0; };
    return cudaCreateChannelDesc(bits(0), bits(1), bits(2), bits(3), cudaChannelFormatKind(channel_kind));
  }

  cudaExtent extent(int level) const {
    const bool depth_shrinks = !(array_flags & (cudaArrayLayered | cudaArrayCubemap));
    return make_cudaExtent(std::max(1, width >> level), std::max(1, height >> level),
                           std::max(1, depth_shrinks ? depth >> level : depth));
  }
};

FILE *input, *output;
int job_number;

std::vector<char> read_bytes(size_t size) {
  std::vector<char> bytes(size);
  CHECK(fread(bytes.data(), 1, size, input) == size ? cudaSuccess : cudaErrorInvalidValue);
  return bytes;
}

void *upload(size_t size) {
  void *memory;
  CHECK(cudaMalloc(&memory, size));
  CHECK(cudaMemcpy(memory, read_bytes(size).data(), size, cudaMemcpyHostToDevice));
  return memory;
}

// Fills the array from the input, or appends it to the output.
void transfer(const Job &job, int level, cudaArray_t array, cudaMemcpyKind direction) {
  cudaMemcpy3DParms copy = {};
  copy.extent = job.extent(level);
  copy.kind = direction;
  const size_t row = copy.extent.width * job.texel_bytes();
  const size_t size = row * copy.extent.height * copy.extent.depth;
  const bool fills = direction == cudaMemcpyHostToDevice;
  std::vector<char> texels = fills ? read_bytes(size) : std::vector<char>(size);
  (fills ? copy.dstArray : copy.srcArray) = array;
  (fills ? copy.srcPtr : copy.dstPtr) =
      make_cudaPitchedPtr(texels.data(), row, copy.extent.width, copy.extent.height);
  CHECK(cudaMemcpy3D(&copy));
  if (!fills) fwrite(texels.data(), 1, size, output);
}

cudaResourceDesc make_resource(const Job &job) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceType(job.resource);
  const cudaChannelFormatDesc format = job.format();
  const cudaExtent extent = make_cudaExtent(job.width, job.height, job.depth);
  const size_t row = job.width * job.texel_bytes();
  if (resource.resType == cudaResourceTypeLinear) {
    resource.res.linear = {upload(row), format, row};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    auto &pitched = resource.res.pitch2D;
    pitched = {nullptr, format, extent.width, extent.height, 0};
    CHECK(cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, row, job.height));
    CHECK(cudaMemcpy2D(pitched.devPtr, pitched.pitchInBytes, read_bytes(row * job.height).data(), row, row,
                       job.height, cudaMemcpyHostToDevice));
  } else if (resource.resType == cudaResourceTypeArray) {
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, job.array_flags));
    transfer(job, 0, resource.res.array.array, cudaMemcpyHostToDevice);
  } else {
    auto &mipmap = resource.res.mipmap.mipmap;
    CHECK(cudaMallocMipmappedArray(&mipmap, &format, extent, job.level_count, job.array_flags));
    for (int level = 0; level < job.level_count; level++) {
      cudaArray_t array;
      CHECK(cudaGetMipmappedArrayLevel(&array, mipmap, level));
      transfer(job, level, array, cudaMemcpyHostToDevice);
    }
  }
  return resource;
}

cudaTextureDesc settings(const Job &job) {
  cudaTextureDesc texture = {};
  for (int axis = 0; axis < 3; axis++) texture.addressMode[axis] = cudaTextureAddressMode(job.address_mode[axis]);
  texture.filterMode = cudaTextureFilterMode(job.filter_mode);
  texture.mipmapFilterMode = cudaTextureFilterMode(job.mipmap_filter_mode);
  texture.normalizedCoords = job.normalized_coordinates;
  texture.readMode = cudaTextureReadMode(job.read_mode);
  texture.sRGB = job.srgb;
  texture.seamlessCubemap = job.seamless_cubemap;
  texture.disableTrilinearOptimization = job.exact_trilinear;
  texture.maxAnisotropy = job.max_anisotropy;
  texture.mipmapLevelBias = job.level_bias;
  texture.minMipmapLevelClamp = job.min_level;
  texture.maxMipmapLevelClamp = job.max_level;
  memcpy(texture.borderColor, job.border, sizeof job.border);
  return texture;
}

void run(const Job &job) {
  const cudaResourceDesc resource = make_resource(job);
  const cudaTextureDesc texture = settings(job);
  unsigned long long object;
  CHECK(job.is_surface ? cudaCreateSurfaceObject(&object, &resource)
                       : cudaCreateTextureObject(&object, &resource, &texture, nullptr));
  auto *operands = static_cast<Operands *>(upload(job.count * sizeof(Operands)));
  std::vector<uint4> results(job.count);
  uint4 *device_results;
  CHECK(cudaMalloc(&device_results, job.count * sizeof(uint4)));
  // Stores to a surface may meet, so one thread makes them in order.
  kernels[job.kernel]<<<1, job.is_surface ? 1 : 64>>>(object, operands, device_results, job.count);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(results.data(), device_results, job.count * sizeof(uint4), cudaMemcpyDeviceToHost));
  fwrite(results.data(), sizeof(uint4), job.count, output);
  if (job.is_surface) transfer(job, 0, resource.res.array.array, cudaMemcpyDeviceToHost);
  CHECK(job.is_surface ? cudaDestroySurfaceObject(object) : cudaDestroyTextureObject(object));
  CHECK(cudaFree(operands));
  CHECK(cudaFree(device_results));
}

}  // namespace

int main(int argc, char **argv) {
  if (argc != 3 || !(input = fopen(argv[1], "rb")) || !(output = fopen(argv[2], "wb"))) return 2;
  for (Job job; fread(&job, sizeof job, 1, input) == 1; job_number++) run(job);
  return fclose(output);
}
