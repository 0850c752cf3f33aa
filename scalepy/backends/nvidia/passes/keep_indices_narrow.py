"""Keeps a variant's 32-bit index whole, so that one instruction widens it, scales it and adds it.

To take the constant out of `a[i + 1 + j]`, LLVM's code generator would widen `i` and `j` one by one, and add
them in 64 bits. A variant has many such constants, and addresses that differ by one have already
been related.
"""

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Value, ir_pass

_DEEPEST = 8


@ir_pass
def run(module: Module, variant: Function) -> None:
    for extension in variant.instructions(Opcode.SEXT, Opcode.ZEXT):
        index = extension.operand(0)
        is_index = any(each.opcode is Opcode.GET_ELEMENT_PTR for each in extension.using_instructions())
        if is_index and index.type.width == 32 and (_terms_beside_constant(index, _DEEPEST) or 0) > 1:
            extension.set_operand(0, Builder(extension).freeze(index))


def _terms_beside_constant(value: Value, depth: int) -> int | None:
    """None if it is no sum with a constant."""
    if value.constant_integer is not None:
        return 0
    if not depth or not isinstance(value, Instruction):
        return None
    if value.opcode not in (Opcode.ADD, Opcode.SUB) and not value.is_disjoint_or:
        return None
    counts = (_terms_beside_constant(each, depth - 1) for each in value.operands)
    return next((count + 1 for count in counts if count is not None), None)
