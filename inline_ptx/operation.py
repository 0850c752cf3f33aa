"""One instruction as its lowering function sees it: modifiers to consume, and operands by position."""

from typing import TYPE_CHECKING

from .builder import Value
from .faults import PtxError
from .operands import packed_role, register_of
from .scalars import SCALARS, Scalar
from .syntax import Address, Late, Name, Number, Operand, Pair, Vector

if TYPE_CHECKING:
    from .checker import Checked
    from .emitter import Emitter


class Operation:
    def __init__(self, emitter: "Emitter", step: "Checked") -> None:
        self.emitter = emitter
        self.ir = emitter.ir
        self.step = step
        self.opcode = step.match.opcode
        self.operands = step.operands
        self.roles = step.match.roles
        self._consumed: set[str] = set()

    def lower(self) -> None:
        match = self.step.match
        assert match.form.lower is not None, "the checker refuses forms that cannot be lowered"
        match.form.lower(self)
        for slot in sorted(match.to_consume - self._consumed):
            raise self.unsupported(f"the modifier '.{match.modifiers[slot]}' of '{self.step.mnemonic}'")

    def unsupported(self, what: str, suggestion: str | None = None) -> PtxError:
        return PtxError(f"{what} is not supported on AMD GPUs", self.step.at, suggestion)

    def modifier(self, slot: str, default: str = "") -> str:
        """Consumes a slot and returns its choice."""
        self._consumed.add(slot)
        return self.step.match.modifiers.get(slot, default)

    def has(self, slot: str) -> bool:
        return bool(self.modifier(slot))

    def type(self, slot: str = "type") -> Scalar:
        return SCALARS[self.modifier(slot)]

    def constant(self, index: int) -> int | None:
        """The operand's value, if it is an integer that is known already."""
        operand = self.operands[index]
        return int(operand.value) if isinstance(operand, Number) and operand.is_integer else None

    def selector(self, index: int) -> str:
        operand = self.operands[index]
        return operand.suffix if isinstance(operand, Name) else ""

    def address(self, index: int) -> Value:
        operand = self.operands[index]
        assert isinstance(operand, Address)
        return self.emitter.address(operand, self.roles[index].space)

    def read(self, index: int) -> Value:
        """A scalar operand, with the IR type and the signedness of its role."""
        operand, role = self.operands[index], self.roles[index]
        if isinstance(operand, Vector):
            part = packed_role(operand, role).type if "packed" in role.flags else role.type
            return self.ir.vector([self.read_operand(item, part) for item in operand.items]).bitcast(
                role.type.ir
            )
        return self.read_operand(operand, role.type)

    def read_vector(self, index: int) -> list[Value]:
        """The elements of a vector operand; a scalar gives one."""
        operand = self.operands[index]
        items = operand.items if isinstance(operand, Vector) else [operand]
        return [self.read_operand(item, self.roles[index].type) for item in items]

    def sources(self) -> list[Value]:
        """All operands but the first."""
        return [self.read(index) for index in range(1, len(self.operands))]

    def read_operand(self, operand: Operand, type: Scalar) -> Value:
        if isinstance(operand, Name):
            value = self.emitter.read_name(operand)
        elif isinstance(operand, Number | Late):
            value = self.emitter.read_constant(operand, type.bits)
        else:
            assert isinstance(operand, Address) and operand.base
            value = self.emitter.address(operand, getattr(operand.base.symbol, "space", "generic"))
        return value.reinterpret(type.ir).as_signed(type.signed)

    def write(self, value: Value, index: int = 0) -> None:
        """Writes a scalar result, which any IR type of the role's width may hold."""
        operand, role = self.operands[index], self.roles[index]
        operand = operand.first if isinstance(operand, Pair) else operand
        if isinstance(operand, Vector) and len(operand.items) > 1:
            for item, part in zip(operand.items, value.split(len(operand.items)), strict=True):
                self.write_operand(item, part)
        else:
            self.write_operand(operand.items[0] if isinstance(operand, Vector) else operand, value, role.type)

    def write_vector(self, values: list[Value], index: int = 0) -> None:
        operand = self.operands[index]
        operand = operand.first if isinstance(operand, Pair) else operand
        for item, value in zip(
            operand.items if isinstance(operand, Vector) else [operand], values, strict=True
        ):
            self.write_operand(item, value, self.roles[index].type)

    @property
    def is_paired(self) -> bool:
        return isinstance(self.operands[0], Pair)

    def write_paired(self, predicate: Value) -> None:
        """Writes the `p` of `d|p`, if there is one."""
        if isinstance(self.operands[0], Pair):
            self.write_operand(self.operands[0].second, predicate)

    def write_operand(self, operand: Operand, value: Value, type: Scalar | None = None) -> None:
        if register := register_of(operand):
            self.emitter.write_register(register, value.as_signed(type is not None and type.signed))
