// Calls that are meant for one of NVIDIA's libraries, and go to ours. Ours is loaded by the first of them.
#pragma once

#include <atomic>
#include <string>

// Completes the Binding that r11 points to, and goes on with the call.
extern "C" void scalepy_bind_stand_in();

namespace scalepy::loader {

// A call jumps to `target`, with r11 pointing here. scalepy/tools/stand_ins.py writes these too.
struct Binding {
  std::atomic<void *> target = reinterpret_cast<void *>(scalepy_bind_stand_in);
  const char *symbol;
  const char *soname;             // NVIDIA's
  int runtime_version = 0;        // of a static runtime
  const char *refusal = nullptr;  // if there is one, the call ends the process with it
};

[[noreturn]] void stop(const std::string &message);

}  // namespace scalepy::loader
