// NVTX's headers load the library that NVTX_INJECTION64_PATH names, and let it fill their tables. This puts
// marks and ranges on our timeline, and passes them to ROCTx, which AMD's profilers listen to.
#include <codecvt>
#include <locale>
#include <map>
#include <set>

#include "interface/handles.h"
#include "layers/timeline.h"
#include "os/system.h"

namespace scalepy::nvtx {
namespace {

// NVTX's nvtxEventAttributes_t.
struct Attributes {
  enum Kind : int32_t { none, narrow, wide, registered };
  char colour_and_payload[32];
  Kind kind;
  const void *message;
};

// The handle of a domain or of a registered string.
using Name = const std::string *;

std::string text_of(const char *text) { return text ?: ""; }
std::string text_of(const wchar_t *text) {
  return std::wstring_convert<std::codecvt_utf8<wchar_t>>("(not Unicode)").to_bytes(text ?: L"");
}
std::string text_of(const Attributes *event) {
  if (!event || !event->message) return "";
  if (event->kind == Attributes::narrow) return text_of(static_cast<const char *>(event->message));
  if (event->kind == Attributes::wide) return text_of(static_cast<const wchar_t *>(event->message));
  return event->kind == Attributes::registered ? *static_cast<Name>(event->message) : "";
}
std::string text_in(Name domain, const Attributes *event) {
  return (domain ? *domain + ": " : "") + text_of(event);
}

struct Roctx {
  Roctx() {
    void *const library = open_library("librocprofiler-sdk-roctx.so.1") ?: open_library("librocprofiler-sdk-roctx.so.0") ?: open_library("libroctx64.so.4");
    is_present =
        library && find_symbol(library, "roctxMarkA", mark) &&
        find_symbol(library, "roctxRangePushA", push) && find_symbol(library, "roctxRangePop", pop) &&
        find_symbol(library, "roctxRangeStartA", start) && find_symbol(library, "roctxRangeStop", stop);
  }

  bool is_present;
  void (*mark)(const char *);
  int (*push)(const char *);
  int (*pop)();
  uint64_t (*start)(const char *);
  void (*stop)(uint64_t);
};

struct Range {
  std::string name;
  double start;
  uint64_t in_roctx = 0;
};

struct Shared {
  std::mutex mutex;
  std::map<uint64_t, Range> open;
  uint64_t last_id = 0;
  std::set<std::string> names;
};

thread_local std::map<Name, std::vector<Range>> stacks;

Name name_for(const std::string &text) {
  const std::lock_guard lock(the<Shared>().mutex);
  return &*the<Shared>().names.insert(text).first;
}

void mark(const std::string &name) {
  if (the<Roctx>().is_present) the<Roctx>().mark(name.c_str());
  const double time = timeline::now();
  timeline::add({"range", name, time, time});
}

// These two give the depth of the range.
int push(Name domain, const std::string &name) {
  if (the<Roctx>().is_present) the<Roctx>().push(name.c_str());
  stacks[domain].push_back({name, timeline::now()});
  return stacks[domain].size() - 1;
}

int pop(Name domain) {
  std::vector<Range> &stack = stacks[domain];
  if (stack.empty()) return -1;
  if (the<Roctx>().is_present) the<Roctx>().pop();
  timeline::add({"range", stack.back().name, stack.back().start, timeline::now()});
  stack.pop_back();
  return stack.size();
}

uint64_t start(const std::string &name) {
  const Range range{name, timeline::now(), the<Roctx>().is_present ? the<Roctx>().start(name.c_str()) : 0};
  const std::lock_guard lock(the<Shared>().mutex);
  return the<Shared>().open.emplace(++the<Shared>().last_id, range).first->first;
}

void end(uint64_t id) {
  const std::lock_guard lock(the<Shared>().mutex);
  const auto entry = the<Shared>().open.extract(id);
  if (!entry) return;
  if (the<Roctx>().is_present) the<Roctx>().stop(entry.mapped().in_roctx);
  timeline::add_apart({"range", entry.mapped().name, entry.mapped().start, timeline::now()}, id);
}

// One of NVTX's tables: for each of its functions, by number, where to store ours.
class Table {
 public:
  struct Callbacks {
    size_t size;
    int (*find)(int module, void ****slots, unsigned *count);
  };

  Table(const Callbacks &callbacks, int module) { callbacks.find(module, &slots_, &count_); }

  void set(unsigned number, auto function) const {
    if (number < count_ && slots_[number]) *slots_[number] = reinterpret_cast<void *>(+function);
  }

 private:
  void ***slots_ = nullptr;
  unsigned count_ = 0;
};

// Each function has three forms, which follow each other.
template <class Message> void add_form(const Table &table, unsigned form) {
  table.set(1 + form, [](Message message) { mark(text_of(message)); });
  table.set(4 + form, [](Message message) { return start(text_of(message)); });
  table.set(8 + form, [](Message message) { return push(nullptr, text_of(message)); });
}

void fill_tables(const Table::Callbacks &callbacks) {
  const Table plain(callbacks, 1), with_domains(callbacks, 5);
  add_form<const Attributes *>(plain, 0);
  add_form<const char *>(plain, 1);
  add_form<const wchar_t *>(plain, 2);
  plain.set(7, end);
  plain.set(11, [] { return pop(nullptr); });
  with_domains.set(1, [](Name domain, const Attributes *event) { mark(text_in(domain, event)); });
  with_domains.set(2, [](Name domain, const Attributes *event) { return start(text_in(domain, event)); });
  with_domains.set(3, [](Name, uint64_t id) { end(id); });
  with_domains.set(4,
                   [](Name domain, const Attributes *event) { return push(domain, text_in(domain, event)); });
  with_domains.set(5, pop);
  with_domains.set(10, [](Name, const char *text) { return name_for(text_of(text)); });
  with_domains.set(11, [](Name, const wchar_t *text) { return name_for(text_of(text)); });
  with_domains.set(12, [](const char *text) { return name_for(text_of(text)); });
  with_domains.set(13, [](const wchar_t *text) { return name_for(text_of(text)); });
}

}  // namespace
}  // namespace scalepy::nvtx

// With nobody to tell, NVTX is left to do nothing.
extern "C" int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t)) {
  using namespace scalepy;
  constexpr uint32_t callbacks = 1;
  if (timeline::is_asked_for() || the<nvtx::Roctx>().is_present)
    nvtx::fill_tables(*static_cast<const nvtx::Table::Callbacks *>(export_table(callbacks)));
  return 1;
}
