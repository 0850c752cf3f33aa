"""Lets signed arithmetic wrap, except where nvcc too counts on it not to: in indices and comparisons.

Hashes and random numbers overflow all the time, and LLVM 22 infers much more from that than nvcc does: it
widens a product, say, or takes a remainder for positive. Loops and addresses keep their speed.
"""

from collections.abc import Iterator

from scalepy.ir import Function, Instruction, Module, Opcode, Value, ValueKind, ir_pass

_ARITHMETIC = (Opcode.ADD, Opcode.SUB, Opcode.MUL)
_CHOICES = (Opcode.PHI, Opcode.SELECT)
_LINEAR = (*_ARITHMETIC, *_CHOICES, Opcode.SEXT, Opcode.ZEXT, Opcode.TRUNC)


@ir_pass
def run(module: Module) -> None:
    promising, indices, compared = [], [], []
    for instruction in module.instructions(*_ARITHMETIC, Opcode.GET_ELEMENT_PTR, Opcode.ICMP):
        if instruction.opcode is Opcode.GET_ELEMENT_PTR:
            indices += instruction.operands[1:]
        elif instruction.opcode is Opcode.ICMP:
            compared += instruction.operands
        elif instruction.never_overflows:
            promising.append(instruction)
    counters = filter(_is_step, _sources(compared, (*_CHOICES, Opcode.SEXT), across_calls=False))
    kept = {*compared, *counters, *_sources(indices, _LINEAR, across_calls=True)}
    for instruction in promising:
        if instruction not in kept:
            instruction.allow_overflow()


def _is_step(value: Value) -> bool:
    """A counter that doubles may be meant to end its loop by turning negative."""
    return value.expression_opcode in (Opcode.ADD, Opcode.SUB) and value.operand(0) != value.operand(1)


def _sources(starts: list[Value], through: tuple[Opcode, ...], across_calls: bool) -> set[Value]:
    """The values, and those that they are computed from by the given operations."""
    found: set[Value] = set()
    values = list(starts)
    while values:
        value = values.pop()
        if value in found:
            continue
        found.add(value)
        if isinstance(value, Instruction) and value.opcode in through:
            values += value.operands
        elif across_calls:
            values += _passed_as(value)
    return found


def _passed_as(value: Value) -> Iterator[Value]:
    """The arguments that a parameter gets, or the values that a call returns."""
    if value.kind is ValueKind.ARGUMENT:
        function = Function.of_parameter(value)
        position = function.parameters.index(value)
        yield from (call.operand(position) for call in function.calls if position < call.argument_count)
    elif isinstance(value, Instruction) and value.opcode is Opcode.CALL:
        for block in callee.blocks if isinstance(callee := value.callee, Function) else ():
            if block.terminator.opcode is Opcode.RET:
                yield from block.terminator.operands
