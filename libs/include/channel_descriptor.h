/* cudaCreateChannelDesc<T>(): the format of an array whose elements are of type T. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

inline cudaChannelFormatDesc __scalepy_channels(int count, int bits, cudaChannelFormatKind kind) {
  cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0,
                                  kind};
  return format;
}

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return __scalepy_channels(1, 0, cudaChannelFormatKindNone);
}

#define __SCALEPY_CHANNELS(T, count, kind)                                                \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                   \
    return __scalepy_channels(count, 8 * sizeof(T) / count, cudaChannelFormatKind##kind); \
  }
#define __SCALEPY_CHANNEL_FAMILY(scalar, vector, kind) \
  __SCALEPY_CHANNELS(scalar, 1, kind)                  \
  __SCALEPY_CHANNELS(vector##1, 1, kind)               \
  __SCALEPY_CHANNELS(vector##2, 2, kind) __SCALEPY_CHANNELS(vector##4, 4, kind)

#ifdef __CHAR_UNSIGNED__
__SCALEPY_CHANNELS(char, 1, Unsigned)
#else
__SCALEPY_CHANNELS(char, 1, Signed)
#endif
__SCALEPY_CHANNEL_FAMILY(signed char, char, Signed)
__SCALEPY_CHANNEL_FAMILY(unsigned char, uchar, Unsigned)
__SCALEPY_CHANNEL_FAMILY(short, short, Signed)
__SCALEPY_CHANNEL_FAMILY(unsigned short, ushort, Unsigned)
__SCALEPY_CHANNEL_FAMILY(int, int, Signed)
__SCALEPY_CHANNEL_FAMILY(unsigned, uint, Unsigned)
__SCALEPY_CHANNEL_FAMILY(float, float, Float)

#undef __SCALEPY_CHANNEL_FAMILY
#undef __SCALEPY_CHANNELS

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return __scalepy_channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return __scalepy_channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return __scalepy_channels(4, 16, cudaChannelFormatKindFloat);
}
}
#endif

#endif
