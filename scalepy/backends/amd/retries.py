"""Asks LLVM which atomic operations a GPU lacks, so that they become loops of compare-and-swap."""

from scalepy.ir import Builder, Instruction, Machine, Module, Opcode, Type

# With this mark an operation is on coarse-grained memory, where it need not cross the bus to be atomic.
IN_OWN_MEMORY = "amdgpu.no.fine.grained.memory"


def is_retried(module: Module, machine: Machine, atomic: Instruction, in_own_memory: bool = False) -> bool:
    trial = module.add_function("", Type.function(Type.void(), [each.type for each in atomic.operands]))
    trial.copy_attributes(atomic.function)
    builder = Builder(trial.append_block())
    copy = builder.clone(atomic)
    for position, parameter in enumerate(trial.parameters):
        copy.set_operand(position, parameter)
    if in_own_memory:
        copy.set_metadata(IN_OWN_MEMORY)
    if atomic.users:  # some have an instruction only if the old value is not wanted
        builder.freeze(copy)
    builder.ret()
    module.run_on(trial, "atomic-expand", machine)
    swaps = trial.instructions(Opcode.CMPXCHG)
    trial.erase()
    return bool(swaps)
