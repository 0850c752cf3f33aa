"""Gives variables their offsets: in the image's block of data, or in a kernel's shared memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from scalepy.formats.diagnostics import CompileError, Diagnostic
from scalepy.formats.symbols import demangle
from scalepy.ir import (
    Function,
    Instruction,
    Layout,
    Module,
    Opcode,
    Type,
    TypeKind,
    Value,
    ValueKind,
    Variable,
)
from scalepy.ir.spaces import SHARED

BLANK = (ValueKind.ZERO, ValueKind.NULL, ValueKind.UNDEF, ValueKind.POISON)
_CASTS = (Opcode.ADDRESS_SPACE_CAST, Opcode.PTR_TO_INT, Opcode.INT_TO_PTR)
_DYNAMIC_ALIGNMENT = 16


def members(layout: Layout, type: Type) -> list[tuple[int, Type]]:
    """The offset and type of each field, element or lane."""
    if type.kind is TypeKind.STRUCT:
        return [(layout.offset(type, index), field) for index, field in enumerate(type.fields)]
    return [(index * layout.size(type.element), type.element) for index in range(type.length)]


def address_terms(layout: Layout, address: Value) -> tuple[int, list[tuple[Value, int]]]:
    """What a getelementptr adds, in bytes: a constant, and other indices with their strides."""
    type = Type.array(Instruction(address.reference).indexed_type, 0)
    constant, terms = 0, []
    for index in address.operands[1:]:
        number = index.constant_integer
        if type.kind is TypeKind.STRUCT:
            offset, type = members(layout, type)[number or 0]
            constant += offset
            continue
        type = type.element
        if number is None:
            terms.append((index, layout.size(type)))
        else:
            constant += number * layout.size(type)
    return constant, terms


def _place(layout: Layout, variables: Iterable[Variable]) -> Iterator[tuple[Variable, int, int]]:
    """Each with its start and its end."""
    end = 0
    for variable in variables:
        start = end + -end % (variable.alignment or layout.alignment(variable.value_type))
        end = start + layout.size(variable.value_type)
        yield variable, start, end


class Data:
    """The variables in global and constant memory. Those of zeros come last, and are not stored."""

    def __init__(self, module: Module) -> None:
        self._layout = module.layout
        # Since all calls are inlined, a function's address need only differ from every other's.
        self.functions = {function: 16 * number for number, function in enumerate(module.functions, 1)}
        values = {
            variable: value
            for variable in module.variables
            if variable.type.address_space != SHARED and not variable.name.startswith("llvm.")
            if (value := variable.initializer)
        }
        placed = list(_place(self._layout, sorted(values, key=lambda each: values[each].kind in BLANK)))
        self.offsets = {variable: start for variable, start, _ in placed}
        self.size = max((end for _, _, end in placed), default=0)
        # Where `initial` holds an offset, to which the runtime adds the block's address.
        self.pointers: list[int] = []
        self._bytes = bytearray()
        for variable, start in self.offsets.items():
            self._write(variable, values[variable], start)
        self.initial = bytes(self._bytes)

    def _write(self, owner: Variable, value: Value, offset: int) -> None:
        type = value.type
        if value.kind in BLANK:
            return
        if value.kind in (ValueKind.DATA_ARRAY, ValueKind.DATA_VECTOR):
            contents = value.constant_data
        elif type.kind in (TypeKind.STRUCT, TypeKind.ARRAY, TypeKind.VECTOR):
            for index, (start, _) in enumerate(members(self._layout, type)):
                self._write(owner, value.element(index), offset + start)
            return
        elif value.kind in (ValueKind.INTEGER, ValueKind.FLOAT):
            size = self._layout.size(type)
            contents = value.constant_bits(type.width or 8 * size).to_bytes(size, "little")
        else:
            contents = (self._address(owner, value, offset) % (1 << 64)).to_bytes(8, "little")
        self._bytes += bytes(offset - len(self._bytes)) + contents

    def _address(self, owner: Variable, value: Value, offset: int) -> int:
        opcode = value.expression_opcode
        if isinstance(value, Function):
            return self.functions[value]
        if isinstance(value, Variable) and value in self.offsets:
            self.pointers.append(offset)
            return self.offsets[value]
        if value.kind in BLANK or value.constant_integer is not None:
            return value.constant_integer or 0
        if opcode in _CASTS and self._layout.size(value.type) == 8:
            return self._address(owner, value.operand(0), offset)
        if opcode is Opcode.GET_ELEMENT_PTR:
            constant, terms = address_terms(self._layout, value)
            if not terms:
                return self._address(owner, value.operand(0), offset) + constant
        message = f"the initial value of '{demangle(owner.name)}' cannot be computed for OpenCL devices"
        raise CompileError([Diagnostic("error", message)])


@dataclass(frozen=True)
class SharedMemory:
    offsets: dict[Variable, int]
    static_bytes: int
    dynamic_start: int


def place_shared(module: Module) -> dict[Function, SharedMemory]:
    used: dict[Function, list[Variable]] = defaultdict(list)
    for variable in (each for each in module.variables if each.type.address_space == SHARED):
        for function in {user.function for user in variable.using_instructions()}:
            used[function].append(variable)
    return {kernel: _shared_memory(module.layout, used[kernel]) for kernel in module.kernels}


def _shared_memory(layout: Layout, variables: list[Variable]) -> SharedMemory:
    dynamic = [each for each in variables if each.is_declaration]
    placed = list(_place(layout, (each for each in variables if not each.is_declaration)))
    size = max((end for _, _, end in placed), default=0)
    start = size + -size % max([_DYNAMIC_ALIGNMENT, *(each.alignment for each in dynamic)])
    return SharedMemory(
        {each: offset for each, offset, _ in placed} | dict.fromkeys(dynamic, start), size, start
    )
