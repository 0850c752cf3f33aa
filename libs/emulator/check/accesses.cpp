// Each access must be valid, must read what something has written, and must not race with an earlier one.
#include "check/block.h"
#include "machine/settings.h"

namespace emulator::check {
namespace {

const char *space_of(uint64_t address) {
  // A negative offset borrows from the aperture.
  const uint32_t aperture = (address + (1u << 31)) >> 32;
  return aperture == kSharedAperture    ? "__shared__"
         : aperture == kPrivateAperture ? "__local__"
                                        : "__global__";
}

uint64_t bit_for(uint64_t address) { return uint64_t{1} << address / 4 % 61; }

uint16_t hash_of_store(uint32_t value, uint32_t size) {
  return std::max<uint32_t>((value * 0x9e3779b1 + size * 0x85ebca6b) >> 16, 1);
}

std::string position_in(const Allocation &allocation, uint64_t address) {
  const uint64_t offset = address - allocation.start;
  const std::string where = address < allocation.start ? format("%lu bytes before", -offset)
                            : offset < allocation.size ? format("%lu bytes into", offset)
                                                       : format("%lu bytes after", offset - allocation.size);
  return format("%s an allocation of %lu bytes", where.c_str(), allocation.size);
}

}  // namespace

// Lanes in a row mostly use one page, so its lock is kept until they leave it.
void Block::hold(ShadowPage *page) {
  if (page == held_) return;
  if (held_) held_->unlock();
  held_ = page;
  if (held_) held_->lock();
}

template <bool kWrites> void Block::check_lanes(const Wave &wave, const Probe &probe) {
  const Site site = site_of(wave);
  Access access{record_at(site, 0), kWrites,
                kWrites ? probe.has(probes::updates) : !probe.has(probes::may_be_unset)};
  if (probe.has(probes::relaxed))
    access.record.manner = probe.has(probes::block_scope) ? Record::kRelaxedInBlock : Record::kRelaxed;
  shared_.bytes = wave.shared.data();
  const unsigned first_thread = wave.index * wave.lanes;
  const Area *area = &shared_;
  uint64_t last_address = 0, repeats = 0;
  for_each_lane(wave.exec(), [&](unsigned lane) __attribute__((always_inline)) {
    const uint64_t address = probe.address(wave, lane), size = probe.size ?: probe.value(wave, lane);
    threads_[first_thread + lane].last_access = site;
    // A cell keeps two reads, so more from this instruction add nothing.
    if (!kWrites && address == last_address && repeats >= 2) return;
    if (std::exchange(last_address, address) != address) repeats = 0;
    access.record.thread = first_thread + lane;
    if (kWrites && probe.has(probes::has_value))
      access.record.value = hash_of_store(probe.value(wave, lane), size);
    if (address & (probe.detail - 1) && is_new("misaligned", site)) [[unlikely]] {
      state_.has_invalid_access = true;
      add_finding(
          "misaligned",
          format("Invalid %s %s of size %lu bytes: address 0x%lx is misaligned, and must be a multiple of %u",
                 space_of(address), verb_of(kWrites), size, address, probe.detail),
          {side_of(access.record, verb_of(kWrites))});
    }
    const Area *const found = area->holds(address, size) ? area : area_of(wave, access, address, size);
    if (!found) return;
    area = found;
    if (area->shadow) repeats += follow<kWrites>(access, *area, address, size) && probe.size;
  });
  hold(nullptr);
}
template void Block::check_lanes<false>(const Wave &, const Probe &);
template void Block::check_lanes<true>(const Wave &, const Probe &);

// Code without probes. Its loads may have been widened, and its own synchronisation does not show.
void Block::access(const Wave &wave, const Request &request, uint64_t lanes, const Addresses &addresses) {
  if (request.space == Space::kPrivate) return;
  Access access{record_at(site_of(wave), 0), request.writes, !request.writes};
  if (request.is_coherent) {
    access.record.manner = Record::kRelaxed;
    state_.work.has_published = true;
    each_warp(wave, [&](unsigned warp, uint32_t active) { ordering_.acquire(warp, active); });
  }
  for_each_lane(lanes, [&](unsigned lane) {
    const uint64_t address =
        request.space == Space::kShared ? shared_.start + uint32_t(addresses[lane]) : addresses[lane];
    access.record.thread = wave.index * wave.lanes + lane;
    const uint64_t size = request.writes ? request.size : std::min<uint64_t>(request.size, 4);
    const Area *area = area_of(wave, access, address, request.writes ? size : 1);
    if (!area || !area->allocation || !area->holds(address, size)) return;
    request.writes ? follow<true>(access, *area, address, size) : follow<false>(access, *area, address, size);
  });
  hold(nullptr);
}

// Null after an invalid access.
const Block::Area *Block::area_of(const Wave &wave, const Access &access, uint64_t address, uint64_t size) {
  if (size == 0) return nullptr;
  if (shared_.holds(address, size)) return &shared_;
  if (stack_.holds(address, size)) return &stack_;
  for (const Area &area : recent_) {
    if (area.holds(address, size)) return &area;
  }
  hold(nullptr);
  const auto [allocation, shadow] = immortal<Allocations>().find(address, state_.work);
  Area area{address, size};
  if (shadow && size <= allocation->start + allocation->size - address) {
    area = {allocation->start, allocation->size, reinterpret_cast<const std::byte *>(allocation->start),
            shadow, allocation};
    // The kernel itself may free it, so it is looked up each time.
    if (allocation->kind == Memory::in_heap) return &(in_heap_ = area);
  } else {
    const bool is_mapped = PageTable::find(address).allows(wave.gpu, false) &&
                           PageTable::find(address + size - 1).allows(wave.gpu, false);
    // An allocation has its pages to itself, for as long as they are mapped. A pool keeps them mapped.
    const bool is_in_its_pages = allocation && allocation->kind < Memory::in_heap &&
                                 address - allocation->start < round_up(allocation->size, kPageSize) &&
                                 (allocation->is_live_for(state_.work) || allocation->kind == Memory::pooled);
    if (!is_mapped || is_in_its_pages || immortal<Allocations>().is_in_heap(address)) {
      report_invalid(access, address, size, allocation.get());
      return nullptr;
    }
    if (!allocation || allocation->kind != Memory::other) area = {address & -kPageSize, kPageSize};
  }
  return &(recent_[next_recent_++ % std::size(recent_)] = area);
}

void Block::report_invalid(const Access &access, uint64_t address, uint64_t size, const Allocation *nearest) {
  state_.has_invalid_access = true;
  const bool is_freed =
      nearest && address - nearest->start < nearest->size && !nearest->is_live_for(state_.work);
  const std::string_view kind = is_freed ? "use after free" : "bounds";
  if (!is_new(kind, access.record.site)) return;
  const std::string_view space = space_of(address);
  std::string reason = format("address 0x%lx is outside device memory", address);
  std::vector<Side> sides = {side_of(access.record, verb_of(access.writes))};
  if (space != "__global__") {
    reason = format("offset %d is out of bounds of the %lu bytes that there are", int(address),
                    (space == "__shared__" ? shared_ : stack_).size);
  } else if (nearest) {
    reason = format("address 0x%lx is %s, %s", address, is_freed ? "used after free" : "out of bounds",
                    position_in(*nearest, address).c_str());
    nearest->add_sides(sides);
  }
  add_finding(kind,
              format("Invalid %s %s of size %lu bytes: %s", space.data(), verb_of(access.writes), size,
                     reason.c_str()),
              sides);
}

// Returns whether the same read by another thread of the block would find no more.
template <bool kWrites>
[[gnu::always_inline]] inline bool Block::follow(const Access &access, const Area &area, uint64_t address,
                                                 uint64_t size) {
  bool is_written = false, is_settled = true;
  each_part(area.shadow.get(), address - area.start, size,
            [&](ShadowPage &page, unsigned offset, unsigned length) __attribute__((always_inline)) {
              if (&area != &shared_) hold(&page);
              for (Cell &cell : page.cells(offset, length)) {
                is_written |= cell.write.work != 0;
                if constexpr (kWrites) {
                  write(access.record, cell, area, address);
                } else {
                  is_settled &= read(access.record, cell, area, address);
                }
              }
            });
  if (!is_written && access.needs_value) [[unlikely]]
    report_unset(access, area, address, size);
  return is_settled;
}

[[gnu::always_inline]] inline bool Block::read(const Record &record, Cell &cell, const Area &area,
                                               uint64_t address) {
  const bool is_settled = ordering_.is_settled(cell.write);
  if (!is_settled && !((threads_[record.thread].repeated | repeated_by_all_) & bit_for(address)))
    check_pair(cell.write, true, record, false, area, address);
  note_read(record, cell);
  return is_settled;
}

// The second place is for a read that is as far from the latest as can be.
[[gnu::always_inline]] inline void Block::note_read(const Record &record, Cell &cell) const {
  const Record &latest = cell.reads[0];
  if (!ordering_.is_settled(latest)) {
    const bool is_own = ordering_.is_own(latest);
    const bool is_same_warp = is_own && latest.thread / kWarpLanes == record.thread / kWarpLanes;
    const bool is_same_thread = is_own && latest.thread == record.thread;
    const bool second_is_far = !ordering_.is_settled(cell.reads[1]) &&
                               (is_same_warp || (is_own && !ordering_.is_own(cell.reads[1])));
    if (!is_same_thread && !second_is_far) cell.reads[1] = latest;
  }
  cell.reads[0] = record;
}

[[gnu::always_inline]] inline void Block::write(const Record &record, Cell &cell, const Area &area,
                                                uint64_t address) {
  const bool is_settled = ordering_.is_settled(cell.write);
  // Storing the value that is there changes nothing that a thread could see. Like a read, it conflicts only
  // with a store of another value.
  if (record.value != 0 && record.value == cell.write.value) {
    if (!is_settled) {
      threads_[record.thread].repeated |= bit_for(address);
      repeated_by_any_ |= bit_for(address);
    }
    return note_read(record, cell);
  }
  if (!is_settled) check_pair(cell.write, true, record, true, area, address);
  for (const Record &earlier : cell.reads) {
    if (!ordering_.is_settled(earlier)) check_pair(earlier, earlier.value != 0, record, true, area, address);
  }
  cell = {record, {}};
}

void Block::check_pair(const Record &earlier, bool earlier_writes, const Record &later, bool later_writes,
                       const Area &area, uint64_t address) {
  const bool is_same_work = earlier.work == later.work, is_same_block = ordering_.is_own(earlier);
  if (is_same_block && earlier.thread == later.thread) return;
  const bool both_relaxed = earlier.manner != Record::kPlain && later.manner != Record::kPlain;
  const bool is_narrow = earlier.manner == Record::kRelaxedInBlock || later.manner == Record::kRelaxedInBlock;
  if (both_relaxed && (is_same_block || !is_narrow)) return;
  if (is_same_work && !has_probes_) return;
  // A kernel may watch for a copy, or for a kernel whose own accesses don't show whether they are volatile.
  if (!is_same_work && (earlier.manner != Record::kPlain || later.manner != Record::kPlain) &&
      (earlier.site == kNoSite || !has_probes_))
    return;
  if (!(both_relaxed && is_same_work) && ordering_.precedes(earlier, later.thread)) return;

  const bool is_copy = earlier.site == kNoSite;
  const std::pair<uint64_t, Site> race(is_copy ? uint64_t{earlier.work} << kSiteBits : earlier.site,
                                       Site(later.site));
  if (std::exchange(last_race_, race) == race) return;
  const std::string_view kind = !is_same_work       ? "stream race"
                                : &area == &shared_ ? "shared race"
                                                    : "global race";
  if (!is_new(kind, is_copy ? hash_of(immortal<Streams>().work(earlier.work).host) : earlier.site,
              later.site))
    return;
  std::string message = &area == &shared_
                            ? format("Race in __shared__ memory at offset %lu", address - area.start)
                            : "Race in __global__ memory " + position_in(*area.allocation, address);
  if (!is_same_work) {
    message += ", between streams that are not synchronised";
  } else if (both_relaxed) {
    message += ", between blocks, of an operation that is atomic only within its block";
  } else {
    message += !is_same_block                                             ? ", between blocks"
               : earlier.thread / kWarpLanes == later.thread / kWarpLanes ? ", within a warp"
                                                                          : ", between warps";
    if (ordering_.has_listened_since(earlier, later.thread))
      message +=
          ". If a flag is to order the two, a fence is missing between the first and the write of the flag";
  }
  add_finding(kind, message,
              {side_of(earlier, verb_of(earlier_writes)), side_of(later, verb_of(later_writes))});
}

// Writes that have no probe and are no copies leave no record, but they do replace the poison.
void Block::report_unset(const Access &access, const Area &area, uint64_t address, uint64_t size) {
  const bool is_shared = &area == &shared_;
  if (!(is_shared ? settings().checks_initialisation : area.allocation->is_poisoned)) return;
  const std::span bytes(area.bytes + (address - area.start), size);
  const std::string_view kind = is_shared ? "unset shared" : "unset global";
  if (size_t(std::ranges::count(bytes, std::byte{kPoison})) != size || !is_new(kind, access.record.site))
    return;
  std::vector<Side> sides = {side_of(access.record, "read")};
  if (!is_shared) area.allocation->add_sides(sides);
  const std::string place =
      is_shared ? format("at offset %lu", address - area.start) : position_in(*area.allocation, address);
  add_finding(
      kind,
      format("Uninitialized %s memory read of size %lu bytes, %s", space_of(address), size, place.c_str()),
      sides);
}

}  // namespace emulator::check
