// Leaves work to the compiler while the program runs, and shares files with it through its cache.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/command.h"

namespace scalepy::os {

// Empty unless the compiler has made its cache, and only this user and their group can change that.
std::string cache_folder();

// Nothing unless the file is this user's, and nobody else can write it.
std::optional<std::string> read_own_file(const std::string &path);

// Readers see the old contents or the new. False if it could not be written.
bool replace_own_file(const std::string &path, std::string_view contents);

// Runs commands on processors that would be idle. The program cannot wait for them, gets no signal from them
// and shares no file with them, and they are killed when it ends, however it ends.
class Background {
 public:
  Background();

  // Returns when the command and all that it has started are gone. For a thread of start_thread.
  void run(ScalepyCommand &command) const;

  // Kills the command that runs, and any later one.
  void stop() const;

 private:
  int lifeline_[2] = {-1, -1};
};

// Calls the function as this process exits, but not as a forked child does.
void at_own_exit(void (*action)());

}  // namespace scalepy::os
