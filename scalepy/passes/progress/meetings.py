"""A meeting is a call that lanes must make together: a shuffle, a vote, a barrier and the like.

The lowering of PTX puts a marker before each. Until optimisation is over, marker and call are one call to an
undefined function, whose first argument is the mask of the lanes that take part.
"""

from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Function, Instruction, Linkage, Module, Opcode, Type, Value

EVERY_LANE = -1

PREFIX = "scalepy.meet."
# Stands before code that needs its lanes together but is no single routine, such as a matrix instruction.
GATE = "gate"
# Not a meeting, but hidden like one, so that a mask that comes from it can be told.
ACTIVE_MASK = "scalepy.active_mask"
_ALIGNED_MARKER = "__scalepy_converge_aligned"
_PIN = "llvm.fake.use"
_MARKERS = ("__scalepy_converge", "__scalepy_converge_block", _ALIGNED_MARKER)
BLOCK_KINDS = ("block_barrier", "block_count")
COUNTED_BARRIER = "counted_barrier"
_EXCHANGES = ("read_wave_lane", "ballot", "match_", "all_equal", "reduce_")
_ROUTINES = tuple(
    ROUTINE_PREFIX + name for name in (*_EXCHANGES, "warp_barrier", COUNTED_BARRIER, *BLOCK_KINDS)
)


def hide(module: Module) -> None:
    for marker in [call for name in _MARKERS for call in module.calls(name)]:
        mask = marker.arguments[0] if marker.arguments else Value.integer(32, EVERY_LANE)
        routines = [] if marker.callee.name == _ALIGNED_MARKER else _routines_after(marker)
        for call in routines:
            _hide_call(module, call, PREFIX + call.callee.name.removeprefix(ROUTINE_PREFIX), [mask])
        if not routines:
            Builder(marker).call(declare(module, PREFIX + GATE, Type.void(), [mask]), [mask])
        marker.erase()
    for call in module.calls(ROUTINE_PREFIX + "active_mask"):
        _hide_call(module, call, ACTIVE_MASK, [])


def pin_exchanges(module: Module) -> None:
    """Those behind a gate. LLVM would move one past the next loop, which lanes may leave one by one."""
    prefixes = tuple(ROUTINE_PREFIX + name for name in _EXCHANGES)
    for routine in [each for each in module.functions if each.name.startswith(prefixes)]:
        for call in routine.calls:
            Builder(call.following).call(module.intrinsic(_PIN), [call])


def release_exchanges(module: Module) -> None:
    pins = module.calls(_PIN)
    functions = dict.fromkeys(pin.function for pin in pins)
    for pin in pins:
        pin.erase()
    for function in functions:
        module.run_on(function, "dce")


def _routines_after(marker: Instruction) -> list[Instruction]:
    found, instruction, last = [], marker, marker.block.terminator
    while (instruction := instruction.following) != last:
        name = instruction.callee.name if instruction.opcode is Opcode.CALL else ""
        if name in _MARKERS or name.startswith(PREFIX):
            break
        if name.startswith(_ROUTINES):
            found.append(instruction)
    return found


def _hide_call(module: Module, call: Instruction, name: str, first_arguments: list[Value]) -> None:
    routine, arguments = call.callee, first_arguments + call.arguments
    assert isinstance(routine, Function)
    routine.linkage = Linkage.EXTERNAL  # so that it outlives the optimiser
    call.replace(Builder(call).call(declare(module, name, call.type, arguments), arguments))


def declare(module: Module, name: str, result: Type, arguments: list[Value]) -> Function:
    function = module.declare(name, result, [argument.type for argument in arguments])
    for attribute in ("convergent", "nounwind", "willreturn", "nofree"):
        function.add_attribute(attribute)
    if name == ACTIVE_MASK or is_exchange(name.removeprefix(PREFIX)):
        function.add_attribute("memory", 0b1100)  # touches only memory that the program cannot name
    return function


def kind(instruction: Instruction) -> str:
    """The routine's name if the instruction is a meeting, or else nothing."""
    name = instruction.callee.name if instruction.opcode is Opcode.CALL else ""
    return name.removeprefix(PREFIX) if name.startswith(PREFIX) else ""


def is_exchange(kind: str) -> bool:
    return kind.startswith(_EXCHANGES)


def is_active_mask(value: Value) -> bool:
    return isinstance(value, Instruction) and value.opcode is Opcode.CALL and value.callee.name == ACTIVE_MASK


def calls(module: Module) -> list[Instruction]:
    return [call for each in module.functions if each.name.startswith(PREFIX) for call in each.calls]


def reveal(module: Module) -> bool:
    """Calls the real routines again. Returns whether any needs inlining."""
    for call in calls(module):
        if routine := module.function(ROUTINE_PREFIX + kind(call)):
            call.replace(Builder(call).call(routine, call.arguments[1:]))
        else:
            call.erase()
    for call in module.calls(ACTIVE_MASK):
        call.replace(Builder(call).call(module.declare(ROUTINE_PREFIX + "active_mask", call.type)))
    kept = [each for each in module.definitions if each.name.startswith(ROUTINE_PREFIX) and not each.is_local]
    for routine in kept:
        routine.linkage = Linkage.INTERNAL
    return bool(kept)
