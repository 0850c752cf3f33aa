// nvcc's traits for extended lambdas. The driver includes this itself: a precompiled header would lose the
// pragmas.
#pragma once

// In clang an extended lambda is an ordinary lambda, and its type does not say how it was declared. So when a
// program uses one of the traits, the deprecation below has the driver put a list of its extended lambdas in
// the place of this string. Libraries in system headers alone see an empty list, and need no more.
namespace __scalepy {

constexpr const char *__extended_lambdas() { return "scalepy.lambdas"; }

#if __cplusplus >= 201402L
// An entry is a letter for the execution spaces, and then the closure's name as __PRETTY_FUNCTION__ ends with
// it.
template <class _Closure> constexpr bool __is_lambda_for(char __spaces) {
  const char *__name = __PRETTY_FUNCTION__;
  while (*__name++ != '=') continue;
  for (const char *__entry = __extended_lambdas(); *__entry; __entry++) {
    int __length = 1;
    while (__name[__length] && __name[__length] == __entry[__length]) __length++;
    if (*__entry == __spaces && !__name[__length]) return true;
  }
  return false;
}
#else
template <class _Closure> constexpr bool __is_lambda_for(char) { return false; }
#endif

}  // namespace __scalepy

#define __nv_is_extended_device_lambda_closure_type(...) ::__scalepy::__is_lambda_for<__VA_ARGS__>('D')
#define __nv_is_extended_host_device_lambda_closure_type(...) ::__scalepy::__is_lambda_for<__VA_ARGS__>('B')
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) \
  ::__scalepy::__is_lambda_for<__VA_ARGS__>('D')
#pragma clang deprecated(__nv_is_extended_device_lambda_closure_type, "scalepy.lambdas")
#pragma clang deprecated(__nv_is_extended_host_device_lambda_closure_type, "scalepy.lambdas")
#pragma clang deprecated(__nv_is_extended_device_lambda_with_preserved_return_type, "scalepy.lambdas")
