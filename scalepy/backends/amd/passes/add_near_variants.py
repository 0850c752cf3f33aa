"""Gives an AMD kernel a variant that adds 32-bit offsets to its pointer parameters.

The hardware adds an unsigned 32-bit offset to a base for nothing, while a 64-bit sum takes four instructions.
The runtime launches the variant when those pointers lie in allocations that such offsets span, and passes
each one less `BIAS`, so that an index may be negative. docs/formats.md has the contract.

`run` comes after optimisation, and `keep_beside_accesses` as late as IR can be changed.
"""

from scalepy.analysis import addresses
from scalepy.backends.amd.indexing import indexed_accesses
from scalepy.formats.fatbin import Condition, ConditionKind, Variant
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Type, Value, ir_pass, kernel_copies

from .kernels import FIRST_BLOCK_OFFSET
from .offsets import Offsets, total

SUFFIX = "$near"
# These are the bits of 2.0f, which instructions have built in.
BIAS = 1 << 30

# A variant doubles the time to generate a kernel's code, which is not worth it for a few addresses in many.
_MOST_INSTRUCTIONS = 2500
_MOST_INSTRUCTIONS_FOR_EACH_ACCESS = 100
_MOST_PARAMETERS = 64
# What fits in the offset field of every target's instructions, either way.
_FIELD = 2048


@ir_pass
def run(module: Module) -> dict[str, tuple[Variant, ...]]:
    """The records of the new variants, by the name of their kernel."""
    chosen = list(filter(_is_worth_it, module.kernels))
    variants = kernel_copies.make(module, chosen, SUFFIX)
    records: dict[str, tuple[Variant, ...]] = {}
    _start_at_first_block(module)
    for kernel, variant in zip(chosen, variants, strict=True):
        variant.protect()
        biased = _narrow(module, variant)
        if conditions := tuple(Condition(ConditionKind.NEAR, index, BIAS) for index in biased):
            records[kernel.name] = (Variant(variant.name, conditions),)
        module.run_on(variant, "instsimplify,early-cse,adce")
    return records


@ir_pass
def keep_beside_accesses(module: Module) -> None:
    """Instructions are chosen one block at a time, so each block must see that its offsets have 32 bits."""
    for kernel in module.kernels:
        for access in addresses.accesses(kernel) if kernel.name.endswith(SUFFIX) else ():
            if sum := _local_copy(Builder(access), addresses.address(access)):
                access.set_operand(addresses.address_position(access), sum)


def _local_copy(builder: Builder, pointer: Value) -> Value | None:
    if not isinstance(pointer, Instruction) or pointer.opcode is not Opcode.GET_ELEMENT_PTR:
        return None
    base, *indices = pointer.operands
    if len(indices) == 1 and isinstance(indices[0], Instruction) and indices[0].opcode is Opcode.ZEXT:
        return builder.element_pointer(pointer.indexed_type, base, [builder.clone(indices[0])])
    inner = _local_copy(builder, base) if all(index.is_constant for index in indices) else None
    return inner and builder.element_pointer(pointer.indexed_type, inner, indices)


def _is_worth_it(kernel: Function) -> bool:
    size = len(kernel.instructions())
    if size > _MOST_INSTRUCTIONS or kernel.users:
        return False
    return len(_near_accesses(kernel)) * _MOST_INSTRUCTIONS_FOR_EACH_ACCESS >= size


def _near_accesses(kernel: Function) -> dict[Instruction, Value]:
    """The accesses to narrow, each with its parameter."""
    allowed = kernel.parameters[:_MOST_PARAMETERS]
    return {
        access: parameter
        for access, parameter in indexed_accesses(kernel).items()
        if parameter in allowed and _varies(addresses.address(access))
    }


def _varies(pointer: Value) -> bool:
    while pointer.expression_opcode is Opcode.GET_ELEMENT_PTR:
        pointer, *indices = pointer.operands
        if not all(index.is_constant for index in indices):
            return True
    return isinstance(pointer, Instruction)


def _narrow(module: Module, kernel: Function) -> list[int]:
    """Returns the positions of the parameters that it now takes biased."""
    near, offsets = _near_accesses(kernel), Offsets(module.layout, BIAS)
    origins = addresses.origins(kernel)
    for pointer in filter(origins.__contains__, kernel.instructions()):  # in order, to keep recursion shallow
        offsets.of_pointer(pointer)
    offsets.complete_phis()
    biased = [position for position, parameter in enumerate(kernel.parameters) if parameter in near.values()]
    for position in biased:
        _remove_bias(kernel, position)
    for access, parameter in near.items():
        builder = Builder(access)
        value, constant = offsets.of_pointer(addresses.address(access))
        field = constant if -_FIELD <= constant < _FIELD else constant % _FIELD
        wide = builder.cast(Opcode.ZEXT, total(builder, (value, constant - field)), Type.integer(64))
        sum = builder.element_pointer(Type.integer(8), parameter, [wide])
        access.set_operand(addresses.address_position(access), builder.offset(sum, field))
    return biased


def _remove_bias(kernel: Function, position: int) -> None:
    """For the parameter's other uses."""
    parameter = kernel.parameters[position]
    for promise in ("dereferenceable", "dereferenceable_or_null", "nonnull"):
        kernel.remove_attribute(promise, position + 1)
    users = parameter.using_instructions()
    true = Builder(kernel.entry.first).offset(parameter, BIAS)
    for user in users:
        user.replace_operand(parameter, true)


def _start_at_first_block(module: Module) -> None:
    """A grid that is launched in parts runs the general kernel."""
    for call in module.calls("llvm.amdgcn.implicitarg.ptr"):
        for field in call.using_instructions() if call.function.name.endswith(SUFFIX) else ():
            is_in_bytes = field.opcode is Opcode.GET_ELEMENT_PTR and field.indexed_type.width == 8
            if is_in_bytes and field.operand(1).constant_integer == FIRST_BLOCK_OFFSET:
                for load in field.using_instructions():
                    if load.opcode is Opcode.LOAD and load.type.width == 32:
                        load.replace(Value.integer(32, 0))
