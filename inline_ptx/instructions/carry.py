"""Extended-precision arithmetic, through the carry flag."""

from typing import TYPE_CHECKING

from ..builder import Value
from ..forms import Group
from ..operation import Operation
from .common import BINARY, TERNARY
from .integer import product

if TYPE_CHECKING:
    from ..checker import Checked

forms = Group("Extended precision")
_TYPES = "u32 s32 u64 s64"


def reads_carry(step: "Checked") -> bool:
    return step.match.opcode in ("addc", "subc", "madc")


def writes_carry(step: "Checked") -> bool:
    return "cc" in step.match.modifiers


def _with_overflow(name: str, a: Value, b: Value) -> tuple[Value, Value]:
    both = a.ir.call(f"llvm.{name}.with.overflow.{a.type}", f"{{{a.type}, i1}}", a, b)
    return both.field(0, a.type), both.field(1, "i1")


@forms.add("add|sub.cc.type", BINARY, type=_TYPES)
@forms.add("addc|subc{.cc}.type", BINARY, type=_TYPES)
@forms.add("mad.half.cc.type", TERNARY, half="lo hi", type=_TYPES)
@forms.add("madc.half{.cc}.type", TERNARY, half="lo hi", type=_TYPES)
def add_with_carry(op: Operation) -> None:
    a, b, *addend = op.sources()
    if addend:
        a, b = product(a, b, op.modifier("half")), addend[0]
    # The hardware subtracts by adding the complement, so its flag is set when there was no borrow.
    # That shows when a subtraction's flag feeds an addition, or the reverse.
    subtracts = op.opcode.startswith("sub")
    name = "usub" if subtracts else "uadd"
    result, overflow = _with_overflow(name, a, b)
    if reads_carry(op.step):
        flag = op.emitter.read_carry().as_signed(False)
        result, second = _with_overflow(name, result, (~flag if subtracts else flag).resize(a.bits))
        overflow |= second
    op.write(result)
    if op.has("cc"):
        op.emitter.write_carry(~overflow if subtracts else overflow)
