"""Keeps remainders and quotients out of the code generator's strength reduction.

It takes `i % 3` in a loop for an induction variable, and widens its division to the 64 bits of an address.
"""

from scalepy.ir import Builder, Module, Opcode, ir_pass


@ir_pass
def run(module: Module) -> None:
    for division in module.instructions(Opcode.UDIV, Opcode.UREM):
        if division.type.width == 32:
            hidden = Builder(division.following).freeze(division)
            for user in division.using_instructions():
                if user != hidden:
                    user.replace_operand(division, hidden)
