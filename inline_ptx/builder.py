"""Writes LLVM IR as text. Values carry their function and their signedness, so operators emit code."""

import struct
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

ROUTINE_PREFIX = "__scalepy_ptx_"
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
_FLOAT_SUFFIXES = {"half": "f16", "bfloat": "bf16", "float": "f32", "double": "f64"}

# How to flush is known only when all of a unit has been seen, so its code calls this function.
_FLUSH = "define internal float @ptx.flush(float %x) alwaysinline nounwind {{\n{}\nret float %flushed\n}}\n"
_FLUSH_BY_MODE = _FLUSH.format("%flushed = call float @llvm.canonicalize.f32(float %x)")
_FLUSH_BY_HAND = _FLUSH.format(
    "%tiny = call i1 @llvm.is.fpclass.f32(float %x, i32 144)\n"
    "%zero = call float @llvm.copysign.f32(float 0.0, float %x)\n"
    "%flushed = select i1 %tiny, float %zero, float %x"
)


@cache
def shape(type: str) -> tuple[int, str]:
    """The number of lanes, which is 0 for a scalar, and the type of each."""
    if type[0] != "<":
        return 0, type
    lanes, _, element = type[1:-1].partition(" x ")
    return int(lanes), element


@cache
def width(type: str) -> int:
    lanes, element = shape(type)
    bits = 64 if element.startswith("ptr") else _FLOAT_BITS.get(element) or int(element[1:])
    return bits * (lanes or 1)


def with_element(type: str, element: str) -> str:
    lanes = shape(type)[0]
    return f"<{lanes} x {element}>" if lanes else element


class Unit:
    """The text of one IR module under construction, and what its code asks of the compiler."""

    def __init__(self, contract: bool = True, may_flush: bool = False) -> None:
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
        return shape(self.type)[1] in _FLOAT_BITS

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
        self._count = 0

    def define(self, header: str) -> None:
        """Adds the finished function to the unit. `header` is all that stands before its brace."""
        self.unit.definitions.append("\n".join([header + " {\nentry:", *self._allocas, *self._lines, "}"]))

    def emit(self, instruction: str) -> None:
        self._lines.append(instruction)

    def value(self, type: str, instruction: str, signed: bool = False) -> Value:
        self._count += 1
        name = f"%v{self._count}"
        self._lines.append(f"{name} = {instruction}")
        return Value(self, type, name, signed)

    def constant(self, type: str, number: float, signed: bool = False) -> Value:
        lanes, element = shape(type)
        if element in _FLOAT_BITS:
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

    def structure(self, type: str, fields: Sequence[Value]) -> Value:
        result = Value(self, type, "poison")
        for index, field in enumerate(fields):
            result = self.value(type, f"insertvalue {result}, {field}, {index}")
        return result

    def call(self, name: str, returns: str, *arguments: Value) -> Value:
        """Calls a function, and declares it if need be."""
        if name not in self.unit.declarations:
            parameters = ", ".join(argument.type for argument in arguments)
            attributes = "" if name.startswith("llvm.") else " convergent nounwind"
            self.unit.declarations[name] = f"declare {returns} @{name}({parameters}){attributes}"
        call = f"call {returns} @{name}({', '.join(map(str, arguments))})"
        if returns != "void":
            return self.value(returns, call)
        self._lines.append(call)
        return Value(self, "void", "")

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

    def load(self, type: str, pointer: Value, alignment: int | None = None) -> Value:
        return self.value(type, f"load {type}, {pointer}" + (f", align {alignment}" if alignment else ""))

    def store(self, value: Value, pointer: Value, alignment: int | None = None) -> None:
        self._lines.append(f"store {value}, {pointer}" + (f", align {alignment}" if alignment else ""))

    def new_block(self) -> str:
        self._count += 1
        return f"b{self._count}"

    def fall_into(self, block: str) -> None:
        self._lines.append(f"br label %{block}\n{block}:")

    def terminate(self, instruction: str, following: str | None = None) -> None:
        """Ends the block. What is emitted next goes into `following`, or else where nothing reaches it."""
        self._lines.append(f"{instruction}\n{following or self.new_block()}:")

    @contextmanager
    def only_if(self, condition: Value) -> Iterator[None]:
        """What is emitted inside runs only where `condition` holds. Its values are not visible after."""
        inside, after = self.new_block(), self.new_block()
        self.terminate(f"br {condition}, label %{inside}, label %{after}", inside)
        yield
        self.fall_into(after)
