// How a rule is written. Clang's libraries are linked unchanged, with the linker's --wrap, so a call from one
// of clang's source files to a function of another can pass through our code first.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include <utility>
#include <vector>

namespace scalepy {

struct Rule {
  const char *name, *behaviour;
};
inline std::vector<Rule> rules;

// The wrappers of one function. The one that was added last runs first.
template <auto target, class Signature> struct Chain;
template <auto target, class Result, class... Parameters> struct Chain<target, Result(Parameters...)> {
  using Link = Result (*)(Parameters...);

  // Returns what the wrapper must call to go on.
  [[gnu::noinline]] static Link add(Link wrapper) {
    // The compiler spells the mangled name, and the build finds the linker's options in the section.
    asm(".globl __wrap_%c0\n"
        ".set __wrap_%c0, %c1\n"
        ".set %c2, __real_%c0\n"
        ".pushsection .scalepy.wrapped\n"
        ".ascii \"--wrap=%c0\\n\"\n"
        ".popsection" ::"s"(__builtin_function_start(target)),
        "s"(enter), "s"(original));
    return std::exchange(first, wrapper);
  }

 private:
  static Result original(Parameters...);
  static Result enter(Parameters... arguments) { return first(std::forward<Parameters>(arguments)...); }
  static inline constinit Link first = original;
};

// Picks a method from among its overloads.
template <class Signature> struct Method;
template <class Result, class Class, class... Parameters> struct Method<Result(Class &, Parameters...)> {
  using Pointer = Result (Class::*)(Parameters...);
};
template <class Result, class Class, class... Parameters>
struct Method<Result(const Class &, Parameters...)> {
  using Pointer = Result (Class::*)(Parameters...) const;
};

}  // namespace scalepy

#define SCALEPY_PASTE(first, second) first##second
#define SCALEPY_NUMBERED(stem, number) SCALEPY_PASTE(stem, number)

// One way in which nvcc differs from clang. The tests print a line under each rule's name.
#define RULE(name, behaviour) \
  [[maybe_unused]] static const Rule &rule_##name = rules.emplace_back(#name, behaviour)

// Defines a wrapper of Class::method. Its body has `self`, and calls `next(self, ...)` for clang's own work.
#define AROUND(Result, Class, method, ...)                                      \
  SCALEPY_AROUND(SCALEPY_NUMBERED(Wrapper, __COUNTER__), Result, Class, method, \
                 Class &self __VA_OPT__(, ) __VA_ARGS__)
#define SCALEPY_AROUND(Wrapper, Result, Class, method, ...)                                \
  struct Wrapper {                                                                         \
    using Owner = Class;                                                                   \
    using Signature = Result(__VA_ARGS__);                                                 \
    static Signature run;                                                                  \
    static Signature *const next;                                                          \
  };                                                                                       \
  Wrapper::Signature *const Wrapper::next =                                                \
      Chain<static_cast<Method<Signature>::Pointer>(&Owner::method), Signature>::add(run); \
  Result Wrapper::run(__VA_ARGS__)

// Gives one of clang's language options another value until the end of the block. They are bit-fields.
#define WITH_OPTION(name, value)                                                                     \
  const llvm::scope_exit SCALEPY_NUMBERED(                                                           \
      restore, __COUNTER__)([previous = unsigned{language().name}] { language().name = previous; }); \
  language().name = (value)
