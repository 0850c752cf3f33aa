"""Has a select's `a && b` or `a || b` worked out among the predicates, where a comparison does that for free.

LLVM's code generator would make a select for each part. It would also freeze the second part, and with that
the load of a byte that it compares, which then no longer extends its sign.
"""

from scalepy.ir import Builder, Instruction, Module, Opcode, Type, Value, ir_pass


@ir_pass
def run(module: Module) -> None:
    pending = [each.operand(0) for each in module.instructions(Opcode.SELECT) if each.type.width != 1]
    found: dict[Instruction, None] = {}
    while pending:
        condition = pending.pop()
        if isinstance(condition, Instruction) and condition not in found and (parts := _parts(condition)):
            found[condition] = None
            pending += parts[1:]
    bit = Type.integer(1)
    type = Type.function(bit, [bit, bit])
    for condition in found:
        parts = _parts(condition)
        assert parts
        code = Value.inline_asm(type, f"{parts[0]}.pred $0, $1, $2;", "=b,b,b", side_effects=False)
        call = Builder(condition).call_value(type, code, parts[1:])
        call.add_attribute("memory", 0)
        condition.replace(call)


def _parts(condition: Instruction) -> tuple[str, Value, Value] | None:
    if condition.type.width != 1:
        return None
    if condition.opcode in (Opcode.AND, Opcode.OR):
        return condition.opcode.name.lower(), condition.operand(0), condition.operand(1)
    if condition.opcode is not Opcode.SELECT:
        return None
    first, chosen, otherwise = condition.operands
    if chosen.constant_integer:
        return "or", first, otherwise
    return ("and", first, chosen) if otherwise.constant_integer == 0 else None
