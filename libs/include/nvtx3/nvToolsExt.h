/* NVTX marks and ranges. Each behaves as it does when no profiler is attached. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3

#include <stddef.h>
#include <stdint.h>
/* Programs get these through NVIDIA's header, often by way of CUB. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>
#include <wchar.h>

#define NVTX_NO_PUSH_POP_TRACKING (-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;
typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;
typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef union {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* The suffix A takes narrow text, W wide text, and Ex a set of attributes. */
#define __SCALEPY_NVTX_EVENTS(suffix, Message)                                             \
  static inline void nvtxMark##suffix(const Message *message) {}                           \
  static inline nvtxRangeId_t nvtxRangeStart##suffix(const Message *message) { return 0; } \
  static inline int nvtxRangePush##suffix(const Message *message) { return NVTX_NO_PUSH_POP_TRACKING; }
#define __SCALEPY_NVTX_NAMES(suffix, Character)                                                   \
  static inline void nvtxNameCategory##suffix(uint32_t category, const Character *name) {}        \
  static inline void nvtxNameOsThread##suffix(uint32_t thread, const Character *name) {}          \
  static inline void nvtxNameCudaDevice##suffix(int device, const Character *name) {}             \
  static inline void nvtxNameCudaStream##suffix(const void *stream, const Character *name) {}     \
  static inline void nvtxNameCudaEvent##suffix(const void *event, const Character *name) {}       \
  static inline void nvtxDomainNameCategory##suffix(nvtxDomainHandle_t domain, uint32_t category, \
                                                    const Character *name) {}                     \
  static inline nvtxDomainHandle_t nvtxDomainCreate##suffix(const Character *name) { return 0; }  \
  static inline nvtxStringHandle_t nvtxDomainRegisterString##suffix(nvtxDomainHandle_t domain,    \
                                                                    const Character *text) {      \
    return 0;                                                                                     \
  }

__SCALEPY_NVTX_EVENTS(A, char)
__SCALEPY_NVTX_EVENTS(W, wchar_t)
__SCALEPY_NVTX_EVENTS(Ex, nvtxEventAttributes_t)
__SCALEPY_NVTX_NAMES(A, char)
__SCALEPY_NVTX_NAMES(W, wchar_t)

static inline void nvtxInitialize(const void *reserved) {}
static inline void nvtxRangeEnd(nvtxRangeId_t range) {}
static inline int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static inline void nvtxDomainDestroy(nvtxDomainHandle_t domain) {}
static inline void nvtxDomainMarkEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {}
static inline nvtxRangeId_t nvtxDomainRangeStartEx(nvtxDomainHandle_t domain,
                                                   const nvtxEventAttributes_t *event) {
  return 0;
}
static inline void nvtxDomainRangeEnd(nvtxDomainHandle_t domain, nvtxRangeId_t range) {}
static inline int nvtxDomainRangePushEx(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *event) {
  return NVTX_NO_PUSH_POP_TRACKING;
}
static inline int nvtxDomainRangePop(nvtxDomainHandle_t domain) { return NVTX_NO_PUSH_POP_TRACKING; }

#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA

#endif
