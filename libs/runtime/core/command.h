// Runs the scalepy command, which holds the compiler, on behalf of a running program. NVRTC uses this too.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace scalepy {

// A private folder for a command's input and output, removed with this object. Throws if it cannot be
// written.
class Workspace {
 public:
  Workspace() {
    std::string pattern = std::filesystem::temp_directory_path() / "scalepy-XXXXXX";
    if (!mkdtemp(pattern.data())) throw std::system_error(errno, std::generic_category());
    folder_ = pattern;
  }

  ~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  Workspace(const Workspace &) = delete;

  std::string path(const std::string &name) const { return folder_ / name; }

  // Gives the file's path.
  std::string write(const std::string &name, std::string_view contents) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    if (!(std::ofstream(path(name), std::ios::binary) << contents << std::flush))
      throw std::system_error(errno, std::generic_category());
    return path(name);
  }

  std::string read(const std::string &name) const {
    std::ostringstream contents;
    contents << std::ifstream(path(name), std::ios::binary).rdbuf();
    return contents.str();
  }

  struct Outcome {
    bool started;
    std::string log;
  };

  // Runs `scalepy ARGUMENTS`. It has succeeded if its output exists: a program that ignores SIGCHLD gets no
  // status.
  Outcome run(std::vector<std::string> arguments) const {
    const char *setting = std::getenv("SCALEPY_COMMAND");
    arguments.insert(arguments.begin(), setting && *setting ? setting : "scalepy");
    std::vector<char *> words, variables;
    for (std::string &argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    // The emulator has no business in the compiler, and a list of targets would override the one asked for.
    for (char **variable = environ; *variable; ++variable) {
      const std::string_view text = *variable;
      if (!text.starts_with("LD_PRELOAD=") && !text.starts_with("SCALEPY_TARGETS="))
        variables.push_back(*variable);
    }
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path(".log").c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error)
      return {
          false,
          "compiling at run time needs the scalepy command: put it on PATH, or name it in SCALEPY_COMMAND"};
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;

    std::string log = read(".log");
    const std::string prefix = path("");
    for (size_t place; (place = log.find(prefix)) != std::string::npos;) log.erase(place, prefix.size());
    return {true, log};
  }

 private:
  std::filesystem::path folder_;
};

}  // namespace scalepy
