"""Settles which products are fused with their sums, so that every variant of a kernel rounds alike.

Left to themselves, LLVM's code generator and ptxas decide that from the code around each sum. The rules here
are the code generator's. What they leave apart must then be written with a rounding mode, which ptxas keeps.
"""

import functools
from collections.abc import Callable

from scalepy.analysis.flow import Flow
from scalepy.ir import Builder, Function, Instruction, Module, Opcode, Value, ir_pass

_MANY_USES = 4


@ir_pass
def run(module: Module) -> None:
    for function in module.definitions:
        _fuse_in(module, function)


def _fuse_in(module: Module, function: Function) -> None:
    flow = functools.cache(lambda: Flow(function))
    for operation in reversed(function.instructions(Opcode.FADD, Opcode.FSUB)):
        _fuse(module, operation, flow)
    # LLVM's C API can add to an instruction's flags, but not take the permission away.
    for operation in function.instructions(Opcode.FADD, Opcode.FSUB, Opcode.FMUL, Opcode.FDIV):
        if operation.may_contract:
            operation.replace(Builder(operation).binary(operation.opcode, *operation.operands))


def _fuse(module: Module, sum: Instruction, flow: Callable[[], Flow]) -> None:
    terms = sum.operands
    products = {
        side: product
        for side, term in enumerate(terms)
        if (product := _product_in(term)) and _is_near(product, sum, flow) and _may_fuse(product, sum)
    }
    if not products:
        return
    # The one with fewer uses is the more likely to vanish.
    side = min(products, key=lambda side: _few_users(products[side]))
    product, builder, subtracts = products[side], Builder(sum), sum.opcode is Opcode.FSUB
    first, second = product.operands
    addend = terms[1 - side]
    if (terms[side] != product) != (subtracts and side == 1):
        first = builder.negate(first)
    if subtracts and side == 0:
        addend = builder.negate(addend)
    sum.replace(builder.call(module.intrinsic("llvm.fma", [sum.type]), [first, second, addend]))
    for value in dict.fromkeys([terms[side], product]):
        if isinstance(value, Instruction) and not _few_users(value):
            value.erase()


def _product_in(term: Value) -> Instruction | None:
    if term.expression_opcode is Opcode.FNEG:
        term = term.operand(0)
    return term if isinstance(term, Instruction) and term.opcode is Opcode.FMUL else None


def _may_fuse(product: Instruction, sum: Instruction) -> bool:
    """libdevice gives no leave. It counts on ptxas, which fuses a product only where that then vanishes."""
    if product.may_contract and sum.may_contract:
        return True
    return _few_users(product) < _MANY_USES and all(
        user.opcode in (Opcode.FADD, Opcode.FSUB) for user in product.using_instructions()
    )


def _is_near(product: Instruction, sum: Instruction, flow: Callable[[], Flow]) -> bool:
    """A product of another block is fused only where it then vanishes, and is not repeated in a loop."""
    if product.block == sum.block:
        return True
    return _few_users(product) == 1 and flow().nests.get(product.block) == flow().nests.get(sum.block)


def _few_users(value: Value) -> int:
    """Counting all would take quadratic time."""
    return value.count_uses(limit=_MANY_USES)
