"""Writes LLVM IR as text. Values carry their function and their signedness, so operators emit code."""

import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from .types import FLOAT_BITS, shape, structure_of, width, with_element

ROUTINE_PREFIX = "__scalepy_ptx_"
_FLOAT_SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}

# How to flush is known only when all of a unit has been seen, so its code calls this function.
_FLUSH = "define internal float @ptx.flush(float %x) alwaysinline nounwind {{\n{}\nret float %flushed\n}}\n"
_FLUSH_BY_MODE = _FLUSH.format("%flushed = call float @llvm.canonicalize.f32(float %x)")
_FLUSH_BY_HAND = _FLUSH.format(
    "%tiny = call i1 @llvm.is.fpclass.f32(float %x, i32 144)\n"
    "%zero = call float @llvm.copysign.f32(float 0.0, float %x)\n"
    "%flushed = select i1 %tiny, float %zero, float %x"
)


class LoweringTarget(ABC):
    """What lowering asks of the GPU that it lowers for.

    A back end supplies this, and a device library with the routines that `Builder.routine` names.
    """

    family: str  # for messages: "... is not supported on AMD GPUs"
    features: frozenset[str]  # what not every GPU has, such as "clusters"
    sync_scopes: Mapping[str, str]  # LLVM's name for each of PTX's scopes: cta, gpu and sys
    narrow_factors: frozenset[str] = frozenset()  # those of s4, u4, e4m3 and e5m2 that need not be widened

    @abstractmethod
    def points_into(self, space: str, pointer: "Value") -> "Value":
        """Whether a generic pointer leads to `shared` memory, or to `local`."""

    @abstractmethod
    def approximate(self, opcode: str, value: "Value") -> "Value":
        """`OPCODE.approx.ftz.f32`, for rcp, sqrt, rsqrt, ex2, lg2, sin and cos."""

    def dot(self, type: str, a: "Value", b: "Value", total: "Value") -> "Value | None":
        """Adds up the products of the elements in two words, if there is an instruction for that."""
        return None


class Atomicity(NamedTuple):
    order: str  # as LLVM names it
    scope: str  # as PTX names it


class Unit:
    """The text of one IR module under construction, and what its code asks of the compiler."""

    def __init__(self, target: LoweringTarget, contract: bool = True, may_flush: bool = False) -> None:
        self.target = target
        self.may_flush = may_flush  # the hardware will flush f32 denormals, unless `needs_denormals`
        self.contract = contract  # whether a multiply and an add without rounding modifiers may fuse
        self.needs_denormals = False  # some instruction is wrong if the hardware flushes f32 denormals
        self.declarations: dict[str, str] = {}  # by name; set an entry to "" for a function you define
        self.definitions: list[str] = []

    def text(self) -> str:
        flush = _FLUSH_BY_MODE if self.may_flush and not self.needs_denormals else _FLUSH_BY_HAND
        return "\n".join([*self.declarations.values(), *self.definitions, flush])


class Value:
    __slots__ = ("ir", "signed", "text", "type")

    def __init__(self, ir: "Builder", type: str, text: str, signed: bool = False) -> None:
        self.ir = ir
        self.type = type
        self.text = text
        self.signed = signed

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def bits(self) -> int:
        return width(self.type)

    @property
    def lane_bits(self) -> int:
        return width(shape(self.type)[1])

    @property
    def suffix(self) -> str:
        """Its type, as the names of overloaded intrinsics spell it."""
        lanes, element = shape(self.type)
        return (f"v{lanes}" if lanes else "") + _FLOAT_SUFFIXES.get(element, element)

    @property
    def is_float(self) -> bool:
        return shape(self.type)[1] in FLOAT_BITS

    def as_signed(self, signed: bool = True) -> "Value":
        return Value(self.ir, self.type, self.text, signed)

    def like(self, other: "Value | float") -> "Value":
        """`other`, which may be a Python number, as a value of this type."""
        return other if isinstance(other, Value) else self.ir.constant(self.type, other, self.signed)

    def binary(self, opcode: str, other: "Value | float") -> "Value":
        return self.ir.value(
            self.type, f"{opcode} {self.type} {self.text}, {self.like(other).text}", self.signed
        )

    def __add__(self, other: "Value | float") -> "Value":
        return self.binary("fadd" if self.is_float else "add", other)

    def __sub__(self, other: "Value | float") -> "Value":
        return self.binary("fsub" if self.is_float else "sub", other)

    def __rsub__(self, other: float) -> "Value":
        return self.like(other) - self

    def __mul__(self, other: "Value | float") -> "Value":
        return self.binary("fmul" if self.is_float else "mul", other)

    def __and__(self, other: "Value | int") -> "Value":
        return self.binary("and", other)

    def __or__(self, other: "Value | int") -> "Value":
        return self.binary("or", other)

    def __xor__(self, other: "Value | int") -> "Value":
        return self.binary("xor", other)

    def __lshift__(self, other: "Value | int") -> "Value":
        return self.binary("shl", other)

    def __rshift__(self, other: "Value | int") -> "Value":
        return self.binary("ashr" if self.signed else "lshr", other)

    def __invert__(self) -> "Value":
        return self ^ -1

    def __neg__(self) -> "Value":
        return self.ir.value(self.type, f"fneg {self}") if self.is_float else 0 - self

    def compare(self, relation: str, other: "Value | float") -> "Value":
        """Integers take eq, ne, lt, le, gt or ge. Floats take the predicates of `fcmp`."""
        if self.is_float:
            opcode = f"fcmp {relation}"
        else:
            opcode = "icmp " + ("" if relation in ("eq", "ne") else "s" if self.signed else "u") + relation
        return self.ir.value(with_element(self.type, "i1"), f"{opcode} {self}, {self.like(other).text}")

    def select(self, chosen: "Value | float", other: "Value | float") -> "Value":
        """One of the two must be a value, and gives the type."""
        model = chosen if isinstance(chosen, Value) else other
        assert isinstance(model, Value)
        return self.ir.value(
            model.type, f"select {self}, {model.like(chosen)}, {model.like(other)}", model.signed
        )

    def cast(self, opcode: str, type: str) -> "Value":
        return self if type == self.type else self.ir.value(type, f"{opcode} {self} to {type}", self.signed)

    def bitcast(self, type: str) -> "Value":
        return self.cast("bitcast", type)

    def as_integer(self) -> "Value":
        """All its bits as one integer."""
        if self.type[0] == "i":
            return self
        return self.cast("ptrtoint" if self.type.startswith("ptr") else "bitcast", f"i{self.bits}")

    def lanes_as_integers(self) -> "Value":
        return self.bitcast(with_element(self.type, f"i{self.lane_bits}"))

    def resize(self, bits: int) -> "Value":
        """Truncates or extends an integer, or each lane of a vector."""
        narrower = bits < self.lane_bits
        opcode = "trunc" if narrower else "sext" if self.signed else "zext"
        return self.cast(opcode, with_element(self.type, f"i{bits}"))

    def reinterpret(self, type: str) -> "Value":
        """The same bits as any other type, truncated or extended as an integer would be."""
        if type == self.type:
            return self
        bits = self.as_integer().resize(width(type))
        return bits.cast("inttoptr" if type.startswith("ptr") else "bitcast", type)

    def intrinsic(self, name: str, *others: "Value | float") -> "Value":
        """Calls an `llvm.` intrinsic that is overloaded on, and returns, this value's type."""
        result = self.ir.call(f"llvm.{name}.{self.suffix}", self.type, self, *map(self.like, others))
        result.signed = self.signed
        return result

    def minimum(self, other: "Value | int") -> "Value":
        return self.intrinsic("smin" if self.signed else "umin", other)

    def maximum(self, other: "Value | int") -> "Value":
        return self.intrinsic("smax" if self.signed else "umax", other)

    def field(self, index: int, type: str) -> "Value":
        return self.ir.value(type, f"extractvalue {self}, {index}")

    def freeze(self) -> "Value":
        return self.ir.value(self.type, f"freeze {self}")

    def lane(self, index: "Value") -> "Value":
        return self.ir.value(shape(self.type)[1], f"extractelement {self}, {index}")

    def lanes(self) -> list["Value"]:
        """The elements of a vector; a scalar is its own only lane."""
        count, element = shape(self.type)
        extracted = [
            self.ir.value(element, f"extractelement {self}, i32 {i}", self.signed) for i in range(count)
        ]
        return extracted or [self]

    def split(self, count: int) -> list["Value"]:
        """Its bits as `count` integers, the lowest first."""
        return (
            self.bitcast(f"<{count} x i{self.bits // count}>").lanes() if count > 1 else [self.as_integer()]
        )

    def offset(self, bytes: "Value | int") -> "Value":
        """This pointer, moved by a number of bytes."""
        amount = bytes if isinstance(bytes, Value) else self.ir.constant("i64", bytes)
        return self.ir.value(self.type, f"getelementptr i8, {self}, {amount}")


class Builder:
    """The body of one function."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self._allocas: list[str] = []
        self._lines: list[str] = []
        self._parameters: list[str] = []
        self._count = 0

    def parameter(self, type: str, attributes: str = "") -> Value:
        """The function's next parameter."""
        name = f"%a{len(self._parameters)}"
        self._parameters.append(f"{type} {attributes} {name}")
        return Value(self, type, name)

    def define(self, linkage: str, returns: str, name: str, attributes: str = "") -> None:
        """Adds the finished function to the unit."""
        self.unit.declarations[name] = ""
        parameters = ", ".join(self._parameters)
        header = f'define {linkage} {returns} @"{name}"({parameters}) {attributes} convergent nounwind'
        self.unit.definitions.append("\n".join([header + " {\nentry:", *self._allocas, *self._lines, "}"]))

    def value(self, type: str, instruction: str, signed: bool = False) -> Value:
        self._count += 1
        name = f"%v{self._count}"
        self._lines.append(f"{name} = {instruction}")
        return Value(self, type, name, signed)

    def constant(self, type: str, number: float, signed: bool = False) -> Value:
        lanes, element = shape(type)
        if element in FLOAT_BITS:
            text = "0x" + struct.pack(">d", number).hex()
        else:
            half = 1 << (width(element) - 1)
            text = str((int(number) + half) % (2 * half) - half)
        return Value(self, type, f"splat ({element} {text})" if lanes else text, signed)

    def vector(self, lanes: Sequence[Value]) -> Value:
        """The vector of these lanes; one lane stays a scalar."""
        if len(lanes) == 1:
            return lanes[0]
        result = Value(self, f"<{len(lanes)} x {lanes[0].type}>", "poison")
        for index, lane in enumerate(lanes):
            result = self.value(result.type, f"insertelement {result}, {lane}, i32 {index}")
        return result

    def structure(self, fields: Sequence[Value]) -> Value:
        type = structure_of([field.type for field in fields])
        result = Value(self, type, "poison")
        for index, field in enumerate(fields):
            result = self.value(type, f"insertvalue {result}, {field}, {index}")
        return result

    def call(self, name: str, returns: str, *arguments: Value) -> Value:
        """Calls a function, and declares it if need be."""
        if name not in self.unit.declarations:
            parameters = ", ".join(argument.type for argument in arguments)
            attributes = "" if name.startswith("llvm.") else " convergent nounwind"
            self.unit.declarations[name] = f'declare {returns} @"{name}"({parameters}){attributes}'
        listed = ", ".join(map(str, arguments))
        call = f'call {returns} @"{name}"({listed})'
        if returns != "void":
            return self.value(returns, call)
        self._lines.append(call)
        return Value(self, "void", "")

    def call_pointer(self, callee: Value, *arguments: Value) -> None:
        self._lines.append(f"call void {callee.text}({', '.join(map(str, arguments))}) convergent")

    def assembly(self, text: str) -> None:
        self._lines.append(f'call void asm sideeffect "{text}", ""()')

    def routine(self, name: str, returns: str, *arguments: Value | int) -> Value:
        """Calls a routine of the device library. Python integers are passed as i32."""
        values = (each if isinstance(each, Value) else self.constant("i32", each) for each in arguments)
        return self.call(ROUTINE_PREFIX + name, returns, *values)

    def flush(self, value: Value) -> Value:
        """A float, or if it is a denormal, the zero of its sign."""
        return self.value("float", f"call float @ptx.flush({value})")

    def alloca(self, type: str, alignment: int | None = None) -> Value:
        self._count += 1
        name = f"%v{self._count}"
        self._allocas.append(f"{name} = alloca {type}" + (f", align {alignment}" if alignment else ""))
        return Value(self, "ptr", name)

    def variable(self, type: str) -> Value:
        """A place on the stack that holds zero as the function starts."""
        place = self.alloca(type)
        self._allocas.append(f"store {type} zeroinitializer, {place}")
        return place

    def allocate(self, size: Value, alignment: int) -> Value:
        """Stack memory whose size is known only here."""
        return self.value("ptr", f"alloca i8, {size}, align {alignment}")

    def load(
        self,
        type: str,
        pointer: Value,
        alignment: int | None = None,
        atomicity: Atomicity | None = None,
        volatile: bool = False,
    ) -> Value:
        return self.value(type, self._access("load", f"{type}, {pointer}", alignment, atomicity, volatile))

    def store(
        self,
        value: Value,
        pointer: Value,
        alignment: int | None = None,
        atomicity: Atomicity | None = None,
        volatile: bool = False,
    ) -> None:
        self._lines.append(self._access("store", f"{value}, {pointer}", alignment, atomicity, volatile))

    def _access(
        self, opcode: str, operands: str, alignment: int | None, atomicity: Atomicity | None, volatile: bool
    ) -> str:
        if atomicity:
            opcode, operands = f"{opcode} atomic", f"{operands} {self._ordering(atomicity)}"
        if volatile:
            opcode += " volatile"
        return f"{opcode} {operands}, align {alignment}" if alignment else f"{opcode} {operands}"

    def _ordering(self, atomicity: Atomicity) -> str:
        return f'syncscope("{self.unit.target.sync_scopes[atomicity.scope]}") {atomicity.order}'

    def read_modify_write(self, operation: str, pointer: Value, value: Value, atomicity: Atomicity) -> Value:
        return self.value(value.type, f"atomicrmw {operation} {pointer}, {value} {self._ordering(atomicity)}")

    def compare_and_swap(
        self, pointer: Value, expected: Value, desired: Value, atomicity: Atomicity, on_failure: str
    ) -> tuple[Value, Value]:
        """What was there, and whether it was replaced."""
        instruction = f"cmpxchg {pointer}, {expected}, {desired} {self._ordering(atomicity)} {on_failure}"
        both = self.value(structure_of([expected.type, "i1"]), instruction)
        return both.field(0, expected.type), both.field(1, "i1")

    def fence(self, atomicity: Atomicity) -> None:
        self._lines.append(f"fence {self._ordering(atomicity)}")

    def keep_memory_order(self) -> None:
        """Binds the compiler only: this fence becomes no instruction."""
        self._lines.append('fence syncscope("singlethread") seq_cst')

    def new_block(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def _terminate(self, instruction: str, following: str | None) -> None:
        """Ends the block. What is emitted next goes into `following`, or else where nothing reaches it."""
        self._lines.append(f"{instruction}\n{following or self.new_block()}:")

    def jump(self, block: str, following: str | None = None) -> None:
        self._terminate(f"br label %{block}", following)

    def fall_into(self, block: str) -> None:
        self.jump(block, block)

    def continue_if(self, condition: Value, otherwise: str) -> None:
        onward = self.new_block()
        self._terminate(f"br {condition}, label %{onward}, label %{otherwise}", onward)

    def switch(
        self, value: Value, cases: Mapping[int, str], default: str, following: str | None = None
    ) -> None:
        listed = " ".join(f"{value.like(number)}, label %{block}" for number, block in cases.items())
        self._terminate(f"switch {value}, label %{default} [{listed}]", following)

    def return_early(self) -> None:
        self._terminate("ret void", None)

    def finish(self, result: Value | None = None) -> None:
        """Ends the last block."""
        self._lines.append(f"ret {result or 'void'}")

    @contextmanager
    def only_if(self, condition: Value) -> Iterator[None]:
        """What is emitted inside runs only where `condition` holds. Its values are not visible after."""
        after = self.new_block()
        self.continue_if(condition, after)
        yield
        self.fall_into(after)
