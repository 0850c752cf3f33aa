// What the runtime tells the emulator while a program is checked: docs/debugging.md.
#pragma once

#include <cstddef>
#include <cstdint>

namespace scalepy {

class Checker {
 public:
  enum class Memory {
    device,
    pooled,     // device memory whose address may be given out again
    with_host,  // managed or pinned
    in_heap,    // from malloc in a kernel
    other,      // the program need not free it, and what lies beside it may be usable too
  };

  struct Rows {
    const void *start = nullptr;
    size_t pitch = 0, row_bytes = 0, count = 0;
  };

  // Streams and events are the platform's handles.
  using Handle = const void *;

  virtual void allocated(uint64_t start, size_t bytes, Memory kind) = 0;
  virtual void freed(uint64_t start) = 0;
  // Its context is about to end.
  virtual void abandoned(uint64_t start) = 0;
  virtual void opened_heap(uint64_t start, size_t bytes) = 0;

  virtual void created(Handle stream, bool is_blocking) = 0;
  virtual void transfers(Handle stream, Rows written, Rows read) = 0;
  // The kernel that this thread dispatches between the two calls is in that stream.
  virtual void launches(Handle stream) = 0;
  virtual void has_launched(bool is_queued) = 0;
  virtual void records(Handle event, Handle stream) = 0;
  virtual void awaits(Handle stream, Handle event) = 0;
  // The stream and the host, or memory, signal to each other in ways that the checker cannot follow.
  virtual void signals(Handle stream) = 0;

  virtual void stream_is_done(Handle stream) = 0;
  virtual void event_is_done(Handle event) = 0;
  virtual void all_is_done() = 0;

  virtual void call_failed(const char *function, int error, const char *call) = 0;
  // Waits a while for the kernels that the program has not waited for.
  virtual void program_ends() = 0;

 protected:
  ~Checker() = default;
};

}  // namespace scalepy

// The emulator's. Null unless the program is being checked.
extern "C" scalepy::Checker *scalepy_checker();
