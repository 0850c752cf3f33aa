#include "loader/code_object.h"

#include "isa/disassembler.h"
#include "isa/observer.h"

namespace emulator {
namespace {

enum Relocation : uint32_t {
  kNone = 0,
  kLow32 = 1,
  kHigh32 = 2,
  kAbsolute64 = 3,
  kAbsolute32 = 6,
  kRelative64 = 13
};

struct Registry {
  std::mutex mutex;
  std::map<uint64_t, std::weak_ptr<CodeObject>> by_address;
};

}  // namespace

std::shared_ptr<CodeObject> CodeObject::load(std::vector<std::byte> bytes, const GpuModel &model,
                                             const Definitions &definitions) {
  const std::shared_ptr<CodeObject> object(new CodeObject(std::move(bytes), model, definitions));
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  std::erase_if(registry.by_address, [](const auto &entry) { return entry.second.expired(); });
  registry.by_address[object->image_->address()] = object;
  return object;
}

std::shared_ptr<CodeObject> CodeObject::containing(uint64_t address) {
  Registry &registry = immortal<Registry>();
  const std::lock_guard lock(registry.mutex);
  const auto after = registry.by_address.upper_bound(address);
  const auto object = after == registry.by_address.begin() ? nullptr : std::prev(after)->second.lock();
  return object && address - object->image_->address() < object->image_->size() ? object : nullptr;
}

CodeObject::CodeObject(std::vector<std::byte> bytes, const GpuModel &model, const Definitions &definitions)
    : file_(std::move(bytes)), model_(model) {
  map_segments();
  relocate(definitions);
  list_symbols();
  has_probes_ = std::ranges::count(symbols_, "__scalepy_has_probes", &Symbol::name);
}

void CodeObject::map_segments() {
  uint64_t size = 0;
  for (const Elf64_Phdr &segment : file_.segments()) {
    if (segment.p_filesz > segment.p_memsz || segment.p_memsz > kDeviceMemoryBytes ||
        segment.p_vaddr > kDeviceMemoryBytes) {
      throw BadFile("a segment has an impossible size or address");
    }
    size = std::max(size, segment.p_vaddr + segment.p_memsz);
  }
  if (size == 0) throw BadFile("it has nothing to load");
  image_ = std::make_unique<Mapping>(size, kAllGpus, false);
  for (const Elf64_Phdr &segment : file_.segments()) {
    std::ranges::copy(file_.contents(segment), image_->data() + segment.p_vaddr);
    if (!(segment.p_flags & PF_X)) continue;
    if (code_words_) throw BadFile("it has more than one segment of code");
    code_start_ = image_->address() + segment.p_vaddr;
    code_words_ = segment.p_filesz / 4;
  }
  decoded_ = std::make_unique<std::atomic<const Stretch *>[]>(code_words_);
}

std::span<std::byte> CodeObject::image_part(uint64_t offset, uint64_t size) const {
  if (offset > image_->size() || size > image_->size() - offset)
    throw BadFile("a symbol or a relocation lies outside its segments");
  return {image_->data() + offset, size};
}

void CodeObject::relocate(const Definitions &definitions) {
  const std::vector<ElfSymbol> symbols = file_.symbols(SHT_DYNSYM);
  const auto address_of = [&](uint64_t index) -> uint64_t {
    if (index >= symbols.size()) throw BadFile("a relocation names a symbol that does not exist");
    const ElfSymbol &symbol = symbols[index];
    if (symbol.is_defined) return image_->address() + symbol.value;
    if (const auto found = definitions.find(symbol.name); found != definitions.end()) return found->second;
    if (index == 0 || symbol.is_weak) return 0;
    throw BadFile("'" + std::string(symbol.name) + "' is not defined");
  };
  for (const Elf64_Rela &relocation : file_.relocations()) {
    const uint32_t type = ELF64_R_TYPE(relocation.r_info);
    const uint64_t value =
        (type == kRelative64 ? image_->address() : address_of(ELF64_R_SYM(relocation.r_info))) +
        relocation.r_addend;
    const auto patch = [&](auto word) { store(image_part(relocation.r_offset, sizeof word).data(), word); };
    switch (type) {
      case kNone: break;
      case kLow32:
      case kAbsolute32: patch(uint32_t(value)); break;
      case kHigh32: patch(uint32_t(value >> 32)); break;
      case kAbsolute64:
      case kRelative64: patch(value); break;
      default: throw BadFile(format("it has a relocation of the unknown type %u", type));
    }
  }
}

void CodeObject::list_symbols() {
  for (const ElfSymbol &entry : file_.symbols(SHT_DYNSYM)) {
    if (!entry.is_defined || entry.type != STT_OBJECT) continue;
    const Symbol &symbol = symbols_.emplace_back(std::string(entry.name), image_->address() + entry.value,
                                                 entry.size, entry.is_writable);
    const std::span<std::byte> bytes =
        image_part(entry.value, symbol.is_kernel() ? sizeof(KernelDescriptor) : entry.size);
    if (symbol.is_kernel() &&
        !has_code_at(symbol.address + emulator::load<KernelDescriptor>(bytes.data()).entry_offset)) {
      throw BadFile("a kernel starts outside its code");
    }
  }
}

bool CodeObject::is_for(const GpuModel &model) const {
  const uint32_t flags = file_.header().e_flags;
  const uint32_t machine = bit_field(flags, 0, 8), generic_version = bit_field(flags, 24, 8);
  return machine == model.elf_machine || (machine == model.generic_elf_machine && generic_version > 0);
}

std::span<const std::byte> CodeObject::code_from(uint64_t address) const {
  return {reinterpret_cast<const std::byte *>(address), code_start_ + 4 * code_words_ - address};
}

// With its size.
std::pair<Decoded, unsigned> CodeObject::decode_one(uint64_t address) const {
  if (const std::optional<Probe> probe = Probe::read(model_, code_from(address))) {
    const auto action = [probe = *probe](Wave &wave) {
      if (wave.observer) wave.observer->probe(wave, probe);
    };
    return {{action, InstructionClass::kWait}, Probe::kBytes};
  }
  const Disassembly disassembly = disassemble(model_, code_from(address));
  return {decode(disassembly.text, disassembly.word, model_), disassembly.size};
}

const Stretch &CodeObject::decode_at(uint64_t address) {
  const std::lock_guard lock(decoding_);
  std::atomic<const Stretch *> &slot = decoded_[(address - code_start_) / 4];
  if (slot) return *slot;
  Stretch stretch{{}, address};
  try {
    for (bool goes_on = true; goes_on && has_code_at(stretch.end);) {
      auto [decoded, size] = decode_one(stretch.end);
      if (!decoded.is_idle)
        stretch.instructions.push_back({std::move(decoded.action), stretch.end, decoded.category});
      stretch.end += size;
      ++stretch.counts[size_t(decoded.category)];
      goes_on = !decoded.ends_stretch();
    }
  } catch (const Fault &) {
    // It is a fault only if a wave gets there, and so starts a stretch with it.
    if (stretch.end == address) throw;
  }
  slot = &stretches_.emplace_back(std::move(stretch));
  return *slot;
}

std::vector<Frame> CodeObject::frames_at(uint64_t address) const {
  std::call_once(reading_lines_, [this] { lines_.emplace(file_.bytes()); });
  return lines_->frames_at(address - image_->address());
}

std::string CodeObject::describe(uint64_t address) const {
  const uint64_t offset = address - image_->address();
  std::string text =
      format("\n  instruction: %s (%s, at 0x%lx", disassemble(model_, code_from(address)).text.c_str(),
             std::string(model_.name).c_str(), offset);
  std::string lines;
  for (const auto &[function, file, line] : frames_at(address))
    lines += format("\n  %s: %s:%d, in %s", lines.empty() ? "source" : "called from", file.c_str(), line,
                    function.c_str());
  try {
    for (const ElfSymbol &symbol : file_.symbols(SHT_SYMTAB)) {
      if (symbol.type != STT_FUNC || offset - symbol.value >= symbol.size) continue;
      text += " in " + demangle(std::string(symbol.name));
      break;
    }
  } catch (const BadFile &) {
    // A damaged symbol table must not hide the report that it was to improve.
  }
  return lines + text + ")";
}

std::vector<std::string> CodeObject::unsupported_instructions() const {
  std::vector<std::string> problems;
  for (const ElfSymbol &function : file_.symbols(SHT_SYMTAB)) {
    if (function.type != STT_FUNC || has_probes_) continue;
    const uint64_t start = image_->address() + function.value;
    for (uint64_t address = start; address - start < function.size && has_code_at(address);) {
      const Disassembly disassembly = disassemble(model_, code_from(address));
      try {
        decode(disassembly.text, disassembly.word, model_);
      } catch (const Fault &fault) {
        problems.push_back(disassembly.text + ": " + fault.what);
      }
      address += disassembly.size;
    }
  }
  return problems;
}

}  // namespace emulator
