"""Calls a function for each 64-bit division, where a function has many, as ptxas does for all.

The code generator spells one out in some two hundred instructions, and its time grows far faster than their
number. It runs after the optimiser, which has dealt with constant divisors.
"""

from scalepy.ir import Builder, Function, Instruction, Linkage, Module, Opcode, Type, ir_pass

_DIVISIONS = (Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM)
_MOST_INLINE = 48


@ir_pass
def run(module: Module) -> None:
    for function in module.definitions:
        divisions = list(filter(_is_wide, function.instructions(*_DIVISIONS)))
        if len(divisions) <= _MOST_INLINE:
            continue
        opcodes = dict.fromkeys(division.opcode for division in divisions)
        routines = {opcode: _routine(module, function, opcode) for opcode in opcodes}
        for division in divisions:
            division.replace(Builder(division).call(routines[division.opcode], division.operands))


def _is_wide(division: Instruction) -> bool:
    return division.type.width == 64 and not division.operand(1).is_constant


def _routine(module: Module, caller: Function, opcode: Opcode) -> Function:
    """With its caller's attributes, so that it asks for no hidden argument which that lacks."""
    wide = Type.integer(64)
    routine = module.add_function(f"scalepy.{opcode.name.lower()}", Type.function(wide, [wide, wide]))
    routine.linkage = Linkage.INTERNAL
    routine.copy_attributes(caller)
    routine.remove_attribute("alwaysinline")
    routine.add_attribute("noinline")
    builder = Builder(routine.append_block())
    builder.ret(builder.binary(opcode, *routine.parameters))
    return routine
