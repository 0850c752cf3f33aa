#include "isa/window.h"

#include "isa/chunks.h"

namespace emulator {
namespace {

// Beyond this, checking each lane costs less.
constexpr uint64_t kLongestRange = 24 * kPageSize;

bool is_zero(__m256i chunk) { return _mm256_testz_si256(chunk, chunk); }

uint32_t reduce(__m256i chunk, auto combine) {
  __m128i half = combine(_mm256_castsi256_si128(chunk), _mm256_extracti128_si256(chunk, 1));
  half = combine(half, _mm_shuffle_epi32(half, 0b01001110));
  return _mm_cvtsi128_si32(combine(half, _mm_shuffle_epi32(half, 0b10110001)));
}

bool may_use(const Wave &wave, uint64_t first, uint64_t end, bool writes) {
  if (end - first > kLongestRange) return false;
  for (uint64_t page = first & -kPageSize; page < end; page += kPageSize) {
    if (!PageTable::find(page).allows(wave.gpu, writes)) return false;
  }
  return first < end;
}

// Calls `visit(first, active)` for each pass that has an active lane.
[[gnu::always_inline]] inline void each_pass(const Wave &wave, auto visit) {
  const uint64_t active = wave.exec();
  for (unsigned first = 0; first < wave.lanes; first += kPassLanes) {
    if (const uint32_t pass = active >> first) visit(first, pass);
  }
}

// Eight bytes at a time, so that another core's 64-bit store is never seen half done.
template <unsigned kWords> void gather(const std::byte *base, const uint32_t *offsets, uint32_t *target) {
#pragma GCC unroll 8
  for (unsigned lane = 0; lane < kPassLanes; ++lane) {
    const std::byte *const place = base + offsets[lane];
    for (unsigned word = 0; word + 1 < kWords; word += 2) {
      const uint64_t both = *reinterpret_cast<const volatile uint64_t *>(place + 4 * word);
      target[word * kMaxLanes + lane] = both;
      target[(word + 1) * kMaxLanes + lane] = both >> 32;
    }
    if (kWords % 2)
      target[(kWords - 1) * kMaxLanes + lane] =
          *reinterpret_cast<const volatile uint32_t *>(place + 4 * (kWords - 1));
  }
}

}  // namespace

bool Window::find(const Wave &wave, const Request &request, uint64_t start, uint16_t vector, unsigned words) {
  const bool is_shared = request.space == Space::kShared;
  if (wave.strict || wave.reports_accesses || !wave.exec() || (!is_shared && request.space != Space::kGlobal))
    return false;
  const unsigned leader = std::countr_zero(wave.exec());
  const Lanes &low = wave.vector[vector], &high = wave.vector[vector + words - 1];
  const __m256i leading = _mm256_set1_epi32(low[leader]), leading_high = _mm256_set1_epi32(high[leader]);
  __m256i least = leading, most = leading, strays = _mm256_setzero_si256(), gaps = strays;
  __m256i consecutive = _mm256_add_epi32(_mm256_set1_epi32(low[leader] - 4 * leader),
                                         _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
  for (unsigned first = 0; first < wave.lanes; first += kPassLanes) {
    const uint32_t pass = wave.exec() >> first;
    each_chunk([&](unsigned lane) {
      const __m256i active = chunk_mask(pass, lane);
      const __m256i offsets = _mm256_blendv_epi8(leading, load_chunk(&low[first + lane]), active);
      store_chunk(&offsets_[first + lane], offsets);
      least = _mm256_min_epu32(least, offsets);
      most = _mm256_max_epu32(most, offsets);
      strays |= (load_chunk(&high[first + lane]) ^ leading_high) & active;
      gaps |= (offsets ^ consecutive) & active;
      consecutive = _mm256_add_epi32(consecutive, _mm256_set1_epi32(4 * kChunkLanes));
    });
  }
  if (words > 1 && !is_zero(strays)) return false;
  if (words > 1) start += uint64_t{high[leader]} << 32;
  const uint32_t lowest = reduce(least, [](auto a, auto b) { return _mm_min_epu32(a, b); });
  const uint32_t highest = reduce(most, [](auto a, auto b) { return _mm_max_epu32(a, b); });
  const uint64_t end = start + highest + request.size;
  if (is_shared ? end > wave.shared.size() : !may_use(wave, start + lowest, end, request.writes))
    return false;
  base_ = is_shared ? wave.shared.data() + start : reinterpret_cast<std::byte *>(start);
  pattern_ = Pattern::kScattered;
  if (lowest == highest) {
    pattern_ = Pattern::kSame;
  } else if (request.size == 4 && is_zero(gaps) && lowest == low[leader]) {
    pattern_ = Pattern::kConsecutiveWords;
    base_ += int64_t{lowest} - 4 * leader;
  }
  return true;
}

void Window::load(Wave &wave, unsigned words, uint16_t destination) const {
  each_pass(wave, [&](unsigned first, uint32_t pass) {
    uint32_t *const registers = &wave.vector[destination][first];
    alignas(32) uint32_t loaded[4 * kMaxLanes];
    uint32_t *const target = pass == ~0u ? registers : loaded;
    if (pattern_ == Pattern::kConsecutiveWords) {
      const int *const row = reinterpret_cast<const int *>(base_) + first;
      // The next wave most likely wants what follows, and the host cannot follow as many rows as a kernel
      // has.
      __builtin_prefetch(row + wave.lanes + kPassLanes / 2);
      __builtin_prefetch(row + wave.lanes + kPassLanes - 1);
      each_chunk([&](unsigned lane) {
        store_chunk(target + lane, _mm256_maskload_epi32(row + lane, chunk_mask(pass, lane)));
      });
    } else if (pattern_ == Pattern::kSame && words == 1) {
      broadcast(target, emulator::load<uint32_t>(base_ + offsets_[0]));
    } else {
      constexpr decltype(&gather<1>) kGathers[] = {gather<1>, gather<2>, gather<3>, gather<4>};
      kGathers[words - 1](base_, &offsets_[first], target);
    }
    for (unsigned word = 0; word < words && target == loaded; ++word)
      copy_active(registers + word * kMaxLanes, loaded + word * kMaxLanes, pass);
  });
}

bool Window::store_word(const Wave &wave, uint16_t source) const {
  const Lanes &values = wave.vector[source];
  bool changed = false;
  each_pass(wave, [&](unsigned first, uint32_t pass) {
    if (pattern_ == Pattern::kConsecutiveWords && pass == ~0u) {
      uint32_t *const row = reinterpret_cast<uint32_t *>(base_) + first;
      __m256i difference = _mm256_setzero_si256();
      each_chunk(
          [&](unsigned lane) { difference |= load_chunk(row + lane) ^ load_chunk(&values[first + lane]); });
      changed |= !is_zero(difference);
      return copy_active(row, &values[first], pass);
    }
    for_each_lane(uint64_t{pass} << first, [&](unsigned lane) {
      std::byte *const place = base_ + (pattern_ == Pattern::kConsecutiveWords ? 4 * lane : offsets_[lane]);
      changed |= emulator::load<uint32_t>(place) != values[lane];
      store(place, values[lane]);
    });
  });
  return changed;
}

}  // namespace emulator
