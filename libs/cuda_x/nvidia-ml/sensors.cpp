// What the amdgpu driver measures. It counts in millidegrees, microwatts, microjoules and hertz.
#include <algorithm>
#include <cmath>
#include <set>
#include <sstream>

#include "cuda_x/nvidia-ml/sysfs.h"

namespace scalepy::cuda_x::nvml {
namespace {

double measured(nvmlDevice_t device, const char *file) { return Folder(device).monitor().number(file); }

// The first channel is the die's edge. Instinct MI300 has only the second, the hottest spot.
int celsius(nvmlDevice_t device, const std::string &kind) {
  const Folder monitor = Folder(device).monitor();
  return monitor.number((monitor.find_number("temp1_input") ? "temp1_" : "temp2_") + kind) / 1000;
}

void get_temperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned *degrees) {
  require(sensor == NVML_TEMPERATURE_GPU);
  given(degrees) = std::max(celsius(device, "input"), 0);
}

void get_temperature_record(nvmlDevice_t device, nvmlTemperature_t *record) {
  require(given(record).version == nvmlTemperature_v1, wrong_version);
  require(record->sensorType == NVML_TEMPERATURE_GPU);
  record->temperature = celsius(device, "input");
}

void get_threshold(nvmlDevice_t device, nvmlTemperatureThresholds_t kind, unsigned *degrees) {
  require(unsigned(kind) < NVML_TEMPERATURE_THRESHOLD_COUNT && degrees);
  if (kind == NVML_TEMPERATURE_THRESHOLD_MEM_MAX) {
    *degrees = measured(device, "temp3_crit") / 1000;
    return;
  }
  require(kind <= NVML_TEMPERATURE_THRESHOLD_GPU_MAX, Problem::not_supported);
  *degrees = celsius(device, kind == NVML_TEMPERATURE_THRESHOLD_SHUTDOWN ? "emergency" : "crit");
}

void get_margin(nvmlDevice_t device, nvmlMarginTemperature_t *record) {
  require(given(record).version == nvmlMarginTemperature_v1, wrong_version);
  record->marginTemperature = celsius(device, "crit") - celsius(device, "input");
}

void get_power(nvmlDevice_t device, unsigned *milliwatts) {
  const Folder monitor = Folder(device).monitor();
  const auto average = monitor.find_number("power1_average");
  given(milliwatts) = (average ? *average : monitor.number("power1_input")) / 1000;
}

void get_power_limit(nvmlDevice_t device, unsigned *milliwatts) {
  given(milliwatts) = measured(device, "power1_cap") / 1000;
}
void get_default_power_limit(nvmlDevice_t device, unsigned *milliwatts) {
  given(milliwatts) = measured(device, "power1_cap_default") / 1000;
}
void get_power_range(nvmlDevice_t device, unsigned *least, unsigned *most) {
  given(least) = measured(device, "power1_cap_min") / 1000;
  given(most) = measured(device, "power1_cap_max") / 1000;
}
void get_power_mode(nvmlDevice_t device, nvmlEnableState_t *mode) {
  given(mode) = measured(device, "power1_cap") > 0 ? NVML_FEATURE_ENABLED : NVML_FEATURE_DISABLED;
}
void get_energy(nvmlDevice_t device, unsigned long long *millijoules) {
  given(millijoules) = measured(device, "energy1_input") / 1000;
}

void get_top_clock(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
  require(clock <= NVML_CLOCK_MEM, Problem::not_supported);
  given(megahertz) =
      attribute_of(device, clock == NVML_CLOCK_MEM ? cudaDevAttrMemoryClockRate : cudaDevAttrClockRate) /
      1000;
}

// A GPU that the kernel does not list, such as an emulated one, has only its nominal clocks.
void get_clock(nvmlDevice_t device, nvmlClockType_t clock, unsigned *megahertz) {
  require(unsigned(clock) < NVML_CLOCK_COUNT && megahertz);
  require(clock != NVML_CLOCK_VIDEO, Problem::not_supported);
  if (Folder(device).path().empty()) return get_top_clock(device, clock, megahertz);
  *megahertz = std::lround(measured(device, clock == NVML_CLOCK_MEM ? "freq2_input" : "freq1_input") / 1e6);
}

void get_chosen_clock(nvmlDevice_t device, nvmlClockType_t clock, nvmlClockId_t which, unsigned *megahertz) {
  require(which == NVML_CLOCK_ID_CURRENT, Problem::not_supported);
  get_clock(device, clock, megahertz);
}

// Lines such as "1: 800Mhz *". The level "S" is a sleep. NVML lists the highest first.
void get_levels(nvmlDevice_t device, const char *file, unsigned *count, unsigned *megahertz) {
  std::istringstream lines(Folder(device).text(file));
  std::set<unsigned, std::greater<>> levels;
  for (std::string line; std::getline(lines, line);) {
    unsigned level;
    if (std::sscanf(line.c_str(), "%*u: %u", &level) == 1) levels.insert(level);
  }
  const unsigned room = given(count);
  *count = levels.size();
  require(room >= levels.size(), too_small);
  std::copy(levels.begin(), levels.end(), &given(megahertz));
}

void get_memory_levels(nvmlDevice_t device, unsigned *count, unsigned *megahertz) {
  get_levels(device, "pp_dpm_mclk", count, megahertz);
}
void get_graphics_levels(nvmlDevice_t device, unsigned, unsigned *count, unsigned *megahertz) {
  get_levels(device, "pp_dpm_sclk", count, megahertz);
}

// The driver shows a board's fans as one.
void get_fan_count(nvmlDevice_t device, unsigned *count) {
  given(count) = Folder(device).monitor().find_number("pwm1").has_value();
}

void get_fan(nvmlDevice_t device, unsigned fan, unsigned *percent) {
  require(fan == 0);
  given(percent) = std::lround(100 * measured(device, "pwm1") / 255);
}

void get_first_fan(nvmlDevice_t device, unsigned *percent) { get_fan(device, 0, percent); }

void get_fan_revolutions(nvmlDevice_t device, nvmlFanSpeedInfo_t *record) {
  require(given(record).version == nvmlFanSpeedInfo_v1, wrong_version);
  require(record->fan == 0);
  record->speed = measured(device, "fan1_input");
}

// A GPU in a processor has no figure for its memory.
void get_utilisation(nvmlDevice_t device, nvmlUtilization_t *rates) {
  const Folder folder(device);
  given(rates) = {unsigned(folder.number("gpu_busy_percent")),
                  unsigned(folder.find_number("mem_busy_percent").value_or(0))};
}

// The runtime is asked only where the kernel has no answer, since asking it makes a context.
void get_memory(nvmlDevice_t device, nvmlMemory_t *memory) {
  const Folder folder(device);
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, index_of(device)));
  size_t total = folder.find_number("mem_info_vram_total").value_or(0), free;
  const auto used = folder.find_number("mem_info_vram_used");
  if (used && total >= properties.totalGlobalMem) {
    free = total - std::min<size_t>(*used, total);
  } else {
    int current;
    check(cudaGetDevice(&current));
    check(cudaSetDevice(index_of(device)));
    const cudaError_t status = cudaMemGetInfo(&free, &total);
    check(cudaSetDevice(current));
    check(status);
  }
  given(memory) = {total, free, total - free};
}

void get_memory_record(nvmlDevice_t device, nvmlMemory_v2_t *record) {
  require(given(record).version == nvmlMemory_v2, wrong_version);
  nvmlMemory_t memory;
  get_memory(device, &memory);
  *record = {record->version, memory.total, 0, memory.free, memory.used};
}

void get_visible_memory(nvmlDevice_t device, nvmlBAR1Memory_t *memory) {
  const Folder folder(device);
  given(memory).bar1Total = folder.number("mem_info_vis_vram_total");
  memory->bar1Used = folder.number("mem_info_vis_vram_used");
  memory->bar1Free = memory->bar1Total - memory->bar1Used;
}

// Only server boards have a serial number. Most others have an identifier of the chip.
std::optional<std::string> serial_of(nvmlDevice_t device) {
  const Folder folder(device);
  const auto serial = folder.find_text("serial_number");
  return serial ? serial : folder.find_text("unique_id");
}

void get_serial(nvmlDevice_t device, char *serial, unsigned room) {
  const auto found = serial_of(device);
  require(found.has_value(), Problem::not_supported);
  give_text(*found, serial, room);
}

void find_by_serial(const char *serial, nvmlDevice_t *device) {
  require(serial && device);
  unsigned index = 0;
  while (index < device_count() && serial_of(device_at(index)) != serial) ++index;
  require(index < device_count(), not_found);
  *device = device_at(index);
}

void get_part_number(nvmlDevice_t device, char *part, unsigned room) {
  give_text(Folder(device).text("product_number"), part, room);
}
void get_firmware(nvmlDevice_t device, char *version, unsigned room) {
  give_text(Folder(device).text("vbios_version"), version, room);
}

void get_card_number(nvmlDevice_t device, unsigned *number) {
  require(std::sscanf(Folder(device).entry("drm", "card").c_str(), "card%u", &given(number)) == 1,
          Problem::not_supported);
}

}  // namespace
}  // namespace scalepy::cuda_x::nvml
