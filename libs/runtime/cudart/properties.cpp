// Describing devices.
#include <cstring>

#include "cudart/arrays.h"

namespace scalepy::cudart {

void GetDeviceProperties(cudaDeviceProp *result, int ordinal) {
  cudaDeviceProp &properties = given(result) = {};
  CUdevice device;
  check(driver().DeviceGet(&device, ordinal));
  check(driver().DeviceGetName(properties.name, sizeof properties.name, device));
  check(driver().DeviceGetUuid(&properties.uuid, device));
  check(driver().DeviceTotalMem(&properties.totalGlobalMem, device));
  // An attribute that is newer than the driver reads as zero.
  const auto read = [&](CUdevice_attribute attribute) {
    int value;
    return driver().DeviceGetAttribute(&value, attribute, device) == CUDA_SUCCESS ? value : 0;
  };
#define PROPERTY(field, attribute) properties.field = read(CU_DEVICE_ATTRIBUTE_##attribute);
#include "cudart/device_properties.def"
#undef PROPERTY
}

// The first of the devices that meet the most wishes.
void ChooseDevice(int *choice, const cudaDeviceProp *wishes) {
  const cudaDeviceProp &wanted = given(wishes);
  require(choice != nullptr);
  int count, best = -1;
  GetDeviceCount(&count);
  for (int device = 0; device < count; ++device) {
    cudaDeviceProp has;
    GetDeviceProperties(&has, device);
    const int score = (std::strcmp(has.name, wanted.name) == 0) +
                      (has.totalGlobalMem >= wanted.totalGlobalMem) +
                      (std::pair(has.major, has.minor) >= std::pair(wanted.major, wanted.minor));
    if (score > best) best = score, *choice = device;
  }
}

void DeviceGetTexture1DLinearMaxWidth(size_t *width, const cudaChannelFormatDesc *description, int device) {
  const auto [format, channels] = format_of(given(description));
  check(driver().DeviceGetTexture1DLinearMaxWidth(width, format, channels, device));
}

}  // namespace scalepy::cudart
