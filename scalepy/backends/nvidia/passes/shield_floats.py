"""Keeps a variant's constants away from the operations that a compiler works out otherwise than the GPU.

Both LLVM and ptxas give an approximation of a constant its exact value, and LLVM forgets to flush denormals.
So each operand of such an operation is fenced while LLVM optimises. Where it has become a constant, or
ptxas might yet find it to be one, it is then mixed with a zero that neither can know.

ptxas also joins two approximations where it sees one take the other's result: 1 / exp2(x) becomes exp2(-x).
What it sees may differ in a variant, so a kernel with such a pair gets none, and a pair that only a variant
has is parted in the same way.
"""

from scalepy.analysis import addresses
from scalepy.backends.nvidia.behaviour import Behaviour
from scalepy.ir import (
    Builder,
    Function,
    Instruction,
    Module,
    Opcode,
    Type,
    TypeKind,
    Value,
    Variable,
    Visibility,
    ir_pass,
)
from scalepy.ir.spaces import GLOBAL
from scalepy.passes.cuda import set_float_modes

_FENCE, _ZERO = "llvm.arithmetic.fence", "__scalepy_unknown_zero"
_FLOATS = (TypeKind.HALF, TypeKind.BFLOAT, TypeKind.FLOAT, TypeKind.DOUBLE)
_ARITHMETIC = (
    *(Opcode.FADD, Opcode.FSUB, Opcode.FMUL, Opcode.FDIV, Opcode.FREM, Opcode.FCMP),
    *(Opcode.FP_EXT, Opcode.FP_TRUNC, Opcode.FP_TO_SI, Opcode.FP_TO_UI, Opcode.CALL),
)
# IEEE 754 leaves these one result.
_EXACT = tuple(f"llvm.{name}." for name in "fma fabs copysign floor ceil trunc rint sqrt".split())  # noqa: SIM905
_COPYING = (
    *(Opcode.PHI, Opcode.SELECT, Opcode.FNEG, Opcode.FREEZE, Opcode.BITCAST, Opcode.SHUFFLE_VECTOR),
    *(Opcode.INSERT_ELEMENT, Opcode.EXTRACT_ELEMENT, Opcode.INSERT_VALUE, Opcode.EXTRACT_VALUE),
)
# One operand can decide the result, as in a product with zero.
_ABSORBING = (
    *(Opcode.MUL, Opcode.AND, Opcode.OR, Opcode.SHL, Opcode.LSHR, Opcode.ASHR),
    *(Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM, Opcode.ICMP),
)


def is_possible(kernel: Function, behaviour: Behaviour) -> bool:
    """Only floats can be fenced."""
    results = _approximate_results(kernel, behaviour)
    if any(behaviour.approximates(user) for each in results for user in each.using_instructions()):
        return False
    return all(
        operand.is_constant or _is_float(operand.type)
        for operation in filter(behaviour.approximates, kernel.instructions(Opcode.CALL))
        for operand in operation.arguments
    )


@ir_pass
def protect(module: Module, variant: Function, behaviour: Behaviour) -> None:
    flushes, settled = set_float_modes.flushes(variant), _settled(variant)
    for operation in variant.instructions(*_ARITHMETIC):
        is_exact = operation.opcode is not Opcode.CALL or operation.callee.name.startswith(_EXACT)
        if is_exact and not flushes and not behaviour.approximates(operation):
            continue
        for position, operand in enumerate(operation.operands):
            if _is_float(operand.type) and not operand.is_constant and operand not in settled:
                fence = module.intrinsic(_FENCE, [operand.type])
                operation.set_operand(position, Builder(operation).call(fence, [operand]))


@ir_pass
def release(module: Module, variant: Function, behaviour: Behaviour) -> None:
    """After the optimiser."""
    fences = [call for call in variant.instructions(Opcode.CALL) if call.callee.name.startswith(_FENCE)]
    approximated = {each for each in fences if any(map(behaviour.approximates, each.using_instructions()))}
    foldable = _foldable(variant) | _approximate_results(variant, behaviour) if approximated else set()
    zero: Value | None = None
    for fence in fences:
        value = fence.operand(0)
        if value.is_constant or (fence in approximated and fence in foldable):
            zero = zero or _unknown_zero(module, variant)
            value = _mixed(module, Builder(fence), value, zero)
        fence.replace(value)


def _is_float(type: Type) -> bool:
    return (type.element if type.kind is TypeKind.VECTOR else type).kind in _FLOATS


def _approximate_results(function: Function, behaviour: Behaviour) -> set[Value]:
    """With their copies, of either sign."""
    pending = list(
        filter(behaviour.approximates, function.instructions(Opcode.CALL, Opcode.FDIV, Opcode.FREM))
    )
    found: set[Value] = set(pending)
    while pending:
        for user in pending.pop().using_instructions():
            calls_a_copy = user.opcode is Opcode.CALL and user.callee.name.startswith((_FENCE, "llvm.fabs."))
            if user not in found and (calls_a_copy or user.opcode in _COPYING):
                found.add(user)
                pending.append(user)
    return found


def _settled(function: Function) -> set[Value]:
    """What is made of constants alone. ptxas works that out in the general kernel too."""
    found: set[Value] = set()
    for instruction in function.instructions():
        operands = _inputs(instruction)
        is_computed = operands and instruction.opcode not in (Opcode.LOAD, Opcode.PHI, Opcode.ATOMIC_RMW)
        if is_computed and all(operand.is_constant or operand in found for operand in operands):
            found.add(instruction)
    return found


def _foldable(function: Function) -> set[Value]:
    """What may be a constant on some path, or in some pass through a loop."""
    found: set[Value] = set()
    pending = function.instructions()[::-1]
    while pending:
        instruction = pending.pop()
        if instruction not in found and _may_fold(instruction, found):
            found.add(instruction)
            pending += instruction.using_instructions()
    return found


def _may_fold(instruction: Instruction, found: set[Value]) -> bool:
    operands = _inputs(instruction)
    known = [operand.is_constant or operand in found for operand in operands]
    match instruction.opcode:
        case Opcode.PHI | Opcode.INSERT_ELEMENT | Opcode.INSERT_VALUE:
            return any(known)
        case Opcode.SELECT:
            return any(known[1:])
        case Opcode.LOAD:
            return any(
                base.expression_opcode is Opcode.ALLOCA
                or (known[0] and isinstance(base, Variable) and not base.is_externally_initialized)
                for base in addresses.bases(operands[0])
            )
    if instruction.opcode in _ABSORBING or (instruction.opcode is Opcode.CALL and instruction.type.width):
        return any(operand in found for operand in operands) or (bool(known) and all(known))
    return bool(known) and all(known)


def _inputs(instruction: Instruction) -> list[Value]:
    return instruction.arguments if instruction.opcode is Opcode.CALL else instruction.operands


def _unknown_zero(module: Module, variant: Function) -> Value:
    word = Type.integer(32)
    if not (variable := module.variable(_ZERO)):
        variable = module.add_variable(_ZERO, word, GLOBAL)
        variable.initializer = Value.null(word)
        variable.is_externally_initialized = True
        variable.visibility = Visibility.HIDDEN
    load = Builder(variant.entry.first).load(word, variable, 4)
    load.set_metadata("invariant.load")
    return load


def _mixed(module: Module, builder: Builder, value: Value, zero: Value) -> Value:
    bits = Type.integer(8 * module.layout.size(value.type))
    zero = builder.cast(Opcode.ZEXT if bits.width > 32 else Opcode.TRUNC, zero, bits)
    if bits.width > 32:  # The approximations of doubles read only the high half.
        high = builder.binary(Opcode.SHL, zero, Value.integer(bits.width, bits.width - 32))
        zero = builder.binary(Opcode.OR, zero, high)
    mixed = builder.binary(Opcode.XOR, builder.cast(Opcode.BITCAST, value, bits), zero)
    return builder.cast(Opcode.BITCAST, mixed, value.type)
