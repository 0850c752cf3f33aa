"""Spells a copy or fill of a known size as the widest accesses that its alignment allows.

Assigning a `float4` is such a copy, and `= {0}` such a fill. LLVM would move 8 bytes at a time and store
before the next load, and from 128 bytes would go byte by byte.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Predicate, Type, Value, ir_pass
from scalepy.ir.edits import split_before

_WIDEST_ACCESS, _MOST_ACCESSES = 16, 16


@ir_pass
def run(module: Module) -> None:
    for function in module.functions:
        if function.name.startswith(("llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p")):
            for call in function.calls:
                _expand(call, fills="memset" in function.name, may_overlap="memmove" in function.name)


def _expand(call: Instruction, fills: bool, may_overlap: bool) -> None:
    target, source, length, is_volatile = call.arguments
    size = length.constant_integer or 0
    if size <= 0 or is_volatile.constant_integer or (fills and source.constant_integer is None):
        return
    width = min(_WIDEST_ACCESS, *map(call.argument_alignment, (0,) if fills else (0, 1)))
    looped = size - size % width if size > width * _MOST_ACCESSES else 0
    if width < 4 or (looped and may_overlap):
        return
    if looped:
        _loop(call, looped, width)
    pieces, offset = [], looped
    while offset < size:
        width = min(width, 1 << (size - offset).bit_length() - 1)
        pieces.append((Value.integer(64, offset), width))
        offset += width
    _move(Builder(call), target, source, pieces)
    call.erase()


def _loop(call: Instruction, size: int, width: int) -> None:
    before, body = split_before(call), split_before(call)
    builder = Builder(jump := body.terminator)
    offset = builder.phi(Type.integer(64))
    _move(builder, call.operand(0), call.operand(1), [(offset, width)])
    following = builder.binary(Opcode.ADD, offset, Value.integer(64, width))
    builder.branch(builder.compare(Predicate.NE, following, Value.integer(64, size)), body, call.block)
    jump.erase()
    offset.add_incoming(Value.integer(64, 0), before)
    offset.add_incoming(following, body)


def _move(builder: Builder, target: Value, source: Value, pieces: list[tuple[Value, int]]) -> None:
    """Each piece is an offset and a width. All the loads come first."""

    def at(pointer: Value, offset: Value) -> Value:
        return builder.element_pointer(Type.integer(8), pointer, [offset])

    def read(offset: Value, width: int) -> Value:
        word = Type.integer(8 * min(width, 4))
        type = Type.vector(word, width // 4) if width > 4 else word
        if (byte := source.constant_integer) is None:
            return builder.load(type, at(source, offset), width)
        filled = Value.integer(word.width, int.from_bytes(bytes([byte % 256]) * min(width, 4)))
        return builder.join([filled] * (width // 4), type) if width > 4 else filled

    for (offset, width), value in zip(pieces, [read(*each) for each in pieces], strict=True):
        builder.store(value, at(target, offset), width)
