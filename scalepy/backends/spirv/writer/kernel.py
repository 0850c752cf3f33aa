"""Writes a function's blocks and instructions.

LLVM has a SPIR-V back end too. But it infers types for pointers, which optimised code does not keep to, takes
only the integers and vectors that SPIR-V has, and ends the process where it fails.
"""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence

from scalepy.analysis.flow import Flow
from scalepy.backends.spirv import primitives
from scalepy.backends.spirv.passes.pack_arguments import word_count
from scalepy.backends.spirv.placement import BLANK, Data, SharedMemory, address_terms, members
from scalepy.formats import fatbin
from scalepy.ir import (
    Block,
    Function,
    Instruction,
    Module,
    Opcode,
    Predicate,
    Type,
    TypeKind,
    Value,
    ValueKind,
    Variable,
)

from . import intrinsics
from .code import Code, Unsupported
from .integers import BINARY_OPCODES, Integer
from .memory import Memory
from .numbers import BuiltIn, Decoration, Extended, Op, Storage
from .reals import Real
from .scalars import (
    AGGREGATES,
    Pointer,
    Scalar,
    bits_of,
    leaves,
    of_bits,
    reinterpreted,
    select,
    storage_of,
    width_of,
)

_ARITHMETIC = {Opcode.FADD: Op.F_ADD, Opcode.FSUB: Op.F_SUB, Opcode.FMUL: Op.F_MUL, Opcode.FDIV: Op.F_DIV}
_SATURATING = {"fptosi.sat": True, "fptoui.sat": False}
_WRAPPING = (Opcode.ADD, Opcode.SUB, Opcode.MUL, Opcode.SHL)
_INDICES = {
    primitives.THREAD_INDEX: BuiltIn.LOCAL_INVOCATION_ID,
    primitives.BLOCK_INDEX: BuiltIn.WORKGROUP_ID,
}
_STACK_ALIGNMENT = 128


def write_kernel(
    code: Code, module: Module, kernel: Function, data: Data, shared: SharedMemory, record: fatbin.Kernel
) -> bytes:
    written: dict[Function, int] = {}

    def write(function: Function, words: int) -> int:
        for callee in (call.callee for call in function.instructions(Opcode.CALL)):
            if isinstance(callee, Function) and not callee.is_declaration and callee not in written:
                written[callee] = write(callee, word_count(0))
        return _Writer(code, module, data, shared, written, words).write(function)

    entry = write(kernel, word_count(max(map(sum, record.parameters), default=0)))
    return code.module(entry)


class _Writer:
    """Of one function. Each takes the shared memory and the words first."""

    def __init__(
        self,
        code: Code,
        module: Module,
        data: Data,
        shared: SharedMemory,
        routines: dict[Function, int],
        words: int,
    ) -> None:
        self._code, self._layout, self._data, self._shared = code, module.layout, data, shared
        self._routines = routines
        self._memory = Memory(code)
        self._words = [Integer(code, 64, (code.parameter(code.integer_type(64)),)) for _ in range(words)]
        self._values: dict[Value, list[Scalar]] = {}
        self._stack: Pointer | None = None
        self._labels: dict[Block, int] = {}
        # The ids that each block gives to a phi, and the places in the body that wait for them.
        self._handed_on: dict[tuple[Block, Instruction], list[int]] = {}
        self._places: list[tuple[Instruction, Block, list[int]]] = []

    def write(self, function: Function) -> int:
        code, flow = self._code, Flow(function)
        for parameter in () if function.is_kernel else function.parameters:
            self._values[parameter] = self._made(parameter.type, code.parameter)
        if function.has_attribute(primitives.RUNS_IN_ROUNDS):
            self._memory.skip_room(self._block_in_group() * self._words[primitives.NUMBERS["room_word"]])
        self._labels = {block: code.new_id() for block in flow.reverse_postorder}
        if any(call.callee.name == primitives.STACK for call in function.instructions(Opcode.CALL)):
            room = code.type(Op.TYPE_ARRAY, code.integer_type(8), code.setting("stack_bytes"))
            self._stack = self._memory.variable(room, _STACK_ALIGNMENT)
        code.do(Op.BRANCH, self._labels[function.entry])
        for block, label in self._labels.items():
            code.do(Op.LABEL, label)
            self._write_block(block, flow)
        for phi, source, places in self._places:
            for place, id in zip(places, self._handed_on[source, phi], strict=True):
                code.body[place] = id
        return code.end_function(self._result_type(function), function.is_kernel)

    def _made(self, type: Type, make_id: Callable[[int], int]) -> list[Scalar]:
        """A value whose ids come, in order, from a function that is given the type of each."""
        return [
            model.with_ids([make_id(model.type) for _ in model.ids])
            for model in map(self._model, self._types(type))
        ]

    def _result_type(self, function: Function) -> int:
        """A structure of all its ids."""
        type = function.value_type.result
        if type.kind is TypeKind.VOID:
            return self._code.type(Op.TYPE_VOID)
        models = map(self._model, self._types(type))
        return self._code.type(Op.TYPE_STRUCT, *(model.type for model in models for _ in model.ids))

    def _write_block(self, block: Block, flow: Flow) -> None:
        *instructions, last = block.instructions
        for instruction in instructions:
            try:
                if instruction.opcode is Opcode.PHI:
                    self._values[instruction] = self._phi(instruction, flow.predecessors[block])
                else:
                    self._values[instruction] = self._result(instruction, instruction.opcode)
            except Unsupported as reason:
                primitives.refuse([instruction], str(reason))
        for phi in (phi for successor in flow.successors[block] for phi in successor.phis):
            value = phi.incoming_from(block)
            self._handed_on[block, phi] = _ids(self._read(value))
        targets = [self._labels[each] for each in flow.successors[block]]
        if last.opcode not in (Opcode.BR, Opcode.RET, Opcode.UNREACHABLE):
            primitives.refuse([last], "a jump is to a computed address")
        elif last.opcode is Opcode.RET and last.operands:
            type, ids = self._result_type(last.function), _ids(self._read(last.operand(0)))
            self._code.do(Op.RETURN_VALUE, self._code.value(Op.COMPOSITE_CONSTRUCT, type, *ids))
        elif len(targets) == 2:
            self._code.do(Op.BRANCH_CONDITIONAL, self._integer(last.operand(0)).id, *targets)
        else:
            self._code.do(Op.BRANCH if targets else Op.RETURN, *targets)

    def _phi(self, phi: Instruction, sources: list[Block]) -> list[Scalar]:
        places: dict[Block, list[int]] = {source: [] for source in sources}
        self._places += [(phi, source, found) for source, found in places.items()]
        operands = [word for source in sources for word in (0, self._labels[source])]

        def make_id(type: int) -> int:
            result = self._code.value(Op.PHI, type, *operands)
            for index, source in enumerate(sources):
                places[source].append(len(self._code.body) - len(operands) + 2 * index)
            return result

        return self._made(phi.type, make_id)

    def _model(self, type: Type) -> Scalar:
        """A zero, which takes no instruction."""
        zero = Integer.constant(self._code, width_of(type), 0)
        if type.kind is TypeKind.POINTER and storage_of(type.address_space) is Storage.WORKGROUP:
            return Pointer(self._code, Storage.WORKGROUP, zero.id)
        return of_bits(type, zero)

    def _types(self, type: Type) -> list[Type]:
        return [leaf for _, leaf in leaves(self._layout, type)]

    def _read(self, value: Value) -> list[Scalar]:
        if (found := self._values.get(value)) is not None:
            return found
        kind, type = value.kind, value.type
        if kind in BLANK:
            return list(map(self._model, self._types(type)))
        if (opcode := value.expression_opcode) is not None:
            return self._result(Instruction(value.reference), opcode)
        if type.kind in AGGREGATES:
            count = len(members(self._layout, type))
            return [scalar for index in range(count) for scalar in self._read(value.element(index))]
        if isinstance(value, Variable | Function):
            return [self._address(value)]
        if kind not in (ValueKind.INTEGER, ValueKind.FLOAT):
            raise Unsupported(f"there is the address of {kind.name.lower().replace('_', ' ')} '{value.name}'")
        return [
            of_bits(type, Integer.constant(self._code, width_of(type), value.constant_bits(width_of(type))))
        ]

    def _address(self, symbol: Variable | Function) -> Pointer:
        code, storage = self._code, storage_of(symbol.type.address_space)
        if isinstance(symbol, Function):
            return Pointer.at(storage, Integer.constant(code, 64, self._data.functions[symbol]))
        if storage is Storage.WORKGROUP:
            return Pointer(code, storage, Integer.constant(code, 64, self._shared.offsets[symbol]).id)
        data = Pointer.at(Storage.CROSS_WORKGROUP, self._words[primitives.NUMBERS["data_word"]])
        return self._memory.cast(data.moved(self._data.offsets[symbol]), storage)

    def _integer(self, value: Value) -> Integer:
        (scalar,) = self._read(value)
        assert isinstance(scalar, Integer)
        return scalar

    def _pointer(self, value: Value) -> Pointer:
        (scalar,) = self._read(value)
        assert isinstance(scalar, Pointer)
        return scalar

    def _result(self, instruction: Instruction, opcode: Opcode) -> list[Scalar]:
        """Also of a constant expression."""
        operands, type = instruction.operands, instruction.type
        match opcode:
            case Opcode.CALL:
                return self._call(instruction)
            case (
                Opcode.ALLOCA | Opcode.LOAD | Opcode.STORE | Opcode.ATOMIC_RMW | Opcode.CMPXCHG | Opcode.FENCE
            ):
                return self._access(instruction, operands)
            case Opcode.GET_ELEMENT_PTR if type.kind is TypeKind.POINTER:
                pointer = self._pointer(operands[0])
                constant, terms = address_terms(self._layout, instruction)
                for index, stride in terms:
                    steps = self._integer(index).resize(64, signed=True)
                    pointer = pointer.moved(steps if stride == 1 else steps * stride)
                return [pointer.moved(constant)]
            case Opcode.FREEZE:
                return self._read(operands[0])
            case Opcode.BITCAST:
                return reinterpreted(self._read(operands[0]), self._types(type))
            case Opcode.EXTRACT_VALUE | Opcode.INSERT_VALUE:
                scalars, part = (
                    list(self._read(operands[0])),
                    self._part(operands[0].type, instruction.fields),
                )
                if opcode is Opcode.EXTRACT_VALUE:
                    return scalars[part]
                scalars[part] = self._read(operands[1])
                return scalars
            case Opcode.EXTRACT_ELEMENT | Opcode.INSERT_ELEMENT:
                return self._pick_lane(opcode, operands)
            case Opcode.SHUFFLE_VECTOR:
                lanes = self._read(operands[0]) + self._read(operands[1])
                return [lanes[max(instruction.shuffled_lane(lane), 0)] for lane in range(type.length)]
        types = self._types(type)
        rows = _lanes(list(map(self._read, operands)), len(types))
        return [self._compute(instruction, opcode, leaf, row) for leaf, row in zip(types, rows, strict=True)]

    def _part(self, type: Type, indices: list[int]) -> slice:
        start = 0
        for index in indices:
            *before, (_, type) = members(self._layout, type)[: index + 1]
            start += sum(len(self._types(member)) for _, member in before)
        return slice(start, start + len(self._types(type)))

    def _pick_lane(self, opcode: Opcode, operands: list[Value]) -> list[Scalar]:
        lanes, index = self._read(operands[0]), self._integer(operands[-1])

        def either(number: int, chosen: Scalar, other: Scalar) -> Scalar:
            if index.known is not None:
                return chosen if index.known == number else other
            return select(index.resize(32).compare(Predicate.EQ, number), chosen, other)

        if opcode is Opcode.INSERT_ELEMENT:
            (new,) = self._read(operands[1])
            return [either(number, new, lane) for number, lane in enumerate(lanes)]
        result = lanes[0]
        for number, lane in enumerate(lanes[1:], 1):
            result = either(number, lane, result)
        return [result]

    def _compute(
        self, instruction: Instruction, opcode: Opcode, type: Type, operands: list[Scalar]
    ) -> Scalar:
        """One lane, of this type."""
        match opcode, operands:
            case _, [Integer() as left, Integer() as right] if opcode in BINARY_OPCODES:
                return self._arithmetic(instruction, opcode, left, right)
            case _, [Real() as first, Real() as second] if opcode in _ARITHMETIC:
                return first.compute(_ARITHMETIC[opcode], second)
            case Opcode.FREM, [Real() as first, Real() as second]:
                return first.call(Extended.FMOD, second)
            case Opcode.FNEG, [Real() as real]:
                return self._negated(real)
            case Opcode.ICMP, [one, other]:
                return bits_of(one).compare(instruction.predicate, bits_of(other))
            case Opcode.FCMP, [Real() as first, Real() as second]:
                return first.compare(instruction.outcomes, second)
            case Opcode.SELECT, [Integer() as condition, one, other]:
                return select(condition, one, other)
            case Opcode.TRUNC | Opcode.ZEXT | Opcode.SEXT | Opcode.PTR_TO_INT | Opcode.PTR_TO_ADDR, [one]:
                return bits_of(one).resize(type.width, opcode is Opcode.SEXT)
            case Opcode.INT_TO_PTR, [Integer() as address]:
                return of_bits(type, address)
            case Opcode.ADDRESS_SPACE_CAST, [Pointer() as pointer]:
                return self._memory.cast(pointer, storage_of(type.address_space))
            case Opcode.FP_EXT | Opcode.FP_TRUNC, [Real() as real] if width_of(type):
                return real.converted(type.kind)
            case Opcode.FP_TO_SI | Opcode.FP_TO_UI, [Real() as real] if type.width <= 64:
                return real.truncated(type.width, opcode is Opcode.FP_TO_SI)
            case Opcode.SI_TO_FP | Opcode.UI_TO_FP, [Integer() as integer] if integer.width <= 64:
                return Real.of_integer(type.kind, integer, opcode is Opcode.SI_TO_FP)
        raise Unsupported(f"the operation {opcode.name.lower()} gives {instruction.type}")

    def _negated(self, real: Real) -> Real:
        """Across a barrier, Intel's driver for CPUs gives all threads one thread's result of a negation.

        So the sign comes from what it cannot know: that the top bit of a block's room is zero.
        """
        one = (self._words[primitives.NUMBERS["room_word"]] >> 63) ^ 1
        return Real.of_bits(real.kind, real.bits() ^ one.resize(real.width) << real.width - 1)

    def _arithmetic(self, instruction: Instruction, opcode: Opcode, left: Integer, right: Integer) -> Integer:
        """Drivers must know what cannot wrap, to see that neighbouring threads use neighbouring addresses."""
        if left.width != 32 or instruction.is_constant or right.known == 0:
            return left.binary(opcode, right)
        is_sum = instruction.is_disjoint_or
        result = left.binary(Opcode.ADD if is_sum else opcode, right)
        if is_sum or (opcode in _WRAPPING and instruction.never_overflows):
            self._code.decorate(result.id, Decoration.NO_SIGNED_WRAP)
        if is_sum or (opcode in _WRAPPING and instruction.never_carries):
            self._code.decorate(result.id, Decoration.NO_UNSIGNED_WRAP)
        return result

    def _access(self, access: Instruction, operands: list[Value]) -> list[Scalar]:
        code, memory = self._code, self._memory
        match access.opcode:
            case Opcode.ALLOCA:
                size = self._layout.size(access.allocated_type) * (operands[0].constant_integer or 1)
                unit = min(access.alignment, 4)
                type = code.type(
                    Op.TYPE_ARRAY, code.integer_type(8 * unit), code.word(max(-(-size // unit), 1))
                )
                return [memory.variable(type, access.alignment)]
            case Opcode.LOAD:
                pointer, parts = self._pointer(operands[0]), self._stored_as(access.type)
                scalars = [memory.load(access, pointer, *part) for part in parts]
                types = self._types(access.type)
                return scalars if len(scalars) == len(types) else reinterpreted(scalars, types)
            case Opcode.STORE:
                pointer, parts = self._pointer(operands[1]), self._stored_as(operands[0].type)
                if len(scalars := self._read(operands[0])) != len(parts):
                    scalars = reinterpreted(scalars, [type for _, type in parts])
                for (offset, _), scalar in zip(parts, scalars, strict=True):
                    memory.store(access, pointer, offset, scalar)
            case Opcode.ATOMIC_RMW:
                return [memory.update(access, self._pointer(operands[0]), *self._read(operands[1]))]
            case Opcode.CMPXCHG:
                (expected,), (desired,) = map(self._read, operands[1:])
                return memory.compare_and_swap(access, self._pointer(operands[0]), expected, desired)
            case Opcode.FENCE:
                memory.fence(access)
        return []

    def _stored_as(self, type: Type) -> list[tuple[int, Type]]:
        """The lanes of a vector have no padding between them."""
        if type.kind is TypeKind.VECTOR and width_of(type.element) != 8 * self._layout.size(type.element):
            return [(0, Type.integer(type.length * type.element.width))]
        return leaves(self._layout, type)

    def _call(self, call: Instruction) -> list[Scalar]:
        callee, arguments = call.callee, call.arguments
        if isinstance(callee, Function) and callee in self._routines:
            return self._call_routine(callee, arguments)
        name = callee.name
        if name.startswith(primitives.PREFIX):
            return self._primitive(name, arguments)
        operation = name.removeprefix("llvm.")
        if operation.startswith(intrinsics.HINTS):
            return [] if call.type.kind is TypeKind.VOID else self._read(Value.null(call.type))
        if operation.startswith("memcpy."):
            target, source = map(self._pointer, arguments[:2])
            self._memory.copy(call, target, source, self._integer(arguments[2]))
            return []
        if operation.startswith("vector.reduce."):
            lanes = [lane for argument in arguments for lane in self._read(argument)]
            return [functools.reduce(intrinsics.REDUCTIONS[operation.split(".")[2]], lanes)]
        while operation and operation not in intrinsics.INTRINSICS and operation not in _SATURATING:
            operation = operation.rpartition(".")[0]
        if not operation or not name.startswith("llvm."):
            raise Unsupported(f"'{name}' is called")
        columns, types = list(map(self._read, arguments)), self._types(call.type)
        if operation in _SATURATING:
            reals = (each for each in columns[0] if isinstance(each, Real))
            return [intrinsics.saturated(each, types[0].width, _SATURATING[operation]) for each in reals]
        rows = [intrinsics.INTRINSICS[operation](*row) for row in _lanes(columns, len(columns[0]))]
        fields = zip(*(row if isinstance(row, tuple) else (row,) for row in rows), strict=True)
        scalars = [scalar for field in fields for scalar in field]
        # Comparisons choose the width of their result.
        return [
            scalar.resize(type.width, signed=True) if isinstance(scalar, Integer) else scalar
            for scalar, type in zip(scalars, types, strict=True)
        ]

    def _call_routine(self, routine: Function, arguments: list[Value]) -> list[Scalar]:
        code, type, fields = self._code, routine.value_type.result, itertools.count()
        own = (scalar for argument in arguments for scalar in self._read(argument))
        ids = [self._memory.buffer, *_ids(self._words[: word_count(0)]), *_ids(own)]
        result = code.value(Op.FUNCTION_CALL, self._result_type(routine), self._routines[routine], *ids)
        if type.kind is TypeKind.VOID:
            return []
        return self._made(type, lambda field: code.value(Op.COMPOSITE_EXTRACT, field, result, next(fields)))

    def _block_in_group(self) -> Integer:
        return Integer(self._code, 64, (self._code.built_in(BuiltIn.LOCAL_INVOCATION_ID, 1),))

    def _primitive(self, name: str, arguments: list[Value]) -> list[Scalar]:
        code = self._code
        number = (arguments[0].constant_integer if arguments else None) or 0
        match name:
            case primitives.WORD:
                return [self._words[number]]
            case primitives.CLOCK:
                return [self._words[primitives.NUMBERS["clock_word"]]]
            case primitives.THREAD_INDEX | primitives.BLOCK_INDEX:
                return [Integer(code, 64, (code.built_in(_INDICES[name], number),))]
            case primitives.BLOCK_IN_GROUP:
                return [self._block_in_group()]
            case primitives.STACK if self._stack:
                return [self._stack]
            case primitives.STACK_BYTES:
                return [Integer(code, 32, (code.setting("stack_bytes"),)).resize(64)]
            case primitives.BARRIER:
                self._memory.barrier()
            case _:
                assert name == primitives.STOP  # `unreachable` follows, which returns
        return []


def _ids(scalars: Iterable[Scalar]) -> list[int]:
    return [id for scalar in scalars for id in scalar.ids]


def _lanes(operands: Sequence[list[Scalar]], count: int) -> list[list[Scalar]]:
    """The operands of each lane. A single scalar serves all."""
    return [[each[lane if len(each) > 1 else 0] for each in operands] for lane in range(count)]
