"""Branches, and ways to stop or wait."""

from ..forms import Group
from ..operation import Operation
from ..symbols import BranchTargets, Label
from ..syntax import Name

forms = Group("Control flow")


@forms.add("bra{.uni}", "label", hints="uni")
def branch(op: Operation) -> None:
    target = op.operands[0]
    assert isinstance(target, Name) and isinstance(target.symbol, Label)
    op.ir.terminate(f"br label %{op.emitter.block(target.symbol)}")


@forms.add("brx.idx{.uni}", "u32, targets", hints="uni")
def branch_by_index(op: Operation) -> None:
    targets = op.operands[1]
    assert isinstance(targets, Name) and isinstance(targets.symbol, BranchTargets)
    *blocks, last = map(op.emitter.block, targets.symbol.labels)
    cases = " ".join(f"i32 {index}, label %{block}" for index, block in enumerate(blocks))
    op.ir.terminate(f"switch {op.read(0)}, label %{last} [{cases}]")


@forms.add("ret{.uni}", hints="uni")
@forms.add("exit")
def leave(op: Operation) -> None:
    op.emitter.leave(op.step)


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
