"""Turns llvm.ptrmask into an offset. LLVM 22's inference of address spaces leaves invalid IR after one."""

from scalepy.ir import Builder, Module, Opcode, Type, Value, ir_pass


@ir_pass
def run(module: Module) -> None:
    for call in [
        call for each in module.functions if each.name.startswith("llvm.ptrmask.") for call in each.calls
    ]:
        builder, (pointer, mask) = Builder(call), call.arguments
        cleared = builder.binary(Opcode.XOR, mask, Value.integer(mask.type.width, -1))
        excess = builder.binary(Opcode.AND, builder.cast(Opcode.PTR_TO_INT, pointer, mask.type), cleared)
        back = builder.binary(Opcode.SUB, Value.null(mask.type), excess)
        call.replace(builder.element_pointer(Type.integer(8), pointer, [back]))
