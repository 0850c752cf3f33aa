#include "os/system.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <utility>

namespace emulator::os {
namespace {

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

constinit std::atomic<void (*)(Pages)> unmapping_listener;

size_t page_size() { return sysconf(_SC_PAGESIZE); }

struct stat status_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return status;
}

}  // namespace

Pages reserve(size_t size, Access access, size_t alignment, void *wanted) {
  const size_t slack = alignment > page_size() ? alignment : 0;
  if (size > SIZE_MAX - slack) return {};
  const int protection = access == Access::kNone ? PROT_NONE : PROT_READ | PROT_WRITE;
  void *const mapped = mmap(wanted, size + slack, protection, kAnonymous, -1, 0);
  if (mapped == MAP_FAILED) return {};
  auto *const start = static_cast<std::byte *>(mapped);
  if (slack == 0) return {start, size};
  const size_t before = -reinterpret_cast<uintptr_t>(start) % alignment, tail = -size % page_size();
  release({start, before});
  release({start + before + size + tail, slack - before});
  return {start + before, size};
}

bool make_inaccessible(Pages pages) {
  return mmap(pages.data(), pages.size(), PROT_NONE, kAnonymous | MAP_FIXED, -1, 0) != MAP_FAILED;
}

bool release(Pages pages) { return pages.empty() || munmap(pages.data(), pages.size()) == 0; }

void avoid_huge_pages(Pages pages) { madvise(pages.data(), pages.size(), MADV_NOHUGEPAGE); }

// An asynchronous msync does nothing but check that.
bool is_mapped(const void *start, size_t size) {
  const uintptr_t address = reinterpret_cast<uintptr_t>(start), before = address % page_size();
  return msync(reinterpret_cast<void *>(address - before), size + before, MS_ASYNC) == 0;
}

void watch_unmapping(void (*listener)(Pages)) { unmapping_listener = listener; }

// The emulator is loaded before the C library, so this is the one that the process calls.
extern "C" int munmap(void *start, size_t size) noexcept {
  if (const auto listener = unmapping_listener.load()) listener({static_cast<std::byte *>(start), size});
  static const auto next = reinterpret_cast<int (*)(void *, size_t)>(dlsym(RTLD_NEXT, "munmap"));
  return next(start, size);
}

std::optional<SharedMemory> SharedMemory::create(size_t size) {
  SharedMemory memory(memfd_create("scalepy-emulator", MFD_CLOEXEC));
  if (ftruncate(memory.descriptor_, size) != 0) return std::nullopt;
  return memory;
}

std::optional<SharedMemory> SharedMemory::open(const Name &name) {
  const std::string path = "/proc/" + std::to_string(name.process) + "/fd/" + std::to_string(name.descriptor);
  // The descriptor may have been closed, and its number given to another file.
  struct stat status;
  if (stat(path.c_str(), &status) != 0 || status.st_ino != name.identity) return std::nullopt;
  SharedMemory memory(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (status_of(memory.descriptor_).st_ino != name.identity) return std::nullopt;
  return memory;
}

std::optional<SharedMemory> SharedMemory::from_descriptor(int descriptor) {
  SharedMemory memory(fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
  if (memory.size() == 0) return std::nullopt;
  return memory;
}

SharedMemory::SharedMemory(SharedMemory &&other) : descriptor_(std::exchange(other.descriptor_, -1)) {}

SharedMemory::~SharedMemory() {
  if (descriptor_ >= 0) close(descriptor_);
}

size_t SharedMemory::size() const { return status_of(descriptor_).st_size; }

SharedMemory::Name SharedMemory::name() const {
  return {getpid(), descriptor_, status_of(descriptor_).st_ino};
}

int SharedMemory::new_descriptor() const { return fcntl(descriptor_, F_DUPFD_CLOEXEC, 0); }

bool SharedMemory::write(size_t offset, std::span<const std::byte> bytes) const {
  return pwrite(descriptor_, bytes.data(), bytes.size(), offset) == ssize_t(bytes.size());
}

bool SharedMemory::map_over(Pages pages, size_t offset) const {
  return mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor_,
              offset) != MAP_FAILED;
}

void sleep_while_equal(const std::atomic<uint32_t> &word, uint32_t seen, uint64_t nanoseconds) {
  const timespec limit{time_t(nanoseconds / 1'000'000'000), long(nanoseconds % 1'000'000'000)};
  syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, seen, &limit);
}

void wake_all(const std::atomic<uint32_t> &word) { syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX); }

void *load_library(const std::string &name) { return dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL); }
std::string library_error() { return dlerror(); }
void *loaded_library(const std::string &name) { return dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD); }

std::string folder_of(void *library) {
  char folder[PATH_MAX] = "";
  dlinfo(library, RTLD_DI_ORIGIN, folder);
  return folder;
}

void *find_symbol(void *library, const std::string &name) { return dlsym(library, name.c_str()); }

std::vector<void *> call_stack() {
  void *addresses[48];
  return std::vector<void *>(addresses, addresses + backtrace(addresses, std::size(addresses)));
}

std::pair<std::string, uint64_t> place_in_file(const void *address) {
  Dl_info unused;
  link_map *file;
  if (!dladdr1(address, &unused, reinterpret_cast<void **>(&file), RTLD_DL_LINKMAP)) return {};
  return {*file->l_name ? file->l_name : "/proc/self/exe",
          reinterpret_cast<uint64_t>(address) - file->l_addr};
}

bool append(const std::string &path, std::string_view text) {
  const int file = ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  const bool is_written = ::write(file, text.data(), text.size()) == ssize_t(text.size());
  if (file >= 0) close(file);
  return is_written;
}

int process() { return getpid(); }

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

uint64_t physical_memory() { return sysconf(_SC_PHYS_PAGES) * page_size(); }

}  // namespace emulator::os
