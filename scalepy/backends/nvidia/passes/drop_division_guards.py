"""Takes out the guards against division by zero, once the optimiser can draw nothing more from their absence.

They give what NVIDIA's 32-bit division gives anyway.
"""

from scalepy.ir import Instruction, Module, Opcode, Predicate, Value, ir_pass

_DIVISIONS = (Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM)


@ir_pass
def run(module: Module) -> None:
    for safe in module.calls("llvm.umax.i32"):
        divisor, least = safe.arguments
        for division in safe.using_instructions() if least.constant_integer == 1 else ():
            if division.opcode not in _DIVISIONS or division.operand(1) != safe:
                continue
            users = division.using_instructions()
            if all(_is_guard(user, division, divisor) for user in users):
                division.set_operand(1, divisor)
                for guard in users:
                    guard.replace(division)


def _is_guard(choice: Instruction, division: Instruction, divisor: Value) -> bool:
    if choice.opcode is not Opcode.SELECT or choice.operands[1:] != [Value.integer(32, -1), division]:
        return False
    test = choice.operand(0)
    is_equality = (
        isinstance(test, Instruction) and test.opcode is Opcode.ICMP and test.predicate is Predicate.EQ
    )
    return is_equality and test.operands == [divisor, Value.integer(32, 0)]
