"""For -G: every variable of the user's code stays in memory, and each statement reads and writes it in order.

The optimiser still runs, since lowering depends on it, but finds little to do in such functions.
"""

from scalepy.analysis import addresses
from scalepy.ir import Function, Instruction, Module, Opcode, ir_pass
from scalepy.toolchain import tools


def users_functions(module: Module) -> list[Function]:
    return [
        each for each in module.definitions if each.location and tools.is_users_source(each.location.file)
    ]


@ir_pass
def run(module: Module) -> None:
    for function in users_functions(module):
        for access in function.instructions(Opcode.LOAD, Opcode.STORE):
            pointer = addresses.address(access)
            while pointer.expression_opcode is Opcode.GET_ELEMENT_PTR:
                pointer = pointer.operand(0)
            if isinstance(pointer, Instruction) and pointer.opcode is Opcode.ALLOCA:
                access.is_volatile = True
