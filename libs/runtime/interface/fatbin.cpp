#include "interface/fatbin.h"

#include <elf.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <memory>

#include "interface/failure.h"
#include "interface/zstandard.h"

namespace scalepy::fatbin {
namespace {

constexpr uint32_t newest_version = 2;
constexpr uint32_t has_checksum = 1;                        // a flag of the header
constexpr uint32_t any_capability = 1, stack_variants = 2;  // flags of an image
// A body unpacks to at most this many times its size, so a small file cannot ask for much memory.
constexpr uint64_t most_growth = 1024;
constexpr char wrapper_magic[] = "\xb1\x43\x62\x46";
constexpr char nvidia_magic[] = "\x50\xed\x55\xba";

struct Header {
  char magic[8];
  uint32_t version, image_count;
  uint64_t size;
  uint32_t checksum, flags;
};

// Where an image's parts are.
struct Index {
  uint64_t code, code_size, kernels;
  uint32_t kernel_count, variable_count;
  uint64_t variables;
};

enum class Compression : uint32_t { none = 0, zstandard = 1 };

// Where an image's body is. That starts with an Index.
struct Storage {
  uint64_t offset, stored_size, size;
  Compression compression;
  uint32_t flags;
  uint64_t source_id;
};

struct ImageRecord {
  Kind kind;
  uint32_t capability;
  char target[16];
  union {
    Index index;  // in version 1
    Storage storage;
  };
};

struct KernelFields {
  uint64_t name, parameters;
  uint32_t parameter_count, flags, most_threads, registers, shared_bytes, stack_bytes;
};

struct KernelRecord {
  KernelFields fields;
  uint64_t variants;
  uint32_t variant_count;
};

struct KernelRecord1 {
  KernelFields fields;
  uint64_t near_parameters;
};

struct VariantRecord {
  uint64_t symbol, conditions;
  uint32_t condition_count;
};

struct VariableRecord {
  uint64_t name, size;
  uint32_t alignment, flags;
};

static_assert(sizeof(Header) == 32 && sizeof(ImageRecord) == 64 && sizeof(KernelRecord) == 56 &&
              sizeof(KernelRecord1) == 48 && sizeof(VariantRecord) == 24 && sizeof(Condition) == 16 &&
              sizeof(VariableRecord) == 24);

template <class T> T load(const void *bytes, size_t offset = 0) {
  T value;
  std::memcpy(&value, static_cast<const char *>(bytes) + offset, sizeof value);
  return value;
}

// zlib's CRC-32, eight bytes at a time. The runtime links nothing that a program may lack.
uint32_t crc32_of(std::string_view bytes) {
  static constexpr auto tables = [] {
    std::array<std::array<uint32_t, 256>, 8> result{};
    for (uint32_t byte = 0; byte < 256; byte++) {
      uint32_t value = byte;
      for (auto &table : result) {
        for (int bit = 0; bit < 8; bit++) value = value >> 1 ^ (value & 1 ? 0xedb88320 : 0);
        table[byte] = value;
      }
    }
    return result;
  }();
  uint32_t crc = ~0u;
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    const uint64_t word = load<uint64_t>(bytes.data()) ^ crc;
    crc = 0;
#pragma GCC unroll 8
    for (int index = 0; index < 8; index++) crc ^= tables[7 - index][uint8_t(word >> 8 * index)];
  }
  for (const char byte : bytes) crc = crc >> 8 ^ tables[0][uint8_t(crc ^ byte)];
  return ~crc;
}

void require_undamaged(bool condition) {
  if (!condition) fail(CUDA_ERROR_INVALID_IMAGE, "a fat binary is truncated or corrupt");
}

std::string_view slice(std::string_view bytes, uint64_t offset, uint64_t size) {
  require_undamaged(offset <= bytes.size() && size <= bytes.size() - offset);
  return bytes.substr(offset, size);
}

// Every offset is checked against the size, so that a damaged file is refused. No two records share bytes, so
// reading more than there are shows damage too, and bounds the work.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes), unread_(bytes.size()) {}

  std::string_view take(uint64_t offset, uint64_t size) {
    require_undamaged(size <= unread_);
    unread_ -= size;
    return slice(bytes_, offset, size);
  }

  template <class T> std::vector<T> records(uint64_t offset, uint64_t count) {
    require_undamaged(count <= bytes_.size());
    const std::string_view bytes = take(offset, count * sizeof(T));
    std::vector<T> result(count);
    bytes.copy(reinterpret_cast<char *>(result.data()), bytes.size());
    return result;
  }

  std::string name(uint64_t offset) { return std::string(take(offset, bytes_.find('\0', offset) - offset)); }

 private:
  std::string_view bytes_;
  uint64_t unread_;
};

std::vector<Elf64_Shdr> sections_of(std::string_view elf) {
  require_undamaged(elf.starts_with(ELFMAG));
  const auto header = Reader(elf).records<Elf64_Ehdr>(0, 1).front();
  const uint64_t count = header.e_shnum ?: Reader(elf).records<Elf64_Shdr>(header.e_shoff, 1).front().sh_size;
  return Reader(elf).records<Elf64_Shdr>(header.e_shoff, count);
}

// The vendors' loaders take no size, and follow an image's offsets wherever they lead. This is all that
// protects a fat binary that has no checksum.
void check_code(Kind kind, std::string_view code) {
  require_undamaged(!code.empty());
  if (kind == Kind::ptx) require_undamaged(code.find('\0') == code.size() - 1);
  if (kind != Kind::cubin && kind != Kind::code_object) return;
  const auto sections = sections_of(code);
  require_undamaged(sections.size() > 1 && sections.back().sh_type != SHT_NULL);
  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type >= SHT_PROGBITS && section.sh_type <= SHT_NOTE)
      slice(code, section.sh_offset, section.sh_size);
  }
  const auto header = load<Elf64_Ehdr>(code.data());
  for (const auto &segment : Reader(code).records<Elf64_Phdr>(header.e_phoff, header.e_phnum)) {
    require_undamaged(segment.p_type != PT_NULL);
    slice(code, segment.p_offset, segment.p_filesz);
  }
}

Kernel read_kernel(Reader &reader, const KernelFields &fields) {
  return {.name = reader.name(fields.name),
          .parameters = reader.records<Parameter>(fields.parameters, fields.parameter_count),
          .reports = bool(fields.flags & 1),
          .uses_heap = bool(fields.flags & 2),
          .takes_long_launch_info = bool(fields.flags & 8),
          .ignores_dynamic_shared = bool(fields.flags & 16),
          .uses_runtime_api = bool(fields.flags & 32),
          .launches_kernels = bool(fields.flags & 64),
          .most_threads = fields.most_threads,
          .registers = fields.registers,
          .shared_bytes = fields.shared_bytes,
          .stack_bytes = fields.stack_bytes,
          .variants = {}};
}

std::vector<Variable> read_variables(Reader &reader, const Index &index) {
  std::vector<Variable> variables;
  for (const auto &record : reader.records<VariableRecord>(index.variables, index.variable_count))
    variables.push_back(
        {reader.name(record.name), record.size, bool(record.flags & 1), bool(record.flags & 2)});
  return variables;
}

// A later compiler may write conditions that we cannot test. The kernel runs as well without such a variant.
void add_if_known(Kernel &kernel, Variant variant) {
  for (const Condition &condition : variant.conditions) {
    switch (condition.kind) {
      case Condition::Kind::near:
      case Condition::Kind::own:
        require_undamaged(condition.parameter < kernel.parameters.size() &&
                          kernel.parameters[condition.parameter].size == sizeof(CUdeviceptr));
        break;
      case Condition::Kind::sized: require_undamaged(condition.parameter < 6 && condition.value != 0); break;
      case Condition::Kind::rival:
      case Condition::Kind::bits:
      case Condition::Kind::distinct:
      case Condition::Kind::lean:
      case Condition::Kind::stack:
      case Condition::Kind::spilled: break;
      default: return;
    }
  }
  kernel.variants.push_back(std::move(variant));
}

std::string_view unpack_body(std::string_view binary, const Storage &storage, Image &owner) {
  const std::string_view stored = slice(binary, storage.offset, storage.stored_size);
  if (storage.compression == Compression::none) {
    require_undamaged(storage.size == stored.size());
    return stored;
  }
  require_undamaged(storage.compression == Compression::zstandard &&
                    storage.size <= stored.size() * most_growth);
  const auto body = std::make_shared<std::string>(storage.size, '\0');
  require_undamaged(unpack_zstandard(stored.data(), stored.size(), body->data(), body->size()));
  owner.unpacked = body;
  return *body;
}

void read_contents(Image &image, std::string_view body) {
  Reader reader(body);
  const auto index = reader.records<Index>(0, 1).front();
  image.code = reader.take(index.code, index.code_size);
  image.variables = read_variables(reader, index);
  for (const auto &record : reader.records<KernelRecord>(index.kernels, index.kernel_count)) {
    Kernel &kernel = image.kernels.emplace_back(read_kernel(reader, record.fields));
    for (const auto &variant : reader.records<VariantRecord>(record.variants, record.variant_count)) {
      add_if_known(kernel, {reader.name(variant.symbol),
                            reader.records<Condition>(variant.conditions, variant.condition_count)});
    }
  }
}

// Version 1 has one kind of variant, and a bit for each parameter that it takes biased.
void read_contents_1(Image &image, std::string_view binary, const Index &index) {
  Reader reader(binary);
  image.code = reader.take(index.code, index.code_size);
  image.variables = read_variables(reader, index);
  for (const auto &record : reader.records<KernelRecord1>(index.kernels, index.kernel_count)) {
    Kernel &kernel = image.kernels.emplace_back(read_kernel(reader, record.fields));
    Variant near{kernel.name + "$near", {}};
    for (uint32_t bit = 0; bit < 64; bit++) {
      if (record.near_parameters >> bit & 1) near.conditions.push_back({Condition::Kind::near, bit, 1 << 30});
    }
    if (record.near_parameters) add_if_known(kernel, std::move(near));
  }
}

Image identity(const ImageRecord &record) {
  return {record.kind, record.capability, {record.target, strnlen(record.target, sizeof record.target)}};
}

bool starts_with(const void *image, const char *magic) {
  return std::strncmp(static_cast<const char *>(image), magic, std::strlen(magic)) == 0;
}

size_t size_of(const void *image) {
  switch (format_of(image)) {
    case Format::ours: return load<Header>(image).size;
    case Format::nvidia_fatbin: return load<uint16_t>(image, 6) + load<uint64_t>(image, 8);
    case Format::text: return std::strlen(static_cast<const char *>(image)) + 1;
    case Format::elf: break;
  }
  // Linkers put one of the two tables last.
  const auto header = load<Elf64_Ehdr>(image);
  return std::max(header.e_shoff + size_t{header.e_shnum} * header.e_shentsize,
                  header.e_phoff + size_t{header.e_phnum} * header.e_phentsize);
}

}  // namespace

std::vector<std::string> Image::managed_variables() const {
  std::vector<std::string> names;
  for (const Variable &variable : variables) {
    if (variable.managed) names.push_back(variable.name);
  }
  return names;
}

const void *unwrap(const void *image) {
  require(image != nullptr);
  return starts_with(image, wrapper_magic) ? load<const void *>(image, 8) : image;
}

Format format_of(const void *image) {
  if (starts_with(image, "SCALEPY")) return Format::ours;
  if (starts_with(image, ELFMAG)) return Format::elf;
  return starts_with(image, nvidia_magic) ? Format::nvidia_fatbin : Format::text;
}

std::string_view bytes_of(const void *image) { return {static_cast<const char *>(image), size_of(image)}; }

Image choose(const void *binary, const std::string &gpu, const std::function<int(const Image &)> &rank) {
  const auto header = load<Header>(binary);
  if (header.version > newest_version) {
    fail(CUDA_ERROR_INVALID_IMAGE,
         "a fat binary has version " + std::to_string(header.version) +
             ", which is newer than this runtime; link with the scalepy that compiled it");
  }
  const std::string_view bytes = bytes_of(binary);
  const auto records = Reader(bytes).records<ImageRecord>(sizeof header, header.image_count);
  require_undamaged(header.version != 0 && header.image_count != 0);
  if (header.flags & has_checksum)
    require_undamaged(header.checksum == crc32_of(bytes.substr(sizeof header)));
  const ImageRecord *best = nullptr;
  int best_rank = 0;
  std::string targets;
  for (const ImageRecord &record : records) {
    require_undamaged(record.kind != Kind{});
    if (header.version == 1) check_code(record.kind, slice(bytes, record.index.code, record.index.code_size));
    const Image image = identity(record);
    targets += (targets.empty() ? "" : ", ") + image.target +
               (image.kind == Kind::bitcode ? " (not device-linked)" : "");
    if (const int image_rank = rank(image); image_rank > best_rank) {
      best = &record;
      best_rank = image_rank;
    }
  }
  if (!best) {
    fail(CUDA_ERROR_NO_BINARY_FOR_GPU, "this program has code for " +
                                           (targets.empty() ? "no target" : targets) +
                                           ", but the GPU needs " + gpu + "; build it with --targets=" + gpu);
  }
  Image image = identity(*best);
  if (header.version == 1) {
    read_contents_1(image, bytes, best->index);
  } else {
    read_contents(image, unpack_body(bytes, best->storage, image));
    check_code(image.kind, image.code);
    image.source_id = best->storage.source_id;
  }
  return image;
}

bool is_intact(std::string_view bytes) {
  if (bytes.size() < sizeof(Header) || format_of(bytes.data()) != Format::ours) return false;
  const auto header = load<Header>(bytes.data());
  return header.version == newest_version && header.size == bytes.size() && header.image_count == 1 &&
         header.checksum == crc32_of(bytes.substr(sizeof header));
}

std::vector<Summary> summarize(const void *binary) {
  std::vector<Summary> summaries;
  if (format_of(binary) != Format::ours) return summaries;
  const auto header = load<Header>(binary);
  const std::string_view bytes = bytes_of(binary);
  for (const auto &record : Reader(bytes).records<ImageRecord>(sizeof header, header.image_count)) {
    const uint32_t flags = header.version == 1 ? 0 : record.storage.flags;
    summaries.push_back({record.kind, record.capability, identity(record).target,
                         bool(flags & any_capability), bool(flags & stack_variants), header.version > 1,
                         header.version == 1 ? 0 : record.storage.source_id});
  }
  return summaries;
}

std::string read_file(const char *path) {
  require(path != nullptr);
  const std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path, "rbe"), std::fclose);
  require(file != nullptr, CUDA_ERROR_FILE_NOT_FOUND);
  std::string contents;
  char block[1 << 14];
  while (const size_t count = std::fread(block, 1, sizeof block, file.get())) contents.append(block, count);
  const bool whole = format_of(contents.c_str()) == Format::text ||
                     (contents.size() >= sizeof(Elf64_Ehdr) && size_of(contents.data()) <= contents.size());
  require(whole && !starts_with(contents.c_str(), wrapper_magic), CUDA_ERROR_INVALID_IMAGE);
  return contents;
}

}  // namespace scalepy::fatbin
