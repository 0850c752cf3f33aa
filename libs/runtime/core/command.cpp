#include "core/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "core/failure.h"

namespace scalepy {

Workspace::Workspace() {
  std::error_code error;
  std::string pattern = std::filesystem::temp_directory_path(error) / "scalepy-XXXXXX";
  if (!mkdtemp(pattern.data()))
    fail(CUDA_ERROR_OPERATING_SYSTEM, "cannot make a temporary folder: check TMPDIR");
  folder_ = pattern;
}

Workspace::~Workspace() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Workspace::write(const std::string &name, std::string_view contents) const {
  std::error_code error;
  std::filesystem::create_directories((folder_ / name).parent_path(), error);
  require(bool(std::ofstream(path(name), std::ios::binary) << contents << std::flush),
          CUDA_ERROR_OPERATING_SYSTEM);
  return path(name);
}

std::string Workspace::read(const std::string &name) const {
  std::ostringstream contents;
  contents << std::ifstream(path(name), std::ios::binary).rdbuf();
  return std::move(contents).str();
}

Workspace::Outcome Workspace::run(std::vector<std::string> arguments) const {
  const char *setting = std::getenv("SCALEPY_COMMAND");
  arguments.insert(arguments.begin(), setting && *setting ? setting : "scalepy");
  std::vector<char *> words, variables;
  for (std::string &argument : arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  // What was preloaded into this program, such as the emulator, has no business in the compiler.
  for (char **variable = environ; *variable; ++variable) {
    if (!std::string_view(*variable).starts_with("LD_PRELOAD=")) variables.push_back(*variable);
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
  if (error) {
    fail(CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
         "compiling at run time needs the scalepy command: put it on PATH, or name it in SCALEPY_COMMAND");
  }
  // A program that ignores SIGCHLD gets no status. Callers also check that their output exists.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;

  std::string log = read(".log");
  const std::string prefix = path("");
  for (size_t place; (place = log.find(prefix)) != std::string::npos;) log.erase(place, prefix.size());
  return {status == 0, log};
}

}  // namespace scalepy
