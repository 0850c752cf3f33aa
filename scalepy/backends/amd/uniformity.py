"""LLVM's uniformity analysis for AMDGPU. The C API reaches it through the pass that notes its findings."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack

from scalepy.ir.builder import Builder
from scalepy.ir.enums import Opcode, Predicate
from scalepy.ir.machine import Machine
from scalepy.ir.module import Module
from scalepy.ir.values import Block, Function, Instruction, Value

_UNIFORM, _UNCLOBBERED = "amdgpu.uniform", "amdgpu.noclobber"


def divergent_branches(
    module: Module,
    machine: Machine,
    function: Function,
    follows: Mapping[Instruction, Value | None],
    varying: Iterable[Instruction],
) -> set[Block]:
    """The blocks at whose ends lanes may part. A switch always counts. The function is left as it was.

    The caller adds what it knows: each key of `follows` is uniform if its value is, or is None, and the
    results of `varying` are never uniform. Those values are integers or pointers.
    """
    with ExitStack() as undo:

        def temporary(value: Value) -> Instruction:
            assert isinstance(value, Instruction)
            undo.callback(value.erase)
            return value

        def stand_in(instruction: Instruction, source: Value) -> Instruction:
            """Gives the instruction's uses to a value that depends on nothing but the source."""
            builder, poison = Builder(instruction), Value.poison(instruction.type)
            frozen = temporary(builder.freeze(source))
            condition = temporary(builder.compare(Predicate.EQ, frozen, frozen))
            probe = temporary(builder.select(condition, poison, poison))
            instruction.replace_uses(probe)
            undo.callback(probe.replace_uses, instruction)
            return probe

        lane = temporary(Builder(function.entry.first).call(module.intrinsic("llvm.amdgcn.workitem.id.x")))
        probes: dict[Value, Value] = {instruction: stand_in(instruction, lane) for instruction in varying}
        for instruction, source in follows.items():
            if instruction not in probes:
                source = probes.get(source, source) if source else Value.integer(32, 0)
                probes[instruction] = stand_in(instruction, source)
        module.run_on(function, "amdgpu-annotate-uniform", machine)
        return _take_annotations(function)


def with_one_address(
    module: Module, machine: Machine, function: Function, accesses: Sequence[Instruction]
) -> list[Instruction]:
    """Those whose first operand is the same in all lanes. LLVM notes that of the address of a load."""
    if not accesses:
        return []
    addresses = [Builder(each).freeze(each.operand(0)) for each in accesses]
    loads = [Builder(each).load(each.type, place) for each, place in zip(accesses, addresses, strict=True)]
    module.run_on(function, "amdgpu-annotate-uniform", machine)
    found = []
    for access, address, load in zip(accesses, addresses, loads, strict=True):
        assert isinstance(address, Instruction)
        found += [access] if address.metadata(_UNIFORM) else []
        load.erase()
        address.erase()
    _take_annotations(function)
    return found


def _take_annotations(function: Function) -> set[Block]:
    """They would be stale by the time that the code generator reads them."""
    for load in function.instructions(Opcode.LOAD):
        load.remove_metadata(_UNCLOBBERED)
        if isinstance(address := load.operand(0), Instruction):
            address.remove_metadata(_UNIFORM)
    found = set()
    for block in function.blocks:
        if len(set(block.successors)) > 1 and not block.terminator.metadata(_UNIFORM):
            found.add(block)
        block.terminator.remove_metadata(_UNIFORM)
    return found
