"""The words of a SPIR-V module that holds one kernel, and the functions that it calls."""

from array import array

from scalepy.backends.spirv.primitives import NUMBERS

from .numbers import BuiltIn, Capability, Decoration, Extended, Op, Storage

_MAGIC, _VERSION = 0x07230203, 0x00010200
_PHYSICAL_64, _OPENCL_MEMORY, _KERNEL, _CONTRACTION_OFF = 2, 2, 6, 31
_DONT_INLINE = 2
# Intel's vectoriser for CPUs miscomputes some kernels, such as those that index by `int(thread * 16)`.
# It leaves alone a kernel that claims to compute with vectors.
_TYPE_HINT, _INT_4 = 30, 4 << 16 | 2
_OPENCL_C, _OPENCL_3 = 3, 300000
_FLOAT_CAPABILITIES = {16: Capability.FLOAT16_BUFFER, 64: Capability.FLOAT64}
# Every module's kernel has this name, since drivers put it into the names of files.
_ENTRY = "entry"


class Unsupported(Exception):
    """Its text completes "code in which ..."."""


def instruction(op: Op, *operands: int) -> list[int]:
    return [len(operands) + 1 << 16 | op, *operands]


def _string(text: str) -> list[int]:
    return list(array("I", text.encode() + bytes(4 - len(text) % 4)))


class Code:
    """Types, constants and results are known by their ids."""

    def __init__(self) -> None:
        self.capabilities = {
            *(Capability.ADDRESSES, Capability.KERNEL, Capability.GENERIC_POINTER),
            *(Capability.INT8, Capability.INT64, Capability.VECTOR16),
        }
        self.specializable: dict[str, int] = {}
        self.body: list[int] = []
        self._next_id = 1
        self._known: dict[tuple[int, ...], int] = {}
        self._decorations: list[int] = []
        self._declarations: list[int] = []
        self._functions: list[int] = []
        self._parameters: list[tuple[int, int]] = []
        self._variables: list[int] = []
        self._inputs: dict[BuiltIn, int] = {}
        self._library = self.new_id()

    def new_id(self) -> int:
        self._next_id += 1
        return self._next_id - 1

    def type(self, op: Op, *operands: int) -> int:
        if (op, *operands) not in self._known:
            self._known[op, *operands] = result = self.new_id()
            self._declarations += instruction(op, result, *operands)
        return self._known[op, *operands]

    def declare(self, op: Op, type: int, *operands: int) -> int:
        """A constant."""
        if (op, type, *operands) not in self._known:
            self._known[op, type, *operands] = result = self.new_id()
            self._declarations += instruction(op, type, result, *operands)
        return self._known[op, type, *operands]

    def integer_type(self, width: int) -> int:
        """One bit is a boolean."""
        if width == 1:
            return self.type(Op.TYPE_BOOL)
        if width == 16:
            self.capabilities.add(Capability.INT16)
        return self.type(Op.TYPE_INT, width, 0)

    def float_type(self, width: int) -> int:
        if width in _FLOAT_CAPABILITIES:
            self.capabilities.add(_FLOAT_CAPABILITIES[width])
        return self.type(Op.TYPE_FLOAT, width)

    def pointer_type(self, storage: Storage, target: int = 0) -> int:
        """To bytes, unless another type is given."""
        return self.type(Op.TYPE_POINTER, storage, target or self.integer_type(8))

    def bits(self, type: int, width: int, bits: int) -> int:
        """The constant of an integer or float type."""
        if width == 1:
            return self.declare(Op.CONSTANT_TRUE if bits else Op.CONSTANT_FALSE, type)
        return self.declare(Op.CONSTANT, type, *([bits & 0xFFFFFFFF, bits >> 32] if width == 64 else [bits]))

    def word(self, number: int) -> int:
        return self.bits(self.integer_type(32), 32, number)

    def setting(self, name: str) -> int:
        """A specialisation constant of 32 bits, by its name in libs/abi/spirv.def."""
        if name not in self.specializable:
            self.specializable[name] = result = self.new_id()
            self._declarations += instruction(Op.SPEC_CONSTANT, self.integer_type(32), result, 1)
            self.decorate(result, Decoration.SPEC_ID, NUMBERS[f"{name}_constant"])
        return self.specializable[name]

    def decorate(self, target: int, decoration: Decoration, *operands: int) -> None:
        self._decorations += instruction(Op.DECORATE, target, decoration, *operands)

    def parameter(self, type: int) -> int:
        self._parameters.append((type, self.new_id()))
        return self._parameters[-1][1]

    def variable(self, type: int, alignment: int) -> int:
        """A thread's own."""
        result = self.new_id()
        pointer = self.pointer_type(Storage.FUNCTION, type)
        self._variables += instruction(Op.VARIABLE, pointer, result, Storage.FUNCTION)
        self.decorate(result, Decoration.ALIGNMENT, alignment)
        return result

    def built_in(self, which: BuiltIn, axis: int) -> int:
        vector = self.type(Op.TYPE_VECTOR, self.integer_type(64), 3)
        if which not in self._inputs:
            pointer = self.pointer_type(Storage.INPUT, vector)
            self._inputs[which] = result = self.new_id()
            self._declarations += instruction(Op.VARIABLE, pointer, result, Storage.INPUT)
            self.decorate(result, Decoration.BUILT_IN, which)
        axes = self.value(Op.LOAD, vector, self._inputs[which])
        return self.value(Op.COMPOSITE_EXTRACT, self.integer_type(64), axes, axis)

    def do(self, op: Op, *operands: int) -> None:
        self.body += instruction(op, *operands)

    def value(self, op: Op, type: int, *operands: int) -> int:
        result = self.new_id()
        self.do(op, type, result, *operands)
        return result

    def extended(self, function: Extended, type: int, *operands: int) -> int:
        return self.value(Op.EXT_INST, type, self._library, function, *operands)

    def end_function(self, result: int, is_kernel: bool) -> int:
        """Makes one of the parameters, variables and body so far."""
        function = self.new_id()
        signature = self.type(Op.TYPE_FUNCTION, result, *(type for type, _ in self._parameters))
        self._functions += instruction(
            Op.FUNCTION, result, function, 0 if is_kernel else _DONT_INLINE, signature
        )
        for parameter in self._parameters:
            self._functions += instruction(Op.FUNCTION_PARAMETER, *parameter)
        self._functions += instruction(Op.LABEL, self.new_id()) + self._variables + self.body
        self._functions += instruction(Op.FUNCTION_END)
        self._parameters, self._variables, self.body = [], [], []
        return function

    def module(self, kernel: int) -> bytes:
        parts = [
            [_MAGIC, _VERSION, 0, self._next_id, 0],
            *(instruction(Op.CAPABILITY, each) for each in sorted(self.capabilities)),
            instruction(Op.EXTENSION, *_string("SPV_KHR_no_integer_wrap_decoration")),
            instruction(Op.EXT_INST_IMPORT, self._library, *_string("OpenCL.std")),
            instruction(Op.MEMORY_MODEL, _PHYSICAL_64, _OPENCL_MEMORY),
            instruction(Op.ENTRY_POINT, _KERNEL, kernel, *_string(_ENTRY), *self._inputs.values()),
            # What may be fused has been.
            instruction(Op.EXECUTION_MODE, kernel, _CONTRACTION_OFF),
            instruction(Op.EXECUTION_MODE, kernel, _TYPE_HINT, _INT_4),
            instruction(Op.SOURCE, _OPENCL_C, _OPENCL_3),
            self._decorations,
            self._declarations,
            self._functions,
        ]
        return b"".join(array("I", part).tobytes() for part in parts)
