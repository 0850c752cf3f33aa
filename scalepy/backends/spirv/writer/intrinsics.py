"""LLVM's intrinsics that compute, each for one lane. A key is the name without `llvm.` and the types."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scalepy.ir import Opcode, Predicate, TypeKind
from scalepy.ir.enums import Outcome

from .code import Unsupported
from .integers import Integer
from .numbers import Extended, Op
from .reals import Real
from .scalars import Scalar, select


def _extreme(predicate: Predicate, a: Integer, b: Integer) -> Integer:
    return a.compare(predicate, b).select(a, b)


def _order(greater: Predicate, a: Integer, b: Integer) -> Integer:
    return a.compare(greater, b).resize(8) - b.compare(greater, a).resize(8)


def _funnel(is_left: bool, high: Integer, low: Integer, amount: Integer) -> Integer:
    amount = amount.binary(Opcode.UREM, amount.width)
    rest = amount.like(amount.width - 1) - amount
    return high << amount | low >> 1 >> rest if is_left else low >> amount | high << 1 << rest


def _reversed(size: int, value: Integer) -> Integer:
    """The order of its pieces of this size. Each step swaps neighbours of twice the size."""
    whole = max(8, 1 << (value.width - 1).bit_length())
    result = value.resize(whole)
    while size < whole:
        mask = (1 << whole) // ((1 << size) + 1)
        result = (result & mask) << size | result >> size & mask
        size *= 2
    return (result >> whole - value.width).resize(value.width)


def _with_overflow(opcode: Opcode, signed: bool, a: Integer, b: Integer) -> tuple[Integer, Integer]:
    exact = a.resize(2 * a.width, signed).binary(opcode, b.resize(2 * a.width, signed))
    result = exact.resize(a.width)
    return result, result.resize(exact.width, signed).compare(Predicate.NE, exact)


def _saturating(opcode: Opcode, signed: bool, a: Integer, b: Integer) -> Integer:
    result, overflows = _with_overflow(opcode, signed, a, b)
    if not signed:
        return overflows.select(-1 if opcode is Opcode.ADD else 0, result)
    return overflows.select(a.binary(Opcode.ASHR, a.width - 1) ^ (1 << a.width - 1) - 1, result)


def saturated(value: Real, width: int, signed: bool) -> Integer:
    if width > 64:
        raise Unsupported(f"a float is converted to {width} bits")
    value, top = value.widened(), 1 << width - signed
    lowest, result = -top if signed else 0, value.truncated(width, signed)
    result = value.compare(Outcome.LESS | Outcome.EQUAL, value.like(lowest)).select(lowest, result)
    result = value.compare(Outcome.GREATER | Outcome.EQUAL, value.like(top)).select(top - 1, result)
    return value.is_nan().select(0, result)


def _real_extreme(outcome: Outcome, keeps_nan: bool, a: Real, b: Real) -> Scalar:
    """OpenCL's own need not tell the zeros apart."""
    either_zero = a.bits().binary(Opcode.OR if outcome is Outcome.LESS else Opcode.AND, b.bits())
    takes_first = a.compare(outcome, b) | (a if keeps_nan else b).is_nan()
    return select(a.compare(Outcome.EQUAL, b), Real.of_bits(a.kind, either_zero), select(takes_first, a, b))


def _fused(a: Real, b: Real, c: Real) -> Real:
    """A float would round the sum of halves twice."""
    wide = TypeKind.DOUBLE if a.width == 16 else a.kind
    return a.converted(wide).call(Extended.FMA, b.converted(wide), c.converted(wide)).converted(a.kind)


def _with_sign(value: Real, sign: Real | None = None) -> Real:
    top = 1 << value.width - 1
    magnitude = value.bits() & top - 1
    return Real.of_bits(value.kind, magnitude | sign.bits() & top if sign else magnitude)


def _split(value: Real) -> tuple[Real, Integer]:
    code = value.code
    place = Integer(code, 32, (code.variable(code.integer_type(32), 4),))
    return value.call(Extended.FREXP, place), place.with_ids([code.value(Op.LOAD, place.type, place.id)])


def _calling(function: Extended) -> Callable[..., Real]:
    return lambda first, *others: first.call(function, *others)


_LIBRARY = "ceil cos floor ldexp rint round sin sqrt trunc"
_SIGNS = (("s", True), ("u", False))

INTRINSICS: dict[str, Callable[..., Scalar | tuple[Scalar, ...]]] = {
    "abs": lambda value, _: value.compare(Predicate.SLT, 0).select(-value, value),
    "smin": partial(_extreme, Predicate.SLT),
    "smax": partial(_extreme, Predicate.SGT),
    "umin": partial(_extreme, Predicate.ULT),
    "umax": partial(_extreme, Predicate.UGT),
    "scmp": partial(_order, Predicate.SGT),
    "ucmp": partial(_order, Predicate.UGT),
    "ctlz": lambda value, _: value.leading_zeros(),
    "cttz": lambda value, _: (~value & value - 1).ones(),
    "ctpop": Integer.ones,
    "fshl": partial(_funnel, True),
    "fshr": partial(_funnel, False),
    "bswap": partial(_reversed, 8),
    "bitreverse": partial(_reversed, 1),
    **{
        f"{letter}{opcode.name.lower()}.with.overflow": partial(_with_overflow, opcode, signed)
        for letter, signed in _SIGNS
        for opcode in (Opcode.ADD, Opcode.SUB, Opcode.MUL)
    },
    **{
        f"{letter}{opcode.name.lower()}.sat": partial(_saturating, opcode, signed)
        for letter, signed in _SIGNS
        for opcode in (Opcode.ADD, Opcode.SUB)
    },
    **{name: _calling(Extended[name.upper()]) for name in _LIBRARY.split()},
    "roundeven": _calling(Extended.RINT),
    "nearbyint": _calling(Extended.RINT),
    "fma": _fused,
    "fmuladd": _fused,
    "fabs": _with_sign,
    "copysign": _with_sign,
    "frexp": _split,
    "is.fpclass": lambda value, classes: value.is_in_classes(classes.known),
    **{
        name: partial(_real_extreme, Outcome.LESS, name == "minimum")
        for name in ("minnum", "minimumnum", "minimum")
    },
    **{
        name: partial(_real_extreme, Outcome.GREATER, name == "maximum")
        for name in ("maxnum", "maximumnum", "maximum")
    },
    **dict.fromkeys(("canonicalize", "expect", "launder.invariant.group"), lambda value, *_: value),
}
# What combines the lanes, for each `vector.reduce`.
REDUCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(Integer, f"__{name}__") for name in ("add", "mul", "and", "or", "xor")},
    **{name: INTRINSICS[name] for name in ("smin", "smax", "umin", "umax")},
    "fadd": lambda a, b: a.compute(Op.F_ADD, b),
    "fmul": lambda a, b: a.compute(Op.F_MUL, b),
    **{f"f{name}": INTRINSICS[f"{name}num"] for name in ("min", "max")},
    **{f"f{name}": INTRINSICS[name] for name in ("minimum", "maximum")},
}
# They only tell the optimiser something.
HINTS = (
    *("assume", "lifetime.", "experimental.noalias.scope.decl", "invariant.", "prefetch", "sideeffect"),
    *("donothing", "fake.use"),
)
