"""Finds the code on which LLVM's straight-line strength reduction would take too long."""

from collections import Counter

from scalepy.ir import Module, Opcode

# The first and the last of its passes.
REDUCTION_PASSES = ("slsr", "nary-reassociate")
# It tries each multiple of a value against the earlier ones, in about cubic time: 0.8 s for 400.
_MOST_MULTIPLES = 200


def has_too_many(module: Module) -> bool:
    products = module.instructions(Opcode.MUL)
    strides = Counter(factor for each in products for factor in each.operands if not factor.is_constant)
    return max(strides.values(), default=0) > _MOST_MULTIPLES
