"""Writes a checked module as IR.

A `.func` takes a pointer to each of its results and parameters. So all calls look alike, even indirect ones,
and the optimiser turns the memory back into values.
"""

from ..forms.operands import register_of
from ..forms.operation import Operation
from ..forms.use import Use
from ..ir.builder import Builder, LoweringTarget, Unit, Value
from ..lowering.emitter import Emitter
from ..syntax.scalars import ADDRESS_SPACES, pointer_type
from ..syntax.symbols import Callee, Register, Symbol, Variable
from ..syntax.tree import Group, Name, Number, Operand
from .checker import Body, CheckedModule, Global
from .services import SERVICES

_HEADER = """target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
"""
# The attribute of a declaration that only another PTX module can define, since C passes arguments otherwise.
EXTERNAL = "ptx-external"
# An access at zero must fault, and not be dropped.
_ATTRIBUTES = "null_pointer_is_valid"


def emit_module(module: CheckedModule, target: LoweringTarget, is_alone: bool = True) -> str:
    """Faults are added to the module's. A module that is linked with others keeps its own names to itself."""
    unit = Unit(target)
    for name, function in module.declared.items():
        count = len(function.results) + len(function.parameters)
        is_external = name not in module.bodies and name not in SERVICES
        unit.declarations[name] = (
            f'declare void @"{name}"({", ".join(["ptr"] * count)}) "{EXTERNAL}"' if is_external else ""
        )
        if name in SERVICES and name not in module.bodies:
            del unit.declarations[name]
    unit.definitions += [_variable(each, is_alone) for each in module.variables.values()]
    for body in module.bodies.values():
        emitter = _FunctionEmitter(Builder(unit), body, module)
        emitter.define()
        module.faults += emitter.faults
    return _HEADER + unit.text()


def _variable(entry: Global, is_alone: bool) -> str:
    variable, attributes = entry.variable, entry.attributes
    head, space = f"{variable.pointer} =", f"addrspace({ADDRESS_SPACES[variable.space]})"
    tail = f", align {variable.alignment}"
    if "managed" in attributes:
        tail += ', section "scalepy.managed"'
    if "extern" in attributes:
        return f"{head} external {space} global [{variable.size} x i8]{tail}"
    if variable.space == "shared":
        return f"{head} internal {space} global [{variable.size} x i8] undef{tail}"
    contents, fields, start = variable.contents or b"", [], 0
    for offset, address in [*entry.addresses.items(), (len(contents), None)]:
        escaped = "".join(f"\\{byte:02X}" for byte in contents[start:offset])
        fields.append((f"[{offset - start} x i8]", f'c"{escaped}"'))
        fields += [_address(address)] if address else []
        start = offset + 8
    fields.append((f"[{variable.size - len(contents)} x i8]", "zeroinitializer"))
    types, values = ", ".join(type for type, _ in fields), ", ".join(map(" ".join, fields))
    is_named = "visible" in attributes or (is_alone and "$" not in variable.name)
    linkage = "weak" if {"weak", "common"} & set(attributes) else "" if is_named else "internal"
    written = "" if linkage == "internal" else "externally_initialized"
    return f"{head} {linkage} {space} {written} global <{{{types}}}> <{{{values}}}>{tail}"


def _address(name: Name) -> tuple[str, str]:
    assert isinstance(name.symbol, Variable) and name.symbol.pointer
    type, pointer = pointer_type(name.symbol.space), name.symbol.pointer
    if name.prefix and type != "ptr":
        type, pointer = "ptr", f"addrspacecast ({type} {pointer} to ptr)"
    if isinstance(name.offset, Number):
        pointer = f"getelementptr (i8, {type} {pointer}, i64 {int(name.offset.value)})"
    return type, pointer


class _FunctionEmitter(Emitter):
    def __init__(self, ir: Builder, body: Body, module: CheckedModule) -> None:
        super().__init__(ir, body.steps)
        self._body = body
        self._module = module

    def define(self) -> None:
        function = self._body.function
        for symbol in self._body.parameters:
            self._receive(symbol)
        self.run()
        self.ir.finish()
        if function.is_kernel:
            bounds = ",".join(map(str, function.most_threads))
            limit = f'"nvvm.maxntid"="{bounds}"' if bounds else ""
            self.ir.define("ptx_kernel", "void", function.name, f"{_ATTRIBUTES} {limit}")
        else:
            linkage = "weak_odr" if "weak" in function.linkage else "" if function.linkage else "internal"
            self.ir.define(linkage, "void", function.name, _ATTRIBUTES)

    def _receive(self, symbol: Symbol) -> None:
        ir = self.ir
        if not self._body.function.is_kernel:
            self.storage[symbol] = ir.parameter("ptr")
            return
        assert isinstance(symbol, Variable)
        if symbol.size != symbol.alignment or symbol.size > 8:
            self.storage[symbol] = ir.parameter(
                "ptr", f"byval([{symbol.size} x i8]) align {symbol.alignment}"
            )
        else:
            ir.store(ir.parameter(f"i{8 * symbol.size}"), self.variable_pointer(symbol))

    def leave(self, step: Use) -> None:
        if step.opcode == "exit" and not self._body.function.is_kernel:
            self.ir.assembly("exit;")
        self.ir.return_early()

    def call(self, op: Operation) -> None:
        position = isinstance(op.operands[0], Group)
        target = op.operands[position]
        assert isinstance(target, Name)
        results, arguments = (
            next((group.items for group in groups if isinstance(group, Group)), [])
            for groups in (op.operands[:position], op.operands[position:])
        )
        pointers = [self._pass(op, operand) for operand in results + arguments]
        if target.name in SERVICES and target.name not in self._module.bodies:
            self._call_service(op, target.name, pointers)
        elif isinstance(target.symbol, Callee):
            self.ir.call_pointer(self.variable_pointer(target.symbol), *pointers)
        else:
            self.ir.call_pointer(self.read_name(target).reinterpret("ptr"), *pointers)
        for operand, pointer in zip(results, pointers, strict=False):
            if register := register_of(operand):
                self.write_register(register, self.ir.load(f"i{register.type.bits}", pointer))

    def _pass(self, op: Operation, operand: Operand) -> Value:
        if (
            isinstance(operand, Name)
            and isinstance(operand.symbol, Variable)
            and operand.symbol.space == "param"
        ):
            return self.variable_pointer(operand.symbol)
        if isinstance(operand, Number):
            value = self.read_constant(operand, 32 if operand.kind == "single" else 64)
        elif isinstance(operand, Name) and isinstance(operand.symbol, Register | Variable):
            value = self.read_name(operand)
        else:
            raise op.unsupported("this kind of argument")
        copy = self.ir.alloca("i128")
        self.ir.store(value, copy)
        return copy

    def _call_service(self, op: Operation, name: str, pointers: list[Value]) -> None:
        returns, types = SERVICES[name]
        has_result = returns != "void"
        if len(pointers) != has_result + len(types):
            raise op.unsupported(f"this declaration of '{name}'")
        result = self.ir.call(name, returns, *map(self.ir.load, types, pointers[has_result:]))
        if has_result:
            self.ir.store(result, pointers[0])
