// Messages of our own, and a way for a rule to see clang's first.
#pragma once

#include <functional>

#include "session.h"

namespace scalepy {

// For a warning that nvcc doesn't give, and which therefore never fails a build.
constexpr unsigned unnumbered = 0;

// The number is nvcc's, by which options and pragmas silence the warning or make it an error.
void warn(SourceLocation place, unsigned number, const Twine &message);
void fail(SourceLocation place, const Twine &message);
void note(SourceLocation place, const Twine &message);

std::string text_of(const Diagnostic &diagnostic);
bool is_error(const Diagnostic &diagnostic);

// While it lives, it is offered clang's errors and notes. Those for which it returns true never happened.
class Interception {
 public:
  explicit Interception(std::function<bool(const Diagnostic &)> takes) : takes_(std::move(takes)) {}
  static bool offer(const Diagnostic &diagnostic);

 private:
  static inline Interception *innermost_ = nullptr;
  std::function<bool(const Diagnostic &)> takes_;
  Interception *outer_ = innermost_;
  llvm::SaveAndRestore<Interception *> link_{innermost_, this};
};

}  // namespace scalepy
