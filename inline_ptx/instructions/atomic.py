"""Atomic operations and fences."""

from collections.abc import Callable

from ..builder import Value
from ..forms import Group, Modifiers
from ..operation import Operation
from .common import is_bfloat
from .memory import SCOPES, SHARED, policy_operand, sync_scope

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


def _ordering(op: Operation) -> str:
    order = op.modifier("order", "relaxed")
    return f"{sync_scope(op.modifier('scope', 'gpu'))} {'monotonic' if order == 'relaxed' else order}"


def _add_flushing(op: Operation, pointer: Value, value: Value) -> Value:
    """In global memory, NVIDIA's f32 add flushes denormals, and AMD's does not."""
    ir, retry, done = op.ir, op.ir.new_block(), op.ir.new_block()
    is_shared = ir.call("llvm.amdgcn.is.shared", "i1", pointer.cast("addrspacecast", "ptr"))
    seen = ir.alloca("i32")
    ir.store(ir.value("i32", f"load atomic i32, {pointer} {sync_scope('cta')} monotonic, align 4"), seen)
    ir.fall_into(retry)
    expected = ir.load("i32", seen)
    old = expected.bitcast("float")
    total = is_shared.select(old + value, ir.flush(ir.flush(old) + ir.flush(value))).as_integer()
    outcome = ir.value("{i32, i1}", f"cmpxchg {pointer}, {expected}, {total} {_ordering(op)} monotonic")
    ir.store(outcome.field(0, "i32"), seen)
    ir.terminate(f"br {outcome.field(1, 'i1')}, label %{done}, label %{retry}", done)
    return old


def read_modify_write(op: Operation) -> None:
    first = int(op.opcode == "atom")
    pointer, value, name = op.address(first), op.read(first + 1), op.modifier("operation")
    if is_bfloat(op.type()):
        value = value.bitcast(value.type.replace("i16", "bfloat"))
    if value.is_float:
        name = "fadd"
    elif name in ("min", "max") and not value.signed:
        name = f"u{name}"
    instruction = f"atomicrmw {_OPERATIONS.get(name, name)} {pointer}, {value} {_ordering(op)}"
    if value.type == "float" and op.roles[first].space != "shared":
        old = _add_flushing(op, pointer, value)
    else:
        old = op.ir.value(value.type, f"{instruction}, align {value.bits // 8}")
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
    instruction = f"cmpxchg {pointer}, {expected}, {desired} {_ordering(op)} {on_failure}"
    both = op.ir.value(f"{{{expected.type}, i1}}", f"{instruction}, align {expected.bits // 8}")
    op.write(both.field(0, expected.type))


@forms.add("fence{.order}.scope", since=70, order="sc acq_rel acquire release", scope=SCOPES)
@forms.add("membar.scope", scope="cta gl sys")
def fence(op: Operation) -> None:
    order = op.modifier("order", "sc" if op.opcode == "membar" else "acq_rel")
    op.ir.emit(f"fence {sync_scope(op.modifier('scope'))} {'seq_cst' if order == 'sc' else order}")


@forms.add("fence.proxy.alias", since=70)
@forms.add("membar.proxy.alias", since=60)
def fence_aliases(op: Operation) -> None:
    op.ir.emit("fence seq_cst")
