// `scalepy run` names this library in LD_AUDIT, so the dynamic loader asks it about each search, and shows it
// each file before any of that file's code runs. It changes the memory of this process, and no file.
#include <link.h>

#include <cerrno>
#include <filesystem>

#include "loader/binding.h"
#include "loader/static_runtime.h"
#include "os/mapped_files.h"

namespace scalepy::loader {
namespace {

namespace files = std::filesystem;

// Our libraries, under NVIDIA's names. It is on the loader's search path.
const files::path &stand_ins() {
  static const auto &folder = *new files::path(std::getenv("SCALEPY_STAND_INS") ?: "");
  return folder;
}

// Empty if we have none. libcublas.so.12.9.1 is a release of libcublas.so.12.
files::path stand_in_for(files::path name) {
  std::error_code ignored;
  if (stand_ins().empty() || name.native().find(".so") == std::string::npos) return {};
  while (!files::exists(stand_ins() / name, ignored)) {
    name.replace_extension();
    if (!name.has_extension() || name.extension() == ".so") return {};
  }
  return stand_ins() / name;
}

// A name without a version may be a link to one that has it.
files::path stand_in_for_file(const files::path &path) {
  std::error_code ignored;
  const files::path by_name = stand_in_for(path.filename());
  const files::path by_target =
      by_name.empty() ? "" : stand_in_for(files::canonical(path, ignored).filename());
  return by_target.empty() ? by_name : by_target;
}

const char *lasting(std::string_view text) { return (new std::string(text))->c_str(); }

// The runtime's functions start at multiples of 16 bytes, so each has room for this.
struct [[gnu::packed]] Jump {
  uint8_t move_to_r11[2] = {0x49, 0xbb};
  const Binding *binding;
  uint8_t jump_through_r11[3] = {0x41, 0xff, 0x23};
};

void replace(const StaticRuntime &runtime, const ElfFile &file, const std::string &name, uintptr_t base) {
  const std::string refusal =
      name + " has NVIDIA's runtime linked in statically, which cannot be replaced: " +
      (runtime.obstacle.empty() ? "a function was called that scalepy does not know" : runtime.obstacle) +
      ". Link it with -cudart shared in CUDA 12 or 13, or rebuild it with scalepy.";
  if (!runtime.starter) stop(refusal);
  const char *const soname = lasting("libcudart.so." + std::to_string(runtime.version / 1000));
  // Whatever else leads into the runtime ends at its starter, so it never starts.
  const Binding *const refused = new Binding{.symbol = "", .soname = soname, .refusal = lasting(refusal)};
  std::map<Address, const Binding *> bindings = {{runtime.starter, refused}};
  for (const auto &[symbol, address] : runtime.functions) {
    bindings[address] =
        !runtime.obstacle.empty()
            ? refused
            : new Binding{.symbol = lasting(symbol), .soname = soname, .runtime_version = runtime.version};
  }

  const Address first = bindings.begin()->first, end = bindings.rbegin()->first + sizeof(Jump);
  char *const code = reinterpret_cast<char *>(base + first);
  const bool is_changed = os::change_code(code, end - first, [&] {
    if (file.bytes_at(first).substr(0, sizeof(Jump)) != std::string_view(code, sizeof(Jump)))
      stop(name + " changed while it was being loaded");
    for (const auto &[address, binding] : bindings) {
      const Jump jump = {.binding = binding};
      std::memcpy(code + (address - first), &jump, sizeof jump);
    }
  });
  if (!is_changed) stop("cannot replace NVIDIA's runtime in " + name + ": " + std::strerror(errno));
}

}  // namespace
}  // namespace scalepy::loader

using namespace scalepy::loader;

extern "C" unsigned la_version(unsigned) { return 1; }

// A path to NVIDIA's library leads to ours. In a search, other folders are passed over until ours comes up,
// so that the loader knows the library by the name that was asked for.
extern "C" char *la_objsearch(const char *name, uintptr_t *, unsigned stage) {
  const files::path path = name;
  if (!path.has_parent_path() || path.parent_path() == stand_ins()) return const_cast<char *>(name);
  if (stage == LA_SER_ORIG) {
    const files::path ours = stand_in_for_file(path);
    return const_cast<char *>(ours.empty() ? name : lasting(ours.native()));
  }
  return stand_in_for(path.filename()).filename() == path.filename() ? nullptr : const_cast<char *>(name);
}

extern "C" unsigned la_objopen(link_map *loaded, Lmid_t, uintptr_t *) {
  std::error_code ignored;
  const std::string name =
      *loaded->l_name ? loaded->l_name : files::read_symlink("/proc/self/exe", ignored).native();
  const scalepy::os::MappedFile mapped(name.c_str());
  const ElfFile file(mapped.bytes());
  for (const StaticRuntime &runtime : find_static_runtimes(file))
    replace(runtime, file, name, loaded->l_addr);
  return 0;
}
