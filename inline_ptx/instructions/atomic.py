"""Atomic operations and fences."""

from collections.abc import Callable

from ..forms.form import Group
from ..forms.operation import Operation
from ..forms.use import Modifiers
from ..ir.builder import Atomicity, Value
from .common import is_bfloat
from .memory import SCOPES, SHARED, atomicity, policy_operand

forms = Group("Atomics and fences")

_CHOICES = {"scope": SCOPES, "space": f"global {SHARED} shared::cluster@90", "policy": "L2::cache_hint@80"}
_ATOM = {**_CHOICES, "order": "relaxed@70 acquire@70 release@70 acq_rel@70"}
_RED = {**_CHOICES, "order": "relaxed@70 release@70"}
_OPERATIONS = {"exch": "xchg", "inc": "uinc_wrap", "dec": "udec_wrap"}
# Operations, their further modifiers, and their types.
_REDUCTIONS = (
    ("and or xor", "", "b32 b64"),
    ("add", "", "u32 s32 u64 f32 f64@60"),
    ("inc dec", "", "u32"),
    ("min max", "", "u32 s32 u64 s64"),
    ("add", ".noftz", "f16@70 f16x2@60 bf16@90 bf16x2@90"),
)
_PREFIX = "{.order}{.scope}{.space}.operation"


def _policy_is_global(modifiers: Modifiers) -> str | None:
    shared = modifiers.get("space", "global") != "global"
    return "cache hints apply only to global memory" if shared and "policy" in modifiers else None


def _operands(text: str) -> Callable[[Modifiers], str]:
    return lambda modifiers: text + policy_operand(modifiers)


def _ordering(op: Operation) -> Atomicity:
    return atomicity(op.modifier("order", "relaxed"), op.modifier("scope", "gpu"))


def update(op: Operation, pointer: Value, value: Value) -> Value:
    """Applies the instruction's operation to one place, and returns what was there."""
    name = op.modifier("operation")
    if is_bfloat(op.type()):
        value = value.bitcast(value.type.replace("i16", "bfloat"))
    if value.is_float:
        name = f"f{name}"
    elif name in ("min", "max") and not value.signed:
        name = f"u{name}"
    # In global memory, back ends flush the denormals of an atomic sum of floats. A bulk reduction keeps them.
    if value.type == "float" and op.opcode == "cp":
        name, value = "fsub", -value
    return op.ir.read_modify_write(_OPERATIONS.get(name, name), pointer, value, _ordering(op))


def read_modify_write(op: Operation) -> None:
    first = int(op.opcode == "atom")
    old = update(op, op.address(first), op.read(first + 1))
    if first:
        op.write(old)


def _add_read_modify_write(opcode: str, operation: str, more: str, types: str) -> None:
    operands, choices = (
        ("out sink type, address, type", _ATOM) if opcode == "atom" else ("address, type", _RED)
    )
    forms.add(
        f"{opcode}{_PREFIX}{more}{{.policy}}.type",
        _operands(operands),
        choices,
        rule=_policy_is_global,
        hints="policy",
        operation=operation,
        type=types,
    )(read_modify_write)


for _reduction in _REDUCTIONS:
    _add_read_modify_write("atom", *_reduction)
    _add_read_modify_write("red", *_reduction)
_add_read_modify_write("atom", "exch", "", "b32 b64")


@forms.add(
    f"atom{_PREFIX}.type", "out sink type, address, type, type", _ATOM, operation="cas", type="b16@70 b32 b64"
)
def compare_and_swap(op: Operation) -> None:
    pointer, expected, desired = op.address(1), op.read(2), op.read(3)
    on_failure = "acquire" if op.modifier("order") in ("acquire", "acq_rel") else "monotonic"
    op.write(op.ir.compare_and_swap(pointer, expected, desired, _ordering(op), on_failure)[0])


@forms.add("fence{.order}.scope", since=70, order="sc acq_rel acquire release", scope=SCOPES)
@forms.add("membar.scope", scope="cta gl sys")
def fence(op: Operation) -> None:
    order = op.modifier("order", "sc" if op.opcode == "membar" else "acq_rel")
    op.ir.fence(atomicity(order, op.modifier("scope")))


@forms.add("fence.proxy.alias", since=70)
@forms.add("membar.proxy.alias", since=60)
def fence_aliases(op: Operation) -> None:
    op.ir.fence(atomicity("sc", "sys"))
