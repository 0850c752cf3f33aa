// Texture and surface objects, and the references of CUDA 11 on top of them.
#include <algorithm>
#include <map>

#include "cudart/arrays.h"
#include "cudart/registry.h"

namespace scalepy::cudart {
namespace {

CUDA_RESOURCE_DESC driver_resource(const cudaResourceDesc &resource) {
  CUDA_RESOURCE_DESC result{as<CUresourcetype>(resource.resType), {.reserved = {}}, 0};
  if (resource.resType == cudaResourceTypeLinear) {
    const auto &[address, description, bytes] = resource.res.linear;
    const auto [format, channels] = format_of(description);
    result.res.linear = {to_address(address), format, channels, bytes};
  } else if (resource.resType == cudaResourceTypePitch2D) {
    const auto &[address, description, width, height, pitch] = resource.res.pitch2D;
    const auto [format, channels] = format_of(description);
    result.res.pitch2D = {to_address(address), format, channels, width, height, pitch};
  } else if (resource.resType == cudaResourceTypeMipmappedArray) {
    result.res.mipmap = {as<CUmipmappedArray>(resource.res.mipmap.mipmap)};
  } else {
    require(resource.resType == cudaResourceTypeArray);
    result.res.array = {as<CUarray>(resource.res.array.array)};
  }
  return result;
}

cudaResourceDesc runtime_resource(const CUDA_RESOURCE_DESC &resource) {
  cudaResourceDesc result{as<cudaResourceType>(resource.resType), {.reserved = {}}, 0};
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto [address, format, channels, bytes] = resource.res.linear;
    result.res.linear = {to_pointer(address), description_of(format, channels), bytes};
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto [address, format, channels, width, height, pitch] = resource.res.pitch2D;
    result.res.pitch2D = {to_pointer(address), description_of(format, channels), width, height, pitch};
  } else if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    result.res.mipmap = {as<cudaMipmappedArray_t>(resource.res.mipmap.hMipmappedArray)};
  } else {
    result.res.array = {as<cudaArray_t>(resource.res.array.hArray)};
  }
  return result;
}

cudaChannelFormatDesc texel_in(const cudaResourceDesc &resource) {
  if (resource.resType >= cudaResourceTypeLinear) return resource.res.linear.desc;
  cudaArray_t array = resource.res.array.array;
  if (resource.resType == cudaResourceTypeMipmappedArray)
    call(driver().MipmappedArrayGetLevel, &array, resource.res.mipmap.mipmap, 0);
  cudaChannelFormatDesc texel;
  GetChannelDesc(&texel, array);
  return texel;
}

void check_read_mode(const cudaResourceDesc &resource, const cudaTextureDesc &settings) {
  const cudaChannelFormatDesc texel = texel_in(resource);
  const bool integers = texel.f == cudaChannelFormatKindSigned || texel.f == cudaChannelFormatKindUnsigned;
  if (settings.readMode == cudaReadModeNormalizedFloat)
    return require(texel.x < 32, cudaErrorInvalidNormSetting);
  require(
      !integers || settings.filterMode == cudaFilterModePoint || resource.resType == cudaResourceTypeLinear,
      cudaErrorInvalidFilterSetting);
}

// References

struct Binding {
  cudaTextureObject_t object = 0;
  size_t offset = 0;
};

struct Bindings {
  std::mutex mutex;
  std::map<std::pair<unsigned long long, const void *>, Binding> all;  // by context id and reference

  Binding &of(const void *reference) {
    unsigned long long context;
    check(driver().CtxGetId(nullptr, &context));
    return all[{context, reference}];
  }
};

// In device code a reference is a variable that holds an object. Queued kernels must still see the old one.
void rebind(const void *reference, Binding binding, CUresult (*destroy)(unsigned long long)) {
  const CUdeviceptr variable = variable_of(reference).address;
  std::lock_guard lock(the<Bindings>().mutex);
  check(driver().CtxSynchronize());
  check(driver().MemcpyHtoD(variable, &binding.object, sizeof binding.object));
  check(driver().CtxSynchronize());
  std::swap(the<Bindings>().of(reference), binding);
  if (binding.object) check(destroy(binding.object));
}

void check_reference(const void *reference, cudaError_t error) {
  const CUresult status = attempt([&] { variable_of(reference); });
  require(int(status) != cudaErrorInvalidSymbol, error);
  check(status);
}

void bind_texture(const textureReference *reference, const cudaResourceDesc &resource, size_t offset = 0) {
  check_reference(reference, cudaErrorInvalidTexture);
  const textureReference &wanted = *reference;
  const cudaTextureDesc settings = {{wanted.addressMode[0], wanted.addressMode[1], wanted.addressMode[2]},
                                    wanted.filterMode,
                                    wanted.__readMode,
                                    wanted.sRGB,
                                    {},
                                    wanted.normalized,
                                    wanted.maxAnisotropy,
                                    wanted.mipmapFilterMode,
                                    wanted.mipmapLevelBias,
                                    wanted.minMipmapLevelClamp,
                                    wanted.maxMipmapLevelClamp,
                                    wanted.disableTrilinearOptimization,
                                    0};
  Binding binding{0, offset};
  CreateTextureObject(&binding.object, &resource, &settings, nullptr);
  rebind(reference, binding, driver().TexObjectDestroy);
}

// A texture starts at an aligned address. Kernels add what is left over to their coordinates.
size_t misalignment(const void *address, size_t *offset) {
  int device, alignment;
  GetDevice(&device);
  check(driver().DeviceGetAttribute(&alignment, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, device));
  const size_t excess = to_address(address) % alignment;
  require(offset || excess == 0);
  set_if_given(offset, excess);
  return excess;
}

size_t bytes_in(const cudaChannelFormatDesc &texel) { return texel.x / 8 * format_of(texel).channels; }

}  // namespace

void CreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                         const cudaTextureDesc *wanted, const cudaResourceViewDesc *view) {
  const CUDA_RESOURCE_DESC source = driver_resource(given(resource));
  if (!view || view->format == cudaResViewFormatNone) check_read_mode(*resource, given(wanted));
  CUDA_TEXTURE_DESC settings{};
  for (int axis = 0; axis < 3; ++axis)
    settings.addressMode[axis] = as<CUaddress_mode>(given(wanted).addressMode[axis]);
  settings.filterMode = as<CUfilter_mode>(wanted->filterMode);
  settings.flags = (wanted->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0) |
                   (wanted->normalizedCoords ? CU_TRSF_NORMALIZED_COORDINATES : 0) |
                   (wanted->sRGB ? CU_TRSF_SRGB : 0) |
                   (wanted->disableTrilinearOptimization ? CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION : 0) |
                   (wanted->seamlessCubemap ? CU_TRSF_SEAMLESS_CUBEMAP : 0);
  settings.maxAnisotropy = wanted->maxAnisotropy;
  settings.mipmapFilterMode = as<CUfilter_mode>(wanted->mipmapFilterMode);
  settings.mipmapLevelBias = wanted->mipmapLevelBias;
  settings.minMipmapLevelClamp = wanted->minMipmapLevelClamp;
  settings.maxMipmapLevelClamp = wanted->maxMipmapLevelClamp;
  std::ranges::copy(wanted->borderColor, settings.borderColor);
  call(driver().TexObjectCreate, texture, &source, &settings, view);
}

void GetTextureObjectTextureDesc(cudaTextureDesc *result, cudaTextureObject_t texture) {
  CUDA_TEXTURE_DESC settings;
  check(driver().TexObjectGetTextureDesc(&settings, texture));
  given(result) = {
      {},
      as<cudaTextureFilterMode>(settings.filterMode),
      settings.flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
      bool(settings.flags & CU_TRSF_SRGB),
      {},
      bool(settings.flags & CU_TRSF_NORMALIZED_COORDINATES),
      settings.maxAnisotropy,
      as<cudaTextureFilterMode>(settings.mipmapFilterMode),
      settings.mipmapLevelBias,
      settings.minMipmapLevelClamp,
      settings.maxMipmapLevelClamp,
      bool(settings.flags & CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION),
      bool(settings.flags & CU_TRSF_SEAMLESS_CUBEMAP)};
  for (int axis = 0; axis < 3; ++axis)
    result->addressMode[axis] = as<cudaTextureAddressMode>(settings.addressMode[axis]);
  std::ranges::copy(settings.borderColor, result->borderColor);
}

void GetTextureObjectResourceDesc(cudaResourceDesc *result, cudaTextureObject_t texture) {
  CUDA_RESOURCE_DESC resource;
  check(driver().TexObjectGetResourceDesc(&resource, texture));
  given(result) = runtime_resource(resource);
}

void CreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resource) {
  const CUDA_RESOURCE_DESC source = driver_resource(given(resource));
  check(driver().SurfObjectCreate(surface, &source));
}

void GetSurfaceObjectResourceDesc(cudaResourceDesc *result, cudaSurfaceObject_t surface) {
  CUDA_RESOURCE_DESC resource;
  check(driver().SurfObjectGetResourceDesc(&resource, surface));
  given(result) = runtime_resource(resource);
}

void BindTexture(size_t *offset, const textureReference *reference, const void *address,
                 const cudaChannelFormatDesc *texel, size_t bytes) {
  CUdeviceptr start;
  size_t size;
  call(driver().MemGetAddressRange, &start, &size, address);
  const size_t excess = misalignment(address, offset);
  bytes = std::min<size_t>(bytes, start + size - to_address(address)) + excess;
  if (bytes < bytes_in(given(texel))) return UnbindTexture(reference);
  bind_texture(
      reference,
      {cudaResourceTypeLinear, {.linear = {to_pointer(to_address(address) - excess), *texel, bytes}}, 0},
      excess);
}

void BindTexture2D(size_t *offset, const textureReference *reference, const void *address,
                   const cudaChannelFormatDesc *texel, size_t width, size_t height, size_t pitch) {
  const size_t excess = misalignment(address, offset);
  width += excess / bytes_in(given(texel));
  void *const start = to_pointer(to_address(address) - excess);
  bind_texture(reference, {cudaResourceTypePitch2D, {.pitch2D = {start, *texel, width, height, pitch}}, 0},
               excess);
}

void BindTextureToArray(const textureReference *reference, cudaArray_const_t array,
                        const cudaChannelFormatDesc *) {
  bind_texture(reference, {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}, 0});
}

void BindTextureToMipmappedArray(const textureReference *reference, cudaMipmappedArray_const_t mipmap,
                                 const cudaChannelFormatDesc *) {
  bind_texture(reference,
               {cudaResourceTypeMipmappedArray, {.mipmap = {const_cast<cudaMipmappedArray_t>(mipmap)}}, 0});
}

void UnbindTexture(const textureReference *reference) {
  check_reference(reference, cudaErrorInvalidTexture);
  rebind(reference, {}, driver().TexObjectDestroy);
}

void GetTextureAlignmentOffset(size_t *offset, const textureReference *reference) {
  check_reference(reference, cudaErrorInvalidTexture);
  std::lock_guard lock(the<Bindings>().mutex);
  const Binding &binding = the<Bindings>().of(reference);
  require(binding.object != 0, cudaErrorInvalidTextureBinding);
  given(offset) = binding.offset;
}

void GetTextureReference(const textureReference **reference, const void *symbol) {
  check_reference(symbol, cudaErrorInvalidTexture);
  given(reference) = static_cast<const textureReference *>(symbol);
}

void BindSurfaceToArray(const surfaceReference *reference, cudaArray_const_t array,
                        const cudaChannelFormatDesc *) {
  check_reference(reference, cudaErrorInvalidSurface);
  const cudaResourceDesc resource = {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}, 0};
  Binding binding;
  CreateSurfaceObject(&binding.object, &resource);
  rebind(reference, binding, driver().SurfObjectDestroy);
}

void GetSurfaceReference(const surfaceReference **reference, const void *symbol) {
  check_reference(symbol, cudaErrorInvalidSurface);
  given(reference) = static_cast<const surfaceReference *>(symbol);
}

}  // namespace scalepy::cudart
