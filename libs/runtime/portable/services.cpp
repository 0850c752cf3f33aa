#include "portable/services.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <utility>

#include "interface/checker.h"
#include "portable/contexts.h"
#include "portable/memory.h"
#include "portable/watchdog.h"

namespace scalepy::portable {
namespace {

using services::Word;

// Reads the format and the arguments of one record, which ends in an extra zero word.
class RecordReader {
 public:
  explicit RecordReader(const std::vector<Word> &words) : next_(words.data()), end_(&words.back()) {}

  bool done() const { return next_ >= end_; }
  Word word() { return done() ? 0 : *next_++; }

  const char *string() {
    const char *text = reinterpret_cast<const char *>(std::min(next_, end_));
    next_ += std::strlen(text) / sizeof(Word) + 1;
    return text;
  }

 private:
  const Word *next_, *end_;
};

void print_conversion(FILE *file, const services::Conversion &conversion, RecordReader &record) {
  using services::Argument;
  std::string format;
  for (const char *letter = conversion.begin; letter != conversion.end; letter++) {
    if (*letter == 'l' && (conversion.end[-1] == 's' || conversion.end[-1] == 'c')) continue;  // no wide text
    if (*letter != '*') {
      format += *letter;
    } else if (const int value = record.word(); value < 0 && format.back() == '.') {
      format.pop_back();
    } else {
      format += std::to_string(value);
    }
  }
  switch (conversion.argument) {
    case Argument::narrow: std::fprintf(file, format.c_str(), unsigned(record.word())); break;
    case Argument::wide: std::fprintf(file, format.c_str(), record.word()); break;
    case Argument::floating: std::fprintf(file, format.c_str(), std::bit_cast<double>(record.word())); break;
    case Argument::string: std::fprintf(file, format.c_str(), record.string()); break;
    case Argument::none: std::fputs(format == "%%" ? "%" : format.c_str(), file); break;
  }
}

void print_record(FILE *file, RecordReader record) {
  flockfile(file);
  for (const char *text = record.string(); *text;) {
    auto conversion = services::next_conversion(text);
    if (record.done()) conversion.argument = services::Argument::none;
    std::fwrite(text, 1, conversion.begin - text, file);
    print_conversion(file, conversion, record);
    text = conversion.end;
  }
  funlockfile(file);
}

}  // namespace

CUdeviceptr Services::prepare(const fatbin::Kernel &kernel) {
  if (!kernel.reports && !kernel.uses_heap) return 0;
  std::lock_guard lock(mutex_);
  if (!on_device_) {
    void *memory = allocate_device_memory(context_.device, sizeof shared_);
    context_.write(memory, &shared_, sizeof shared_);
    on_device_ = memory;
  }
  if (kernel.reports && !shared_.ring) open_ring();
  if (kernel.uses_heap && !shared_.heap) open_heap();
  return to_address(on_device_);
}

void Services::open_ring() {
  const size_t words =
      std::bit_ceil(std::max<size_t>(context_.limit(CU_LIMIT_PRINTF_FIFO_SIZE), 4096) / sizeof(Word));
  const size_t bytes = sizeof(services::Mailbox) + words * sizeof(Word);
  void *const memory = allocate(gpu::Memory::pinned, bytes);
  shared_.mailbox = static_cast<services::Mailbox *>(std::memset(memory, 0, bytes));
  shared_.ring = reinterpret_cast<Word *>(shared_.mailbox + 1);
  shared_.ring_words = words;
  context_.write(on_device_, &shared_, offsetof(services::Services, claimed));
  mailbox_ = shared_.mailbox;
  start_watchdog();
}

void Services::open_heap() {
  constexpr size_t bytes_per_word = 64 * services::heap_granule;
  const size_t limit = context_.limit(CU_LIMIT_MALLOC_HEAP_SIZE);
  require(limit <= context_.device.description.memory_bytes, CUDA_ERROR_OUT_OF_MEMORY);
  const std::vector<Word> map(limit / bytes_per_word + 1);
  const size_t bytes = map.size() * bytes_per_word;
  shared_.heap =
      static_cast<char *>(allocate_device_memory(context_.device, bytes + map.size() * sizeof(Word)));
  if (checker()) checker()->opened_heap(to_address(shared_.heap), bytes);
  shared_.heap_map = reinterpret_cast<Word *>(shared_.heap + bytes);
  shared_.heap_map_words = map.size();
  context_.write(shared_.heap_map, map.data(), map.size() * sizeof(Word));
  constexpr size_t offset = offsetof(services::Services, heap_map);
  context_.write(static_cast<char *>(on_device_) + offset, &shared_.heap_map,
                 offsetof(services::Services, has_failed) - offset);
}

void Services::print() {
  if (!mailbox_) return;
  std::lock_guard lock(mutex_);
  if (mailbox_) print_records();
}

void Services::print_records() {
  const std::atomic_ref consumed(shared_.mailbox->consumed);
  auto slot = [&](Word index) -> Word & {
    return shared_.ring[(consumed + index) & (shared_.ring_words - 1)];
  };
  bool printed = false;
  while (const Word header = std::atomic_ref(slot(0)).load(std::memory_order_acquire)) {
    std::vector<Word> words(std::clamp<Word>(unsigned(header), 1, shared_.ring_words));
    for (size_t i = 1; i < words.size(); i++) words[i - 1] = std::exchange(slot(i), 0);
    slot(0) = 0;
    consumed += words.size();
    const bool is_error = services::Destination(header >> 32) == services::Destination::standard_error;
    print_record(is_error ? stderr : stdout, RecordReader(words));
    printed = true;
  }
  if (printed) std::fflush(stdout);
}

int Services::failure() const {
  services::Mailbox *mailbox = mailbox_;
  return mailbox ? std::atomic_ref(mailbox->failure).load(std::memory_order_acquire) : 0;
}

int Services::report_failure() {
  std::unique_lock lock(mutex_, std::try_to_lock);
  const int error = lock ? failure() : 0;
  if (error) print_records();
  return error;
}

bool Services::has_fixed(CUlimit limit) {
  std::lock_guard lock(mutex_);
  return (limit == CU_LIMIT_PRINTF_FIFO_SIZE && shared_.ring) ||
         (limit == CU_LIMIT_MALLOC_HEAP_SIZE && shared_.heap);
}

void Services::close() {
  std::lock_guard lock(mutex_);
  if (void *memory = mailbox_.exchange(nullptr)) platform().free(gpu::Memory::pinned, memory);
  if (void *heap = std::exchange(shared_, {}).heap) platform().free(gpu::Memory::device, heap);
  if (void *record = std::exchange(on_device_, nullptr)) platform().free(gpu::Memory::device, record);
}

}  // namespace scalepy::portable
