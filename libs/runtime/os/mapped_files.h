// Reading a file in place, and changing code that has been loaded.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <string_view>

namespace scalepy::os {

// Empty if the file cannot be read.
class MappedFile {
 public:
  explicit MappedFile(const char *path) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return;
    const size_t size = lseek(file, 0, SEEK_END);
    void *const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (start != MAP_FAILED) bytes_ = {static_cast<char *>(start), size};
    close(file);
  }
  ~MappedFile() {
    if (!bytes_.empty()) munmap(const_cast<char *>(bytes_.data()), bytes_.size());
  }
  MappedFile(const MappedFile &) = delete;

  std::string_view bytes() const { return bytes_; }

 private:
  std::string_view bytes_;
};

// The pages are this process's own copies, and are writable while `change` runs. False if the system forbids
// it.
template <class Change> bool change_code(char *start, size_t bytes, Change change) {
  const size_t before = reinterpret_cast<uintptr_t>(start) % getpagesize();
  if (mprotect(start - before, before + bytes, PROT_READ | PROT_WRITE) != 0) return false;
  change();
  return mprotect(start - before, before + bytes, PROT_READ | PROT_EXEC) == 0;
}

}  // namespace scalepy::os
