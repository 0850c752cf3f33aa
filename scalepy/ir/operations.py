"""What an instruction says of itself, apart from the values that it uses."""

import ctypes

from scalepy.formats.diagnostics import Location

from .api import Handle, chain, context, llvm, read_text, sized
from .enums import CallingConvention, Opcode, Ordering, Outcome, Predicate, Update
from .types import Type


class Operation(Handle):
    __slots__ = ()

    @property
    def opcode(self) -> Opcode:
        return Opcode(llvm.GetInstructionOpcode(self.reference))

    @property
    def locations(self) -> list[Location]:
        """The source of this instruction, then each call that it was inlined through."""
        found = []
        for frame in chain(llvm.InstructionGetDebugLoc(self.reference), llvm.DILocationGetInlinedAt):
            file = llvm.DIScopeGetFile(llvm.DILocationGetScope(frame))
            name = read_text(llvm.DIFileGetFilename, file) if file else ""
            found.append(Location(name, llvm.DILocationGetLine(frame), llvm.DILocationGetColumn(frame)))
        return found

    @property
    def never_overflows(self) -> bool:
        """Whether an add, sub or mul is marked `nsw`."""
        return bool(llvm.GetNSW(self.reference))

    @property
    def never_carries(self) -> bool:
        """Likewise `nuw`."""
        return bool(llvm.GetNUW(self.reference))

    @property
    def extends_positive(self) -> bool:
        """Whether a zext is marked `nneg`."""
        return bool(llvm.GetNNeg(self.reference))

    def allow_overflow(self) -> None:
        llvm.SetNSW(self.reference, False)

    @property
    def callee_type(self) -> Type:
        return Type(llvm.GetCalledFunctionType(self.reference))

    @property
    def calling_convention(self) -> CallingConvention:
        return CallingConvention(llvm.GetInstructionCallConv(self.reference))

    @calling_convention.setter
    def calling_convention(self, convention: CallingConvention) -> None:
        llvm.SetInstructionCallConv(self.reference, convention)

    @property
    def allocated_type(self) -> Type:
        return Type(llvm.GetAllocatedType(self.reference))

    @property
    def indexed_type(self) -> Type:
        """Of a getelementptr."""
        return Type(llvm.GetGEPSourceElementType(self.reference))

    @property
    def is_volatile(self) -> bool:
        return bool(llvm.GetVolatile(self.reference))

    @is_volatile.setter
    def is_volatile(self, volatile: bool) -> None:
        llvm.SetVolatile(self.reference, volatile)

    @property
    def is_atomic(self) -> bool:
        return bool(llvm.IsAtomic(self.reference))

    @property
    def is_disjoint_or(self) -> bool:
        """Whether this is an `or` that equals an `add`."""
        return self.opcode is Opcode.OR and bool(llvm.GetIsDisjoint(self.reference))

    @property
    def may_contract(self) -> bool:
        """Whether float arithmetic may be fused with its neighbour."""
        return bool(llvm.GetFastMathFlags(self.reference) & 1 << 5)

    @property
    def predicate(self) -> Predicate:
        """Of an icmp."""
        return Predicate(llvm.GetICmpPredicate(self.reference))

    @property
    def outcomes(self) -> Outcome:
        """Those for which an fcmp is true."""
        return Outcome(llvm.GetFCmpPredicate(self.reference))

    @property
    def update(self) -> Update:
        """Of an atomicrmw."""
        return Update(llvm.GetAtomicRMWBinOp(self.reference))

    @property
    def ordering(self) -> Ordering:
        """Of a fence or an access. That of a compare-and-swap is for its success."""
        read = llvm.GetCmpXchgSuccessOrdering if self.opcode is Opcode.CMPXCHG else llvm.GetOrdering
        return Ordering(read(self.reference))

    @property
    def is_exchange(self) -> bool:
        """Whether it is an atomic operation that stores a value without regard to the old one."""
        return self.opcode is Opcode.ATOMIC_RMW and llvm.GetAtomicRMWBinOp(self.reference) == 0

    @property
    def is_relaxed(self) -> bool:
        return self.ordering is Ordering.MONOTONIC

    @property
    def field(self) -> int:
        """The first index of an extractvalue."""
        return ctypes.c_uint.from_address(llvm.GetIndices(self.reference)).value

    @property
    def fields(self) -> list[int]:
        """The indices of an extractvalue or insertvalue."""
        indices = ctypes.c_uint * llvm.GetNumIndices(self.reference)
        return list(indices.from_address(llvm.GetIndices(self.reference)))

    def shuffled_lane(self, lane: int) -> int:
        """Where a lane of a shufflevector comes from. Negative if from nowhere."""
        return int(llvm.GetMaskValue(self.reference, lane))

    def has_scope(self, name: str) -> bool:
        scope = llvm.GetSyncScopeID(context(), *sized(name))
        return bool(llvm.GetAtomicSyncScopeID(self.reference) == scope)

    def set_scope(self, name: str) -> None:
        llvm.SetAtomicSyncScopeID(self.reference, llvm.GetSyncScopeID(context(), *sized(name)))
