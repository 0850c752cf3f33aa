// The parts of the standard library that device code may call, as overloads of the host's functions.
#pragma once

#include <stddef.h>

#include "attributes.h"

extern "C" {
// Clang turns a call of printf into one of vprintf.
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *__message, const char *__file, unsigned __line,
                             const char *__function, size_t __character_size);
}

// glibc's assert() expands to this. A template, because under NDEBUG libcu++ declares it for both sides.
template <class = void>
static __SCALEPY_DEVICE void __assert_fail(const char *__message, const char *__file, unsigned __line,
                                           const char *__function) {
  __assertfail(__message, __file, __line, __function, sizeof(char));
}

// Under _FORTIFY_SOURCE, glibc's printf() expands to this.
template <class... _Arguments>
static __SCALEPY_DEVICE int __printf_chk(int, const char *__format, _Arguments... __arguments) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wformat-security"
  return printf(__format, __arguments...);
#pragma clang diagnostic pop
}

static __SCALEPY_DEVICE void *memcpy(void *__to, const void *__from, size_t __size) {
  return __builtin_memcpy(__to, __from, __size);
}
static __SCALEPY_DEVICE void *memset(void *__to, int __byte, size_t __size) {
  return __builtin_memset(__to, __byte, __size);
}

static __SCALEPY_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
static __SCALEPY_DEVICE long clock() { return clock64(); }

// Clang refuses the host's declval() in a device function even though it is never called.
namespace std {
template <class _Type> __device__ __add_rvalue_reference(_Type) declval() noexcept;
}
