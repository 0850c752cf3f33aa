"""Inlines functions into their kernels. Those that call each other in a circle first become a loop.

AMD's stack pointer is the whole wave's, so lanes cannot be at different depths on it, and OpenCL has no
recursion at all. Each thread keeps these frames itself instead, downwards. A function becomes a step, which
runs from where its frame says up to its next call or its return, and gives the frame that is to run next.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from scalepy.analysis.call_graph import callers_of
from scalepy.analysis.flow import Flow
from scalepy.ir import (
    Block,
    Builder,
    Function,
    Instruction,
    Linkage,
    Machine,
    Module,
    Opcode,
    Predicate,
    Type,
    TypeKind,
    Value,
    ir_pass,
)
from scalepy.ir.edits import split_before
from scalepy.ir.spaces import GLOBAL, PRIVATE

from . import calls

# The start and the end of the thread's room for frames. The end has the given alignment.
Bounds = Callable[[Module, Builder, int], tuple[Value, Value]]
# Raises an error if there are any such places, with the reason.
Refuse = Callable[[Iterable[Instruction], str], None]

# Every frame begins with the number of its function, and the place in it from which to go on.
_FUNCTION_OFFSET, _PLACE_OFFSET, _HEADER_SIZE = 0, 4, 8


@ir_pass
def run(module: Module, machine: Machine, functions: set[Function], bounds: Bounds, refuse: Refuse) -> None:
    """Inlines the functions, recursive or not."""
    for group in _circles(module, functions):
        variables = (each for function in group for each in function.instructions(Opcode.ALLOCA))
        growing = (each for each in variables if not has_fixed_size(each))
        refuse(growing, "a recursive function allocates stack at run time")
        mismatched = (call for each in group for call in each.calls if call.callee_type != each.value_type)
        refuse(mismatched, "a function is called as one of another type")
        functions = functions.difference(group).union(_remove(module, group, bounds))
    names = [function.name for function in functions]
    calls.inline(module, machine, functions)
    remaining = (call for name in names for call in module.calls(name))
    refuse(remaining, "the function called has variable arguments, or another type than the call's")


def has_fixed_size(variable: Instruction) -> bool:
    return variable.operand(0).is_constant and variable.block == variable.function.entry


def _circles(module: Module, functions: set[Function]) -> list[list[Function]]:
    """The recursive functions and those between them, in groups of which none is running while another is."""
    below = {function: calls.reached_from([function], functions) for function in functions}
    recursive = {function for function in functions if function in below[function]}
    members = set().union(*(below[each] for each in recursive)) & callers_of(recursive)
    groups: list[set[Function]] = []
    for function in filter(members.__contains__, module.definitions):
        group = {function} | below[function] & members
        joined = [each for each in groups if each & group]
        groups = [each for each in groups if each not in joined] + [group.union(*joined)]
    return [[function for function in module.definitions if function in group] for group in groups]


@dataclass
class _Frame:
    number: int
    calls: list[Instruction]  # to functions of the group, each at the end of a block
    offsets: dict[Value, int]  # of parameters and variables, and of the result under the function itself
    size: int
    alignment: int


def _remove(module: Module, group: list[Function], bounds: Bounds) -> list[Function]:
    """Returns the functions that take the group's place. Its variables must have fixed sizes."""
    frames = {function: _plan(module, function, number, group) for number, function in enumerate(group)}
    alignment = max(frame.alignment for frame in frames.values())
    for frame in frames.values():
        frame.size += -frame.size % alignment
    steps = [_make_step(module, function, frames) for function in group]
    entries = [
        _make_entry(module, function, frames[function], alignment, steps, bounds) for function in group
    ]
    for function, entry in zip(group, entries, strict=True):
        name = function.name
        function.replace_uses(entry)
        function.erase()
        entry.name = name
    return steps + entries


def _plan(module: Module, function: Function, number: int, group: list[Function]) -> _Frame:
    own_calls = [call for call in function.instructions(Opcode.CALL) if call.callee in group]
    for call in function.instructions(Opcode.CALL):
        if call.callee.name.startswith("llvm.lifetime."):
            call.erase()
    for call in own_calls:
        split_before(call.following)
    variables = function.instructions(Opcode.ALLOCA)
    module.run_on(function, "reg2mem")
    flow, resumed = Flow(function), {call.block for call in own_calls}
    # The other slots become registers again.
    slots = [each for each in function.instructions(Opcode.ALLOCA) if each not in variables]
    variables += [slot for slot in slots if _outlives_a_call(flow, slot, resumed)]

    layout, result = module.layout, function.value_type.result
    typed = [(each, each.type) for each in function.parameters]
    typed += [(function, result)] if result.kind is not TypeKind.VOID else []
    parts = [(each, layout.size(type), layout.alignment(type)) for each, type in typed]
    parts += [
        (each, layout.size(each.allocated_type) * (each.operand(0).constant_integer or 1), each.alignment)
        for each in variables
    ]
    frame = _Frame(number, own_calls, {}, _HEADER_SIZE, 4)
    for value, size, alignment in parts:
        frame.offsets[value] = frame.size + -frame.size % alignment
        frame.size, frame.alignment = frame.offsets[value] + size, max(frame.alignment, alignment)
    return frame


def _outlives_a_call(flow: Flow, slot: Instruction, calling: set[Block]) -> bool:
    """Whether some way leads from the end of a calling block to a load, with no store between."""
    accesses = set(slot.using_instructions())
    blocks = {access.block for access in accesses}
    pending = [
        block
        for block in blocks
        if block in flow.successors
        and next(filter(accesses.__contains__, block.instructions)).opcode is Opcode.LOAD
    ]
    while pending:
        earlier = set(flow.predecessors[pending.pop()])
        if earlier & calling:
            return True
        pending += earlier - blocks
        blocks |= earlier
    return False


def _add_function(module: Module, name: str, type: Type) -> Function:
    function = module.add_function(name, type)
    function.linkage = Linkage.INTERNAL
    function.add_attribute("convergent")
    function.add_attribute("nounwind")
    return function


def _push(
    builder: Builder, caller: Value, function: Function, frame: _Frame, arguments: list[Value]
) -> Value:
    base = builder.offset(caller, -frame.size)
    builder.store(Value.integer(32, frame.number), builder.offset(base, _FUNCTION_OFFSET))
    builder.store(Value.integer(32, 0), builder.offset(base, _PLACE_OFFSET))
    for parameter, argument in zip(function.parameters, arguments, strict=True):
        builder.store(argument, builder.offset(base, frame.offsets[parameter]))
    return base


def _make_step(module: Module, function: Function, frames: dict[Function, _Frame]) -> Function:
    frame, pointer = frames[function], Type.pointer(PRIVATE)
    step = _add_function(module, f"{function.name}.step", Type.function(pointer, [pointer]))
    step.copy_attributes(function)
    step.remove_attribute("memory")
    dispatch, (base,) = step.append_block(), step.parameters
    step.take_body(function)

    builder = Builder(dispatch)
    for slot in step.instructions(Opcode.ALLOCA):
        moved = builder.offset(base, frame.offsets[slot]) if slot in frame.offsets else builder.clone(slot)
        slot.replace(builder.to_address_space(moved, slot.type.address_space))
    for parameter in function.parameters:
        parameter.replace_uses(builder.load(parameter.type, builder.offset(base, frame.offsets[parameter])))
    for end in step.instructions(Opcode.RET):
        inner = Builder(end)
        for result in end.operands:
            inner.store(result, inner.offset(base, frame.offsets[function]))
        inner.ret(inner.offset(base, frame.size))
        end.erase()
    places = {number: _suspend_at(call, number, base, frames) for number, call in enumerate(frame.calls, 1)}
    builder.switch(
        builder.load(Type.integer(32), builder.offset(base, _PLACE_OFFSET)), places, step.blocks[1]
    )
    return step


def _suspend_at(call: Instruction, number: int, base: Value, frames: dict[Function, _Frame]) -> Block:
    """Returns the block at which to go on. It begins with whatever reg2mem has put after the call."""
    callee, rest = call.callee, call.block
    assert isinstance(callee, Function)
    frame, jump = frames[callee], split_before(call).terminator
    builder = Builder(jump)
    builder.store(Value.integer(32, number), builder.offset(base, _PLACE_OFFSET))
    builder.ret(_push(builder, base, callee, frame, call.arguments))
    jump.erase()
    if call.users:
        builder = Builder(call)
        call.replace_uses(builder.load(call.type, builder.offset(base, frame.offsets[callee] - frame.size)))
    call.erase()
    return rest


def _make_entry(
    module: Module, function: Function, frame: _Frame, alignment: int, steps: list[Function], bounds: Bounds
) -> Function:
    """Stands for the function, to callers outside the group."""
    entry = _add_function(module, "", function.value_type)
    entry.calling_convention = function.calling_convention
    start, check, overflow, choose, next_frame, done = (entry.append_block() for _ in range(6))
    builder, pointer = Builder(start), Type.pointer(PRIVATE)
    floor, end = bounds(module, builder, alignment)
    first = _push(builder, end, function, frame, entry.parameters)
    builder.jump(check)

    builder = Builder(next_frame)
    following = builder.phi(pointer)
    builder.branch(builder.compare(Predicate.EQ, following, end), done, check)
    builder = Builder(check)
    base = builder.phi(pointer)
    base.add_incoming(first, start)
    base.add_incoming(following, next_frame)
    builder.branch(builder.compare(Predicate.SLE, base, floor), overflow, choose)
    # An illegal address, as on NVIDIA, rather than harm to the kernel's own frame.
    builder = Builder(overflow)
    builder.store(Value.integer(32, 0), Value.null(Type.pointer(GLOBAL))).is_volatile = True
    builder.jump(done)

    builder = Builder(choose)
    blocks = [entry.append_block() for _ in steps]
    number = builder.load(Type.integer(32), builder.offset(base, _FUNCTION_OFFSET))
    builder.switch(number, dict(enumerate(blocks[1:], 1)), blocks[0])
    for block, step in zip(blocks, steps, strict=True):
        builder = Builder(block)
        following.add_incoming(builder.call(step, [base]), block)
        builder.jump(next_frame)

    builder, result = Builder(done), function.value_type.result
    has_result = result.kind is not TypeKind.VOID
    builder.ret(builder.load(result, builder.offset(first, frame.offsets[function])) if has_result else None)
    return entry
