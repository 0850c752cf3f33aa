"""Puts an exact division or root back under its condition, where LLVM has made that a select.

Each has a slow path, which the very operands that the condition excludes tend to take.
"""

from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.ir import Builder, Instruction, Module, Opcode, Value, ir_pass
from scalepy.ir.edits import split_before

_ARITHMETIC = (Opcode.FADD, Opcode.FSUB, Opcode.FMUL, Opcode.FNEG, Opcode.FP_EXT, Opcode.FP_TRUNC)
_MOST_STEPS = 8


@ir_pass
def run(module: Module, behaviour: Behaviour) -> None:
    for choice in module.instructions(Opcode.SELECT):
        condition, *values = choice.operands
        arms = [_only_for(choice, each, behaviour, _MOST_STEPS) for each in values]
        if condition.type.width != 1 or not any(map(behaviour.is_exact_division, arms[0] + arms[1])):
            continue
        head = split_before(choice)
        result, blocks = Builder(choice).phi(choice.type), []
        for value, arm in zip(values, arms, strict=True):
            blocks.append(block := choice.function.append_block())
            block.move_before(choice.block)
            jump = Builder(block).jump(choice.block)
            for each in arm:
                each.move_before(jump)
            result.add_incoming(value, block)
        builder = Builder(jump := head.terminator)
        builder.branch(builder.freeze(condition), *blocks)
        jump.erase()
        choice.replace(result)


def _only_for(choice: Instruction, value: Value, behaviour: Behaviour, depth: int) -> list[Instruction]:
    """The value, after those of its operands that nothing else needs."""
    if not isinstance(value, Instruction) or value.block != choice.block or value.count_uses(limit=2) > 1:
        return []
    is_fused = value.opcode is Opcode.CALL and value.callee.name.startswith("llvm.fma.")
    if not depth or not (is_fused or value.opcode in _ARITHMETIC or behaviour.is_exact_division(value)):
        return []
    before = (_only_for(choice, operand, behaviour, depth - 1) for operand in value.operands)
    return [*(each for found in before for each in found), value]
