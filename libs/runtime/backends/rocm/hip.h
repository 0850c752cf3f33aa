// Our own declarations of the part of HIP that we use, so that building needs no ROCm.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "interface/platform.h"

namespace scalepy::hip {

using Status = int;
using gpu::Event, gpu::Function, gpu::Module, gpu::PhysicalMemory, gpu::Stream;

#define CONSTANT(name, value) inline constexpr int name = value;
#include "backends/rocm/hip_constants.def"
#undef CONSTANT

// hipDeviceProp_tR0600. Fields keep HIP's names; runs of those that we do not read are padding.
struct Properties {
  char name[256];
  char uuid[16];
  int unused0[3];
  size_t totalGlobalMem, sharedMemPerBlock;
  int regsPerBlock, warpSize;
  size_t unused1;
  int maxThreadsPerBlock;
  int unused2[6];
  int clockRate;
  int unused3[9];
  int multiProcessorCount;
  int unused4;
  int integrated;
  int unused5[45];
  int ECCEnabled, pciBusID, pciDeviceID, pciDomainID;
  int unused6;
  int asyncEngineCount;
  int unused7;
  int memoryClockRate, memoryBusWidth, l2CacheSize;
  int unused8;
  int maxThreadsPerMultiProcessor;
  int unused9[6];
  int managedMemory;
  int unused10[2];
  int hostNativeAtomicSupported;
  int unused11;
  int pageableMemoryAccess, concurrentManagedAccess;
  int unused12[2];
  int cooperativeLaunch;
  int unused13[117];
  char gcnArchName[256];
  size_t unused14[7];
};

// hipPointerAttribute_t
struct PointerAttributes {
  int type, device;
  void *devicePointer, *hostPointer;
  int isManaged;
  unsigned allocationFlags;
};

// hipMemLocation
struct Location {
  int type, id;
};

// hipMemAllocationProp
struct AllocationProperties {
  int type, requestedHandleType;
  Location location;
  void *win32HandleMetaData;
  unsigned allocFlags;
};

// hipMemAccessDesc
struct Access {
  Location location;
  int flags;
};

// hipIpcMemHandle_t
struct SharedHandle {
  char reserved[64];
};

#define HIP(name, parameters) inline Status(*name) parameters;
#include "backends/rocm/hip_functions.def"
#undef HIP

inline int version;  // 6.3 is 60'300'000

// Fills in the version, the functions above and those of hsa.h, starts HIP, and gives its folder. Throws
// Unavailable.
std::string start();

// Keeps HIP's exit handler from waiting for the GPUs. The kernel's driver frees all that the process held.
void skip_teardown();

int cuda_error(Status status);

// Turns one of CUDA's values into HIP's. A value that the table lacks is invalid.
struct Translation {
  int cuda, hip;
};
int translate(int value, std::initializer_list<Translation> table);
int translate_flags(unsigned flags, std::initializer_list<Translation> table);

}  // namespace scalepy::hip
