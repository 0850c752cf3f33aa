// What RCCL asks of ROCm's management library. The real one reads the kernel's driver, which the emulator is
// not, so this one asks HIP.
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static void *hip(const char *name) { return dlsym(dlopen(getenv("SCALEPY_HIP_LIBRARY"), RTLD_LAZY), name); }

int rsmi_init(uint64_t flags) { return 0; }

int rsmi_status_string(int status, const char **text) {
  *text = "the stand-in failed";
  return 0;
}

int rsmi_version_get(struct {
  uint32_t major, minor, patch;
  const char *build;
} * version) {
  *version = (typeof(*version)){7, 8, 0, "stand-in"};
  return 0;
}

int rsmi_num_monitor_devices(int *count) { return ((int (*)(int *))hip("hipGetDeviceCount"))(count); }

int rsmi_dev_firmware_version_get(uint32_t device, int block, uint64_t *version) {
  *version = 200;
  return 0;
}

int rsmi_dev_pci_id_get(uint32_t device, uint64_t *id) {
  char place[32];
  unsigned long domain, bus, slot;
  if (((int (*)(char *, int, int))hip("hipDeviceGetPCIBusId"))(place, sizeof place, device)) return 1;
  if (sscanf(place, "%lx:%lx:%lx", &domain, &bus, &slot) != 3) return 1;
  *id = domain << 32 | bus << 8 | slot << 3;
  return 0;
}

int rsmi_topo_get_link_type(uint32_t from, uint32_t to, uint64_t *hops, int *type) {
  *hops = 2;
  *type = 1;  // PCI Express
  return 0;
}

int rsmi_topo_get_link_weight(uint32_t from, uint32_t to, uint64_t *weight) {
  *weight = 40;
  return 0;
}
