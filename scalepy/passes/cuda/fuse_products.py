"""Fuses each product with the sums that use it, as -fmad asks."""

from collections.abc import Collection

from scalepy.ir import Builder, Function, Instruction, Module, Opcode, TypeKind, ir_pass


@ir_pass
def run(module: Module, function: Function, kinds: Collection[TypeKind]) -> None:
    for total in function.instructions(Opcode.FADD, Opcode.FSUB):
        if total.type.kind not in kinds or not total.may_contract:
            continue
        for index, product in enumerate(total.operands):
            if isinstance(product, Instruction) and product.opcode is Opcode.FMUL and product.may_contract:
                builder, arguments = Builder(total), [*product.operands, total.operand(1 - index)]
                if total.opcode is Opcode.FSUB:
                    negated = 0 if index else 2
                    arguments[negated] = builder.negate(arguments[negated])
                total.replace(builder.call(module.intrinsic("llvm.fma", [total.type]), arguments))
                break
