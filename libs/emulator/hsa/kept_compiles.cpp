#include "hsa/kept_compiles.h"

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "machine/settings.h"
#include "machine/support.h"
#include "os/loaded_files.h"
#include "os/system.h"

namespace emulator {
namespace {

using Handle = uint64_t;
enum Kind : uint32_t { kSource = 1, kInclude = 2, kBitcode = 6, kRelocatable = 7, kExecutable = 8 };

constinit void *comgr = nullptr;

template <class... Arguments> int call(const std::string &name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(os::find_symbol(comgr, "amd_comgr_" + name))(arguments...);
}

// For the functions that give a size, and then the bytes.
std::string text_of(const char *function, auto... arguments) {
  size_t size = 0;
  call(function, arguments..., &size, nullptr);
  std::string text(size, '\0');
  call(function, arguments..., &size, text.data());
  return text;
}

struct Item {
  uint32_t kind;
  std::string name, bytes;
};

std::vector<Item> items_of(Handle set) {
  std::vector<Item> items;
  for (const Kind kind : {kSource, kInclude, kBitcode, kRelocatable, kExecutable}) {
    size_t count = 0;
    call("action_data_count", set, kind, &count);
    for (size_t index = 0; index < count; ++index) {
      Handle data;
      call("action_data_get_data", set, kind, index, &data);
      items.push_back({kind, text_of("get_data_name", data).c_str(), text_of("get_data", data)});
      call("release_data", data);
    }
  }
  return items;
}

size_t hash_of(const std::string &text) { return std::hash<std::string>()(text); }

std::filesystem::path path_for(uint32_t action, Handle info, Handle input) {
  std::string key = text_of("action_info_get_isa_name", info);
  size_t options = 0;
  call("action_info_get_option_list_count", info, &options);
  for (size_t index = 0; index < options; ++index)
    key += text_of("action_info_get_option_list_item", info, index);
  for (const Item &item : items_of(input)) key += item.bytes;
  return std::filesystem::path(settings().cache_folder) / format("%u-%zx", action, hash_of(key));
}

// A file has a line with the item's kind, checksum and name, and then its bytes.
std::optional<Item> read_item(const std::filesystem::path &path) {
  std::ifstream file(path, std::ios::binary);
  Item item;
  size_t checksum;
  std::ostringstream bytes;
  if (!std::getline(file >> item.kind >> checksum >> std::ws, item.name) || !(bytes << file.rdbuf()))
    return {};
  item.bytes = bytes.str();
  return hash_of(item.bytes) == checksum ? std::optional(item) : std::nullopt;
}

// A folder that cannot be written only costs time.
void write_item(const std::filesystem::path &path, const Item &item) {
  const std::string partial = format("%s.%x", path.c_str(), std::random_device()());
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  std::ofstream(partial, std::ios::binary)
      << item.kind << ' ' << hash_of(item.bytes) << ' ' << item.name << '\n'
      << item.bytes;
  std::filesystem::rename(partial, path, ignored);
}

int do_action(uint32_t action, Handle info, Handle input, Handle output) {
  const std::filesystem::path path = path_for(action, info, input);
  if (const std::optional<Item> item = read_item(path)) {
    Handle data;
    call("create_data", item->kind, &data);
    call("set_data", data, item->bytes.size(), item->bytes.data());
    call("set_data_name", data, item->name.c_str());
    return call("data_set_add", output, data) ?: call("release_data", data);
  }
  const int status = call("do_action", action, info, input, output);
  const std::vector<Item> items = items_of(output);
  if (status == 0 && items.size() == 1 && items[0].kind >= kBitcode) write_item(path, items[0]);
  return status;
}

void *find_symbol_for_hip(void *library, const char *name) {
  if (std::string_view(name) != "amd_comgr_do_action") return os::find_symbol(library, name);
  comgr = library;
  return reinterpret_cast<void *>(do_action);
}

}  // namespace

void keep_compiles() {
  if (!settings().cache_folder.empty())
    scalepy::os::redirect_import("libamdhip64", "dlsym", reinterpret_cast<void *>(find_symbol_for_hip));
}

}  // namespace emulator
