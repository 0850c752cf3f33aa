// GCC's builtins that clang lacks.
#pragma once

template <class _Vector, class _Mask>
_Vector __builtin_shuffle(_Vector __first, _Vector __second, _Mask __mask) {
  const unsigned __count = sizeof __first / sizeof __first[0];
  _Vector __result = __first;
  for (unsigned __lane = 0; __lane < __count; __lane++)
    __result[__lane] = (__mask[__lane] & __count ? __second : __first)[__mask[__lane] & (__count - 1)];
  return __result;
}
template <class _Vector, class _Mask> _Vector __builtin_shuffle(_Vector __vector, _Mask __mask) {
  return __builtin_shuffle(__vector, __vector, __mask);
}

template <class _Value> _Value __builtin_speculation_safe_value(_Value __value, _Value = _Value()) {
  return __value;
}
