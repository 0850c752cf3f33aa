"""A meeting is a call that lanes must make together: a shuffle, a vote, a barrier and the like.

The lowering of PTX puts a marker before each. Until optimisation is over, marker and call are one call to an
undefined function, whose first argument is the mask of the lanes that take part.
"""

from scalepy.inline_ptx.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Function, Instruction, Linkage, Module, Opcode, Type, Value

_PREFIX = "scalepy.meet."
# Stands before code that needs its lanes together but is no single routine, such as a matrix instruction.
_GATE = "gate"
_MARKERS = ("__scalepy_converge", "__scalepy_converge_block")
_BLOCK_ROUTINES = ("block_barrier", "block_count")
_EXCHANGES = ("read_wave_lane", "ballot", "match_", "all_equal", "reduce_")
_ROUTINES = tuple(ROUTINE_PREFIX + name for name in (*_EXCHANGES, "warp_barrier", *_BLOCK_ROUTINES))


def hide(module: Module) -> None:
    for marker in [call for name in _MARKERS for call in module.calls(name)]:
        mask = marker.arguments[0] if marker.arguments else Value.integer(32, -1)
        routines = _routines_after(marker)
        for call in routines:
            routine = call.callee
            assert isinstance(routine, Function)
            routine.linkage = Linkage.EXTERNAL  # so that it outlives the optimiser
            meeting = _declare(module, routine.name.removeprefix(ROUTINE_PREFIX), routine.value_type)
            call.replace(Builder(call).call(meeting, [mask, *call.arguments]))
        if not routines:
            Builder(marker).call(_declare(module, _GATE, Type.function(Type.void())), [mask])
        marker.erase()


def _routines_after(marker: Instruction) -> list[Instruction]:
    found, instruction, last = [], marker, marker.block.terminator
    while (instruction := instruction.following) != last:
        name = instruction.callee.name if instruction.opcode is Opcode.CALL else ""
        if name in _MARKERS:
            break
        if name.startswith(_ROUTINES):
            found.append(instruction)
    return found


def _declare(module: Module, name: str, type: Type) -> Function:
    function = module.declare(_PREFIX + name, type.result, [Type.integer(32), *type.parameters])
    for attribute in ("convergent", "nounwind", "willreturn", "nofree"):
        function.add_attribute(attribute)
    if name.startswith(_EXCHANGES):
        function.add_attribute("memory", 0b1100)  # touches only memory that the program cannot name
    return function


def is_meeting(function: Value) -> bool:
    return function.name.startswith(_PREFIX)


def is_for_block(meeting: Value) -> bool:
    return meeting.name.removeprefix(_PREFIX) in _BLOCK_ROUTINES


def is_gate(meeting: Value) -> bool:
    return meeting.name == _PREFIX + _GATE


def calls(module: Module) -> list[Instruction]:
    return [call for function in module.functions if is_meeting(function) for call in function.calls]


def reveal(module: Module) -> bool:
    """Calls the real routines again. Returns whether any needs inlining."""
    for call in calls(module):
        routine = module.function(ROUTINE_PREFIX + call.callee.name.removeprefix(_PREFIX))
        if routine:
            call.replace(Builder(call).call(routine, call.arguments[1:]))
        else:
            call.erase()
    kept = [each for each in module.definitions if each.name.startswith(ROUTINE_PREFIX) and not each.is_local]
    for routine in kept:
        routine.linkage = Linkage.INTERNAL
    return bool(kept)
