"""Finds the variable that a pointer is derived from, and computes how far into it the pointer is."""

from scalepy.ir import Builder, Instruction, Module, Opcode, Type, TypeKind, Value, Variable

_WORD = 64
_SOURCES = {
    Opcode.GET_ELEMENT_PTR: slice(1),
    Opcode.ADDRESS_SPACE_CAST: slice(1),
    Opcode.FREEZE: slice(1),
    Opcode.PHI: slice(None),
    Opcode.SELECT: slice(1, None),
}


class Offsets:
    """Of one function, for as long as no pass runs on it."""

    def __init__(self, module: Module) -> None:
        self._layout = module.layout
        self._offsets: dict[Value, Value] = {}
        self._roots: dict[Value, Value | None] = {}

    def root(self, pointer: Value) -> Value | None:
        """What it points into on every path, if that is one thing."""
        chain = []
        while pointer not in self._roots and _SOURCES.get(pointer.expression_opcode or Opcode.RET) == slice(
            1
        ):
            chain.append(pointer)
            pointer = pointer.operand(0)
        if pointer not in self._roots:
            self._roots[pointer] = _only_root(pointer)
        self._roots |= dict.fromkeys(chain, self._roots[pointer])
        return self._roots[pointer]

    def size(self, root: Value | None) -> int:
        """0 unless it is a variable whose size is known."""
        if isinstance(root, Variable) and not root.is_declaration:
            return self._layout.size(root.value_type)
        if isinstance(root, Instruction) and root.opcode is Opcode.ALLOCA:
            return self._layout.size(root.allocated_type) * (root.operand(0).constant_integer or 0)
        return 0

    def offset(self, pointer: Value, user: Instruction) -> Value:
        """From its root, which it must have. Constants are folded."""
        pending, phis = [pointer], []
        while pending:
            value = pending[-1]
            opcode = value.expression_opcode
            sources = value.operands[_SOURCES[opcode]] if opcode in _SOURCES else []
            missing = [source for source in sources if source not in self._offsets]
            if value in self._offsets:
                pending.pop()
            elif isinstance(value, Instruction) and opcode is Opcode.PHI:
                self._offsets[value] = phi = Builder(value).phi(Type.integer(_WORD))
                phis.append((value, phi))
                pending[:0] = missing
            elif missing:
                pending += missing
            else:
                self._offsets[value] = self._compute(
                    Builder(value if isinstance(value, Instruction) else user), value
                )
        for original, phi in phis:
            for source, block in original.incoming:
                phi.add_incoming(self._offsets[source], block)
        return self._offsets[pointer]

    def _compute(self, builder: Builder, pointer: Value) -> Value:
        match pointer.expression_opcode:
            case Opcode.SELECT:
                condition, chosen, otherwise = pointer.operands
                return builder.select(condition, self._offsets[chosen], self._offsets[otherwise])
            case Opcode.ADDRESS_SPACE_CAST | Opcode.FREEZE:
                return self._offsets[pointer.operand(0)]
            case Opcode.GET_ELEMENT_PTR:
                return self._indexed(builder, Instruction(pointer.reference))
        return Value.integer(_WORD, 0)

    def _indexed(self, builder: Builder, pointer: Instruction) -> Value:
        base, *indices = pointer.operands
        total, type = self._offsets[base], Type.array(pointer.indexed_type, 0)
        for index in indices:
            if type.kind is TypeKind.STRUCT:
                field = index.constant_integer or 0
                step, type = Value.integer(_WORD, self._layout.offset(type, field)), type.fields[field]
            else:
                type = type.element
                wide = builder.cast(
                    Opcode.SEXT if index.type.width <= _WORD else Opcode.TRUNC, index, total.type
                )
                step = builder.binary(Opcode.MUL, wide, Value.integer(_WORD, self._layout.size(type)))
            total = builder.binary(Opcode.ADD, total, step)
        return total


def _only_root(pointer: Value) -> Value | None:
    seen, pending = {pointer}, [pointer]
    roots: list[Value] = []
    while pending and len(roots) < 2:
        value = pending.pop()
        if (opcode := value.expression_opcode) not in _SOURCES:
            roots.append(value)
            continue
        fresh = set(value.operands[_SOURCES[opcode]]) - seen
        seen |= fresh
        pending += fresh
    return roots[0] if len(roots) == 1 else None
