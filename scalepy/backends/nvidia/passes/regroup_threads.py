"""Deals a variant's threads into blocks of another size. Each works out the place that it had.

A few large blocks leave most of a GPU's processors idle, and tiny ones most of a warp's lanes. Only shared
memory, barriers and atomics of a block's scope tie a thread to its block, and only the operations of a warp
tie it to its warp.
"""

import math

from scalepy.analysis import addresses
from scalepy.analysis.kernel_parameters import max_threads
from scalepy.backends.nvidia.behaviour import REGISTER_PREFIX, Behaviour, Effect, uses_shared
from scalepy.ir import Builder, Function, Module, Opcode, Predicate, Value, ir_pass
from scalepy.ir.edits import gather_variables

_WARP = 32


def is_possible(module: Module, kernel: Function, behaviour: Behaviour, threads: int, size: int) -> bool:
    """From blocks of `threads` to blocks of `size`, which is a multiple of a warp's."""
    meetings = [call for call in kernel.instructions(Opcode.CALL) if behaviour.effect(call) is Effect.MEETING]
    atomics = (each for each in addresses.accesses(kernel) if each.is_atomic)
    return (
        not behaviour.may_wait(kernel)
        and not uses_shared(module, kernel)
        and all(threads % _WARP == 0 and behaviour.is_within_warp(call) for call in meetings)
        and all(each.has_scope("device") or each.has_scope("") for each in atomics)
        and all(each.operand(0).is_constant for each in kernel.instructions(Opcode.ALLOCA))
        and not kernel.has_attribute("nvvm.reqntid")
        and size <= (max_threads(kernel) or size)
    )


@ir_pass
def run(module: Module, variant: Function, blocks: int, shape: list[int], size: int) -> None:
    """`blocks` is the grid's size along x, and `shape` the block's. The variant no longer reads either."""
    calls, body, threads = variant.instructions(Opcode.CALL), variant.entry, math.prod(shape)
    start, idle = variant.append_block(), variant.append_block()
    start.move_before(body)
    Builder(idle).ret()
    builder = Builder(start)

    def read(register: str, limit: int) -> Value:
        call = builder.call(module.intrinsic(REGISTER_PREFIX + register))
        call.set_metadata("range", [Value.integer(32, 0), Value.integer(32, limit)])
        return call

    def with_number(opcode: Opcode, value: Value, number: int) -> Value:
        return builder.binary(opcode, value, Value.integer(32, number))

    first = with_number(Opcode.MUL, read("ctaid.x", -(-blocks * threads // size)), size)
    rest = thread = builder.binary(Opcode.ADD, first, read("tid.x", size))
    places = {}
    for axis, count in zip("xyz", shape, strict=True):
        places[f"{REGISTER_PREFIX}tid.{axis}"] = with_number(Opcode.UREM, rest, count)
        rest = with_number(Opcode.UDIV, rest, count)
    places[f"{REGISTER_PREFIX}ctaid.x"] = rest
    builder.branch(builder.compare(Predicate.ULT, thread, Value.integer(32, blocks * threads)), body, idle)
    for call in calls:
        if call.callee.name in places:
            call.replace(places[call.callee.name])
    gather_variables(variant)
