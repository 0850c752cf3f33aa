"""What a kernel's calls do, as far as its variants care. Whatever is not listed here may do anything."""

from enum import Enum, auto

from scalepy.analysis import addresses
from scalepy.backends.settings import Settings
from scalepy.inline_ptx.statements.checker import CheckedStatement
from scalepy.inline_ptx.syntax.symbols import Label, Register
from scalepy.ir import Function, Instruction, Module, Opcode, TypeKind, Value, Variable
from scalepy.ir.spaces import SHARED
from scalepy.passes.ptx.calls import Reader

_ARITHMETIC = """
    abs add addc and bfe bfi bfind bmsk brev clz cnot copysign cos cvt div dp2a dp4a ex2 fma lg2 lop3 mad
    mad24 madc max min mov mul mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp shf shl shr sin slct
    sqrt sub subc szext tanh testp vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmax vmax2
    vmax4 vmin vmin2 vmin4 vset vset2 vset4 vsub vsub2 vsub4 xor
"""
_ARITHMETIC_OPCODES = frozenset(_ARITHMETIC.split())
_MEETING_OPCODES = frozenset(("activemask", "bar", "barrier", "match", "redux", "shfl", "vote"))
_OPAQUE_OPCODES = frozenset(("cp", "griddepcontrol", "ldmatrix", "mma", "movmatrix", "prefetch", "stmatrix"))
_IR_FLOATS = frozenset(("f16", "f16x2", "f32", "f32x2", "f64"))
# All arithmetic on these is inline PTX.
_PTX_FLOATS = frozenset(("bf16", "bf16x2"))
_ROUNDINGS = frozenset(("rn", "rz", "rm", "rp"))
_APPROXIMATIONS = frozenset(("approx", "full"))

REGISTER_PREFIX = "llvm.nvvm.read.ptx.sreg."
MATRIX_PREFIX = "llvm.nvvm.wmma."
_POSITIONS = tuple(f"{REGISTER_PREFIX}{name}." for name in ("tid", "ntid", "ctaid", "nctaid"))
_HINTS = ("llvm.assume", "llvm.lifetime.", "llvm.experimental.noalias.scope.decl")
_OF_A_WARP = (
    *(f"llvm.nvvm.{name}" for name in ("bar.warp.sync", "shfl.", "vote.", "match.", "redux.", "activemask")),
    f"{REGISTER_PREFIX}lane",
)
_MEETINGS = ("llvm.nvvm.barrier.cta.", *_OF_A_WARP)
_TRANSFERS = ("llvm.memcpy.", "llvm.memmove.", "llvm.memset.")
_ROOTS = ("llvm.sqrt.", "llvm.nvvm.sqrt.")
# The code generator has only approximations for these.
_ELEMENTARY = ("llvm.exp2.", "llvm.log2.", "llvm.sin.", "llvm.cos.", "llvm.tanh.")


class Effect(Enum):
    NONE = auto()  # its result follows from its arguments, or from the thread's place in the launch
    TRANSFER = auto()  # it copies or fills memory
    MEETING = auto()  # with other threads of the block, or it reads its place among those of its warp
    OPAQUE = auto()  # it may reach memory and meet, but hears nothing from other blocks of its launch
    UNKNOWN = auto()


class Behaviour:
    def __init__(self, reader: Reader, settings: Settings) -> None:
        self._reader = reader
        self._settings = settings
        self._approximating: dict[Function, bool] = {}
        self._pure: dict[Function, bool] = {}

    def leaves_fusing_to_ptxas(self) -> bool:
        """Whether the inline PTX read so far has a product or a sum that ptxas may fuse with one of C++'s."""
        return any(_may_be_fused(statement, _IR_FLOATS) for statement in self._reader.statements)

    def effect(self, call: Instruction) -> Effect:
        callee = call.callee
        if statement := self._reader.statement_of(call):
            return _effect_of(statement)
        if not isinstance(callee, Function):
            return Effect.UNKNOWN
        if not callee.is_intrinsic:
            return Effect.NONE if self._is_pure(callee) else Effect.UNKNOWN
        name = callee.name
        if name.startswith(_MEETINGS):
            return Effect.MEETING
        if name.startswith(MATRIX_PREFIX):
            return Effect.OPAQUE
        if name.startswith(_TRANSFERS):
            return Effect.TRANSFER if call.arguments[-1].constant_integer == 0 else Effect.UNKNOWN
        if name.startswith(REGISTER_PREFIX):
            return Effect.NONE if name.startswith(_POSITIONS) else Effect.UNKNOWN
        is_pure = callee.integer_attribute("memory") == 0 and not callee.has_attribute("convergent")
        return Effect.NONE if is_pure or name.startswith(_HINTS) else Effect.UNKNOWN

    def is_meeting(self, instruction: Instruction) -> bool:
        return instruction.opcode is Opcode.CALL and self.effect(instruction) is Effect.MEETING

    def meetings(self, kernel: Function) -> list[Instruction]:
        return list(filter(self.is_meeting, kernel.instructions(Opcode.CALL)))

    def is_within_warp(self, meeting: Instruction) -> bool:
        if statement := self._reader.statement_of(meeting):
            return all(each.opcode not in ("bar", "barrier") for each in statement.instructions)
        return meeting.callee.name.startswith(_OF_A_WARP)

    def _is_pure(self, function: Function) -> bool:
        """Whether it works only on its arguments' values and on tables, as the math library's do."""
        if function not in self._pure:
            self._pure[function] = False  # for recursion
            reached = (addresses.bases(addresses.address(each)) for each in addresses.accesses(function))
            self._pure[function] = (
                not function.is_declaration
                and not function.instructions(Opcode.FENCE)
                and all(_is_stack_or_table(base) for bases in reached for base in bases)
                and all(
                    self.effect(call) is Effect.NONE and not call.callee.name.startswith(REGISTER_PREFIX)
                    for call in function.instructions(Opcode.CALL)
                )
            )
        return self._pure[function]

    def may_wait(self, kernel: Function) -> bool:
        """Whether it can hear from another block, the host, or a kernel that runs beside it."""
        return (
            bool(kernel.instructions(Opcode.FENCE))
            or any(map(_listens, addresses.accesses(kernel)))
            or Effect.UNKNOWN in map(self.effect, kernel.instructions(Opcode.CALL))
        )

    def is_transparent(self, kernel: Function) -> bool:
        """Whether passes can see all its accesses and meetings, and so may reorder them."""
        effects = map(self.effect, kernel.instructions(Opcode.CALL))
        return Effect.OPAQUE not in effects and not self.may_wait(kernel)

    def approximates(self, instruction: Instruction) -> bool:
        """Whether a compiler that works it out may get another result than the GPU."""
        is_single = instruction.type.kind is not TypeKind.DOUBLE
        if instruction.opcode is Opcode.FDIV:
            return is_single and self._settings.approximate_division
        if instruction.opcode is not Opcode.CALL:
            return instruction.opcode is Opcode.FREM
        if statement := self._reader.statement_of(instruction):
            return any(_APPROXIMATIONS & _modifiers(each.mnemonic) for each in statement.instructions)
        callee = instruction.callee
        if not isinstance(callee, Function):
            return True
        if not callee.is_intrinsic:
            return self._holds_approximation(callee)
        if callee.name.startswith(("llvm.sqrt.", "llvm.nvvm.sqrt.f")):
            return is_single and self._settings.approximate_sqrt
        return callee.name.startswith(_ELEMENTARY) or bool(_APPROXIMATIONS & _modifiers(callee.name))

    def is_exact_division(self, instruction: Instruction) -> bool:
        """Or an exact root."""
        is_root = instruction.opcode is Opcode.CALL and instruction.callee.name.startswith(_ROOTS)
        return (is_root or instruction.opcode is Opcode.FDIV) and not self.approximates(instruction)

    def branches_inside(self, instruction: Instruction) -> bool:
        """Whether ptxas makes code with a branch of it."""
        if instruction.opcode in (Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM):
            return instruction.type.width == 64 and not instruction.operand(1).is_constant
        callee = instruction.callee if instruction.opcode is Opcode.CALL else None
        is_call = isinstance(callee, Function) and not callee.is_intrinsic
        return is_call or self.is_exact_division(instruction)

    def _holds_approximation(self, function: Function) -> bool:
        if function not in self._approximating:
            self._approximating[function] = True  # for recursion
            candidates = function.instructions(Opcode.CALL, Opcode.FDIV, Opcode.FREM)
            self._approximating[function] = any(map(self.approximates, candidates))
        return self._approximating[function]

    def can_be_copied(self, kernel: Function) -> bool:
        """Inline PTX that leans on its neighbours, or may be fused with them, must keep its place."""
        called = [each for each in self._reader.module.definitions if not each.is_kernel]
        return not any(
            each.unbraced or each.inherits_carry or _may_be_fused(each, _IR_FLOATS | _PTX_FLOATS)
            for each in self._reader.calls([kernel, *called]).values()
        )


def _is_stack_or_table(base: Value) -> bool:
    return base.expression_opcode is Opcode.ALLOCA or (isinstance(base, Variable) and base.is_read_only)


def _listens(access: Instruction) -> bool:
    if access.is_atomic and not access.is_relaxed:
        return True
    if not (access.is_volatile or access.is_atomic) or not access.users:
        return False
    return not all(map(is_shared, addresses.bases(addresses.address(access))))


def is_shared(base: Value) -> bool:
    return isinstance(base, Variable) and base.type.address_space == SHARED


def uses_shared(module: Module, kernel: Function) -> bool:
    shared = filter(is_shared, module.variables)
    return any(user.function == kernel for variable in shared for user in variable.using_instructions())


def _modifiers(mnemonic: str) -> set[str]:
    return set(mnemonic.split("."))


def _may_be_fused(statement: CheckedStatement, types: frozenset[str]) -> bool:
    """What could not be read by itself may hold anything."""
    return statement.depends_on_context or any(
        each.opcode in ("mul", "add", "sub")
        and types & _modifiers(each.mnemonic)
        and not _ROUNDINGS & _modifiers(each.mnemonic)
        for each in statement.instructions
    )


def _effect_of(statement: CheckedStatement) -> Effect:
    opcodes = {each.opcode for each in statement.instructions} - _ARITHMETIC_OPCODES
    names_only_registers = all(isinstance(symbol, Register | Label) for symbol in statement.used)
    if not statement.instructions or not names_only_registers or opcodes - _MEETING_OPCODES - _OPAQUE_OPCODES:
        return Effect.UNKNOWN
    if opcodes & _OPAQUE_OPCODES:
        return Effect.OPAQUE
    return Effect.MEETING if opcodes else Effect.NONE
