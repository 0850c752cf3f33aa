// Runs the scalepy command, which holds the compiler, on behalf of a running program.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace scalepy {

// A private folder for a command's input and output, removed with this object.
class Workspace {
 public:
  Workspace();
  ~Workspace();
  Workspace(const Workspace &) = delete;

  std::string path(const std::string &name) const { return folder_ / name; }

  // Gives the file's path.
  std::string write(const std::string &name, std::string_view contents) const;
  std::string read(const std::string &name) const;

  struct Outcome {
    bool succeeded;
    std::string log;
  };

  // Runs `scalepy ARGUMENTS`. Throws CUDA_ERROR_JIT_COMPILER_NOT_FOUND if there is no such command.
  Outcome run(std::vector<std::string> arguments) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace scalepy
