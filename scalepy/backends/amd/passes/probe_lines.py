"""Gives the debugger a probe at each function, variable and line of the user's own code."""

from typing import NamedTuple

from scalepy.ir import Function, Instruction, Module, Opcode, Variable, debugging, ir_pass
from scalepy.ir.debugging import Declaration, Place
from scalepy.passes.cuda.keep_variables import users_functions

from .probes import Prober

# Each is copied at every line.
_LARGEST_VARIABLE = 1 << 20


class Outline(NamedTuple):
    """Of a function. Its probes number the variables, the locals first, and the lines."""

    function: Function
    locals: list[tuple[Declaration, int]]
    globals: list[Variable]
    lines: list[Place]


@ir_pass
def run(module: Module) -> list[Outline]:
    outlines: list[Outline] = []
    for function in users_functions(module):
        if debugging.has_variables(function):
            outlines.append(_probe(module, function, len(outlines)))
    return outlines


def _probe(module: Module, function: Function, number: int) -> Outline:
    instructions = function.instructions()
    sized = ((each, _size(module, function, each)) for each in debugging.declarations(function))
    locals = [(each, size) for each, size in sized if 0 < size <= _LARGEST_VARIABLE]
    globals = [
        variable
        for variable in module.variables
        if debugging.is_described(variable)
        and 0 < module.layout.size(variable.value_type) <= _LARGEST_VARIABLE
        and any(user.function == function for user in variable.using_instructions())
    ]
    # What comes before the first line stores the parameters.
    first = next(
        each for each in instructions if debugging.place_of(each) or each == function.entry.terminator
    )
    prober = Prober(module, first)
    prober.add("enter", detail=number)
    for index, storage in enumerate([*(each.storage for each, _ in locals), *globals]):
        prober.add("variable", detail=index, address=storage)
    prober.add("line", detail=0)
    lines = {debugging.place_of(first) or debugging.start_of(function): 0}
    _probe_lines(module, instructions, lines)
    for leaving in function.instructions(Opcode.RET):
        Prober(module, leaving).add("leave")
    return Outline(function, locals, globals, list(lines))


def _probe_lines(module: Module, instructions: list[Instruction], lines: dict[Place, int]) -> None:
    """A statement spans blocks and scopes, so the emulator is told of more starts than a user would count."""
    last = None
    for each in instructions:
        if each.opcode is Opcode.PHI or not (place := debugging.place_of(each)):
            continue
        is_jump = each.opcode is Opcode.BR and len(each.operands) == 1
        if (each.block, place.line) != last and not is_jump and not _is_marker(each):
            last = each.block, place.line
            Prober(module, each).add("line", detail=lines.setdefault(place, len(lines)))


def _is_marker(instruction: Instruction) -> bool:
    return instruction.opcode is Opcode.CALL and instruction.callee.name.startswith("llvm.lifetime.")


def _size(module: Module, function: Function, declaration: Declaration) -> int:
    storage = declaration.storage
    if isinstance(storage, Instruction):
        is_fixed = (
            storage.opcode is Opcode.ALLOCA
            and storage.block == function.entry
            and storage.operand(0).constant_integer == 1
        )
        return module.layout.size(storage.allocated_type) if is_fixed else 0
    if storage not in function.parameters:
        return 0
    position = function.parameters.index(storage) + 1
    type = function.type_attribute("byval", position) or function.type_attribute("sret", position)
    return module.layout.size(type) if type else 0
