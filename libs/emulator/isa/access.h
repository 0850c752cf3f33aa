// The two halves of every memory instruction: finding and checking each lane's place in host memory, and
// moving data between those places and registers.
#pragma once

#include <optional>

#include "isa/wave.h"

namespace emulator {

using Addresses = std::array<uint64_t, kMaxLanes>;

enum class Space { kGlobal, kShared, kPrivate, kGeneric };

struct Request {
  Space space;
  uint32_t size;
  bool writes;
  bool is_coherent = false;  // Atomic, or a load that must see other waves' stores.
  bool is_scalar = false;
};

// Replaces the address of each lane in `lanes` by a host address, or throws a Fault.
void locate(const Wave &wave, const Request &request, uint64_t lanes, Addresses &addresses);
// The same for a scalar load.
const void *locate_scalar(const Wave &wave, uint64_t address, uint32_t size);
// The place for an access that the hardware ignores: a load gives zeros, and a store is lost.
uint64_t nowhere(bool writes);

// How the bytes of a load or store sit in registers.
struct DataFormat {
  enum Placement : uint8_t { kWhole, kLowerHalf, kUpperHalf };
  uint8_t size;
  bool is_signed = false;
  Placement placement = kWhole;
  bool clears_other_half = false;

  unsigned registers() const { return (size + 3) / 4; }
};

void load_lanes(Wave &wave, const Addresses &places, DataFormat format, uint16_t destination);
// Returns whether any byte changed.
bool store_lanes(const Wave &wave, const Addresses &places, DataFormat format, uint16_t source);

struct Atomic {
  uint64_t (*combine)(uint64_t old, uint64_t data, uint64_t second);
  uint8_t size;
  bool has_second = false;

  unsigned registers() const { return size / 4; }
};

// `name` is the mnemonic without its prefix and without "rtn", such as "add_u32" or "cmpswap_x2".
const Atomic *find_atomic(const std::string &name);

struct AtomicRegisters {
  uint16_t data, second;
  std::optional<uint16_t> result;
};

// Returns whether any byte changed.
bool update_lanes(Wave &wave, const Addresses &places, const Atomic &atomic,
                  const AtomicRegisters &registers);

}  // namespace emulator
