// printf, assert and trap. A thread copies its format and arguments into a ring in host memory, and the
// runtime prints them when the program next launches or waits. No thread ever waits for the host.
#include "abi/services.h"
#include "ptx/routine.h"

using namespace scalepy::services;

namespace {

Services &services() { return *reinterpret_cast<Services *>(scalepy::launch_info().services); }

Word add(Word &counter, Word amount) {
  return __scoped_atomic_fetch_add(&counter, amount, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

// With no ring, it only measures.
struct Writer {
  Word *ring;
  Word mask, position;

  void word(Word value) {
    if (ring) ring[position & mask] = value;
    position++;
  }

  // Stops after `limit` letters, as a string that has a precision need not end.
  void string(const char *text, unsigned limit = -1u) {
    Word packed = 0;
    for (unsigned i = 0;; i++) {
      const unsigned char letter = i < limit ? text[i] : 0;
      packed |= Word(letter) << i % 8 * 8;
      if (letter && i % 8 != 7) continue;
      word(packed);
      packed = 0;
      if (!letter) return;
    }
  }
};

template <class T> T take(const char *&arguments) {
  arguments = __builtin_align_up(arguments, sizeof(T)) + sizeof(T);
  return reinterpret_cast<const T *>(arguments)[-1];
}

unsigned precision_of(const Conversion &conversion, unsigned last_star) {
  const char *text = conversion.begin;
  while (text != conversion.end && *text != '.') text++;
  if (text++ == conversion.end) return -1u;
  unsigned precision = *text == '*' ? last_star : 0;
  for (; *text >= '0' && *text <= '9'; text++) precision = precision * 10 + (*text - '0');
  return precision;
}

int write_record(Writer &writer, const char *format, const char *arguments) {
  int count = 0;
  writer.string(format);
  for (auto next = next_conversion(format); *next.begin; next = next_conversion(next.end)) {
    if (next.argument == Argument::none || !arguments) continue;
    unsigned star = 0;
    for (int i = 0; i < next.stars; i++) writer.word(star = take<unsigned>(arguments));
    const Word value = next.argument == Argument::narrow ? take<unsigned>(arguments) : take<Word>(arguments);
    if (next.argument == Argument::string) {
      writer.string(value ? reinterpret_cast<const char *>(value) : "(null)", precision_of(next, star));
    } else {
      writer.word(value);
    }
    count += next.stars + 1;
  }
  return count;
}

// Two counters keep the ring free of holes: only a request that is known to fit moves `written`.
__attribute__((noinline)) int report(Destination destination, const char *format, const char *arguments) {
  Services &shared = services();
  Writer writer{nullptr, shared.ring_words - 1, 1};
  const int count = write_record(writer, format, arguments);
  const Word words = writer.position;
  const Word consumed =
      __scoped_atomic_load_n(&shared.mailbox->consumed, __ATOMIC_ACQUIRE, __MEMORY_SCOPE_SYSTEM);
  if (add(shared.claimed, words) + words > consumed + shared.ring_words) {
    add(shared.claimed, -words);
    return count;
  }
  const Word start = add(shared.written, words);
  writer.ring = shared.ring, writer.position = start + 1;
  write_record(writer, format, arguments);
  __scoped_atomic_store_n(&shared.ring[start & writer.mask], header(destination, words), __ATOMIC_RELEASE,
                          __MEMORY_SCOPE_SYSTEM);
  return count;
}

// The runtime finds the code.
[[noreturn]] void stop(Word failure) {
  __scoped_atomic_store_n(&services().mailbox->failure, failure, __ATOMIC_SEQ_CST, __MEMORY_SCOPE_SYSTEM);
  __scoped_atomic_store_n(&services().has_failed, 1, __ATOMIC_SEQ_CST, __MEMORY_SCOPE_DEVICE);
  stop_thread();
}

}  // namespace

extern "C" int vprintf(const char *format, const char *arguments) {
  // It takes no instruction, and keeps LLVM from giving some lanes a copy of the call, and their text another
  // place.
  keep_lanes_in_step();
  return format ? report(Destination::standard_output, format, arguments) : -1;
}

extern "C" void __assertfail(const char *message, const char *file, unsigned line, const char *function,
                             __SIZE_TYPE__) {
  const struct {
    const char *file;
    unsigned line;
    const char *function;
    unsigned block[3], thread[3];
    const char *message;
  } arguments = {file,
                 line,
                 function,
                 {block_index(0) + scalepy::launch_info().first_block_x, block_index(1), block_index(2)},
                 {thread_index(0), thread_index(1), thread_index(2)},
                 message};
  report(Destination::standard_error,
         "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
         reinterpret_cast<const char *>(&arguments));
  stop(assert_failure);
}

extern "C" void __scalepy_trap() { stop(trap_failure); }
