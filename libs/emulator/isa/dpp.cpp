#include "isa/dpp.h"

#include "isa/decode.h"

namespace emulator {
namespace {

constexpr int kRow = 16;
constexpr int kMissing = -1;

int in_row(int lane, int position) {
  return position >= 0 && position < kRow ? lane / kRow * kRow + position : kMissing;
}

struct Pattern {
  std::string_view name;
  int (*source)(int lane, int amount);
};

constexpr Pattern kPatterns[] = {
    {"row_shl", [](int lane, int by) { return in_row(lane, lane % kRow + by); }},
    {"row_shr", [](int lane, int by) { return in_row(lane, lane % kRow - by); }},
    {"row_ror", [](int lane, int by) { return in_row(lane, (lane - by) & (kRow - 1)); }},
    {"row_share", in_row},
    {"row_newbcast", in_row},
    {"row_xmask", [](int lane, int mask) { return lane ^ mask; }},
    {"row_mirror", [](int lane, int) { return lane ^ 15; }},
    {"row_half_mirror", [](int lane, int) { return lane ^ 7; }},
    {"row_bcast",
     [](int lane, int last) { return last == 15  ? lane / kRow * kRow - 1
                                     : lane > 31 ? 31
                                                 : kMissing; }},
    {"wave_shl", [](int lane, int) { return lane < 63 ? lane + 1 : kMissing; }},
    {"wave_shr", [](int lane, int) { return lane - 1; }},
    {"wave_rol", [](int lane, int) { return (lane + 1) & 63; }},
    {"wave_ror", [](int lane, int) { return (lane - 1) & 63; }},
};

}  // namespace

std::optional<Dpp> Dpp::take(Syntax &syntax) {
  Dpp dpp;
  bool found = false;
  for (const Pattern &pattern : kPatterns) {
    const auto amount = syntax.take(pattern.name);
    if (!amount) continue;
    found = true;
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      dpp.from_[lane] = pattern.source(lane, std::atoi(std::string(*amount).c_str()));
  }
  for (std::string_view name : {"quad_perm", "dpp8"}) {
    const std::vector<unsigned> order = syntax.take_list(name);
    if (order.empty()) continue;
    found = true;
    dpp.missing_reads_zero_ = name == "dpp8";
    for (unsigned lane = 0; lane < kMaxLanes; ++lane)
      dpp.from_[lane] = lane - lane % order.size() + order[lane % order.size()];
  }
  if (!found) return std::nullopt;

  const unsigned rows = syntax.take_number("row_mask").value_or(0xf),
                 banks = syntax.take_number("bank_mask").value_or(0xf);
  for (unsigned lane = 0; lane < kMaxLanes; ++lane) {
    dpp.enabled_ |= uint64_t{rows >> lane / kRow & banks >> lane % kRow / 4 & 1} << lane;
  }
  dpp.missing_reads_zero_ |= syntax.take_flag("bound_ctrl");
  dpp.reads_inactive_ = syntax.take_flag("fi");
  return dpp;
}

uint64_t Dpp::apply(Wave &wave, uint16_t source, unsigned registers) const {
  const uint64_t readable = reads_inactive_ ? ~uint64_t{0} : wave.exec();
  uint64_t active = wave.exec() & enabled_;
  for_each_lane(active, [&](unsigned lane) {
    const int from = from_[lane];
    const bool present = from >= 0 && readable >> from & 1;
    for (unsigned word = 0; word < registers; ++word)
      wave.vector[kPermuted + word][lane] = present ? wave.vector[source + word][from] : 0;
    if (!present && !missing_reads_zero_) active &= ~(uint64_t{1} << lane);
  });
  return active;
}

}  // namespace emulator
