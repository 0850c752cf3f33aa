#include "isa/access.h"

#include "isa/observer.h"

namespace emulator {
namespace {

// Shared memory is handed out in units of this, so hardware lets a kernel use the rest of the last one.
constexpr uint32_t kSharedGranule = 512;

std::byte *host(uint64_t address) { return reinterpret_cast<std::byte *>(address); }

[[noreturn, gnu::cold]] void fail(const Request &request, int lane, uint64_t address,
                                  const std::string &where) {
  throw Fault{
      Fault::kMemory,
      format("invalid %u-byte %s at %s", request.size, request.writes ? "write" : "read", where.c_str()),
      lane, address};
}

void check_global(const Wave &wave, const Request &request, int lane, uint64_t address) {
  const uint64_t last = address + request.size - 1;
  const Page page = PageTable::find(address), last_page = PageTable::find(last);
  if (!page.allows(wave.gpu, request.writes) || !last_page.allows(wave.gpu, request.writes)) {
    const char *reason = page.allows(wave.gpu, false) && last_page.allows(wave.gpu, false) ? "is read-only"
                         : page.readers && last_page.readers ? "belongs to another GPU, with no peer access"
                                                             : "is outside device memory";
    fail(request, lane, address, format("address 0x%lx, which %s", address, reason));
  }
  // The compiler may widen a load, so only its first byte has to be inside.
  const uint64_t needed = request.writes ? last : address;
  if (wave.strict && lane >= 0 && needed % kPageSize >= kPageSize - PageTable::find(needed).unused_tail) {
    fail(request, lane, address, format("address 0x%lx, which is past the end of its allocation", address));
  }
}

void locate_global(const Wave &wave, const Request &request, uint64_t lanes, const Addresses &addresses) {
  // Most lanes are in the same page as the lane before.
  const uint64_t room = wave.strict ? 0 : kPageSize - request.size + 1;
  uint64_t checked_page = 0, checked_room = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    if (addresses[lane] - checked_page < checked_room) return;
    if (addresses[lane] % kPageSize >= room ||
        !PageTable::find(addresses[lane]).allows(wave.gpu, request.writes))
      check_global(wave, request, lane, addresses[lane]);
    checked_page = addresses[lane] & -kPageSize;
    checked_room = room;
  });
}

void locate_shared(const Wave &wave, const Request &request, uint64_t lanes, Addresses &addresses) {
  const uint64_t size = wave.strict ? wave.shared.size() : round_up(wave.shared.size(), kSharedGranule);
  const uint64_t base = reinterpret_cast<uint64_t>(wave.shared.data()), bytes = request.size;
  for_each_lane(lanes, [&](unsigned lane) {
    const uint32_t offset = addresses[lane];
    if (offset + bytes <= size) [[likely]] {
      addresses[lane] = base + offset;
    } else if (request.writes || (wave.strict && offset >= size)) {
      fail(request, lane, offset,
           format("offset %d of shared memory, which has %zu bytes", offset, wave.shared.size()));
    } else {
      addresses[lane] = offset < size ? base + offset : nowhere(false);
    }
  });
}

void locate_private(const Wave &wave, const Request &request, uint64_t lanes, Addresses &addresses) {
  const uint64_t base = reinterpret_cast<uint64_t>(wave.stacks), size = wave.stack_size, bytes = request.size;
  for_each_lane(lanes, [&](unsigned lane) {
    const uint32_t offset = addresses[lane];
    if (offset + bytes > size) {
      fail(request, lane, offset,
           format("offset %d of the thread's stack, which has %lu bytes (a stack overflow?)", offset, size));
    }
    addresses[lane] = base + lane * size + offset;
  });
}

// As an access by the first active lane.
[[gnu::noinline]] void report_scalar(const Wave &wave, uint64_t address, uint32_t size) {
  Addresses addresses;
  addresses[std::countr_zero(wave.exec()) % kMaxLanes] = address;
  wave.observer->access(wave, {Space::kGlobal, size, false, false, true}, wave.exec() & -wave.exec(),
                        addresses);
}

template <unsigned kWords> void load_words(Wave &wave, const Addresses &places, uint16_t destination) {
  Lanes *const registers = &wave.vector[destination];
  for_each_lane(wave.exec(), [&](unsigned lane) {
    // Eight bytes at a time, so that another core's 64-bit store is never seen half done.
    for (unsigned word = 0; word + 1 < kWords; word += 2) {
      const uint64_t both = *reinterpret_cast<const volatile uint64_t *>(places[lane] + 4 * word);
      registers[word][lane] = both;
      registers[word + 1][lane] = both >> 32;
    }
    if (kWords % 2) registers[kWords - 1][lane] = load<uint32_t>(host(places[lane]) + 4 * (kWords - 1));
  });
}

template <class T> void load_small(Wave &wave, const Addresses &places, DataFormat format, Lanes &target) {
  const unsigned shift = format.placement == DataFormat::kUpperHalf ? 16 : 0;
  const uint32_t field = format.placement == DataFormat::kWhole ? ~0u : 0xffffu << shift;
  const uint32_t kept = format.clears_other_half ? 0 : ~field;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    target[lane] = (target[lane] & kept) | (uint32_t(load<T>(host(places[lane]))) << shift & field);
  });
}

template <class T> uint64_t exchange(uint64_t place, T value) {
  const T old = load<T>(host(place));
  store(host(place), value);
  return old ^ value;
}

template <unsigned kWords> bool store_words(const Wave &wave, const Addresses &places, uint16_t source) {
  uint64_t difference = 0;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    for (unsigned word = 0; word + 1 < kWords; word += 2)
      difference |= exchange(places[lane] + 4 * word, wave.lane_pair(source + word, lane));
    if (kWords % 2)
      difference |= exchange(places[lane] + 4 * (kWords - 1), wave.vector[source + kWords - 1][lane]);
  });
  return difference;
}

template <class T>
bool store_small(const Wave &wave, const Addresses &places, unsigned shift, const Lanes &source) {
  uint64_t difference = 0;
  for_each_lane(wave.exec(),
                [&](unsigned lane) { difference |= exchange(places[lane], T(source[lane] >> shift)); });
  return difference;
}

}  // namespace

uint64_t nowhere(bool writes) {
  alignas(16) static const std::byte kZeros[16] = {};
  alignas(16) thread_local std::byte sink[16];
  if (writes) std::memset(sink, 0, sizeof sink);
  return reinterpret_cast<uint64_t>(writes ? sink : kZeros);
}

void locate(const Wave &wave, const Request &request, uint64_t lanes, Addresses &addresses) {
  if (wave.reports_accesses) wave.observer->access(wave, request, lanes, addresses);
  switch (request.space) {
    case Space::kGlobal: return locate_global(wave, request, lanes, addresses);
    case Space::kShared: return locate_shared(wave, request, lanes, addresses);
    case Space::kPrivate: return locate_private(wave, request, lanes, addresses);
    case Space::kGeneric: break;
  }
  uint64_t shared = 0, stack = 0;
  for_each_lane(lanes, [&](unsigned lane) {
    shared |= uint64_t{addresses[lane] >> 32 == kSharedAperture} << lane;
    stack |= uint64_t{addresses[lane] >> 32 == kPrivateAperture} << lane;
  });
  locate_global(wave, request, lanes & ~shared & ~stack, addresses);
  locate_shared(wave, request, shared, addresses);
  locate_private(wave, request, stack, addresses);
}

const void *locate_scalar(const Wave &wave, uint64_t address, uint32_t size) {
  if (wave.reports_accesses) [[unlikely]]
    report_scalar(wave, address, size);
  if (address % kPageSize + size > kPageSize || !PageTable::find(address).allows(wave.gpu, false))
      [[unlikely]]
    check_global(wave, {Space::kGlobal, size, false}, -1, address);
  return host(address);
}

void load_lanes(Wave &wave, const Addresses &places, DataFormat format, uint16_t destination) {
  Lanes &target = wave.vector[destination];
  switch (format.size) {
    case 1:
      return (format.is_signed ? load_small<int8_t> : load_small<uint8_t>)(wave, places, format, target);
    case 2:
      return (format.is_signed ? load_small<int16_t> : load_small<uint16_t>)(wave, places, format, target);
    case 4: return load_words<1>(wave, places, destination);
    case 8: return load_words<2>(wave, places, destination);
    case 12: return load_words<3>(wave, places, destination);
    default: return load_words<4>(wave, places, destination);
  }
}

bool store_lanes(const Wave &wave, const Addresses &places, DataFormat format, uint16_t source) {
  const unsigned shift = format.placement == DataFormat::kUpperHalf ? 16 : 0;
  switch (format.size) {
    case 1: return store_small<uint8_t>(wave, places, shift, wave.vector[source]);
    case 2: return store_small<uint16_t>(wave, places, shift, wave.vector[source]);
    case 4: return store_words<1>(wave, places, source);
    case 8: return store_words<2>(wave, places, source);
    case 12: return store_words<3>(wave, places, source);
    default: return store_words<4>(wave, places, source);
  }
}

}  // namespace emulator
