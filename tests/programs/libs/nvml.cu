// flags: -lnvidia-ml
// NVML's answers agree with the runtime's.
#include <nvml.h>

#include "../api/check.h"

int main() {
  unsigned count, index, megahertz;
  int major, minor;
  char text[96];
  nvmlDevice_t device, again;
  nvmlMemory_t memory;
  cudaDeviceProp properties;
  FAILS(nvmlDeviceGetCount(&count), NVML_ERROR_UNINITIALIZED);
  OK(nvmlInit());
  OK(cudaGetDeviceProperties(&properties, 0));
  OK(cudaDeviceGetPCIBusId(text, sizeof text, 0));
  OK(nvmlDeviceGetHandleByPciBusId(text, &device));
  OK(nvmlDeviceGetCount(&count));
  OK(nvmlDeviceGetIndex(device, &index));
  OK(nvmlDeviceGetHandleByIndex(index, &again));
  EXPECT(again == device);
  FAILS(nvmlDeviceGetHandleByIndex(count, &again), NVML_ERROR_INVALID_ARGUMENT);
  OK(nvmlDeviceGetName(device, text, sizeof text));
  EXPECT(strcmp(text, properties.name) == 0);
  FAILS(nvmlDeviceGetName(device, text, 2), NVML_ERROR_INSUFFICIENT_SIZE);
  OK(nvmlDeviceGetUUID(device, text, sizeof text));
  OK(nvmlDeviceGetHandleByUUID(text, &again));
  EXPECT(strlen(text) == 40 && again == device);
  OK(nvmlDeviceGetCudaComputeCapability(device, &major, &minor));
  EXPECT(major == properties.major && minor == properties.minor);
  OK(nvmlDeviceGetMemoryInfo(device, &memory));
  EXPECT(memory.total >= properties.totalGlobalMem && memory.free <= memory.total);
  OK(nvmlDeviceGetMaxClockInfo(device, NVML_CLOCK_SM, &megahertz));
  EXPECT(megahertz > 0);
  megahertz = 0;
  OK(nvmlDeviceGetClockInfo(device, NVML_CLOCK_MEM, &megahertz));
  EXPECT(megahertz > 0);
  OK(nvmlShutdown());
  puts("done");
}
