"""Types, and the layouts that give them sizes."""

from __future__ import annotations

from collections.abc import Sequence

from .api import Handle, array, context, llvm, references, take_message
from .enums import TypeKind

_REAL_BITS = {TypeKind.HALF: 16, TypeKind.BFLOAT: 16, TypeKind.FLOAT: 32, TypeKind.DOUBLE: 64}


class Type(Handle):
    __slots__ = ()

    @staticmethod
    def void() -> Type:
        return Type(llvm.VoidTypeInContext(context()))

    @staticmethod
    def integer(width: int) -> Type:
        return Type(llvm.IntTypeInContext(context(), width))

    @staticmethod
    def real(bits: int) -> Type:
        name = {16: "Half", 32: "Float", 64: "Double"}[bits]
        return Type(getattr(llvm, f"{name}TypeInContext")(context()))

    @staticmethod
    def pointer(address_space: int = 0) -> Type:
        return Type(llvm.PointerTypeInContext(context(), address_space))

    @staticmethod
    def array(element: Type, length: int) -> Type:
        return Type(llvm.ArrayType2(element.reference, length))

    @staticmethod
    def vector(element: Type, length: int) -> Type:
        return Type(llvm.VectorType(element.reference, length))

    @staticmethod
    def bytes(length: int) -> Type:
        return Type.array(Type.integer(8), length)

    @staticmethod
    def struct(fields: Sequence[Type]) -> Type:
        return Type(llvm.StructTypeInContext(context(), *references(fields), False))

    @staticmethod
    def function(result: Type, parameters: Sequence[Type] = ()) -> Type:
        return Type(llvm.FunctionType(result.reference, *references(parameters), False))

    def __str__(self) -> str:
        return take_message(llvm.PrintTypeToString(self.reference))

    @property
    def kind(self) -> TypeKind:
        return TypeKind(llvm.GetTypeKind(self.reference))

    @property
    def width(self) -> int:
        """Of an integer; 0 for any other type."""
        return int(llvm.GetIntTypeWidth(self.reference)) if self.kind is TypeKind.INTEGER else 0

    @property
    def bits(self) -> int:
        """Of a number, or a vector of numbers."""
        if self.kind is TypeKind.VECTOR:
            return self.length * self.element.bits
        return _REAL_BITS.get(self.kind, self.width)

    @property
    def address_space(self) -> int:
        return int(llvm.GetPointerAddressSpace(self.reference))

    @property
    def element(self) -> Type:
        """Of an array or vector."""
        return Type(llvm.GetElementType(self.reference))

    @property
    def length(self) -> int:
        """Of an array or vector."""
        measure = llvm.GetVectorSize if self.kind is TypeKind.VECTOR else llvm.GetArrayLength2
        return int(measure(self.reference))

    @property
    def fields(self) -> list[Type]:
        count = llvm.CountStructElementTypes(self.reference)
        return [Type(llvm.StructGetTypeAtIndex(self.reference, index)) for index in range(count)]

    @property
    def result(self) -> Type:
        return Type(llvm.GetReturnType(self.reference))

    @property
    def parameters(self) -> list[Type]:
        found = array([None] * llvm.CountParamTypes(self.reference))
        llvm.GetParamTypes(self.reference, found)
        return list(map(Type, found))


class Layout(Handle):
    """A data layout. All answers are in bytes."""

    __slots__ = ()

    def size(self, type: Type) -> int:
        return int(llvm.ABISizeOfType(self.reference, type.reference))

    def stored_size(self, type: Type) -> int:
        """Without the padding that follows it in an array."""
        return int(llvm.StoreSizeOfType(self.reference, type.reference))

    def alignment(self, type: Type) -> int:
        return int(llvm.ABIAlignmentOfType(self.reference, type.reference))

    def offset(self, struct: Type, field: int) -> int:
        return int(llvm.OffsetOfElement(self.reference, struct.reference, field))
