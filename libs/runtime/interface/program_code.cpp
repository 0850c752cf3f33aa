#include "interface/program_code.h"

#include <algorithm>
#include <tuple>

#include "interface/handles.h"

namespace scalepy {
namespace {

struct NotedImages {
  std::mutex mutex;
  std::vector<fatbin::Summary> all;
  std::set<uint64_t> sources;
};

auto fields_of(const fatbin::Summary &image) {
  return std::tie(image.kind, image.capability, image.target, image.any_capability, image.has_stack_variants,
                  image.can_spill);
}

}  // namespace

void note_binary(const void *wrapper) {
  attempt([&] {  // loading reports damage
    NotedImages &noted = the<NotedImages>();
    std::lock_guard lock(noted.mutex);
    for (const fatbin::Summary &image : fatbin::summarize(fatbin::unwrap(wrapper))) {
      if (!std::ranges::count(noted.all, fields_of(image), fields_of)) noted.all.push_back(image);
      if (image.source_id != 0) noted.sources.insert(image.source_id);
    }
  });
}

std::vector<fatbin::Summary> noted_images() {
  std::lock_guard lock(the<NotedImages>().mutex);
  return the<NotedImages>().all;
}

std::set<uint64_t> noted_sources() {
  std::lock_guard lock(the<NotedImages>().mutex);
  return the<NotedImages>().sources;
}

unsigned built_capability() {
  std::lock_guard lock(the<NotedImages>().mutex);
  unsigned lowest = 0;
  for (const fatbin::Summary &image : the<NotedImages>().all) {
    const bool is_portable = image.kind == fatbin::Kind::code_object || image.kind == fatbin::Kind::spirv;
    if (is_portable && !image.any_capability) lowest = std::min(lowest ?: image.capability, image.capability);
  }
  return lowest;
}

bool all_code_can_spill() {
  std::lock_guard lock(the<NotedImages>().mutex);
  return std::ranges::all_of(the<NotedImages>().all, &fatbin::Summary::can_spill);
}

}  // namespace scalepy
