"""What each inexact function computes, and the error that CUDA's programming guide allows it."""

import math
from collections.abc import Callable
from typing import NamedTuple

import mpmath as mp


class Bound(NamedTuple):
    exact: Callable
    # From the arguments to units in the last place of the correctly rounded result, and an absolute error.
    # Either one suffices. None where no bound is documented.
    error: Callable


def _norm(*values):
    return mp.sqrt(mp.fsum(value**2 for value in values))


def _erfcinv(x):
    if x > 1e-9:
        return mp.erfinv(1 - x)
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / x), mp.sqrt(-mp.log(x)), tol=1e-50)


def _erfcx(x):
    return 1 / (x * mp.sqrt(mp.pi)) if x > 1e10 else mp.erfc(x) * mp.exp(x * x)


def _cbrt(x):
    return mp.sign(x) * mp.cbrt(abs(x))


def _alternately(first, second):
    """For a function with two results, of which even threads report the first."""
    return first, second


def _fixed(exact, single, double):
    return Bound(exact, lambda *_: (single, 0)), Bound(exact, lambda *_: (double, 0))


def _bessel(exact):
    # Near a zero only the absolute error can hold.
    return Bound(exact, lambda *_: (9, 2.2e-6)), Bound(exact, lambda *_: (7, 5e-12))


_FLOAT_YN = Bound(mp.bessely, lambda n, x: (math.ceil(2 + 2.5 * n), 2.2e-6))
_DOUBLE_YN = Bound(mp.bessely, lambda n, x: None if 0 <= x <= 1.5 * n else (0, 5e-12))


def _lgamma(ulps, lowest):
    return Bound(lambda x: mp.loggamma(x).real, lambda x: None if lowest < x < -2.2637 else (ulps, 0))


# By the name for double: the bounds for float and for double.
LIBRARY = {
    name: _fixed(exact, single, double)
    for name, exact, single, double in (
        ("acos", mp.acos, 2, 2),
        ("acosh", mp.acosh, 4, 3),
        ("asin", mp.asin, 2, 2),
        ("asinh", mp.asinh, 3, 3),
        ("atan", mp.atan, 2, 2),
        ("atan2", mp.atan2, 3, 2),
        ("atanh", mp.atanh, 3, 2),
        ("cbrt", _cbrt, 1, 1),
        ("cos", mp.cos, 2, 2),
        ("cosh", mp.cosh, 2, 1),
        ("cospi", mp.cospi, 1, 2),
        ("cyl_bessel_i0", lambda x: mp.besseli(0, x), 6, 6),
        ("cyl_bessel_i1", lambda x: mp.besseli(1, x), 6, 6),
        ("erf", mp.erf, 2, 2),
        ("erfc", mp.erfc, 4, 5),
        ("erfcinv", _erfcinv, 4, 6),
        ("erfcx", _erfcx, 4, 4),
        ("erfinv", mp.erfinv, 2, 5),
        ("exp", mp.exp, 2, 1),
        ("exp10", lambda x: 10**x, 2, 1),
        ("exp2", lambda x: 2**x, 2, 1),
        ("expm1", mp.expm1, 1, 1),
        ("hypot", _norm, 3, 2),
        ("log", mp.log, 1, 1),
        ("log10", mp.log10, 2, 1),
        ("log1p", mp.log1p, 1, 1),
        ("log2", lambda x: mp.log(x, 2), 1, 1),
        ("norm", _norm, 3, 2),
        ("norm3d", _norm, 3, 2),
        ("norm4d", _norm, 3, 2),
        ("normcdf", lambda x: 1 if x > 40 else mp.ncdf(x), 5, 5),
        ("normcdfinv", lambda x: -mp.sqrt(2) * _erfcinv(2 * x), 5, 8),
        ("pow", mp.power, 4, 2),
        ("rcbrt", lambda x: 1 / _cbrt(x), 1, 1),
        ("rhypot", lambda *v: 1 / _norm(*v), 2, 1),
        ("rnorm", lambda *v: 1 / _norm(*v), 3, 2),
        ("rnorm3d", lambda *v: 1 / _norm(*v), 2, 1),
        ("rnorm4d", lambda *v: 1 / _norm(*v), 2, 1),
        ("rsqrt", lambda x: 1 / mp.sqrt(x), 2, 1),
        ("sin", mp.sin, 2, 2),
        ("sincos", _alternately(mp.sin, mp.cos), 2, 2),
        ("sincospi", _alternately(mp.sinpi, mp.cospi), 1, 2),
        ("sinh", mp.sinh, 3, 2),
        ("sinpi", mp.sinpi, 1, 2),
        ("tan", mp.tan, 4, 2),
        ("tanh", mp.tanh, 2, 1),
        ("tgamma", mp.gamma, 5, 10),
    )
} | {
    "j0": _bessel(mp.j0),
    "j1": _bessel(mp.j1),
    "jn": _bessel(mp.besselj),
    "y0": _bessel(lambda x: mp.bessely(0, x)),
    "y1": _bessel(lambda x: mp.bessely(1, x)),
    "yn": (_FLOAT_YN, _DOUBLE_YN),
    "lgamma": (_lgamma(6, -10.001), _lgamma(4, -23.0001)),
}


def _near_zero(absolute):
    return lambda x: (0, absolute) if abs(x) <= math.pi else None


def _logarithm(exact, absolute, ulps):
    return Bound(exact, lambda x: (0, absolute) if 0.5 <= x <= 2 else (ulps, 0))


_SMALLEST = 2.0**-126
# The guide derives __powf and __tanf from the other intrinsics, and so do their bounds here.
FAST = {
    "__sinf": Bound(mp.sin, _near_zero(2**-21.41)),
    "__cosf": Bound(mp.cos, _near_zero(2**-21.19)),
    "__sincosf": Bound(_alternately(mp.sin, mp.cos), _near_zero(2**-21.19)),
    "__tanf": Bound(mp.tan, lambda x: (0, 2**-18) if abs(x) <= 1 else None),
    "__tanhf": Bound(mp.tanh, lambda x: (2**13, 0)),
    "__expf": Bound(mp.exp, lambda x: (2 + abs(1.173 * x) // 1, 0)),
    "__exp10f": Bound(lambda x: 10**x, lambda x: (2 + abs(2.97 * x) // 1, 0)),
    "__logf": _logarithm(mp.log, 2**-21.41, 3),
    "__log2f": _logarithm(lambda x: mp.log(x, 2), 2**-22, 2),
    "__log10f": _logarithm(mp.log10, 2**-24, 3),
    "__powf": Bound(
        mp.power,
        lambda x, y: (4 + 6 * abs(y) * (1 + abs(math.log2(x))), 0) if x > 0 and abs(y) < 1e3 else None,
    ),
    "__fdividef": Bound(mp.fdiv, lambda x, y: (2, 0) if _SMALLEST <= abs(y) <= 1 / _SMALLEST else None),
    "fdividef": None,
}

# For half and bfloat16, by the name without its `h`. All are within a unit, but for the last.
HALF = {
    name: Bound(LIBRARY[name][0].exact, lambda x: (1, 0))
    for name in ("cos", "exp", "exp10", "exp2", "log", "log10", "log2", "rsqrt", "sin", "tanh")
} | {"tanh_approx": Bound(mp.tanh, lambda x: (1, 2**-10.987))}
