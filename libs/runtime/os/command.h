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
    std::string pattern =
        std::filesystem::absolute(std::filesystem::temp_directory_path()) / "scalepy-XXXXXX";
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

  enum class Messages { logged, shown };

  // Runs `scalepy ARGUMENTS`. It has succeeded if its output exists: a program that ignores SIGCHLD gets no
  // status. `input`, if there is one, becomes its standard input.
  Outcome run(std::vector<std::string> arguments, Messages messages = Messages::logged,
              int input = -1) const {
    const char *setting = std::getenv("SCALEPY_COMMAND");
    arguments.insert(arguments.begin(), on_path(setting && *setting ? setting : "scalepy"));
    std::vector<char *> words, variables;
    for (std::string &argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    // The emulator and the stand-ins have no business in the compiler, and a list of targets would override
    // the one asked for.
    for (char **variable = environ; *variable; ++variable) {
      const std::string_view text = *variable;
      if (!text.starts_with("LD_PRELOAD=") && !text.starts_with("LD_AUDIT=") &&
          !text.starts_with("SCALEPY_TARGETS="))
        variables.push_back(*variable);
    }
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path(".log").c_str(),
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (messages == Messages::logged)
      posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    const int error = posix_spawn(&child, words[0], &actions, nullptr, words.data(), variables.data());
    posix_spawn_file_actions_destroy(&actions);
    if (error)
      return {
          false,
          "compiling at run time needs the scalepy command: put it on PATH, or name it in SCALEPY_COMMAND"};
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
    return {true, log()};
  }

  // What the last command wrote, with files named as they are in this folder.
  std::string log() const {
    std::string text = read(".log");
    const std::string prefix = path("");
    for (size_t place; (place = text.find(prefix)) != std::string::npos;) text.erase(place, prefix.size());
    return text;
  }

 private:
  // Empty if the command is not found. An empty or relative entry of PATH means the folder that the program
  // happens to run in, and nobody who starts a CUDA program means it to run a file from there.
  static std::string on_path(const std::string &command) {
    if (command.find('/') != std::string::npos) return command;
    std::istringstream folders(std::getenv("PATH") ?: "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      const std::string path = folder + '/' + command;
      std::error_code ignored;
      if (folder.starts_with('/') && access(path.c_str(), X_OK) == 0 &&
          std::filesystem::is_regular_file(path, ignored))
        return path;
    }
    return "";
  }

  std::filesystem::path folder_;
};

}  // namespace scalepy
