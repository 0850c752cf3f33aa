"""Finds the values that are the same for all the lanes of a warp, in blocks whose rows are whole warps."""

from enum import Enum, auto

from scalepy.ir import Instruction, Opcode, Predicate, Value

from .behaviour import REGISTER_PREFIX
from .shapes import POSITIONS, WARP

_KEEPING = (Opcode.ZEXT, Opcode.SEXT, Opcode.FREEZE)
_ARITHMETIC = (
    *(Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM),
    *(Opcode.SHL, Opcode.LSHR, Opcode.ASHR, Opcode.AND, Opcode.OR, Opcode.XOR),
    *(Opcode.ICMP, Opcode.SELECT, Opcode.TRUNC, *_KEEPING),
)
_LANE_BITS = 5
_DEEPEST = 40
# The low bits of a bound that does not fall within a warp.
_BOUNDS = {Predicate.ULT: 0, Predicate.SLT: 0, Predicate.UGT: WARP - 1, Predicate.SGT: WARP - 1}


class _Kind(Enum):
    MULTIPLE = auto()  # the same multiple of a warp's size
    SAME = auto()
    COUNTING = auto()  # such a multiple, plus the lane
    ANY = auto()


_COMMON = (_Kind.MULTIPLE, _Kind.SAME)


class Lanes:
    def __init__(self) -> None:
        self._kinds: dict[Value, _Kind] = {}

    def agree_on(self, value: Value) -> bool:
        return self._kind(value, _DEEPEST) in _COMMON

    def _kind(self, value: Value, depth: int) -> _Kind:
        if not isinstance(value, Instruction):
            number = value.constant_integer
            return _Kind.MULTIPLE if number is not None and number % WARP == 0 else _Kind.SAME
        if value not in self._kinds:
            if value.opcode in _ARITHMETIC and depth:
                self._kinds[value] = _combined(
                    value, [self._kind(each, depth - 1) for each in value.operands]
                )
            else:
                name = value.callee.name.removeprefix(REGISTER_PREFIX) if value.opcode is Opcode.CALL else ""
                other = _Kind.SAME if name in POSITIONS else _Kind.ANY
                self._kinds[value] = _Kind.COUNTING if name == "tid.x" else other
        return self._kinds[value]


def _combined(operation: Instruction, kinds: list[_Kind]) -> _Kind:
    opcode, number = operation.opcode, operation.operands[-1].constant_integer
    if opcode in _KEEPING and operation.operand(0).type.width > _LANE_BITS:
        return kinds[0]
    is_sum = opcode is Opcode.ADD or operation.is_disjoint_or
    if all(each in _COMMON for each in kinds):
        is_multiple = (
            (is_sum and _Kind.SAME not in kinds)
            or (opcode in (Opcode.MUL, Opcode.AND) and _Kind.MULTIPLE in kinds)
            or (opcode is Opcode.SHL and (number or 0) >= _LANE_BITS)
        )
        return _Kind.MULTIPLE if is_multiple else _Kind.SAME
    if set(kinds) == {_Kind.MULTIPLE, _Kind.COUNTING} and is_sum:
        return _Kind.COUNTING
    if kinds[0] is not _Kind.COUNTING or number is None:
        return _Kind.ANY
    drops_lane = (
        (opcode in (Opcode.LSHR, Opcode.ASHR) and number >= _LANE_BITS)
        or (opcode in (Opcode.UDIV, Opcode.AND) and number % WARP == 0)
        or (opcode is Opcode.ICMP and number % WARP == _BOUNDS.get(operation.predicate))
    )
    return _Kind.SAME if drops_lane else _Kind.ANY
