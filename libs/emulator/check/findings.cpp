#include "check/findings.h"

#include <fstream>
#include <set>
#include <shared_mutex>
#include <sstream>

#include "os/system.h"
#include "tools/journal.h"

namespace emulator::check {
namespace {

struct Sites {
  std::shared_mutex mutex;
  std::unordered_map<uint64_t, Site> by_address;
  // Holding the code keeps its addresses from being used again.
  std::vector<std::pair<std::shared_ptr<CodeObject>, uint64_t>> all = {{}};
};

std::vector<Frame> frames_of(Site site) {
  Sites &sites = immortal<Sites>();
  const std::shared_lock lock(sites.mutex);
  const auto &[code, address] = sites.all[site];
  return code ? code->frames_at(address) : std::vector<Frame>();
}

struct HostFiles {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<SourceLines>> by_path;
};

std::vector<Frame> frames_of(const HostStack &stack) {
  HostFiles &files = immortal<HostFiles>();
  const std::lock_guard lock(files.mutex);
  std::vector<Frame> frames;
  for (void *after_call : stack) {
    const auto [path, offset] = os::place_in_file(after_call);
    std::unique_ptr<SourceLines> &lines = files.by_path[path];
    if (!lines) {
      std::ostringstream bytes;
      bytes << std::ifstream(path, std::ios::binary).rdbuf();
      lines = std::make_unique<SourceLines>(std::as_bytes(std::span(bytes.view())));
    }
    for (Frame &frame : lines->frames_at(offset - 1)) frames.push_back(std::move(frame));
  }
  return frames;
}

struct Reported {
  std::mutex mutex;
  std::set<std::tuple<std::string_view, uint64_t, uint64_t>> all;
};

}  // namespace

uint64_t hash_of(const HostStack &stack) {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char *>(stack.data()), stack.size() * sizeof stack[0]});
}

Site site_at(uint64_t address) {
  Sites &sites = immortal<Sites>();
  if (const std::shared_lock lock(sites.mutex); sites.by_address.contains(address))
    return sites.by_address.at(address);
  const std::lock_guard lock(sites.mutex);
  if (sites.all.size() >> kSiteBits)
    stop(format("at most %u accesses in a program's code can be checked", 1 << kSiteBits));
  const auto [entry, is_fresh] = sites.by_address.emplace(address, sites.all.size());
  if (is_fresh) sites.all.emplace_back(CodeObject::containing(address), address);
  return entry->second;
}

bool is_new(std::string_view kind, uint64_t first, uint64_t second) {
  const std::lock_guard lock(immortal<Reported>().mutex);
  return immortal<Reported>().all.emplace(kind, first, second).second;
}

void add_finding(std::string_view kind, const std::string &message, const std::vector<Side> &sides) {
  std::vector<std::string> values;
  for (const Side &side : sides) {
    values.push_back(format(R"({"what": %s, "kernel": %s, "thread": %s, "device": %s, "host": %s})",
                            emulator::quoted(side.what).c_str(), emulator::quoted(side.kernel).c_str(),
                            emulator::quoted(side.thread).c_str(), to_json(frames_of(side.site)).c_str(),
                            to_json(frames_of(side.host)).c_str()));
  }
  add_to_journal(format(R"({"kind": %s, "message": %s, "sides": %s})", emulator::quoted(kind).c_str(),
                        emulator::quoted(message).c_str(), joined(values).c_str()));
}

void add_limit(std::string_view what) {
  if (is_new("limit", std::hash<std::string_view>()(what))) add_finding("limit", std::string(what), {});
}

}  // namespace emulator::check
