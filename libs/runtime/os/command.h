// Runs the scalepy command, which holds the compiler, on behalf of a running program. NVRTC uses this too.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scalepy {

// Empty if the command is not found. An empty or relative entry of PATH means the folder that the program
// happens to run in, and nobody who starts a CUDA program means it to run a file from there.
inline std::string on_path(const std::string &command) {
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

// The command and the environment, as they are when this is made.
class ScalepyCommand {
 public:
  explicit ScalepyCommand(std::vector<std::string> arguments) : words_(std::move(arguments)) {
    const char *setting = std::getenv("SCALEPY_COMMAND");
    words_.insert(words_.begin(), on_path(setting && *setting ? setting : "scalepy"));
    // The emulator and the stand-ins have no business in the compiler, and a list of targets would override
    // the one asked for.
    for (char **variable = environ; variable && *variable; ++variable) {
      const std::string_view text = *variable;
      if (!text.starts_with("LD_PRELOAD=") && !text.starts_with("LD_AUDIT=") &&
          !text.starts_with("SCALEPY_TARGETS="))
        variables_.emplace_back(text);
    }
  }

  bool is_found() const { return !words_[0].empty(); }
  void add(std::string argument) { words_.push_back(std::move(argument)); }

  // As posix_spawn takes them.
  std::vector<char *> words() { return pointers_to(words_); }
  std::vector<char *> variables() { return pointers_to(variables_); }

 private:
  static std::vector<char *> pointers_to(std::vector<std::string> &texts) {
    std::vector<char *> pointers;
    for (std::string &text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
  }

  std::vector<std::string> words_, variables_;
};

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
    ScalepyCommand command(std::move(arguments));
    const std::vector<char *> words = command.words(), variables = command.variables();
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
  std::filesystem::path folder_;
};

// A scalepy command that stays, to serve one request after another: starting Python takes longer than
// compiling a small kernel. scalepy/tools/ptx_server.py is the other end.
class ResidentCommand {
 public:
  // Like Workspace::run. Each thread that asks at the same time gets a process of its own. `on_waiting` is
  // called after every second without an answer.
  Workspace::Outcome ask(const Workspace &workspace, const std::vector<std::string> &request,
                         const std::function<void()> &on_waiting) {
    std::string words;
    for (const std::string &word : request) words += word + '\0';
    workspace.write(".request", words);
    // One that was idle may have been ended since, by Ctrl-C or by its own choice.
    if (const int socket = take_idle(); socket >= 0 && is_served(socket, workspace, on_waiting))
      return {true, workspace.log()};

    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
      throw std::system_error(errno, std::generic_category());
    // It returns at once and leaves a process that is no child of the program, which may wait for all.
    const Workspace::Outcome start = workspace.run({"stage", "serve"}, Workspace::Messages::logged, ends[1]);
    close(ends[1]);
    is_served(ends[0], workspace, on_waiting);
    return start.started ? Workspace::Outcome{true, workspace.log()} : start;
  }

 private:
  int take_idle() {
    std::lock_guard lock(mutex_);
    // A copy of the program would take the answers that are meant for the original.
    if (std::exchange(owner_, getpid()) != getpid()) idle_.clear();
    if (idle_.empty()) return -1;
    const int socket = idle_.back();
    idle_.pop_back();
    return socket;
  }

  // The request is the workspace's path, and the answer one byte. False if the process has gone.
  bool is_served(int socket, const Workspace &workspace, const std::function<void()> &on_waiting) {
    const std::string folder = workspace.path("");
    bool is_answered = send(socket, folder.data(), folder.size(), MSG_NOSIGNAL) > 0;
    if (is_answered) {
      pollfd watched = {socket, POLLIN, 0};
      for (int ready; (ready = poll(&watched, 1, 1000)) == 0 || (ready < 0 && errno == EINTR);) {
        if (ready == 0) on_waiting();
      }
      char answer;
      is_answered = recv(socket, &answer, 1, 0) == 1;
    }
    std::lock_guard lock(mutex_);
    if (is_answered)
      idle_.push_back(socket);
    else
      close(socket);
    return is_answered;
  }

  std::mutex mutex_;
  pid_t owner_ = 0;
  std::vector<int> idle_;  // of the processes that have nothing to do. Each ends when its socket closes
};

}  // namespace scalepy
