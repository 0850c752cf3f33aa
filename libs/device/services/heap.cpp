// malloc and free. A bitmap marks the granules in use, so freed neighbours join by themselves, and no
// thread holds a lock that the others of its wave would wait for. A block's first granule is its header.
#include "abi/services.h"
#include "ptx/routine.h"

using namespace scalepy::services;

namespace {

constexpr Word full = ~0ull, failed = ~0ull;

struct Header {
  Word granules;
  Word skipped;  // the bytes between the start of an aligned block and this header
};
static_assert(sizeof(Header) == heap_granule);

Services &services() { return *reinterpret_cast<Services *>(scalepy::launch_info().services); }

Word load(Word &word) { return __scoped_atomic_load_n(&word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE); }

bool replace(Word &word, Word &expected, Word desired) {
  return __scoped_atomic_compare_exchange_n(&word, &expected, desired, false, __ATOMIC_ACQUIRE,
                                            __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

Word low_bits(Word count) { return count >= 64 ? full : (1ull << count) - 1; }

void release(Word *map, Word first, Word granules) {
  for (Word done = 0; done < granules; done += 64) {
    __scoped_atomic_fetch_and(&map[(first + done) / 64], ~(low_bits(granules - done) << first % 64),
                              __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE);
  }
}

// The bits at which `length` clear bits begin.
Word gaps(Word used, Word length) {
  Word starts = ~used;
  for (Word covered = 1; covered < length;) {
    const Word step = covered < length - covered ? covered : length - covered;
    starts &= starts >> step;
    covered += step;
  }
  return starts;
}

// The cursor spreads concurrent threads over the map, at about the places where they will fit.
unsigned starting_word(Services &heap, Word granules) {
  const Word cursor =
      __scoped_atomic_fetch_add(&heap.heap_cursor, granules, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  return unsigned(cursor / 64) % unsigned(heap.heap_map_words);
}

// A small block lies within one word of the map.
Word claim_small(Services &heap, Word granules) {
  const unsigned words = heap.heap_map_words, start = starting_word(heap, 64 / (64 / unsigned(granules)));
  for (unsigned i = 0; i < words; i++) {
    const unsigned index = start + i < words ? start + i : start + i - words;
    Word used = load(heap.heap_map[index]);
    while (const Word starts = gaps(used, granules)) {
      const int bit = __builtin_ctzll(starts);
      if (replace(heap.heap_map[index], used, used | low_bits(granules) << bit)) return index * 64ull + bit;
    }
  }
  return failed;
}

// A large block starts a word, and is claimed a word at a time.
Word claim_large_between(Services &heap, Word granules, Word first, Word end) {
  const Word words = (granules + 63) / 64;
  while (first < end && first + words <= heap.heap_map_words) {
    Word taken = 0;
    for (Word used = 0;
         taken < words && replace(heap.heap_map[first + taken], used, low_bits(granules - taken * 64));)
      taken++;
    if (taken == words) return first * 64;
    release(heap.heap_map, first * 64, taken * 64);
    first += taken + 1;
  }
  return failed;
}

Word claim_large(Services &heap, Word granules) {
  const Word start = starting_word(heap, (granules + 63) / 64 * 64);
  const Word first = claim_large_between(heap, granules, start, heap.heap_map_words);
  return first != failed ? first : claim_large_between(heap, granules, 0, start);
}

}  // namespace

extern "C" __attribute__((noinline)) void *malloc(__SIZE_TYPE__ bytes) {
  Services &heap = services();
  if (bytes >= heap.heap_map_words * 64 * heap_granule) return nullptr;
  const Word granules = 1 + (bytes + heap_granule - 1) / heap_granule;
  const Word first = granules <= 64 ? claim_small(heap, granules) : claim_large(heap, granules);
  if (first == failed) return nullptr;
  char *block = heap.heap + first * heap_granule;
  *reinterpret_cast<Header *>(block) = {granules, 0};
  return block + heap_granule;
}

extern "C" void *__cuda_syscall_aligned_malloc(__SIZE_TYPE__ bytes, __SIZE_TYPE__ alignment) {
  if (alignment == 0 || (alignment & (alignment - 1)) || bytes + alignment < bytes) return nullptr;
  char *const start = static_cast<char *>(malloc(bytes + alignment));
  if (!start) return nullptr;
  const Word skipped = -reinterpret_cast<Word>(start) & (alignment - 1);
  reinterpret_cast<Header *>(start + skipped)[-1] = {reinterpret_cast<Header *>(start)[-1].granules, skipped};
  return start + skipped;
}

extern "C" void free(void *address) {
  if (!address) return;
  Services &heap = services();
  const Header header = static_cast<Header *>(address)[-1];
  const char *block = static_cast<char *>(address) - heap_granule - header.skipped;
  release(heap.heap_map, (block - heap.heap) / heap_granule, header.granules);
}
