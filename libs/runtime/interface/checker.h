// The emulator's checker, while a program runs under it.
#pragma once

#include "abi/checker.h"
#include "os/system.h"

namespace scalepy {

// Null at any other time.
inline Checker *checker() {
  static Checker *const instance = [] {
    decltype(&scalepy_checker) find;
    return find_symbol(nullptr, "scalepy_checker", find) ? find() : nullptr;
  }();
  return instance;
}

}  // namespace scalepy
