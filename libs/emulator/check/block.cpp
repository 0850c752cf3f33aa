#include "check/block.h"

namespace emulator::check {
namespace {

unsigned threads_of(const Launch &launch) { return launch.block[0] * launch.block[1] * launch.block[2]; }

}  // namespace

Block::Block(LaunchState &state, uint64_t number)
    : state_(state),
      number_(number & low_bits(kBlockBits)),
      has_probes_(state.launch.code->has_probes()),
      ordering_(state.work, state.publications, number_, threads_of(state.launch)),
      threads_(threads_of(state.launch)),
      shared_{uint64_t{kSharedAperture} << 32, state.launch.shared_size, nullptr,
              shadow_for(state.launch.shared_size)},
      stack_{uint64_t{kPrivateAperture} << 32, state.launch.stack_size} {
  sees_accesses = !has_probes_;
}

Site Block::site_of(const Wave &wave) {
  auto &[address, site] = known_sites_[wave.instruction / 4 % (known_sites_.size() - 3)];
  if (std::exchange(address, wave.instruction) != wave.instruction) site = site_at(address);
  return site;
}

Record Block::record_at(Site site, unsigned thread) const {
  return {now(), thread, Record::kPlain, 0, state_.work.number, number_, site};
}

Side Block::side(std::string what, Site site, unsigned thread) const {
  return side_of(record_at(site, thread), std::move(what));
}

void Block::probe(const Wave &wave, const Probe &probe) {
  if (!wave.exec()) return;
  switch (probe.kind()) {
    case probes::read: return check_lanes<false>(wave, probe);
    case probes::write:
      if (probe.has(probes::relaxed)) ordering_.signal();
      return check_lanes<true>(wave, probe);
    case probes::bounds: return check_bounds(wave, probe);
    case probes::allocate:
    case probes::release: return use_heap(wave, probe);
    case probes::signal: return ordering_.signal();
    case probes::barrier: return pass_barrier(wave, probe);
    case probes::meeting: return meet(wave, probe);
    case probes::acquire:
      return each_warp(wave, [&](unsigned warp, uint32_t lanes) { ordering_.acquire(warp, lanes); });
    case probes::fence:
      if (probe.has(probes::system_scope)) state_.work.has_published_to_host = true;
      return each_warp(wave, [&](unsigned warp, uint32_t lanes) {
        ordering_.fence(warp, lanes, !probe.has(probes::block_scope));
      });
  }
}

void Block::use_heap(const Wave &wave, const Probe &probe) {
  Allocations &allocations = immortal<Allocations>();
  for_each_lane(wave.exec(), [&](unsigned lane) {
    const uint64_t address = probe.address(wave, lane);
    if (!address) return;
    const Record call = record_at(site_of(wave), wave.index * wave.lanes + lane);
    if (probe.kind() == probes::allocate)
      return allocations.add_to_heap(address, probe.value(wave, lane), call);
    if (allocations.free_in_heap(address, call) || !is_new("free", call.site)) return;
    add_finding("use after free",
                format("Invalid free: address 0x%lx has been freed, or is not from malloc", address),
                {side_of(call, "call")});
  });
}

void Block::check_bounds(const Wave &wave, const Probe &probe) {
  const Lanes &low = wave.vector[probe.address_register], &high = wave.vector[probe.address_register + 1];
  // Inactive lanes count here, which keeps it quick.
  uint32_t largest = 0, upper_bits = 0;
  for (unsigned lane = 0; lane < 32; ++lane) {
    const unsigned other = lane + wave.lanes - 32;
    largest = std::max({largest, low[lane], low[other]});
    upper_bits |= high[lane] | high[other];
  }
  if (probe.size && !upper_bits && uint64_t{largest} + probe.size <= probe.detail) return;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    const uint64_t offset = probe.address(wave, lane), size = probe.size ?: probe.value(wave, lane);
    if (size == 0 || (offset < probe.detail && size <= probe.detail - offset)) return;
    state_.has_invalid_access = true;
    if (!is_new("bounds", site_of(wave))) return;
    const char *space = probe.has(probes::in_shared)  ? "__shared__"
                        : probe.has(probes::in_local) ? "__local__"
                                                      : "__global__";
    const char *verb = verb_of(probe.has(probes::writes));
    add_finding(
        "bounds",
        format("Invalid %s %s of size %lu bytes: offset %ld is out of bounds of a variable of %u bytes",
               space, verb, size, offset, probe.detail),
        {side(verb, site_of(wave), wave.index * wave.lanes + lane)});
  });
}

}  // namespace emulator::check
