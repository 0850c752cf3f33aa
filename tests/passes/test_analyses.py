"""The analyses of scalepy/analysis, on small IR."""

import pytest

from scalepy.analysis.linear import linear_form
from scalepy.ir import Opcode
from tests.passes.small_ir import parse


@pytest.mark.parametrize(
    ("mask", "first", "second", "distance"),
    [
        ("and i32 %lane, 28", 8, 520, 512),
        ("and i32 %lane, 28", 8, -24, -32),
        ("and i32 %lane, 28", 8, 24, None),
        ("shl i32 %three_bits, 2", 0, 32, 32),
        ("shl i32 %three_bits, 3", 0, 32, None),
        ("or i32 %three_bits, %lane", 0, 512, None),
    ],
)
def test_swizzled_addresses_differ_by_a_constant_only_above_the_mask(mask, first, second, distance):
    module = parse(f"""
        define void @f(i32 %row, i32 %lane) {{
          %three_bits = and i32 %lane, 7
          %mask = {mask}
          %first = add i32 %row, {first}
          %second = add i32 %row, {second}
          %a = xor i32 %first, %mask
          %b = xor i32 %mask, %second
          ret void
        }}""")
    a, b = (linear_form(module.layout, each, 32) for each in module.instructions(Opcode.XOR))
    assert (b[1] - a[1] if a[0] == b[0] else None) == distance
