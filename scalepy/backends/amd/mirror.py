"""The mirror of device code that the host's debugger sees. libs/emulator/tools/debugger.h explains it.

A function of the mirror has an instruction for each line of the original. There it asks the emulator what
happens next, and calls another function, goes to another line or returns.
"""

from collections import defaultdict
from collections.abc import Sequence

from scalepy.ir import (
    Block,
    Builder,
    Function,
    Linkage,
    Machine,
    Module,
    Predicate,
    Type,
    Value,
    Variable,
    debugging,
)

from .passes.probe_lines import Outline

_INDICES = ("threadIdx", "blockIdx", "blockDim", "gridDim")
_ALIGNMENT = 16
_BIND, _NEXT = range(2)
_COMMON = """
!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!9}}
!0 = distinct !DICompileUnit(
  language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug, globals: !{{{listed}}})
!1 = !DIFile(filename: "<built-in>", directory: "")
!2 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!3 = !DICompositeType(tag: DW_TAG_structure_type, name: "index", size: 96, elements: !{{!4, !5, !6}})
!4 = !DIDerivedType(tag: DW_TAG_member, name: "x", baseType: !2, size: 32)
!5 = !DIDerivedType(tag: DW_TAG_member, name: "y", baseType: !2, size: 32, offset: 32)
!6 = !DIDerivedType(tag: DW_TAG_member, name: "z", baseType: !2, size: 32, offset: 64)
!9 = !{{i32 2, !"Debug Info Version", i32 3}}
@scalepy_mirror = protected global [7 x ptr] [ptr null, ptr null, {pointers}, ptr @functions]
@functions = internal global [{count} x ptr] zeroinitializer
"""
_INDEX = """
@{name} = internal global [3 x i32] zeroinitializer, !dbg !1{number}
!1{number} = !DIGlobalVariableExpression(var: !2{number}, expr: !DIExpression())
!2{number} = distinct !DIGlobalVariable(
  name: "{name}", scope: !0, type: !3, isLocal: true, isDefinition: true)
"""


def object_for(device: Module, outlines: Sequence[Outline]) -> bytes:
    """Takes the debug information out of the device's module."""
    text = _COMMON.format(
        listed=", ".join(f"!1{number}" for number in range(len(_INDICES))),
        pointers=", ".join(f"ptr @{name}" for name in _INDICES),
        count=len(outlines),
    )
    module = Module.parse(
        text + "".join(_INDEX.format(name=name, number=number) for number, name in enumerate(_INDICES))
    )
    machine = Machine.of_host()
    module.set_target(machine.triple, machine.layout_text)
    debugging.share_units(device, module)
    copies = {
        variable: _copy_of(module, device, variable)
        for variable in dict.fromkeys(each for outline in outlines for each in outline.globals)
    }
    functions = [_Mirrored(module, outline, copies).function for outline in outlines]
    table = module.variable("functions")
    assert table
    table.initializer = Value.array(Type.pointer(), functions)
    device.strip_debug_info()
    return machine.object(module)


def _copy_of(module: Module, device: Module, variable: Variable) -> Variable:
    type = Type.bytes(device.layout.size(variable.value_type))
    copy = module.add_variable(variable.name, type)
    copy.initializer, copy.linkage, copy.alignment = Value.null(type), Linkage.INTERNAL, _ALIGNMENT
    debugging.describe_alike(copy, variable)
    return copy


class _Mirrored:
    def __init__(self, module: Module, outline: Outline, copies: dict[Variable, Variable]) -> None:
        self._module = module
        self.function: Function = module.add_function(outline.function.name, Type.function(Type.void()))
        self.function.linkage = Linkage.INTERNAL
        for attribute in ("noinline", "optnone"):
            self.function.add_attribute(attribute)
        self.function.add_attribute("frame-pointer", "all")
        self.function.add_attribute("uwtable", 2)
        debugging.describe_alike(self.function, outline.function)

        entry = self.function.append_block()
        self._line = Builder(entry).alloca(Type.integer(32))
        self._bind_variables(entry, outline, copies)
        starts = [self.function.append_block() for _ in outline.lines]
        self._padding, self._dispatch, leaving = (self.function.append_block() for _ in range(3))
        # The prologue, after which a debugger shows the arguments, ends at the first instruction with a line.
        self._builder(entry, outline.lines[0]).jump(starts[0])
        middles: dict[int, dict[int, Block]] = defaultdict(dict)
        for number, place in enumerate(outline.lines):
            middles[place.line][number] = self.function.append_block()
        for number, (start, place) in enumerate(zip(starts, outline.lines, strict=True)):
            self._add_line(start, middles[place.line][number], place, middles[place.line])
        # A debugger stops where a line starts. The dispatch has none, and so is the middle of the padding's.
        first = outline.lines[0]
        builder = self._builder(self._padding, first)
        builder.store(Value.integer(32, 0), self._line)
        builder.jump(self._dispatch)
        builder = self._builder(self._dispatch, first._replace(line=0))
        cases = {**dict(enumerate(starts)), -1: leaving}
        builder.switch(builder.load(Type.integer(32), self._line), cases, self._padding)
        self._builder(leaving, first._replace(line=0)).ret()

    def _builder(self, block: Block, place: debugging.Place) -> Builder:
        builder = Builder(block)
        debugging.go_to(builder, place)
        return builder

    def _call_emulator(self, builder: Builder, slot: int, result: Type, arguments: Sequence[Value]) -> Value:
        table = self._module.variable("scalepy_mirror")
        assert table
        callee = builder.load(
            Type.pointer(), builder.element_pointer(Type.pointer(), table, [Value.integer(32, slot)])
        )
        return builder.call_value(Type.function(result, [each.type for each in arguments]), callee, arguments)

    def _bind_variables(self, entry: Block, outline: Outline, copies: dict[Variable, Variable]) -> None:
        builder = Builder(entry)
        places: list[tuple[Value, int]] = []
        for declaration, size in outline.locals:
            places.append((copy := builder.alloca(Type.bytes(size), _ALIGNMENT), size))
            debugging.declare(self._module, entry, declaration._replace(storage=copy))
        places += [(copies[each], copies[each].value_type.length) for each in outline.globals]
        for number, (place, size) in enumerate(places):
            self._call_emulator(
                builder, _BIND, Type.void(), [Value.integer(32, number), place, Value.integer(32, size)]
            )
        # The answer is always the first line.
        self._call_emulator(builder, _NEXT, Type.pointer(), [self._line])

    def _add_line(
        self, start: Block, asking: Block, place: debugging.Place, same_line: dict[int, Block]
    ) -> None:
        """Another part of the same line is entered past its start, so that a step does not end there."""
        calling, going_on = self.function.append_block(), self.function.append_block()
        builder = self._builder(start, place)
        builder.store(Value.integer(32, 0), self._line)
        builder.jump(asking)
        builder = self._builder(asking, place)
        callee = self._call_emulator(builder, _NEXT, Type.pointer(), [self._line])
        builder.branch(builder.compare(Predicate.NE, callee, Value.null(Type.pointer())), calling, going_on)
        builder = self._builder(going_on, place)
        builder.switch(builder.load(Type.integer(32), self._line), same_line, self._dispatch)
        builder = self._builder(calling, place)
        builder.call_value(Type.function(Type.void()), callee, [])
        builder.jump(asking)
        for block in (start, asking, calling, going_on):
            block.move_before(self._padding)
