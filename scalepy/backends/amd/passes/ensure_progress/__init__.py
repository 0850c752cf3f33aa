"""Lets the lanes of a wave wait for each other, as they can on NVIDIA since Volta.

An AMD wave runs one side of a branch to its end before it starts the other. So a lane that spins on a lock
never lets the holder go on, and lanes that reach a shuffle or a barrier by different ways never meet there.
Code keeps its form only where `proof` shows that neither can happen. Each other region is rebuilt by
`scheduler`, once `flatten_calls` has brought it into the kernel.

`prepare` runs before optimisation, and `run` after it.
"""

from collections.abc import Callable, Iterable

from scalepy.analysis.call_graph import callers_of
from scalepy.analysis.flow import CANONICAL_FORM, Flow, Loop
from scalepy.analysis.unresolved import user_location
from scalepy.backends.amd.passes import order_stack_slots
from scalepy.formats.diagnostics import CompileError, Diagnostic
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Function, Instruction, Machine, Module, Opcode, ir_pass
from scalepy.ir.edits import split_before
from scalepy.passes.progress import calls, effects, flatten_calls, meetings, waiting

from . import scheduler, stacks
from .events import Events
from .proof import Proof

# The rounds that a waiting loop runs before other lanes get a turn, unless it plainly spins. Lanes that
# leave it in different turns run the code after it apart.
_PATIENCE = 32


@ir_pass
def prepare(module: Module) -> None:
    meetings.hide(module)
    meetings.pin_exchanges(module)
    if allocator := module.function("malloc"):
        allocator.add_attribute(waiting.NEVER_WAITS)


@ir_pass
def run(module: Module, machine: Machine, wave_size: int, link_library: Callable[[], None]) -> None:
    meetings.release_exchanges(module)
    if sleep := module.function("llvm.amdgcn.s.sleep"):
        sleep.add_attribute(effects.PAUSES)
    listeners = waiting.Listeners(module)
    holders = _holders(module, listeners)
    calls.name_targets(module, holders)
    survey = _Survey(module, machine, wave_size, listeners, holders)
    if callees := calls.entangled_with(survey.unproven_kernels, survey.blocking):
        flatten_calls.run(module, machine, callees, stacks.bounds, _refuse)
        listeners = waiting.Listeners(module)
        survey = _Survey(module, machine, wave_size, listeners, _holders(module, listeners))
    survey.keep_latches()
    if kernels := survey.unproven_kernels:
        order_stack_slots.run(module)
        for kernel in kernels:
            survey.schedule(kernel)
    stacks.reserve(module)
    if any(each.is_declaration and each.name.startswith(ROUTINE_PREFIX) for each in module.functions):
        link_library()
    if meetings.reveal(module):
        # Nothing here may change control flow, on which the proofs rest.
        module.run(
            "always-inline,function(sroa<preserve-cfg>,early-cse,instcombine<no-verify-fixpoint>),globaldce,amdgpu-attributor",
            machine,
        )


def _holders(module: Module, listeners: waiting.Listeners) -> set[Function]:
    """The functions that have a meeting or a waiting loop of their own."""
    found = {call.function for call in meetings.calls(module)}
    for function in filter(listeners.listens_in_a_loop, listeners.functions - found):
        module.run_on(function, CANONICAL_FORM)
        if listeners.waiting_loops(function, Flow(function)):
            found.add(function)
    return found


class _Survey:
    """Which functions of a module have lanes that wait, and which kernels cannot be shown to be safe."""

    def __init__(
        self,
        module: Module,
        machine: Machine,
        wave_size: int,
        listeners: waiting.Listeners,
        holders: set[Function],
    ) -> None:
        self._module, self._machine, self._wave_size = module, machine, wave_size
        self.blocking = callers_of(holders)
        self._flows: dict[Function, Flow] = {}
        for function in filter(self.blocking.__contains__, module.definitions):
            module.run_on(function, CANONICAL_FORM)
            self._flows[function] = Flow(function)
        self._loops = {
            function: listeners.waiting_loops(function, flow) for function, flow in self._flows.items()
        }
        self._events = Events(
            module, wave_size, [function for function, loops in self._loops.items() if loops]
        )
        unproven = [
            function
            for function, flow in self._flows.items()
            if not self._proof(function, flow, self._loops[function]).holds()
        ]
        affected = callers_of(unproven)
        self.unproven_kernels = [kernel for kernel in module.kernels if kernel in affected]

    def _proof(self, function: Function, flow: Flow, loops: list[Loop]) -> Proof:
        return Proof(self._module, self._machine, self._wave_size, function, flow, loops, self._events)

    def keep_latches(self) -> None:
        """The code generator drops an empty latch, and lanes then need not end a round together."""
        for function, flow in self._flows.items():
            waits = {
                call.block
                for call in function.instructions(Opcode.CALL)
                if meetings.kind(call) or call.callee in self.blocking
            }
            waits |= {loop.header for loop in self._loops[function]}
            for loop in flow.loops:
                (latch,) = loop.latches
                if len(flow.successors[latch]) == 1 and not waits.isdisjoint(loop.blocks):
                    Builder(latch.terminator).call(self._module.intrinsic("llvm.amdgcn.wave.barrier"))

    def schedule(self, kernel: Function) -> None:
        # Splitting a block keeps its branch, so each loop is known by its latch's.
        flow = self._flows[kernel]
        patience = {
            loop.latches[0].terminator: 1 if waiting.spins(flow, loop) else _PATIENCE
            for loop in self._loops[kernel]
        }
        for call in filter(meetings.kind, kernel.instructions(Opcode.CALL)):
            split_before(call)
            split_before(call.following)
        flow = Flow(kernel)
        loops = [loop for loop in flow.loops if loop.latches[0].terminator in patience]
        rounds = {loop.header: patience[loop.latches[0].terminator] for loop in loops}
        for region in self._proof(kernel, flow, loops).regions():
            inside = (each for block in flow.order if block in region.blocks for each in block.instructions)
            _refuse(filter(_moves_stack, inside), "stack is allocated or freed at run time")
            scheduler.rebuild(self._module, region, rounds)


def _moves_stack(instruction: Instruction) -> bool:
    """The stack pointer is the whole wave's."""
    if instruction.opcode is Opcode.CALL:
        return instruction.callee.name.startswith("llvm.stackrestore")
    return instruction.opcode is Opcode.ALLOCA


def _refuse(places: Iterable[Instruction], reason: str) -> None:
    message = f"on AMD GPUs, threads of one warp cannot wait for each other where {reason}"
    if errors := [Diagnostic("error", message, user_location(place)) for place in places]:
        raise CompileError(errors)
