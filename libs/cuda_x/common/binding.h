// How a library's symbol finds its code. scalepy/driver/libraries/entries.py writes the records.
#pragma once

#include <atomic>

namespace scalepy::cuda_x {

// Each exported symbol jumps to `target`, with r11 pointing here.
template <class Owner> struct Function {
  std::atomic<void *> target;  // at first scalepy_bind, which calls `resolve` and jumps to what that returns
  void *(*resolve)(Function &);
  const char *symbol;
  Owner *library;
  void *const *own;  // our implementation, if it is in this binary
};

}  // namespace scalepy::cuda_x
