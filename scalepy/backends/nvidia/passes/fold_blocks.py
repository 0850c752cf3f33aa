"""Has each block of a variant do the work of several that follow each other.

A GPU starts only so many blocks in a second, and a short thread has few loads under way. Blocks may run in
any order, so this is right where a thread shares nothing with the others of its block and waits for none.
"""

from scalepy.analysis import addresses
from scalepy.analysis.kernel_parameters import parameters
from scalepy.backends.nvidia.behaviour import REGISTER_PREFIX, Behaviour, Effect, uses_shared
from scalepy.ir import Builder, Function, Linkage, Module, Opcode, Predicate, Type, Value, ir_pass
from scalepy.ir.lines import empty_body

_POSITION = f"{REGISTER_PREFIX}ctaid.x"


def is_possible(module: Module, kernel: Function, behaviour: Behaviour) -> bool:
    calls = kernel.instructions(Opcode.CALL)
    structures = (each.value for each in parameters(module, kernel) if each.is_aggregate)
    return (
        not behaviour.may_wait(kernel)
        and all(behaviour.effect(call) is not Effect.MEETING for call in calls)
        and not uses_shared(module, kernel)
        and all(map(addresses.is_only_read, structures))
        and not kernel.instructions(Opcode.ALLOCA)
    )


@ir_pass
def run(module: Module, variant: Function, factor: int, blocks: int) -> None:
    """`blocks` is the grid's size along x, which the variant no longer reads.

    The last block has code of its own, so that LLVM can drop the others' tests against the array's end.
    """
    body = _take_body(module, variant)
    end = empty_body(module, variant, body)
    inner, last = (Builder(variant.append_block()).clone(end) for _ in range(2))
    full = (blocks - 1) // factor
    position, builder = module.intrinsic(_POSITION), Builder(end)
    is_inner = builder.compare(Predicate.ULT, builder.call(position), Value.integer(32, full))
    builder.branch(is_inner, inner.block, last.block)
    end.erase()

    builder = Builder(inner)
    own = builder.call(position)
    own.set_metadata("range", [Value.integer(32, 0), Value.integer(32, full)])
    first = builder.binary(Opcode.MUL, own, Value.integer(32, factor))
    for step in range(factor):
        builder.call(body, [*variant.parameters, builder.binary(Opcode.ADD, first, Value.integer(32, step))])

    builder = Builder(last)
    for block in range(full * factor, blocks):
        builder.call(body, [*variant.parameters, Value.integer(32, block)])
    module.run("always-inline")


def _take_body(module: Module, variant: Function) -> Function:
    """As a function whose last parameter is the block's position."""
    type = Type.function(Type.void(), [*variant.value_type.parameters, Type.integer(32)])
    body = module.add_function(f"{variant.name}$body", type)
    body.take_body(variant)
    body.linkage = Linkage.INTERNAL
    body.copy_attributes(variant)
    body.force_inline()
    *own, block = body.parameters
    for old, new in zip(variant.parameters, own, strict=True):
        old.replace_uses(new)
    for call in body.instructions(Opcode.CALL):
        if call.callee.name == _POSITION:
            call.replace(block)
    return body
