"""Writes the program that makes the catalogue's calls, and judges its results."""

import functools
import hashlib
import math
import random

import mpmath
import numpy

from tests.ptx import operands

from .catalogue import C_TYPES

SAMPLES, POSITIONS, PER_KERNEL = 512, 4, 24
KINDS = list(C_TYPES)


def _bits(values, kind):
    if kind == "bf16":
        return (numpy.array(values, "<f4").view("<u4") >> 16).tolist()
    size = int(kind[1:]) // 8
    return numpy.array(values, f"<f{size}").view(f"<u{size}").tolist()


@functools.cache
def column(kind, position):
    """Edges against edges, and then values from the ranges in which functions are mostly used."""
    generator = random.Random(f"{kind} {position}")
    if kind in ("small", "order"):
        choices = (0, 1, 2, 3, 5, 20, 128) if kind == "order" else (0, 1, -1, 7, -130, 200, -1060, 2**31 - 1)
        return [generator.choice(choices) % 2**32 for _ in range(SAMPLES)]
    if kind.endswith("x2"):
        halves, width = column(kind[:-2], position), int(kind[-4:-2])
        return [low | high << width for low, high in zip(halves, halves[::-1], strict=True)]
    if kind not in operands.FLOATS:
        first = operands.column(kind[1:], position)
        return first + [generator.getrandbits(int(kind[1:])) for _ in first]
    values = operands.column(kind, position)
    more = [generator.uniform(-0.6, 1) * generator.choice((1, 1, 2, 5, 12, 40, 150)) for _ in values]
    return values + _bits(more, kind)


def write(calls, folder):
    lines = [f"constexpr int call_count = {len(calls)};"]
    starts = range(0, len(calls), PER_KERNEL)
    for start in starts:
        lines.append(
            f"__global__ void __launch_bounds__(samples) k{start}(const Slot *input, Slot *output) {{"
        )
        for number, call in enumerate(calls[start : start + PER_KERNEL], start):
            reads = "".join(
                f"auto {'abcd'[position]} = "
                f"read<{C_TYPES[kind]}>(input, {KINDS.index(kind) * POSITIONS + position}); "
                for position, kind in enumerate(call.arguments)
            )
            code = call.code if "return" in call.code else f"return {call.code}"
            lines.append(f"write(output, {number}, [&] {{ {reads}{code}; }}());")
        lines.append("}")
    lines.append(f"void (*const kernels[])(const Slot *, Slot *) = {{{', '.join(f'k{n}' for n in starts)}}};")
    (folder / "calls.h").write_text("\n".join(lines))
    table = [column(kind, position) for kind in KINDS for position in range(POSITIONS)]
    (folder / "input.bin").write_bytes(numpy.array(table, "<u8").tobytes())


def numbers(slots, kind):
    """As doubles. A packed kind gives all the low halves, and then all the high ones."""
    slots = numpy.array(slots, "<u8")
    if kind.endswith("x2"):
        return numpy.concatenate([numbers(slots >> shift, kind[:-2]) for shift in (0, int(kind[-4:-2]))])
    if kind == "bf16":
        return numbers(slots << 16, "f32")
    size = int(kind[1:]) // 8 if "f" in kind else 4
    with numpy.errstate(invalid="ignore"):
        return slots.astype(f"<u{size}").view(f"<{'f' if 'f' in kind else 'i'}{size}").astype(float)


def split(calls, output):
    rows = numpy.frombuffer(output, "<u8").reshape(len(calls), SAMPLES)
    return {
        call.name: numbers(row, call.result) if call.result else row
        for call, row in zip(calls, rows, strict=True)
    }


def summary(call, values):
    """What is recorded: all results, or of an inexact function only which are NaN, infinite or zero."""
    if call.bound:
        special = {"nan": "n", "inf": "+", "-inf": "-", "0.0": "0", "-0.0": "z"}
        return "".join(special.get(str(value), ".") for value in values.tolist())
    if call.result:
        values = numpy.where(numpy.isnan(values), numpy.nan, values)
    return hashlib.blake2b(values.tobytes(), digest_size=6).hexdigest()


def results(calls, output):
    values = split(calls, output)
    return {call.name: summary(call, values[call.name]) for call in calls}


@functools.cache
def _exact(function, arguments):
    with mpmath.workprec(110):
        return function(*map(mpmath.mpf, arguments))


def _is_within(value, exact, kind, ulps, absolute):
    exponent_bits, fraction_bits = operands.FLOATS[kind.removesuffix("x2")]
    if not isinstance(exact, mpmath.mpf | int) or not mpmath.isfinite(exact):
        return False
    if math.isinf(value):
        value = mpmath.ldexp(math.copysign(1, value), 2 ** (exponent_bits - 1))
    exponent = max(mpmath.frexp(exact)[1] - 1 if exact else -math.inf, 2 - 2 ** (exponent_bits - 1))
    unit = mpmath.ldexp(1, exponent - fraction_bits)
    with mpmath.workprec(110):
        # The bounds count from the correctly rounded result.
        return abs(value - exact) <= max((ulps + 0.5) * unit, absolute + unit / 2)


def faults(call, values, recorded):
    """The samples at which an inexact function is out of bounds, or differs from NVIDIA's at an edge."""
    columns = [numbers(column(kind, position), kind).tolist() for position, kind in enumerate(call.arguments)]
    found = summary(call, values)
    for index, arguments in enumerate(zip(*columns, strict=True)):
        function, value = call.bound.exact, float(values[index])
        if isinstance(function, tuple):
            function, arguments = function[index % 2], arguments[:1]
        is_finite = all(map(math.isfinite, arguments))
        error = call.bound.error(*arguments) if is_finite else ()
        if error is None:
            continue
        # mpmath has no signed zero, and no limits at infinity.
        has_reference = is_finite and not (
            len(arguments) > 1 and call.arguments[0] != "order" and 0 in arguments
        )
        kinds = {found[index], recorded[index]}
        if len(kinds) == 1 and not (has_reference and "." in kinds):
            continue
        # Where NVIDIA's own result overflows or is NaN, the true one is also right.
        is_judged = has_reference and kinds != {"0", "z"} and not math.isnan(value)
        if not is_judged or not _is_within(value, _exact(function, arguments), call.result, *error):
            yield arguments, value
