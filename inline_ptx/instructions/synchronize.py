"""Barriers between the warps of a block, and barrier objects in shared memory."""

from ..forms.form import Group
from ..forms.operation import Operation
from ..forms.use import Use
from ..ir.builder import Value
from ..syntax.faults import PtxError
from ..syntax.tree import Number
from .memory import SHARED

forms = Group("Barriers")

# A kernel that can reach this routine must call the other before all else.
COUNTED_BARRIER_ROUTINE = "counted_barrier"
RESET_BARRIERS_ROUTINE = "reset_counted_barriers"
_NAMED_BARRIERS = 16


def _barrier_and_count(step: Use) -> None:
    numbers = step.operands[1:-1] if "red" in step.modifiers else step.operands
    barrier, *count = numbers
    if isinstance(barrier, Number) and not 0 <= barrier.value < _NAMED_BARRIERS:
        raise PtxError(f"there is no barrier {barrier.value}: they run from 0 to 15", barrier.at)
    if count and isinstance(count[0], Number):
        if count[0].value % 32:
            raise PtxError("a barrier's thread count must be a multiple of 32", count[0].at)
        if count[0].value == 0 and "arrive" in step.modifiers:
            raise PtxError("this barrier's thread count cannot be 0", count[0].at)


def _counted(op: Operation, barrier: Value, threads: Value, vote: Value | int, waits: bool) -> Value:
    op.ir.call("__scalepy_converge", "void", op.ir.constant("i32", -1))
    arrival = op.ir.routine(COUNTED_BARRIER_ROUTINE, "i32", barrier, threads, vote)
    return op.ir.routine("wait_at_counted_barrier", "i32", barrier, arrival) if waits else arrival


def wait_for_warpgroup(op: Operation) -> None:
    """Each has a barrier of its own, after those that PTX can name."""
    barrier = (op.ir.routine("warpid", "i32") >> 2) + _NAMED_BARRIERS
    _counted(op, barrier, barrier.like(128), 0, waits=True)


def synchronize(op: Operation) -> None:
    if len(op.operands) == 2 and op.constant(1) != 0:
        _counted(op, op.read(0) & _NAMED_BARRIERS - 1, op.read(1), 0, waits=not op.has("arrive"))
    else:
        # Every thread takes part, so no other barrier can be in use and its number does not matter.
        op.ir.call("__scalepy_converge_block", "void")
        op.ir.routine("block_barrier", "void")


def reduce(op: Operation) -> None:
    operation, vote = op.modifier("operation"), op.read(len(op.operands) - 1)
    vote = (~vote if operation == "and" else vote).resize(32)
    if len(op.operands) == 4 and op.constant(2) != 0:
        count = _counted(op, op.read(1) & _NAMED_BARRIERS - 1, op.read(2), vote, waits=True)
    else:
        op.ir.call("__scalepy_converge_block", "void")
        count = op.ir.routine("block_count", "i32", vote)
    op.write(count if operation == "popc" else count.compare("eq" if operation == "and" else "ne", 0))


for _opcode, _aligned in (("bar{.cta}", ""), ("barrier{.cta}", "{.aligned}")):
    for _syntax, _operands, _operations in (
        (".sync", "u32, optional u32", ""),
        (".arrive", "u32, u32", ""),
        (".red.operation.u32", "out u32, u32, pred", "popc"),
        (".red.operation.u32", "out u32, u32, u32, pred", "popc"),
        (".red.operation.pred", "out pred, u32, pred", "and or"),
        (".red.operation.pred", "out pred, u32, u32, pred", "and or"),
    ):
        forms.add(
            _opcode + _syntax + _aligned,
            _operands,
            hints="cta aligned",
            check=_barrier_and_count,
            operation=_operations,
        )(reduce if _operations else synchronize)

_OBJECT = {"space": SHARED, "scope": "cta cluster@90", "action": "arrive arrive_drop"}
_ORDER_HINTS = "order scope"  # a block's strongest ordering serves for all of them


def barrier_object(op: Operation, index: int) -> Value:
    return op.address(index).cast("addrspacecast", "ptr")


def _order_with_scope(modifiers: dict[str, str]) -> str | None:
    return "an ordering and a scope go together" if ("order" in modifiers) != ("scope" in modifiers) else None


@forms.add("mbarrier.init{.space}.b64", "address, u32", _OBJECT, since=80)
def initialize(op: Operation) -> None:
    op.ir.routine("mbarrier_init", "void", barrier_object(op, 0), op.read(1))


@forms.add("mbarrier.inval{.space}.b64", "address", _OBJECT, since=80)
def invalidate(op: Operation) -> None:
    """The object is plain memory, with nothing to release."""


_ARRIVE = "mbarrier.action{.order}{.scope}{.space}.b64"
_ARRIVE_CHOICES = {**_OBJECT, "order": "release relaxed@90"}


@forms.add(
    _ARRIVE,
    "out sink b64, address, u32",
    _ARRIVE_CHOICES,
    since=90,
    rule=_order_with_scope,
    hints=_ORDER_HINTS,
)
@forms.add(
    _ARRIVE, "out sink b64, address", _ARRIVE_CHOICES, since=80, rule=_order_with_scope, hints=_ORDER_HINTS
)
@forms.add(
    "mbarrier.action.noComplete{.order}{.scope}{.space}.b64",
    "out sink b64, address, u32",
    _OBJECT,
    since=80,
    rule=_order_with_scope,
    hints=_ORDER_HINTS,
    order="release",
    scope="cta",
)
def arrive(op: Operation) -> None:
    count = op.read(2) if len(op.operands) > 2 else 1
    drops = op.modifier("action") == "arrive_drop"
    op.write(op.ir.routine("mbarrier_arrive", "i64", barrier_object(op, 1), count, drops))


@forms.add("cp.async.mbarrier.arrive{.noinc}{.space}.b64", "address", _OBJECT, since=80)
def arrive_after_copies(op: Operation) -> None:
    # The copies are complete. Without .noinc, the arrival only undoes the count that it first added.
    if op.has("noinc"):
        op.ir.routine("mbarrier_arrive", "i64", barrier_object(op, 0), 1, 0)


def wait(op: Operation) -> None:
    state = op.read(2)
    parity = state & 1 if op.has("parity") else (state >> 63).resize(32)
    op.write(op.ir.routine("mbarrier_has_passed", "i32", barrier_object(op, 1), parity).compare("ne", 0))


for _wait, _since, _time_limit in (("test_wait", 80, ""), ("try_wait", 90, ", optional u32")):
    for _parity, _state in (("", "b64"), (".parity", "u32")):
        forms.add(
            f"mbarrier.{_wait}{_parity}{{.order}}{{.scope}}{{.space}}.b64",
            f"out pred, address, {_state}{_time_limit}",
            _OBJECT,
            since=_since,
            rule=_order_with_scope,
            hints=_ORDER_HINTS,
            order="acquire relaxed@90",
        )(wait)


@forms.add("mbarrier.pending_count.b64", "out u32, b64", since=80)
def pending_count(op: Operation) -> None:
    op.write(op.ir.routine("mbarrier_pending_count", "i32", op.read(1)))
