"""Branches, and ways to stop or wait."""

from ..forms.form import Group
from ..forms.operation import Operation
from ..forms.use import Use
from ..syntax import tree
from ..syntax.faults import PtxError
from ..syntax.symbols import BranchTargets, Callee, Label, Register
from ..syntax.tree import Name

forms = Group("Control flow")


@forms.add("bra{.uni}", "label", hints="uni")
def branch(op: Operation) -> None:
    target = op.operands[0]
    assert isinstance(target, Name) and isinstance(target.symbol, Label)
    op.ir.jump(op.body.block(target.symbol))


@forms.add("brx.idx{.uni}", "u32, targets", hints="uni")
def branch_by_index(op: Operation) -> None:
    targets = op.operands[1]
    assert isinstance(targets, Name) and isinstance(targets.symbol, BranchTargets)
    *blocks, last = map(op.body.block, targets.symbol.labels)
    op.ir.switch(op.read(0), dict(enumerate(blocks)), last)


@forms.add("ret{.uni}", hints="uni")
@forms.add("exit")
def leave(op: Operation) -> None:
    op.body.leave(op.step)


def _check_call(step: Use) -> None:
    operands = list(step.operands)
    results = operands.pop(0) if isinstance(operands[0], tree.Group) else None
    target = operands.pop(0) if operands else None
    if not isinstance(target, Name) or not isinstance(target.symbol, Callee | Register):
        raise PtxError("expected a function, or a register that holds one", target.at if target else step.at)
    arguments = operands.pop(0) if operands else None
    counts = tuple(len(group.items) if isinstance(group, tree.Group) else 0 for group in (results, arguments))
    if isinstance(target.symbol, Callee) and counts != target.symbol.counts:
        wanted = "{} results and {} parameters".format(*target.symbol.counts)
        raise PtxError(f"'{target.name}' has {wanted}", target.at)


@forms.add("call{.uni}", "any, optional any, optional any, optional any", hints="uni", check=_check_call)
def call(op: Operation) -> None:
    op.body.call(op)


@forms.add("trap|brkpt")
def trap(op: Operation) -> None:
    op.ir.call("__scalepy_trap", "void")


@forms.add("nanosleep.u32", "u32", since=70)
def sleep(op: Operation) -> None:
    op.ir.routine("nanosleep", "void", op.read(0))


@forms.add("pmevent", "const=0..15")
@forms.add("pmevent.mask", "const=0..65535")
def signal_profiler(op: Operation) -> None:
    """Only NVIDIA's profiler can see the event."""


@forms.add("griddepcontrol.action", since=90, action="launch_dependents wait", hints="action")
def order_grids(op: Operation) -> None:
    """A grid starts only when the one before it has ended, so there is nothing to wait for or to allow."""
