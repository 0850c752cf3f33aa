"""Writes addresses that differ by a constant as one address and offsets, which cost no register.

After unrolling, `a[(i + 1) * 64 + j]` lies 256 bytes past `a[i * 64 + j]`. LLVM's code generator does not see
that through a product, and gives each its own pointer to step through the loop.
"""

from scalepy.analysis import addresses
from scalepy.analysis.linear import Terms, linear_form
from scalepy.ir import Builder, Module, Opcode, Value, ir_pass

# An instruction has 24 bits for it, with the sign.
_LARGEST_OFFSET = (1 << 23) - 1


@ir_pass
def run(module: Module) -> None:
    for function in module.definitions:
        is_changed = False
        for block in function.blocks:
            firsts: dict[tuple[int, Terms], tuple[Value, int]] = {}
            for access in (each for each in block.instructions if each.opcode in addresses.ACCESSES):
                pointer = addresses.address(access)
                if pointer.is_constant or pointer.expression_opcode is not Opcode.GET_ELEMENT_PTR:
                    continue
                terms, constant = linear_form(module.layout, pointer, 64, keeps_spaces=True)
                key = pointer.type.address_space, terms
                first, start = firsts.setdefault(key, (pointer, constant))
                if abs(constant - start) > _LARGEST_OFFSET:
                    firsts[key] = pointer, constant
                elif first not in (pointer, pointer.operand(0)):
                    shared = Builder(access).offset(first, constant - start)
                    access.set_operand(addresses.address_position(access), shared)
                    is_changed = True
        if is_changed:
            module.run_on(function, "dce")
