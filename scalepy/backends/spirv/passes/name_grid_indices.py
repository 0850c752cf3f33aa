"""Replaces `blockIdx.x * blockDim.x + threadIdx.x` by a routine.

That sum may wrap, so a driver could not tell that neighbouring threads use neighbouring addresses.
"""

from scalepy.inline_ptx.ir.builder import ROUTINE_PREFIX
from scalepy.ir import Builder, Instruction, Module, Opcode, Value, ir_pass


@ir_pass
def run(module: Module) -> None:
    module.run("always-inline")
    for thread in module.calls(ROUTINE_PREFIX + "tid_x"):
        for total in thread.using_instructions():
            if total.opcode is Opcode.ADD and any(map(_is_start_of_block, total.operands)):
                total.replace(Builder(total).call(module.declare("__scalepy_spirv_grid_index", total.type)))


def _is_start_of_block(value: Value) -> bool:
    if value.expression_opcode is not Opcode.MUL:
        return False
    calls = (each for each in value.operands if isinstance(each, Instruction) and each.opcode is Opcode.CALL)
    return {call.callee.name for call in calls} == {ROUTINE_PREFIX + "ctaid_x", ROUTINE_PREFIX + "ntid_x"}
