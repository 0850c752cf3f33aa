#include "cudart/arrays.h"

namespace scalepy::cudart {
namespace {

struct FormatRow {
  cudaChannelFormatKind kind;
  CUarray_format format;
  int bits;
  unsigned channels = 0;  // for a kind that fixes them
};

#define NORMALIZED(Sign, SIGN, bits, channels)                                                               \
  {cudaChannelFormatKind##Sign##Normalized##bits##X##channels, CU_AD_FORMAT_##SIGN##_INT##bits##X##channels, \
   bits, channels}
constexpr FormatRow format_rows[] = {
    {cudaChannelFormatKindSigned, CU_AD_FORMAT_SIGNED_INT8, 8},
    {cudaChannelFormatKindSigned, CU_AD_FORMAT_SIGNED_INT16, 16},
    {cudaChannelFormatKindSigned, CU_AD_FORMAT_SIGNED_INT32, 32},
    {cudaChannelFormatKindUnsigned, CU_AD_FORMAT_UNSIGNED_INT8, 8},
    {cudaChannelFormatKindUnsigned, CU_AD_FORMAT_UNSIGNED_INT16, 16},
    {cudaChannelFormatKindUnsigned, CU_AD_FORMAT_UNSIGNED_INT32, 32},
    {cudaChannelFormatKindFloat, CU_AD_FORMAT_HALF, 16},
    {cudaChannelFormatKindFloat, CU_AD_FORMAT_FLOAT, 32},
    NORMALIZED(Unsigned, UNORM, 8, 1),
    NORMALIZED(Unsigned, UNORM, 8, 2),
    NORMALIZED(Unsigned, UNORM, 8, 4),
    NORMALIZED(Unsigned, UNORM, 16, 1),
    NORMALIZED(Unsigned, UNORM, 16, 2),
    NORMALIZED(Unsigned, UNORM, 16, 4),
    NORMALIZED(Signed, SNORM, 8, 1),
    NORMALIZED(Signed, SNORM, 8, 2),
    NORMALIZED(Signed, SNORM, 8, 4),
    NORMALIZED(Signed, SNORM, 16, 1),
    NORMALIZED(Signed, SNORM, 16, 2),
    NORMALIZED(Signed, SNORM, 16, 4),
};
#undef NORMALIZED

CUDA_ARRAY3D_DESCRIPTOR describe_array(const cudaChannelFormatDesc *description, cudaExtent extent,
                                       unsigned flags) {
  const auto [format, channels] = format_of(given(description));
  return {extent.width, extent.height, extent.depth, format, channels, flags};
}

}  // namespace

TexelFormat format_of(const cudaChannelFormatDesc &description) {
  const auto [x, y, z, w, kind] = description;
  const unsigned channels = y == 0 ? 1 : z == 0 ? 2 : 4;
  const bool even = y == (channels > 1 ? x : 0) && z == (channels > 2 ? x : 0) && w == z;
  for (const FormatRow &row : format_rows) {
    if (even && row.kind == kind && row.bits == x && (!row.channels || row.channels == channels))
      return {row.format, channels};
  }
  if (kind == cudaChannelFormatKindNV12 || kind >= cudaChannelFormatKindUnsignedBlockCompressed1) {
    fail(cudaErrorNotSupported, "block-compressed, packed and video channel formats are not supported");
  }
  fail(cudaErrorInvalidChannelDescriptor);
}

cudaChannelFormatDesc description_of(CUarray_format format, unsigned channels) {
  for (const auto [kind, candidate, bits, fixed] : format_rows) {
    if (candidate == format)
      return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0, kind};
  }
  fail(cudaErrorInvalidChannelDescriptor);
}

CUDA_ARRAY3D_DESCRIPTOR shape_of(cudaArray_const_t array) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  call(driver().Array3DGetDescriptor, &shape, array);
  return shape;
}

size_t texel_bytes(cudaArray_const_t array) {
  const auto shape = shape_of(array);
  return description_of(shape.Format, shape.NumChannels).x / 8 * shape.NumChannels;
}

extern "C" cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                                       cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

void MallocArray(cudaArray_t *array, const cudaChannelFormatDesc *description, size_t width, size_t height,
                 unsigned flags) {
  require(!(flags & (cudaArrayLayered | cudaArrayCubemap)));
  Malloc3DArray(array, description, {width, height, 0}, flags);
}

void Malloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *description, cudaExtent extent,
                   unsigned flags) {
  const auto shape = describe_array(description, extent, flags);
  call(driver().Array3DCreate, array, &shape);
}

void MallocMipmappedArray(cudaMipmappedArray_t *mipmap, const cudaChannelFormatDesc *description,
                          cudaExtent extent, unsigned levels, unsigned flags) {
  const auto shape = describe_array(description, extent, flags);
  call(driver().MipmappedArrayCreate, mipmap, &shape, levels);
}

void FreeArray(cudaArray_t array) {
  if (array) call(driver().ArrayDestroy, array);
}

void FreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  if (mipmap) call(driver().MipmappedArrayDestroy, mipmap);
}

void ArrayGetInfo(cudaChannelFormatDesc *description, cudaExtent *extent, unsigned *flags,
                  cudaArray_t array) {
  const auto shape = shape_of(array);
  set_if_given(description, description_of(shape.Format, shape.NumChannels));
  set_if_given(extent, cudaExtent{shape.Width, shape.Height, shape.Depth});
  set_if_given(flags, shape.Flags);
}

void GetChannelDesc(cudaChannelFormatDesc *description, cudaArray_const_t array) {
  ArrayGetInfo(&given(description), nullptr, nullptr, const_cast<cudaArray_t>(array));
}

}  // namespace scalepy::cudart
