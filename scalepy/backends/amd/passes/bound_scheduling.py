"""Divides very long blocks into parts that are scheduled apart.

The time that LLVM takes to schedule a run of instructions grows with the square of its length. Parts of this
size are still far longer than any latency that there is to hide.
"""

from scalepy.ir import Builder, Module, Opcode, Value, ir_pass

PART = 2000


@ir_pass
def run(module: Module) -> None:
    for function in module.definitions:
        for block in function.blocks:
            if len(instructions := block.instructions) <= 2 * PART:
                continue
            barrier = module.intrinsic("llvm.amdgcn.sched.barrier")
            for instruction in instructions[PART:-PART:PART]:
                if instruction.opcode is not Opcode.PHI:
                    Builder(instruction).call(barrier, [Value.integer(32, 0)])
