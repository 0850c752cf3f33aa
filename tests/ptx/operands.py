"""The operands that each generated statement runs on: edges against edges, then random values."""

import random
import struct

SAMPLES = 256
POSITIONS = 5  # four operands, and one column for instructions that have a single source
# Exponent and fraction bits.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
KINDS = ("8", "16", "32", "64", *FLOATS, "f16x2", "bf16x2")


def kind_of(scalar):
    return scalar.name if scalar.name in KINDS else str(min(max(scalar.bits, 8), 64))


def _integer_edges(bits):
    top = 1 << bits
    return [0, 1, 2, top - 1, top - 2, top // 2, top // 2 - 1, 7, 31, 32, 33, 64, 0x80FF7F01 % top, top // 3]


def _float_edges(exponent_bits, fraction_bits):
    sign, smallest = 1 << exponent_bits + fraction_bits, 1 << fraction_bits
    infinity, one = sign - smallest, (sign // 2) - smallest
    positive = [0, 1, smallest - 1, smallest, one, one + 1, infinity - 1, infinity, infinity + smallest // 2]
    return positive + [sign | value for value in (0, 3, one, one + smallest // 2, infinity)]


def _random_float(generator, exponent_bits, fraction_bits):
    """Mostly of sizes at which conversions overflow or underflow, and often halfway between results."""
    bias = (1 << exponent_bits - 1) - 1
    powers = (
        0,
        0,
        0,
        1,
        -1,
        -2,
        3,
        7,
        8,
        15,
        16,
        24,
        31,
        32,
        63,
        64,
        127,
        128,
        -7,
        -9,
        -14,
        -15,
        -24,
        -25,
        -126,
        -127,
        -149,
    )
    exponent = min(max(bias + generator.choice(powers), 0), 2 * bias)
    fraction = generator.getrandbits(fraction_bits)
    if generator.random() < 0.5:
        kept = min(generator.choice((0, 1, 1, 2, 3, 4, 8, 8, 11, 11, 24)), fraction_bits)
        fraction = fraction >> fraction_bits - kept << fraction_bits - kept
    return (generator.getrandbits(1) << exponent_bits | exponent) << fraction_bits | fraction


def _random_integer(generator, bits):
    value = generator.getrandbits(generator.choice((4, 6, bits // 2, bits - 1, bits, bits)))
    if generator.random() < 0.2:
        value = (generator.getrandbits(generator.choice((9, 12, 25, 54))) | 1) << generator.randrange(8)
    return (value if generator.random() < 0.7 else -value) % (1 << bits)


def column(kind, position):
    if kind.endswith("x2"):
        low, high = column(kind[:-2], position), column(kind[:-2], position)[::-1]
        return [first | second << 16 for first, second in zip(low, high, strict=True)]
    generator = random.Random(f"{kind} {position}")
    edges = _float_edges(*FLOATS[kind]) if kind in FLOATS else _integer_edges(int(kind))
    count = len(edges)
    steps = [
        lambda n: n,
        lambda n: n // count,
        lambda n: n * 3 + n // count,
        lambda n: n * 5 + n // count * 2,
    ]
    values = [edges[steps[position](n) % count] for n in range(count**2)] if position < len(steps) else edges
    while len(values) < SAMPLES:
        values.append(
            _random_float(generator, *FLOATS[kind])
            if kind in FLOATS
            else _random_integer(generator, int(kind))
        )
    return values


def offset(kind, position):
    return (KINDS.index(kind) * POSITIONS + position) * SAMPLES * 8


def table():
    values = [value for kind in KINDS for position in range(POSITIONS) for value in column(kind, position)]
    return struct.pack(f"<{len(values)}Q", *values)
