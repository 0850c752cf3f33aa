"""Lowers the checked steps of one body: its registers, variables, labels and guards.

What each instruction does is its record's business; see `forms.operation`.
"""

from ..forms.operation import Operation
from ..forms.steps import Checked, Step
from ..forms.use import Use
from ..ir.builder import Builder, Value
from ..syntax.constants import bits_of
from ..syntax.faults import Fault, PtxError
from ..syntax.scalars import ADDRESS_SPACES, SCALARS, pointer_type
from ..syntax.symbols import Label, Register, Special, Symbol, Variable
from ..syntax.tree import Address, Constant, Name, Number

CARRY = Register("carry flag", SCALARS["pred"])


class Emitter:
    """A subclass says how control leaves the body, in `leave`."""

    def __init__(self, ir: Builder, steps: list[Step]) -> None:
        self.ir = ir
        self.steps = steps
        self.faults: list[Fault] = []
        self.storage: dict[Symbol, Value] = {}  # generic pointers to registers and .local variables
        self.late_constants: dict[str, Value] = {}
        self._zeroed: set[Register] = set()
        self._blocks: dict[Label, str] = {}
        # Most statements are straight lines, whose registers need no memory.
        self._straight = all(
            isinstance(step, Checked) and not step.guard and step.opcode not in _JUMPS for step in steps
        )
        self._values: dict[Symbol, Value] = {}

    def run(self) -> None:
        for step in self.steps:
            if isinstance(step, Label):
                self.ir.fall_into(self.block(step))
            elif step.guard:
                with self.ir.only_if(self.read_name(step.guard)):
                    self.lower(step)
            else:
                self.lower(step)

    def lower(self, step: Checked) -> None:
        op, match = Operation(self, step), step.match
        assert match.form.lower is not None, "the checker refuses forms that cannot be lowered"
        try:
            match.form.lower(op)
            for slot in sorted(match.to_consume - op.consumed):
                raise op.unsupported(f"the modifier '.{step.modifiers[slot]}' of '{step.mnemonic}'")
        except PtxError as error:
            self.faults.append(error.fault)

    def leave(self, step: Use) -> None:
        """Lowers `ret` or `exit`."""
        raise NotImplementedError

    def call(self, op: Operation) -> None:
        raise op.unsupported("'call' in an asm statement", "call the function from C++")

    def allocate(self, size: Value, alignment: int) -> Value:
        """Lowers `alloca`, to a generic pointer."""
        return self.ir.allocate(size, alignment)

    def block(self, label: Label) -> str:
        if label not in self._blocks:
            self._blocks[label] = self.ir.new_block()
        return self._blocks[label]

    def read_carry(self) -> Value:
        return self.read_register(CARRY)

    def write_carry(self, value: Value) -> None:
        self.write_register(CARRY, value)

    def read_register(self, register: Register) -> Value:
        """Its bits, in whichever IR type of its width they were last written."""
        integer = f"i{register.type.bits}"
        if self._straight and register not in self.storage:
            return self._values.get(register) or self.ir.constant(integer, 0)
        # A register may be read before it is written, which must not poison what is computed from it. LLVM
        # takes quadratic time over a chain of freezes, so only what others keep for us gets one.
        value = self.ir.load(integer, self._slot(register))
        return value if register in self._zeroed else value.freeze()

    def write_register(self, register: Register, value: Value) -> None:
        """A narrower value is extended, by its own signedness."""
        bits = register.type.bits
        if self._straight and register not in self.storage:
            self._values[register] = value if value.bits == bits else value.reinterpret(f"i{bits}")
        else:
            self.ir.store(value.reinterpret(f"i{bits}"), self._slot(register))

    def _slot(self, register: Register) -> Value:
        if register not in self.storage:
            self.storage[register] = self.ir.variable(f"i{register.type.bits}")
            self._zeroed.add(register)
        return self.storage[register]

    def read_name(self, name: Name) -> Value:
        """A register, a special register, or a variable's address in its own space."""
        symbol = name.symbol
        if isinstance(symbol, Register):
            value = self.read_register(symbol)
        elif isinstance(symbol, Special):
            source, type = symbol.source, symbol.type.ir
            value = (
                self.ir.routine(source, type)
                if isinstance(source, str)
                else self.ir.constant(type, source or 0)
            )
        else:
            assert isinstance(symbol, Variable)
            value = self.variable_pointer(symbol).as_integer()
        if name.offset is not None:
            value = value.as_integer() + self.read_constant(name.offset, value.bits)
        return ~value if name.prefix == "!" else value

    def read_constant(self, constant: Constant, bits: int) -> Value:
        if isinstance(constant, Number):
            encoded = bool(constant.value) if bits == 1 else bits_of(constant, bits)
            return self.ir.constant(f"i{bits}", encoded)
        if constant.arguments:
            left, right = (self.read_constant(argument, 64) for argument in constant.arguments)
            value = left.binary(constant.operator, right)
        else:
            value = self.late_constants[constant.operator]
        return value.compare("ne", 0) if bits == 1 else value.resize(bits)

    def variable_pointer(self, variable: Variable) -> Value:
        """A pointer to the variable, in the address space of its state space."""
        type = pointer_type(variable.space)
        if variable.pointer is None and variable.space in ("local", "param"):
            if variable not in self.storage:
                self.storage[variable] = self.ir.alloca(f"[{variable.size} x i8]", variable.alignment)
            return self.storage[variable].cast("addrspacecast", type)
        if variable.pointer is None:
            variable.pointer = self._define_variable(variable)
        return Value(self.ir, type, variable.pointer)

    def _define_variable(self, variable: Variable) -> str:
        definitions = self.ir.unit.definitions
        name = f'@"ptx.{variable.name}.{len(definitions)}"'
        given = variable.contents or b""
        rest = f"[{variable.size - len(given)} x i8]"
        if variable.size == 0:
            linkage, value = "external", rest
        elif variable.space == "shared":
            linkage, value = "internal", f"{rest} undef"
        else:
            escaped = "".join(f"\\{byte:02X}" for byte in given)
            head = f"[{len(given)} x i8]"
            linkage, value = (
                "internal",
                f'<{{{head}, {rest}}}> <{{{head} c"{escaped}", {rest} zeroinitializer}}>',
            )
        space = ADDRESS_SPACES[variable.space]
        definitions.append(
            f"{name} = {linkage} addrspace({space}) global {value}, align {variable.alignment}"
        )
        return name

    def address(self, address: Address, space: str) -> Value:
        """The pointer that an address operand stands for."""
        type, base = pointer_type(space), address.base
        if base is None:
            pointer = self.ir.constant("i32", 0).cast("inttoptr", type)
        elif isinstance(base.symbol, Variable):
            pointer = self.variable_pointer(base.symbol).cast("addrspacecast", type)
            if (index := address.index) is not None:
                count = self.read_name(index) if isinstance(index, Name) else self.read_constant(index, 64)
                pointer = pointer.offset(
                    count.as_integer().as_signed().resize(64) * base.symbol.element_bytes
                )
        else:
            number = self.read_name(base).as_integer()
            if number.bits == 32 and space == "const":
                number = self.ir.routine("whole_constant_address", "i64", number.as_signed(False).resize(64))
            if number.bits < 64 and space in ("const", "param"):
                family = self.ir.unit.target.family
                message = f"a {number.bits}-bit address of .{space} memory is not supported on {family}"
                raise PtxError(message, base.at, "keep the address in a 64-bit register")
            pointer = number.cast("inttoptr", type)
        return pointer if address.offset is None else pointer.offset(self.read_constant(address.offset, 64))


_JUMPS = frozenset({"bra", "brx", "ret", "exit"})
