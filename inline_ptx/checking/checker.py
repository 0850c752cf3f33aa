"""Resolves the names of a parsed body and holds each instruction to its record."""

from itertools import islice
from typing import NamedTuple

from ..forms.operands import check_operand, register_of
from ..forms.steps import Checked, Match, Step
from ..ir.builder import LoweringTarget
from ..syntax import limits
from ..syntax.faults import Fault, PtxError, did_you_mean
from ..syntax.symbols import BranchTargets, Label, Scope, Special, Symbol, VectorRegister
from ..syntax.tree import (
    Address,
    Close,
    Declaration,
    Group,
    Instruction,
    Item,
    LabelDefinition,
    Name,
    Open,
    Operand,
    Pair,
    TargetList,
    Vector,
)
from .declarations import declare
from .matching import find_matches
from .special_registers import SPECIAL_REGISTERS

_COMPONENTS = {letter: index % 4 for index, letter in enumerate("xyzwrgba")}


class Dialect(NamedTuple):
    """What the code is checked for."""

    name: str  # for messages: sm_90, gfx1100
    capability: int  # 86 for sm_86
    # If there is one, all that can be lowered passes, however new or old. If not, the code goes to ptxas.
    lowering: LoweringTarget | None = None


class Checker:
    """Checks the items of one function, which may arrive in several pieces. Call `finish` after the last."""

    def __init__(self, dialect: Dialect, scope: Scope | None = None) -> None:
        self.dialect = dialect
        self.scope = self._outermost = scope or Scope()
        self.faults: list[Fault] = []  # each piece may bring a list of its own
        self.used: list[Symbol] = []  # likewise: every symbol that an operand named
        self.has_free_names = False  # a fault that more context might have avoided
        self._jumps: list[tuple[Name, type[Symbol], Scope, list[Fault]]] = []
        self._target_lists: list[tuple[BranchTargets, list[Name]]] = []

    def check(self, items: list[Item]) -> list[Step]:
        steps = []
        for item in items:
            try:
                step = self.instruction(item) if isinstance(item, Instruction) else self.structure(item)
            except PtxError as error:
                self.faults.append(error.fault)
                if len(self.faults) >= limits.FAULTS or isinstance(item, Open):
                    break
                continue
            if step is not None:
                steps.append(step)
        return steps

    def finish(self) -> None:
        """Binds the jumps, which may lead forward."""
        for name, wanted, scope, faults in self._jumps:
            name.symbol = scope.find(name.name)
            if not isinstance(name.symbol, wanted) and len(faults) < limits.FAULTS:
                self.has_free_names = True
                kind = "label" if wanted is Label else "list of branch targets"
                faults.append(Fault(f"undeclared {kind} '{name.name}'", name.at, _similar(name.name, scope)))
        for targets, names in self._target_lists:
            targets.labels = [name.symbol for name in names if isinstance(name.symbol, Label)]

    def structure(self, item: Item) -> Step | None:
        """Handles all but instructions. A checker of whole modules adds its own items here."""
        if isinstance(item, Open):
            if self.scope.depth >= limits.SCOPE_DEPTH:
                raise PtxError(f"braces are nested deeper than the limit of {limits.SCOPE_DEPTH}", item.at)
            self.scope = Scope(self.scope)
        elif isinstance(item, Close):
            if self.scope is self._outermost or self.scope.parent is None:
                self.has_free_names = True
                raise PtxError("this '}' closes no scope", item.at)
            self.scope = self.scope.parent
        elif isinstance(item, Declaration):
            declare(item, self.scope)
        elif isinstance(item, LabelDefinition):
            label = Label(item.name)
            self.define(label, item.at)
            return label
        elif isinstance(item, TargetList):
            targets = BranchTargets(item.name)
            self.define(targets, item.at)
            self._target_lists.append((targets, item.labels))
            self._jumps += [(name, Label, self.scope, self.faults) for name in item.labels]
        return None

    def define(self, symbol: Symbol, at: int) -> None:
        if self.scope.find_here(symbol.name):
            raise PtxError(f"'{symbol.name}' is already declared", at, "put the statement in braces")
        self.scope.symbols[symbol.name] = symbol

    def instruction(self, instruction: Instruction) -> Checked:
        matches = find_matches(instruction.mnemonic, instruction.at)
        # Of a form that is both open and lowered, each kind of target has its own record.
        if any(each.form.is_only_lowered for each in matches):
            matches = tuple(
                each for each in matches if each.form.is_only_lowered == bool(self.dialect.lowering)
            )
        count = len(instruction.operands)
        fitting = [each for each in matches if each.required <= count <= len(each.roles) or each.form.is_open]
        if not fitting:
            raise _wrong_count(instruction, matches)
        if instruction.guard:
            guard = register_of(self.resolve(instruction.guard))
            if guard is None or guard.type.kind != "predicate":
                raise PtxError(f"'{instruction.guard.name}' is not a .pred register", instruction.guard.at)
        errors = []
        for match in fitting:
            try:
                return self._apply(instruction, match)
            except PtxError as error:
                errors.append(error)
        raise max(errors, key=lambda error: error.fault.offset)

    def _apply(self, instruction: Instruction, match: Match) -> Checked:
        if match.form.is_open:
            self._check_availability(instruction, match)
            operands = [self.resolve(operand) for operand in instruction.operands]
            return _checked(instruction, match, operands)
        operands = []
        for operand, role in zip(instruction.operands, match.roles, strict=False):
            if role.kind in ("label", "targets"):
                if not isinstance(operand, Name) or operand.suffix or operand.prefix or operand.offset:
                    raise PtxError("expected a label", operand.at)
                wanted = Label if role.kind == "label" else BranchTargets
                self._jumps.append((operand, wanted, self.scope, self.faults))
            else:
                operand = self.resolve(operand)
                check_operand(operand, role)
            operands.append(operand)
        checked = _checked(instruction, match, operands)
        if match.form.check:
            match.form.check(checked)
        self._check_availability(instruction, match)
        return checked

    def _check_availability(self, instruction: Instruction, match: Match) -> None:
        lowered = match.form.lower is not None
        self._require(instruction.mnemonic, instruction.at, match.capability, lowered)
        until = match.form.until
        if until is not None and self.dialect.capability >= until and not self.dialect.lowering:
            message = f"'{instruction.mnemonic}' was removed in sm_{until}"
            raise PtxError(message, instruction.at, f"use '{match.opcode}.sync'")

    def _require(self, what: str, at: int, capability: int, lowered: bool) -> None:
        dialect = self.dialect
        if dialect.lowering and not lowered:
            guard = f"guard it with '#if __CUDA_ARCH__ >= {capability}0'"
            suggestion = guard if capability > dialect.capability else None
            message = f"'{what}' is not supported on {dialect.lowering.family} ({dialect.name})"
            raise PtxError(message, at, suggestion)
        if not dialect.lowering and capability > dialect.capability:
            message = f"'{what}' needs sm_{capability} or later, but the target is {dialect.name}"
            raise PtxError(message, at, f"guard it with '#if __CUDA_ARCH__ >= {capability}0'")

    def resolve(self, operand: Operand) -> Operand:
        """`operand` with its symbols filled in, and each vector register spelled as its elements."""
        if isinstance(operand, Name):
            return self._resolve_name(operand)
        if isinstance(operand, Vector | Group):
            return type(operand)(operand.at, [self.resolve(item) for item in operand.items])
        if isinstance(operand, Pair):
            return Pair(operand.at, self.resolve(operand.first), self.resolve(operand.second))
        if isinstance(operand, Address):
            base = self._resolve_single(operand.base) if operand.base else None
            index = self._resolve_single(operand.index) if isinstance(operand.index, Name) else operand.index
            return Address(operand.at, base, operand.offset, index, tuple(map(self.resolve, operand.rest)))
        return operand

    def _resolve_single(self, name: Name) -> Name:
        resolved = self._resolve_name(name)
        if isinstance(resolved, Vector):
            raise PtxError(f"'{name.name}' is a vector", name.at)
        return resolved

    def _resolve_name(self, name: Name) -> Name | Vector:
        symbol = self.scope.find(name.name)
        elements: list[Symbol]
        if isinstance(symbol, VectorRegister):
            elements = [*symbol.elements]
        elif symbol is not None:
            name.symbol = symbol
            self.used.append(symbol)
            return name
        elif name.name in SPECIAL_REGISTERS:
            elements = [*SPECIAL_REGISTERS[name.name]]
        else:
            self.has_free_names = True
            raise PtxError(f"undeclared name '{name.name}'", name.at, _similar(name.name, self.scope))
        if isinstance(elements[0], Special):
            self._require(name.name, name.at, elements[0].since, elements[0].source is not None)
        self.used += elements
        if len(elements) > 1 and not name.suffix and not name.prefix and name.offset is None:
            return Vector(name.at, [Name(name.at, name.name, symbol=element) for element in elements])
        index = _COMPONENTS.get(name.suffix, 4) if len(elements) > 1 else 4 * bool(name.suffix)
        if index >= len(elements):
            raise PtxError(f"'{name.name}' has no component '.{name.suffix}'", name.at)
        return Name(name.at, name.name, "", name.prefix, name.offset, elements[index])


def _checked(instruction: Instruction, match: Match, operands: list[Operand]) -> Checked:
    at, mnemonic, guard = instruction.at, instruction.mnemonic, instruction.guard
    return Checked(at, mnemonic, match.opcode, match.modifiers, match.roles, operands, match, guard)


def _similar(name: str, scope: Scope) -> str | None:
    declared = [each for each in islice(scope.visible_names(), 200) if not each[1:].isdigit()]
    return did_you_mean(name, [*declared, *SPECIAL_REGISTERS])


def _wrong_count(instruction: Instruction, matches: tuple[Match, ...]) -> PtxError:
    counts = sorted({count for each in matches for count in range(each.required, len(each.roles) + 1)})
    wanted = " or ".join(map(str, counts)) + (" operand" if counts == [1] else " operands")
    found = instruction.operands
    at = found[counts[-1]].at if len(found) > counts[-1] else instruction.at
    return PtxError(f"'{instruction.mnemonic}' takes {wanted}, not {len(found)}", at)
