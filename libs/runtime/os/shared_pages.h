// Memory that other processes of the same user can attach by its number.
#pragma once

#include <cstddef>

namespace scalepy::os {

// It lasts as long as any process has it attached, however they end.
class SharedPages {
 public:
  // New ones, which hold zeros.
  explicit SharedPages(size_t bytes);
  // Another process's, if they have that size.
  SharedPages(int number, size_t bytes);
  SharedPages(const SharedPages &) = delete;
  ~SharedPages();

  int number() const { return number_; }
  void *start() const { return start_; }  // null if there are none

 private:
  void attach(size_t bytes);

  const int number_;
  void *start_ = nullptr;
};

}  // namespace scalepy::os
