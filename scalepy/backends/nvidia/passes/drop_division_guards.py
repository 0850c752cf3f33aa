"""Takes out the guards against division by zero, which give what NVIDIA's 32-bit division gives anyway.

The division becomes inline PTX. From one of its own, even LLVM's code generator infers that the divisor is
not zero.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Predicate, Type, Value, ir_pass

_DIVISIONS = {Opcode.UDIV: "div.u32", Opcode.SDIV: "div.s32", Opcode.UREM: "rem.u32", Opcode.SREM: "rem.s32"}


@ir_pass
def run(module: Module) -> None:
    for safe in module.calls("llvm.umax.i32"):
        divisor, least = safe.arguments
        for division in dict.fromkeys(safe.using_instructions()) if least.constant_integer == 1 else ():
            if division.opcode not in _DIVISIONS or division.operand(1) != safe:
                continue
            users = division.using_instructions()
            if all(_is_guard(user, division, divisor) for user in users):
                bare = _in_ptx(division, divisor)
                for guard in users:
                    guard.replace(bare)
                division.erase()


def _in_ptx(division: Instruction, divisor: Value) -> Instruction:
    type = Type.function(division.type, [division.type] * 2)
    text = Value.inline_asm(type, f"{_DIVISIONS[division.opcode]} $0, $1, $2;", "=r,r,r", False)
    call = Builder(division).call_value(type, text, [division.operand(0), divisor])
    call.add_attribute("memory", 0)
    for attribute in ("nounwind", "willreturn"):
        call.add_attribute(attribute)
    return call


def _is_guard(choice: Instruction, division: Instruction, divisor: Value) -> bool:
    if choice.opcode is not Opcode.SELECT or choice.operands[1:] != [Value.integer(32, -1), division]:
        return False
    test = choice.operand(0)
    is_equality = (
        isinstance(test, Instruction) and test.opcode is Opcode.ICMP and test.predicate is Predicate.EQ
    )
    return is_equality and test.operands == [divisor, Value.integer(32, 0)]
