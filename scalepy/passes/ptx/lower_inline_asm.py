"""Inline PTX and NVVM intrinsics: checked and kept for NVIDIA, checked and lowered for AMD."""

from collections.abc import Callable
from dataclasses import dataclass, field

from scalepy.analysis.call_graph import callers_of
from scalepy.formats.diagnostics import Diagnostic, raise_errors
from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.instructions.synchronize import COUNTED_BARRIER_ROUTINE, RESET_BARRIERS_ROUTINE
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX, LoweringTarget, Unit
from scalepy.inline_ptx.statements.checker import CheckedStatement
from scalepy.inline_ptx.statements.emitter import ALLOCATE_ROUTINE, Linkage, lower_statement
from scalepy.inline_ptx.syntax.faults import Fault
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Type, Value, ir_pass

from . import diagnostics, nvvm_intrinsics
from .calls import Calls, Reader, intrinsic_statement
from .state import Frame, Sharing, check_in_sequence, inline_holders


@dataclass
class Lowering:
    # Each faulty statement has become a call to an undefined function, which is named here.
    markers: dict[str, CheckedStatement] = field(default_factory=dict)
    warnings: list[Diagnostic] = field(default_factory=list)


def check(reader: Reader) -> list[Diagnostic]:
    """Judges the statements of optimised code for NVIDIA, and leaves them as they are."""
    sharing = Sharing(carry=False, names=True)
    found = []
    for function in reader.module.definitions:
        calls = reader.calls([function])
        calls |= check_in_sequence(
            reader, {call: each for call, each in calls.items() if sharing.shares_names(each)}
        )
        for call, checked in calls.items():
            found += diagnostics.errors(call, checked) + diagnostics.warnings(call, checked)
            for name in checked.operands.late:
                fault = Fault(f'the "n" operand {name} is not a constant', max(checked.text.find(name), 0))
                found.append(diagnostics.describe(call, checked, fault))
    return diagnostics.in_order(found)


@ir_pass
def lower(
    module: Module,
    dialect: Dialect,
    contract: bool = True,
    may_flush: bool = False,
    before_inlining: Callable[[list[Function]], object] = len,
) -> Lowering:
    """Replaces each statement and intrinsic by a call to a function that is always inlined.

    `contract` is -fmad. `may_flush` promises that the hardware will flush f32 denormals unless a
    statement needs them. `before_inlining` is given the functions that stand for such statements.
    """
    for call in module.calls(nvvm_intrinsics.PREFIX + "exit"):
        type = Type.function(Type.void())
        call.replace(Builder(call).call_value(type, Value.inline_asm(type, "exit;", "", True), []))
    reader = Reader(module, dialect)
    calls = reader.calls(module.definitions)
    sharing = Sharing.among(calls.values())
    if stateful := {call: checked for call, checked in calls.items() if sharing.involves(checked)}:
        inline_holders(module, stateful)
        calls = reader.calls(module.definitions)

    assert dialect.lowering
    raise_errors(_kernels_with_clusters(module, dialect.lowering))
    replacer = _Replacer(module, Unit(dialect.lowering, contract, may_flush))
    by_function: dict[Function, Calls] = {}
    for call, checked in calls.items():
        if stateful and sharing.involves(checked):
            by_function.setdefault(call.function, {})[call] = checked
        else:
            replacer.replace(call, checked)
    for function, own_calls in by_function.items():
        replacer.replace_in_frame(Frame(reader, function, own_calls, sharing))
    for function in module.functions:
        if function.is_intrinsic and function.name.startswith(nvvm_intrinsics.PREFIX):
            replacer.replace_intrinsic(reader, function)
    replacer.link(reader)
    before_inlining([*filter(None, map(module.function, replacer.keeping_denormals))])
    if calls or module.function(ROUTINE_PREFIX + ALLOCATE_ROUTINE):
        module.run("always-inline")  # now, since each later pass pays for every function
    _allocate_in_callers(module)
    _reset_counted_barriers(module)
    return replacer.lowering


def _kernels_with_clusters(module: Module, target: LoweringTarget) -> list[Diagnostic]:
    message = f"clusters of more than one block are not supported on {target.family}"
    sizes = {kernel: kernel.text_attribute("nvvm.cluster_dim") or "1" for kernel in module.kernels}
    return [
        Diagnostic("error", message, kernel.location)
        for kernel in sizes
        if {*sizes[kernel].split(",")} != {"1"}
    ]


def report(module: Module, lowering: Lowering) -> list[Diagnostic]:
    """The faults of the statements that optimisation has left in."""
    found = list(lowering.warnings)
    for name, checked in lowering.markers.items():
        for call in module.calls(name):
            found += diagnostics.errors(call, checked)
    return diagnostics.in_order(found)


class _Replacer:
    def __init__(self, module: Module, unit: Unit) -> None:
        self.module = module
        self.unit = unit
        self.lowering = Lowering()
        self.keeping_denormals: list[str] = []
        self._functions: dict[tuple[CheckedStatement, int], tuple[Function, bool]] = {}

    def _function(self, checked: CheckedStatement, type: Type, linkage: Linkage) -> tuple[Function, bool]:
        """The function that stands for a statement, and whether it is more than a marker."""
        key = checked, len(linkage.state)
        if key not in self._functions:
            name = f"ptx.statement.{len(self._functions)}"
            self.unit.needs_denormals = False
            lowered = lower_statement(checked, self.unit, name, linkage)
            if self.unit.needs_denormals:
                self.keeping_denormals.append(name)
            if linkage.state:
                type = Type.function(type.result, type.parameters + [Type.pointer()] * len(linkage.state))
            function = self.module.add_function(name, type)
            if not lowered:
                # Merged calls would lose their lines.
                function.add_attribute("nomerge")
                self.lowering.markers[name] = checked
            self._functions[key] = function, lowered
        return self._functions[key]

    def replace(self, call: Instruction, checked: CheckedStatement) -> None:
        self.lowering.warnings += diagnostics.warnings(call, checked)
        function, _ = self._function(checked, call.callee_type, _CLOSED)
        call.set_operand(len(checked.statement.arguments), function)

    def replace_in_frame(self, frame: Frame) -> None:
        lowered_calls = {}
        for call, checked in frame.calls.items():
            self.lowering.warnings += diagnostics.warnings(call, checked)
            linkage = frame.linkage(call)
            function, lowered = self._function(checked, call.callee_type, linkage)
            arguments = [*call.arguments, *map(frame.slot, linkage.state)]
            new_call = Builder(call).call(function, arguments)
            call.replace(new_call)
            if lowered:
                lowered_calls[new_call] = checked
        frame.connect(self.module, lowered_calls)

    def replace_intrinsic(self, reader: Reader, intrinsic: Function) -> None:
        """One that cannot be lowered stays, for the pass that reports what is undefined."""
        statement = intrinsic_statement(intrinsic)
        if statement and not (checked := reader.check(statement)).faults:
            intrinsic.replace_uses(self._function(checked, intrinsic.value_type, _CLOSED)[0])
            intrinsic.erase()

    def link(self, reader: Reader) -> None:
        for name, variable in reader.variables.items():
            space = variable.type.address_space
            self.unit.declarations[name] = f'@"{name}" = external addrspace({space}) global i8'
        self.unit.needs_denormals = bool(self.keeping_denormals)
        self.module.link(Module.parse(self.unit.text()))
        for name, variable in reader.variables.items():
            if stand_in := self.module.variable(name):
                stand_in.replace_uses(variable)
                stand_in.erase()


_CLOSED = Linkage()


def _allocate_in_callers(module: Module) -> None:
    for call in module.calls(ROUTINE_PREFIX + ALLOCATE_ROUTINE):
        size, alignment = call.arguments
        call.replace(Builder(call).alloca(Type.integer(8), alignment.constant_integer or 0, size))


def _reset_counted_barriers(module: Module) -> None:
    """Their counters are in shared memory, which starts out with any contents."""
    routine = module.function(ROUTINE_PREFIX + COUNTED_BARRIER_ROUTINE)
    if routine is None:
        return
    users = callers_of([routine])
    called_indirectly = any(not user.is_kernel and len(user.users) > len(user.calls) for user in users)
    reset = module.declare(ROUTINE_PREFIX + RESET_BARRIERS_ROUTINE, Type.void())
    for kernel in module.kernels:
        if called_indirectly or kernel in users:
            # Inlining the call splits its block, and stack slots must stay in the first.
            allocas = [each for each in kernel.entry.instructions if each.opcode is Opcode.ALLOCA]
            fixed = [alloca for alloca in allocas if alloca.operand(0).is_constant]
            Builder(fixed[-1].following if fixed else kernel.entry.first).call(reset)
