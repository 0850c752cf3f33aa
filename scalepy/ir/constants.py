"""Replaces a global's address, a constant, with a value computed at run time."""

from collections.abc import Callable

from .builder import Builder
from .enums import Opcode, ValueKind
from .values import Instruction, Value

_AGGREGATES = (ValueKind.CONSTANT_ARRAY, ValueKind.CONSTANT_STRUCT)


def mentions(value: Value, address: Value) -> bool:
    if value != address and value.kind in (ValueKind.CONSTANT_EXPRESSION, *_AGGREGATES):
        return any(mentions(operand, address) for operand in value.operands)
    return value == address


def rebuild(builder: Builder, constant: Value, address: Value, replacement: Value) -> Value:
    """Instructions that compute `constant`, with `replacement` in the place of `address`."""
    if constant == address:
        return replacement
    if not mentions(constant, address):
        return constant
    operands = [rebuild(builder, operand, address, replacement) for operand in constant.operands]
    opcode = constant.expression_opcode
    if opcode is None:
        aggregate = Value.poison(constant.type)
        for index, operand in enumerate(operands):
            aggregate = builder.insert(aggregate, operand, index)
        return aggregate
    if opcode is Opcode.GET_ELEMENT_PTR:
        indexed = Instruction(constant.reference).indexed_type
        return builder.element_pointer(indexed, operands[0], operands[1:])
    if len(operands) == 1:
        return builder.cast(opcode, operands[0], constant.type)
    return builder.binary(opcode, *operands)


def replace_address(user: Instruction, address: Value, compute: Callable[[Builder], Value]) -> None:
    """In one instruction, use what `compute` builds wherever the address appears."""
    # A phi may list a block twice, and must then have the same value for both.
    rebuilt: dict[tuple[Instruction, Value], Value] = {}
    for index, operand in enumerate(user.operands):
        if mentions(operand, address):
            position = user.incoming[index][1].terminator if user.opcode is Opcode.PHI else user
            if (position, operand) not in rebuilt:
                builder = Builder(position)
                rebuilt[position, operand] = rebuild(builder, operand, address, compute(builder))
            user.set_operand(index, rebuilt[position, operand])
