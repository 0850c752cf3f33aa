// The runtime is one section of code, so its functions keep their order and their bytes in every link.
//
// - The public functions lie side by side. Each first calls the function that gives the runtime's state, and
//   refers to its own name, which it would give to a profiler.
// - The helpers that nvcc's own code calls lie side by side too, further up, and have no names in them. They
//   are known by a digest of their code, or else by the symbol table.
#include "loader/static_runtime.h"

#include <algorithm>
#include <optional>
#include <set>

namespace scalepy::loader {
namespace {

constexpr size_t fewest_public_functions = 256;  // CUDA 12.0 has 377
constexpr size_t most_functions_up_to_helpers = 2048;
constexpr size_t longest_function = 4096;

// In the order in which they lie.
constexpr std::string_view helpers[] = {
    "cudaGetExportTable",          "__cudaRegisterFatBinary",    "__cudaRegisterFatBinaryEnd",
    "__cudaUnregisterFatBinary",   "__cudaRegisterVar",          "__cudaRegisterManagedVar",
    "__cudaRegisterHostVar",       "__cudaRegisterFunction",     "__cudaInitModule",
    "__cudaPushCallConfiguration", "__cudaPopCallConfiguration", "__cudaGetKernel",
    "__cudaLaunchKernel",          "__cudaLaunchKernel_ptsz",    "__cudaRegisterUnifiedTable"};

constexpr uint64_t helper_digests[] = {
    0x50dcc9a7a05ae7b8,  // CUDA 12.0 and 12.1
    0xdb410b53e48c8171,  // 12.2 to 12.6
    0x952d6cc4416ccbff,  // 12.8
    0x028c7f0fe1150f1a,  // 12.9
    0xfa45e73aebc8a2b3,  // 13.0 to 13.5
};

// x86-64 has a 32-bit distance after these bytes: a call, a jump, and an operand that is relative to the next
// instruction. Other instructions hold such bytes by chance, and then lead nowhere that we look for.
constexpr size_t distance_bytes = 4;
bool is_call(char byte) { return byte == '\xe8'; }
bool is_jump(char byte) { return byte == '\xe9'; }
bool is_relative_operand(char byte) { return (byte & 0xc7) == 0x05; }

bool is_public_name(std::string_view text) {
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  return text.size() > 4 && text.starts_with("cuda") && text.find_first_not_of(letters) == text.npos;
}

// A file's functions, by their numbers in order of address.
class Code {
 public:
  explicit Code(const ElfFile &file) : file_(file), starts_(file.functions()) {}

  size_t count() const { return starts_.empty() ? 0 : starts_.size() - 1; }  // the last has no known end
  Address start(size_t function) const { return starts_[function]; }

  std::optional<size_t> function_at(Address address) const {
    const size_t function = std::ranges::lower_bound(starts_, address) - starts_.begin();
    return function < count() && start(function) == address ? std::optional(function) : std::nullopt;
  }

  std::string_view bytes(size_t function) const {
    const size_t size = std::min<size_t>(start(function + 1) - start(function), longest_function);
    return file_.bytes_at(start(function)).substr(0, size);
  }

  std::vector<size_t> callees(size_t function) const {
    std::vector<size_t> found;
    for (const Address target : targets(function, is_call)) {
      if (const auto callee = function_at(target)) found.push_back(*callee);
    }
    return found;
  }

  std::optional<size_t> first_callee(size_t function) const {
    const auto all = callees(function);
    return all.empty() ? std::nullopt : std::optional(all.front());
  }

  // The one name of a public function that it refers to, directly or through a pointer. Else empty.
  std::string_view own_name(size_t function) const {
    std::set<std::string_view> names;
    for (const Address target : targets(function, is_relative_operand)) {
      if (file_.bytes_at(target).empty()) continue;
      std::string_view name = file_.string_at(target);
      if (!is_public_name(name)) name = file_.string_at(file_.pointer_at(target));
      if (is_public_name(name)) names.insert(name);
    }
    return names.size() == 1 ? *names.begin() : "";
  }

  // FNV-1a of the functions that may be the helpers, without the distances, which differ from link to link.
  uint64_t digest_as_helpers(size_t first) const {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t index = 0; index < std::size(helpers); ++index) {
      // This one changes with most releases. Its neighbours fix its place.
      if (helpers[index] == "__cudaInitModule") continue;
      const std::string_view code = bytes(first + index);
      for (size_t place = 0; place < code.size(); ++place) {
        const char byte = code[place];
        hash = (hash ^ uint8_t(byte)) * 0x100000001b3;
        if (is_call(byte) || is_jump(byte) || is_relative_operand(byte)) place += distance_bytes;
      }
    }
    return hash;
  }

 private:
  std::vector<Address> targets(size_t function, bool (*precedes_distance)(char)) const {
    std::vector<Address> found;
    const std::string_view code = bytes(function);
    for (size_t place = 1; place + distance_bytes <= code.size(); ++place) {
      if (precedes_distance(code[place - 1]))
        found.push_back(start(function) + place + distance_bytes + read<int32_t>(code, place));
    }
    return found;
  }

  const ElfFile &file_;
  std::vector<Address> starts_;
};

// Neighbours that all call the same function first.
struct Run {
  size_t first, end, state_getter;
};

Run run_around(const Code &code, size_t function, size_t callee) {
  Run run = {function, function + 1, callee};
  while (run.first > 0 && code.first_callee(run.first - 1) == callee) --run.first;
  while (run.end < code.count() && code.first_callee(run.end) == callee) ++run.end;
  return run;
}

// A name that two functions claim is given to neither.
std::map<std::string_view, Address> public_functions(const Code &code, const Run &run) {
  std::map<std::string_view, Address> functions;
  std::set<std::string_view> doubtful = {""};
  for (size_t function = run.first; function < run.end; ++function) {
    const std::string_view name = code.own_name(function);
    if (!functions.emplace(name, code.start(function)).second) doubtful.insert(name);
  }
  for (const std::string_view name : doubtful) functions.erase(name);
  return functions;
}

// Nearly all public functions call it second. The getter of the state would do too, but the constructors of a
// library call that even if the program never uses the library.
Address starter_of(const Code &code, const Run &run) {
  std::map<size_t, size_t> callers;
  for (size_t function = run.first; function < run.end; ++function) {
    const std::vector<size_t> callees = code.callees(function);
    if (callees.size() > 1 && ++callers[callees[1]] > (run.end - run.first) * 3 / 4)
      return code.start(callees[1]);
  }
  return code.start(run.state_getter);
}

// cudaRuntimeGetVersion calls a function that stores the number through a pointer. Zero if none does.
int version_of(const Code &code, const StaticRuntime &runtime) {
  const auto getter = runtime.functions.find("cudaRuntimeGetVersion");
  if (getter == runtime.functions.end()) return 0;
  std::set<int> numbers;
  for (const size_t callee : code.callees(*code.function_at(getter->second))) {
    const std::string_view bytes = code.bytes(callee);
    for (size_t place = 0; place + 2 < bytes.size(); ++place) {
      const bool is_store = bytes[place] == '\xc7' && uint8_t(bytes[place + 1]) < 8;
      const int number = read<int32_t>(bytes, place + 2);
      if (is_store && number >= 9000 && number < 100000 && number % 10 == 0) numbers.insert(number);
    }
  }
  return numbers.size() == 1 ? *numbers.begin() : 0;
}

bool add_helpers_by_digest(const Code &code, const Run &run, StaticRuntime &runtime) {
  const size_t lowest = run.first - std::min(run.first, most_functions_up_to_helpers);
  for (size_t first = lowest; first + std::size(helpers) <= run.first; ++first) {
    if (code.first_callee(first + 1) != run.state_getter) continue;
    if (std::ranges::count(helper_digests, code.digest_as_helpers(first)) == 0) continue;
    for (size_t index = 0; index < std::size(helpers); ++index)
      runtime.functions[helpers[index]] = code.start(first + index);
    return true;
  }
  return false;
}

bool add_helpers_by_symbol(const ElfFile &file, const Code &code, const Run &run, StaticRuntime &runtime) {
  // The symbols must be those of this copy.
  const auto registration = code.function_at(file.function_named("__cudaRegisterFatBinary"));
  if (!registration || code.first_callee(*registration) != run.state_getter) return false;
  for (const std::string_view name : helpers) {
    if (const Address address = file.function_named(name)) runtime.functions[name] = address;
  }
  return true;
}

std::string complete(const ElfFile &file, const Code &code, const Run &run, StaticRuntime &runtime) {
  runtime.version = version_of(code, runtime);
  const int major = runtime.version / 1000;
  const std::string release =
      "CUDA " + std::to_string(major) + "." + std::to_string(runtime.version % 1000 / 10);
  if (runtime.version == 0) return "its version cannot be told";
  if (major != 12 && major != 13) return "it is that of " + release + ", and not of CUDA 12 or 13";
  if (add_helpers_by_digest(code, run, runtime) || add_helpers_by_symbol(file, code, run, runtime)) return "";
  return "the file is stripped, and this build of " + release + " is not one that scalepy knows";
}

// Few other files need all of these, so most are dismissed without a look at their code.
bool has_the_runtimes_imports(const ElfFile &file) {
  return file.has_dynamic_name("mkfifo") && file.has_dynamic_name("shmget") &&
         file.has_dynamic_name("dlvsym");
}

}  // namespace

std::vector<StaticRuntime> find_static_runtimes(const ElfFile &file) {
  if (!has_the_runtimes_imports(file)) return {};
  const Code code(file);
  std::vector<StaticRuntime> runtimes;
  for (size_t function = 0; function < code.count(); function += fewest_public_functions / 2) {
    const auto callee = code.first_callee(function);
    if (!callee) continue;
    const Run run = run_around(code, function, *callee);
    function = run.end - 1;
    if (run.end - run.first < fewest_public_functions) continue;
    StaticRuntime runtime = {starter_of(code, run), 0, public_functions(code, run), ""};
    if (runtime.functions.size() < fewest_public_functions) continue;
    runtime.obstacle = complete(file, code, run, runtime);
    runtimes.push_back(std::move(runtime));
  }
  // Only a runtime has this description of an error, and only ours has the name of our setting.
  if (runtimes.empty() && file.has_constant("invalid pitch argument") &&
      !file.has_constant("SCALEPY_BACKEND"))
    return {{0, 0, {}, "its functions cannot be located"}};
  return runtimes;
}

}  // namespace scalepy::loader
