// The one table of what differs between the emulated GPUs. Differences of encoding and of spelling are
// not here: LLVM's disassembler hides the first, and the instruction tables list every spelling.
#pragma once

#include <cstdint>
#include <string_view>

namespace emulator {

enum class Feature : uint32_t {
  kNone = 0,
  // The three work-item indices share v0, ten bits each.
  kPackedThreadIndex = 1 << 0,
  // The hardware knows where a wave's stack is, so no register receives its offset.
  kArchitectedScratch = 1 << 1,
  // Workgroup indices arrive in ttmp7 and ttmp9, and the wave's index in ttmp8.
  kArchitectedGroupIndex = 1 << 2,
  // 16-bit VOP1 and VOP2 instructions clear the upper half of their destination.
  kClearsUpperHalf = 1 << 3,
  // Eight-bit floats are the "fnuz" formats (no infinity, no negative zero), not OCP's.
  kFnuzFloat8 = 1 << 4,
  // Both halves of a wave must hold the same WMMA inputs.
  kReplicatedMatrixInputs = 1 << 5,
  // Atomic float addition in global memory flushes denormals, whatever MODE says.
  kFlushingAtomicAdd = 1 << 6,
  // MODE has the IEEE and DX10_CLAMP bits. Without them, clamping turns NaN into zero.
  kIeeeModeBits = 1 << 7,
  // HIP reports a pair of compute units as one multiprocessor.
  kPairedComputeUnits = 1 << 8,
};

constexpr Feature operator|(Feature a, Feature b) { return Feature(uint32_t(a) | uint32_t(b)); }

struct GpuModel {
  std::string_view name;
  std::string_view isa_suffix;
  uint8_t elf_machine;  // EF_AMDGPU_MACH in a code object's header.
  uint32_t chip_id;
  uint32_t wave_size;
  Feature features;

  constexpr bool has(Feature feature) const { return uint32_t(features) & uint32_t(feature); }
};

namespace families {
using enum Feature;
constexpr Feature kCdna = kPackedThreadIndex | kClearsUpperHalf | kIeeeModeBits;
constexpr Feature kModernRdna = kPackedThreadIndex | kArchitectedScratch | kPairedComputeUnits;

inline constexpr GpuModel kGpuModels[] = {
    {"gfx90a", ":sramecc+:xnack-", 0x3f, 0x740f, 64, kCdna | kFlushingAtomicAdd},
    {"gfx942", ":sramecc+:xnack-", 0x4c, 0x74a1, 64, kCdna | kArchitectedScratch | kFnuzFloat8},
    {"gfx1030", "", 0x36, 0x73bf, 32, kIeeeModeBits | kPairedComputeUnits},
    {"gfx1100", "", 0x41, 0x744c, 32, kModernRdna | kIeeeModeBits | kReplicatedMatrixInputs},
    {"gfx1201", "", 0x4e, 0x7550, 32, kModernRdna | kArchitectedGroupIndex},
};
}  // namespace families
using families::kGpuModels;

// Few multiprocessors, because programs size their grids by that number.
constexpr uint32_t kMultiprocessors = 8;
constexpr uint32_t kSharedMemoryBytes = 64 << 10;
constexpr uint32_t kMaxWorkgroupSize = 1024;
constexpr uint64_t kDeviceMemoryBytes = uint64_t{16} << 30;
constexpr unsigned kMaxGpus = 8;

// A generic address whose upper word is one of these points into shared memory or the stack.
constexpr uint32_t kSharedAperture = 0x10000;
constexpr uint32_t kPrivateAperture = 0x20000;

}  // namespace emulator
