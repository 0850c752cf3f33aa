"""The record that describes one form of an instruction, and the matching of mnemonics against it.

A form's syntax reads like the PTX manual's: `add|sub{.rounding}{.ftz}.type`. Each dotted word is a slot,
optional when in braces. A keyword of the same name lists the slot's choices; without one, the word
stands for itself. `bf16@90` marks a choice that needs sm_90. As in ptxas, types and layouts must keep
their order and all other modifiers may come in any. `roles` describes the operand list.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ..syntax.scalars import SCALARS
from .operation import Operation
from .roles import Role, parse_roles
from .use import Modifiers, Use

Lower = Callable[[Operation], None]
Rule = Callable[[Modifiers], str | None]

_SLOT = re.compile(r"(\{?)\.([\w:@]+)\}?")
_ORDERED = frozenset({*SCALARS, "row", "col"})
_REPEATABLE = frozenset({"approx", "relu", "sat", "shiftamt", "uni"})  # ptxas lets these appear twice


class Slot(NamedTuple):
    name: str
    choices: dict[str, int]  # each with the compute capability it needs
    optional: bool


class Attempt(NamedTuple):
    """How far a list of modifiers fits a form."""

    modifiers: Modifiers
    extra: list[str]
    missing: list[Slot]

    @property
    def distance(self) -> int:
        # A wrong type says more about which form was meant than a wrong flag does.
        wrong_types = sum(word in _ORDERED for word in self.extra)
        return 2 * len(self.extra) + len(self.missing) + 4 * wrong_types


@dataclass(eq=False)
class Form:
    syntax: str
    operands: str | Callable[[Modifiers], str]
    choices: dict[str, str] = field(default_factory=dict)
    lower: Lower | None = None  # None: it can only be passed on to ptxas
    since: int = 0  # the first compute capability that has it
    until: int | None = None  # the first that no longer has it
    hints: str = ""  # slots that change no result, which lowering may therefore leave unread
    rule: Rule | None = None  # says what is wrong with a combination of modifiers
    check: Callable[[Use], None] | None = None  # raises PtxError at operands that roles cannot judge
    needs: Callable[[Modifiers], int] | None = None  # the capability that a combination needs
    is_open: bool = False  # any further modifiers, and any operands, are left for ptxas to judge
    is_only_lowered: bool = False  # the part of an open form that can be lowered; it says nothing of ptxas

    @property
    def opcodes(self) -> list[str]:
        return self.syntax.partition(".")[0].rstrip("{").split("|")

    @cached_property
    def slots(self) -> list[Slot]:
        slots = []
        for brace, word in _SLOT.findall(self.syntax):
            name = word.partition("@")[0]
            choices = [choice.partition("@") for choice in self.choices.get(name, word).split()]
            slots.append(Slot(name, {choice: int(since or 0) for choice, _, since in choices}, bool(brace)))
        return slots

    def attempt(self, words: list[str]) -> Attempt:
        modifiers: Modifiers = {}
        extra = []
        first_ordered = 0
        for word in words:
            ordered = word in _ORDERED
            for index in range(first_ordered if ordered else 0, len(self.slots)):
                slot = self.slots[index]
                if word in slot.choices and slot.name not in modifiers:
                    modifiers[slot.name] = word
                    first_ordered = index + 1 if ordered else first_ordered
                    break
            else:
                extra += [] if word in _REPEATABLE and word in modifiers.values() else [word]
        missing = [slot for slot in self.slots if not slot.optional and slot.name not in modifiers]
        return Attempt(modifiers, [] if self.is_open and not missing else extra, missing)

    def capability(self, modifiers: Modifiers) -> int:
        needs = (slot.choices[modifiers[slot.name]] for slot in self.slots if slot.name in modifiers)
        return max(self.since, *needs, self.needs(modifiers) if self.needs else 0)

    def roles(self, modifiers: Modifiers) -> tuple[Role, ...]:
        return parse_roles(
            self.operands if isinstance(self.operands, str) else self.operands(modifiers), modifiers
        )

    def combinations(self) -> Iterator[Modifiers]:
        """Every valid choice of modifiers, in a fixed order."""
        options = [[""] * slot.optional + list(slot.choices) for slot in self.slots]
        for words in product(*options):
            modifiers = {slot.name: word for slot, word in zip(self.slots, words, strict=True) if word}
            if not (self.rule and self.rule(modifiers)):
                yield modifiers


class Group:
    """The forms of one family of instructions, under the title that the coverage page gives them."""

    def __init__(self, title: str, is_only_lowered: bool = False) -> None:
        self.title = title
        self._is_only_lowered = is_only_lowered
        self.forms: list[Form] = []

    def add(
        self,
        syntax: str,
        operands: str | Callable[[Modifiers], str] = "",
        choices: dict[str, str] | None = None,
        /,
        *,
        since: int = 0,
        until: int | None = None,
        hints: str = "",
        rule: Rule | None = None,
        check: Callable[[Use], None] | None = None,
        needs: Callable[[Modifiers], int] | None = None,
        **more_choices: str,
    ) -> Callable[[Lower], Lower]:
        """Records a form. Used as a decorator, it also names the function that lowers it."""
        choices = {**(choices or {}), **more_choices}
        form = Form(syntax, operands, choices, None, since, until, hints, rule, check, needs)
        form.is_only_lowered = self._is_only_lowered
        self.forms.append(form)

        def attach(lower: Lower) -> Lower:
            form.lower = lower
            return lower

        return attach

    def add_open(self, syntax: str, since: int, **choices: str) -> None:
        """Records a newer instruction, which can only be passed on to ptxas."""
        self.forms.append(Form(syntax, "", choices, since=since, is_open=True))
