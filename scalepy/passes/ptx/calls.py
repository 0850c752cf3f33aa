"""Reads `asm` calls and NVVM intrinsics out of a module, as statements for the PTX front end."""

from collections.abc import Iterable
from functools import cache

from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.ir.types import width
from scalepy.inline_ptx.statements.checker import CheckedStatement, check_statement
from scalepy.inline_ptx.statements.template import Statement
from scalepy.inline_ptx.syntax import symbols
from scalepy.inline_ptx.syntax.scalars import ADDRESS_SPACES
from scalepy.ir import Function, InlineAsm, Instruction, Module, Opcode, Type, TypeKind, Value, Variable

from . import nvvm_intrinsics

# Each call, with the statement that it makes.
Calls = dict[Instruction, CheckedStatement]

_BIT_CONSTRAINTS = {1: "b", 8: "c", 16: "h", 32: "r", 64: "l", 128: "q"}
_SPACE_NAMES = {ADDRESS_SPACES[name]: name for name in ("global", "shared", "const")}


class Reader:
    """Checks each distinct statement of a module once."""

    def __init__(self, module: Module, dialect: Dialect) -> None:
        self.module = module
        self.dialect = dialect
        # The module's variables that PTX names, by the name that stands for each in lowered code.
        self.variables: dict[str, Variable] = {}
        self._checked: dict[Statement, CheckedStatement] = {}
        self._templates: dict[InlineAsm, Statement] = {}

    def calls(self, functions: Iterable[Function]) -> Calls:
        """In the order of the text."""
        calls = (call for function in functions for call in function.instructions(Opcode.CALL))
        return {call: statement for call in calls if (statement := self.statement_of(call))}

    def statement_of(self, call: Instruction) -> CheckedStatement | None:
        callee = call.callee
        return self.check(self._statement(call, callee)) if isinstance(callee, InlineAsm) else None

    def check(self, statement: Statement) -> CheckedStatement:
        if statement not in self._checked:
            self._checked[statement] = check_statement(statement, self.dialect, self.find_variable)
        return self._checked[statement]

    @property
    def statements(self) -> Iterable[CheckedStatement]:
        """Those that have been read so far."""
        return self._checked.values()

    def _statement(self, call: Instruction, asm: InlineAsm) -> Statement:
        if asm not in self._templates:
            self._templates[asm] = Statement(asm.text, asm.constraints, *_signature(call.callee_type))
        statement = self._templates[asm]
        if positions := _constant_positions(statement.constraints):
            constants: list[int | None] = [None] * len(statement.arguments)
            for position in positions:
                constants[position] = _constant(call.operand(position))
            return statement._replace(constants=tuple(constants))
        return statement

    def find_variable(self, name: str) -> symbols.Variable | None:
        variable = self.module.variable(name)
        if variable is None or variable.type.address_space not in _SPACE_NAMES:
            return None
        stand_in = f"ptx.outside.{name}"
        self.variables[stand_in] = variable
        # LLVM declares arrays and structures to PTX as bytes.
        type = variable.value_type
        element_bytes = 1 if type.kind in (TypeKind.ARRAY, TypeKind.STRUCT) else self.module.layout.size(type)
        space = _SPACE_NAMES[variable.type.address_space]
        return symbols.Variable(name, space, element_bytes, pointer=f'@"{stand_in}"')


def intrinsic_statement(intrinsic: Function) -> Statement | None:
    results, arguments = _signature(intrinsic.value_type)
    try:
        letters = [_BIT_CONSTRAINTS[width(type)] for type in results + arguments]
    except (KeyError, ValueError):
        return None
    ptx = nvvm_intrinsics.spell(intrinsic.name, len(letters), width(results[0]) if results else 0)
    constraints = ",".join([*(f"={letter}" for letter in letters[: len(results)]), *letters[len(results) :]])
    return Statement(ptx, constraints, results, arguments) if ptx else None


@cache
def _signature(type: Type) -> tuple[tuple[str, ...], tuple[str, ...]]:
    result = type.result
    results = (
        result.fields if result.kind is TypeKind.STRUCT else [] if result.kind is TypeKind.VOID else [result]
    )
    return tuple(map(str, results)), tuple(map(str, type.parameters))


@cache
def _constant_positions(constraints: str) -> list[int]:
    # An output in memory takes an argument too.
    inputs = [code for code in constraints.split(",") if code[:1] not in ("=", "~", "") or "*" in code]
    return [position for position, code in enumerate(inputs) if code in ("n", "i")]


def _constant(value: Value) -> int | None:
    number = value.constant_integer
    return number & 1 if number is not None and value.type.width == 1 else number
