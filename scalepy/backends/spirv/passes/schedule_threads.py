"""Gives CUDA's warps and barriers to any OpenCL device, with nothing but barriers that all threads reach.

OpenCL promises no more than that: a sub-group has any size, its lanes need not be in step, and a thread may
not run until another has ended. So lanes exchange values through mailboxes in shared memory.

Where all threads of a block come to each meeting together, a meeting is a routine with barriers in it. Any
other kernel becomes a loop of rounds. In a round each thread that may go on runs to its next meeting, and
leaves word of it in its mailbox. Then libs/device/spirv/meetings.cpp decides who goes on next.

`prepare` runs before the device library is linked, and `run` once each kernel is one function.
"""

from collections import Counter, defaultdict
from collections.abc import Callable

from scalepy.analysis import addresses
from scalepy.analysis.flow import CANONICAL_FORM, Flow, Loop
from scalepy.backends.spirv import primitives
from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Block, Builder, Function, Instruction, Module, Opcode, Predicate, Type, Value, ir_pass
from scalepy.ir.edits import gather_variables, rename_predecessor, split_before
from scalepy.ir.spaces import PRIVATE
from scalepy.passes.progress import Listeners, meetings
from scalepy.passes.progress.waiting import endless_loops
from scalepy.toolchain import abi

from . import uniformity

_KINDS = {name: number for number, (name,) in enumerate(abi.rows("meetings"))}
# With this mask, a meeting is of the lanes that are at the same place once none lags behind.
_WHOEVER_COMES = 0
# The rounds that waiting loops run before other threads get a turn.
_PATIENCE = 16
# Each exchange outside the rounds has two barriers, and drivers take long to compile many.
_MOST_EXCHANGES = 32
# The first places, as in meetings.cpp. At 0 a thread is held for a round.
_ENDED, _START = 1, 2


@ir_pass
def prepare(module: Module) -> None:
    meetings.hide(module)
    # This one is a routine of the library, which the lanes enter together.
    for call in module.calls(meetings.PREFIX + meetings.COUNTED_BARRIER):
        mask, *arguments = call.arguments
        _meet(module, Builder(call), meetings.GATE, mask)
        types = [each.type for each in arguments]
        routine = module.declare(ROUTINE_PREFIX + meetings.COUNTED_BARRIER, call.type, types)
        call.replace(Builder(call).call(routine, arguments))


@ir_pass
def run(module: Module, link_library: Callable[[], None]) -> None:
    listeners = Listeners(module)
    for kernel in module.kernels:
        _keep_volatile_accesses_in_step(module, kernel)
        if not (_meetings(kernel) or listeners.listens_in_a_loop(kernel) or endless_loops(Flow(kernel))):
            continue
        module.run_on(kernel, CANONICAL_FORM)
        flow = Flow(kernel)
        loops, calls = listeners.waiting_loops(kernel, flow), _meetings(kernel)
        # A thread in one of these waits for another to end the kernel.
        loops += [loop for loop in endless_loops(flow) if loop not in loops]
        places = [*(call.block for call in calls), *(loop.header for loop in loops)]
        exchanges = sum(1 for call in calls if call.type.width)
        if exchanges <= _MOST_EXCHANGES and uniformity.divergent_blocks(kernel, flow).isdisjoint(places):
            if exchanges:
                kernel.add_attribute(primitives.HAS_MAILBOXES)
            for call in calls:
                call.replace(_call(module, Builder(call), "meet_all", _request(call)))
        else:
            _give_way(module, kernel, loops)
            _run_in_rounds(module, kernel)
            kernel.add_attribute(primitives.HAS_MAILBOXES)
            kernel.add_attribute(primitives.RUNS_IN_ROUNDS)
            if loops:
                kernel.add_attribute(primitives.MAY_WAIT_FOR_BLOCKS)
    link_library()
    module.run("always-inline")
    for kernel in module.kernels:
        module.run_on(
            kernel,
            f"mem2reg,{CANONICAL_FORM}" if kernel.has_attribute(primitives.RUNS_IN_ROUNDS) else "simplifycfg",
        )


def _meetings(kernel: Function) -> list[Instruction]:
    calls = kernel.instructions(Opcode.CALL)
    return [call for call in calls if meetings.kind(call) or meetings.is_active_mask(call)]


def _meet(module: Module, builder: Builder, kind: str, mask: Value) -> Instruction:
    return builder.call(meetings.declare(module, meetings.PREFIX + kind, Type.void(), [mask]), [mask])


def _call(module: Module, builder: Builder, name: str, arguments: list[Value]) -> Value:
    """A routine gives an i32, if only to be ignored."""
    types = [each.type for each in arguments]
    return builder.call(module.declare(f"__scalepy_spirv_{name}", Type.integer(32), types), arguments)


def _request(call: Instruction) -> list[Value]:
    """The kind, the mask, a value and a lane."""
    if meetings.is_active_mask(call):
        kind, arguments = "ballot", [Value.integer(32, _WHOEVER_COMES), Value.integer(32, 1)]
    else:
        kind, arguments = meetings.kind(call), call.arguments
    mask, value, lane, *_ = *arguments, Value.integer(32, 0), Value.integer(32, 0)
    return [
        Value.integer(32, _KINDS[kind]),
        mask,
        Builder(call).cast(Opcode.ZEXT, value, Type.integer(64)),
        lane,
    ]


def _keep_volatile_accesses_in_step(module: Module, kernel: Function) -> None:
    """Code from before `__syncwarp` passes values between lanes by them."""
    for access in kernel.instructions(Opcode.LOAD, Opcode.STORE):
        if access.is_volatile and not _is_own(addresses.address(access)):
            _meet(module, Builder(access), meetings.GATE, Value.integer(32, _WHOEVER_COMES))


def _is_own(pointer: Value) -> bool:
    if pointer.expression_opcode in (Opcode.GET_ELEMENT_PTR, Opcode.ADDRESS_SPACE_CAST):
        return _is_own(pointer.operand(0))
    is_fault = pointer == Value.null(pointer.type)
    return is_fault or pointer.expression_opcode is Opcode.ALLOCA or pointer.type.address_space == PRIVATE


def _give_way(module: Module, kernel: Function, loops: list[Loop]) -> None:
    word, builder = Type.integer(32), Builder(kernel.entry.first)
    counter = builder.alloca(word)
    builder.store(Value.integer(32, 0), counter)
    for loop in loops:
        (latch,) = loop.latches
        counting, pausing, back = (kernel.append_block() for _ in range(3))
        latch.redirect(loop.header, counting)
        rename_predecessor(loop.header, latch, back)
        builder = Builder(counting)
        count = builder.binary(Opcode.ADD, builder.load(word, counter), Value.integer(32, 1))
        count = builder.binary(Opcode.UREM, count, Value.integer(32, _PATIENCE))
        builder.store(count, counter)
        builder.branch(builder.compare(Predicate.EQ, count, Value.integer(32, 0)), pausing, back)
        builder = Builder(pausing)
        _meet(module, builder, "pause", Value.integer(32, _WHOEVER_COMES))
        builder.jump(back)
        Builder(back).jump(loop.header)


def _run_in_rounds(module: Module, kernel: Function) -> None:
    # Places are numbered in the order of the code, so that the lanes which lag can be told.
    position = Flow(kernel).position
    calls = sorted(_meetings(kernel), key=lambda call: position[call.block])
    gather_variables(kernel)
    for call in calls:
        split_before(call)
    variables = set(kernel.instructions(Opcode.ALLOCA))
    module.run_on(kernel, "reg2mem")
    requests = {call: _request(call) for call in calls}
    leaving = {call: split_before(call).terminator for call in calls}
    live = _live_slots(kernel, [each for each in kernel.instructions(Opcode.ALLOCA) if each not in variables])

    ends, start, word = kernel.instructions(Opcode.RET, Opcode.UNREACHABLE), kernel.entry, Type.integer(32)
    entry, choose, wait, done = (kernel.append_block() for _ in range(4))
    entry.move_before(start)
    Builder(done).ret()
    setup = Builder(Builder(entry).jump(choose))
    for end in ends:
        builder = Builder(end)
        zero = Value.integer(32, 0)
        _call(
            module,
            builder,
            "post",
            [zero, Value.integer(32, _KINDS["finished"]), zero, Value.integer(64, 0), zero],
        )
        builder.jump(wait)
        end.erase()
    for stop in (each for each in module.calls(primitives.STOP) if each.function == kernel):
        stop.erase()

    frame: dict[tuple[Type, int], Value] = {}
    resumed = {_START: start}
    for place, call in enumerate(calls, _START + 1):
        before, after, taken = Builder(leaving[call]), Builder(call), Counter[Type]()
        # Few values outlive a meeting. They take turns in a frame, and the rest become registers again.
        for slot in live[call.block]:
            type = slot.allocated_type
            taken[type] += 1
            if (type, taken[type]) not in frame:
                frame[type, taken[type]] = setup.alloca(type)
            before.store(before.load(type, slot), frame[type, taken[type]])
            after.store(after.load(type, frame[type, taken[type]]), slot)
        _call(module, before, "post", [Value.integer(32, place), *requests[call]])
        before.jump(wait)
        leaving[call].erase()
        resumed[place] = call.block
        call.replace(_call(module, after, "result", []))
    for variable in start.instructions:
        if variable.opcode is Opcode.ALLOCA:
            variable.replace(setup.clone(variable))

    builder = Builder(wait)
    following = _call(module, builder, "end_round", [])
    builder.branch(builder.compare(Predicate.EQ, following, Value.integer(32, _ENDED)), done, choose)
    builder = Builder(choose)
    chosen = builder.phi(word)
    chosen.add_incoming(Value.integer(32, _START), entry)
    chosen.add_incoming(following, wait)
    builder.switch(chosen, resumed, wait)


def _live_slots(kernel: Function, slots: list[Instruction]) -> dict[Block, list[Instruction]]:
    """Those that may be read before they are written, from the start of each block."""
    predecessors = Flow(kernel).predecessors
    rank = {each: number for number, each in enumerate(kernel.instructions(Opcode.LOAD, Opcode.STORE))}
    live: dict[Block, list[Instruction]] = defaultdict(list)
    for slot in slots:
        first: dict[Block, Instruction] = {}
        for access in sorted(slot.using_instructions(), key=rank.__getitem__):
            first.setdefault(access.block, access)
        pending = [block for block, access in first.items() if access.opcode is Opcode.LOAD]
        seen = set(first)
        while pending:
            live[block := pending.pop()].append(slot)
            fresh = [each for each in predecessors[block] if each not in seen]
            seen.update(fresh)
            pending += fresh
    return live
