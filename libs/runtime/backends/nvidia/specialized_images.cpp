#include "backends/nvidia/specialized_images.h"

#include <utility>

#include "backends/nvidia/image_choice.h"
#include "backends/nvidia/requests.h"
#include "interface/handles.h"
#include "interface/program_code.h"
#include "os/background.h"
#include "os/process.h"

namespace scalepy::nvidia {
namespace {

// A kernel's first shapes each have a group. Later launches are grouped by their block alone.
constexpr size_t groups_by_shape = 8, most_groups = 16;
// With fewer launches and fewer threads than these, a group is not worth the compiler's time.
constexpr double busy_launches = 2, busy_threads = 1 << 14;
// Enough for a heat, after a first launch that is not timed.
constexpr uint64_t launches_for_rivals = 8;

struct Specializations {
  std::mutex mutex;
  std::map<std::string, std::unique_ptr<Specialization>> by_path;
};

// PTX is built for the GPU itself.
std::string target_for(const fatbin::Image &image, unsigned gpu) {
  if (image.kind == fatbin::Kind::cubin) return image.target;
  const char last = image.target.back();
  return "sm_" + std::to_string(gpu) + (last == 'a' || last == 'f' ? std::string(1, last) : "");
}

void append_words(std::string &text, Words words) {
  text.append(reinterpret_cast<const char *>(words.data()), words.size_bytes());
}

}  // namespace

Specialization *Specialization::find(const void *binary, const fatbin::Image &own, unsigned gpu) {
  const std::string target = target_for(own, gpu), path = cache_entry(own.source_id, target + ".fatbin");
  if (path.empty()) return nullptr;
  std::lock_guard lock(the<Specializations>().mutex);
  std::unique_ptr<Specialization> &found = the<Specializations>().by_path[path];
  if (found) return found.get();
  found = std::make_unique<Specialization>();
  found->source_id_ = own.source_id;
  found->target_ = target;
  found->wants_all_ = os::setting("SCALEPY_SHORTCUTS") == "all";
  found->stored_.kernels = own.kernels;
  found->read_stored(path, gpu);
  found->standings_.emplace(cache_entry(own.source_id, target + ".standings"));
  // What this run would ask for is most likely in an earlier one's request.
  if (!resume_request(own.source_id)) found->binary_ = fatbin::bytes_of(binary);
  return found.get();
}

void Specialization::resume_requests() { std::ranges::for_each(noted_sources(), resume_request); }

void Specialization::save_standings() {
  std::lock_guard lock(the<Specializations>().mutex);
  for (const auto &[path, each] : the<Specializations>().by_path) each->standings().save();
}

// A damaged entry is passed over, and so is made again.
void Specialization::read_stored(const std::string &path, unsigned gpu) {
  stored_bytes_ = os::read_own_file(path).value_or("");
  if (!fatbin::is_intact(stored_bytes_)) return;
  attempt([&] {
    fatbin::Image image = fatbin::choose(stored_bytes_.data(), target_,
                                         [&](const fatbin::Image &each) { return rank(each, gpu); });
    if (image.source_id == source_id_) stored_ = std::move(image);
  });
}

void Specialization::note(const fatbin::Kernel &kernel, Words launch, Launched how) {
  if (!binary_.empty() && add_to_group(kernel, launch, how))
    request_soon(source_id_, [this] { return request(); });
}

void Specialization::note_unrivalled(const fatbin::Kernel &kernel, const fatbin::Variant &variant,
                                     uint64_t launches) {
  if (binary_.empty() || launches != launches_for_rivals || variant.symbol == kernel.name) return;
  Group group{.bits = {}, .mask = {}, .wants_rivals = true};
  for (const auto &[kind, word, value] : variant.conditions) {
    if (kind != fatbin::Condition::Kind::bits) continue;
    group.bits.resize(std::max<size_t>(group.bits.size(), word + 1));
    group.mask.resize(group.bits.size());
    group.bits[word] = value, group.mask[word] = value >> 32;
  }
  std::unique_lock lock(mutex_);
  unrivalled_[&kernel].push_back(group);
  lock.unlock();
  request_soon(source_id_, [this] { return request(); });
}

// Returns whether that changes the request.
bool Specialization::add_to_group(const fatbin::Kernel &kernel, Words launch, Launched how) {
  std::lock_guard lock(mutex_);
  std::vector<Group> &groups = groups_[&kernel];
  size_t index = 0;
  for (; index < groups.size(); index++) {
    const size_t first = index < groups_by_shape ? 0 : block_word;
    const std::vector<uint32_t> &bits = groups[index].bits;
    if (bits.size() == launch.size() &&
        std::equal(&bits[first], &bits[0] + first_argument_word, &launch[first]))
      break;
  }
  if (index == most_groups) return false;
  if (index == groups.size())
    groups.push_back({{launch.begin(), launch.end()}, std::vector<uint32_t>(launch.size(), ~0u)});
  Group &group = groups[index];
  const std::pair wanted(group.wants_variant, group.wants_rivals);
  bool has_changed = false;
  for (size_t word = 0; word < launch.size(); word++) {
    uint32_t &mask = group.mask[word];
    const uint32_t differing = mask & (group.bits[word] ^ launch[word]);
    // The compiler uses whole bytes, and the four bits of a pointer's alignment.
    for (const uint32_t part : {0xfu, 0xf0u, 0xff00u, 0xff0000u, 0xff000000u})
      mask &= differing & part ? ~part : ~0u;
    has_changed |= differing != 0;
  }
  double threads = 1;
  for (const uint32_t size : launch.first(first_argument_word)) threads *= size;
  group.threads += threads;
  group.launches += how == Launched::directly;
  group.wants_rivals = wants_all_ || group.launches >= launches_for_rivals;
  group.wants_variant |= wants_all_ || how == Launched::in_graph || group.launches >= busy_launches ||
                         group.threads >= busy_threads;
  return wanted != std::pair(group.wants_variant, group.wants_rivals) || (has_changed && group.wants_variant);
}

// In the form that docs/formats.md specifies.
std::string Specialization::request() {
  std::lock_guard lock(mutex_);
  std::string text = target_ + '\0' + binary_;
  const auto append = [&](const fatbin::Kernel &kernel, const Group &group) {
    const uint32_t wants = group.wants_variant | group.wants_rivals << 1;
    const uint32_t head[] = {uint32_t(kernel.name.size()), uint32_t(group.bits.size()), wants};
    if (!wants) return;
    append_words(text, head);
    text += kernel.name;
    append_words(text, group.mask);
    append_words(text, group.bits);
  };
  for (const auto *all : {&groups_, &unrivalled_}) {
    for (const auto &[kernel, groups] : *all) {
      for (const Group &group : groups) append(*kernel, group);
    }
  }
  return text;
}

}  // namespace scalepy::nvidia
