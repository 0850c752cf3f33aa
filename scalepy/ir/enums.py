"""The numbers of LLVM's C API."""

from enum import IntEnum, IntFlag


class Opcode(IntEnum):
    RET = 1
    BR = 2
    SWITCH = 3
    INDIRECT_BR = 4
    INVOKE = 5
    UNREACHABLE = 7
    ADD = 8
    FADD = 9
    SUB = 10
    FSUB = 11
    MUL = 12
    FMUL = 13
    UDIV = 14
    SDIV = 15
    FDIV = 16
    UREM = 17
    SREM = 18
    FREM = 19
    SHL = 20
    LSHR = 21
    ASHR = 22
    AND = 23
    OR = 24
    XOR = 25
    ALLOCA = 26
    LOAD = 27
    STORE = 28
    GET_ELEMENT_PTR = 29
    TRUNC = 30
    ZEXT = 31
    SEXT = 32
    FP_TO_UI = 33
    FP_TO_SI = 34
    UI_TO_FP = 35
    SI_TO_FP = 36
    FP_TRUNC = 37
    FP_EXT = 38
    PTR_TO_INT = 39
    INT_TO_PTR = 40
    BITCAST = 41
    ICMP = 42
    FCMP = 43
    PHI = 44
    CALL = 45
    SELECT = 46
    VA_ARG = 49
    EXTRACT_ELEMENT = 50
    INSERT_ELEMENT = 51
    SHUFFLE_VECTOR = 52
    EXTRACT_VALUE = 53
    INSERT_VALUE = 54
    FENCE = 55
    CMPXCHG = 56
    ATOMIC_RMW = 57
    RESUME = 58
    LANDING_PAD = 59
    ADDRESS_SPACE_CAST = 60
    FNEG = 66
    CALL_BR = 67
    FREEZE = 68
    PTR_TO_ADDR = 69


class TypeKind(IntEnum):
    VOID = 0
    HALF = 1
    FLOAT = 2
    DOUBLE = 3
    X86_FP80 = 4
    FP128 = 5
    LABEL = 7
    INTEGER = 8
    FUNCTION = 9
    STRUCT = 10
    ARRAY = 11
    POINTER = 12
    VECTOR = 13
    METADATA = 14
    TOKEN = 16
    BFLOAT = 18


class ValueKind(IntEnum):
    ARGUMENT = 0
    BLOCK = 1
    FUNCTION = 5
    ALIAS = 6
    IFUNC = 7
    VARIABLE = 8
    BLOCK_ADDRESS = 9
    CONSTANT_EXPRESSION = 10
    CONSTANT_ARRAY = 11
    CONSTANT_STRUCT = 12
    CONSTANT_VECTOR = 13
    UNDEF = 14
    ZERO = 15
    DATA_ARRAY = 16
    DATA_VECTOR = 17
    INTEGER = 18
    FLOAT = 19
    NULL = 20
    NO_TOKEN = 21
    METADATA = 22
    INLINE_ASM = 23
    INSTRUCTION = 24
    POISON = 25


class Linkage(IntEnum):
    EXTERNAL = 0
    AVAILABLE_EXTERNALLY = 1
    LINK_ONCE = 2
    LINK_ONCE_ODR = 3
    WEAK = 5
    WEAK_ODR = 6
    APPENDING = 7
    INTERNAL = 8
    PRIVATE = 9
    EXTERNAL_WEAK = 12
    COMMON = 14


class Visibility(IntEnum):
    DEFAULT = 0
    HIDDEN = 1
    PROTECTED = 2


class CallingConvention(IntEnum):
    C = 0
    FAST = 8
    COLD = 9
    PTX_KERNEL = 71
    PTX_DEVICE = 72
    AMDGPU_KERNEL = 91


class Ordering(IntEnum):
    NOT_ATOMIC = 0
    UNORDERED = 1
    MONOTONIC = 2
    ACQUIRE = 4
    RELEASE = 5
    ACQUIRE_RELEASE = 6
    SEQUENTIAL = 7

    @property
    def acquires(self) -> bool:
        return self >= Ordering.ACQUIRE and self is not Ordering.RELEASE

    @property
    def releases(self) -> bool:
        return self >= Ordering.RELEASE


class Predicate(IntEnum):
    """Those below 16 compare floats."""

    UNORDERED = 8
    EQ = 32
    NE = 33
    UGT = 34
    UGE = 35
    ULT = 36
    ULE = 37
    SGT = 38
    SGE = 39
    SLT = 40
    SLE = 41


class Outcome(IntFlag):
    """Of comparing floats."""

    EQUAL = 1
    GREATER = 2
    LESS = 4
    UNORDERED = 8


class Update(IntEnum):
    """What an atomicrmw does."""

    XCHG = 0
    ADD = 1
    SUB = 2
    AND = 3
    NAND = 4
    OR = 5
    XOR = 6
    MAX = 7
    MIN = 8
    UMAX = 9
    UMIN = 10
    FADD = 11
    FSUB = 12
    FMAX = 13
    FMIN = 14
    UINC_WRAP = 15
    UDEC_WRAP = 16
    USUB_COND = 17
    USUB_SAT = 18
    FMAXIMUM = 19
    FMINIMUM = 20
