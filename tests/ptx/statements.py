"""Walks the instruction table, and writes statements for each form."""

import math
import random
from typing import NamedTuple

from scalepy.inline_ptx.forms.form import Form
from scalepy.inline_ptx.instructions import GROUPS
from scalepy.inline_ptx.syntax.scalars import SCALARS

# A form with no more combinations of modifiers than this gets them all.
ALL_UP_TO = 700
SAMPLED = 40


class Register(NamedTuple):
    name: str
    type: str
    is_written: bool

    @property
    def declared(self):
        bits = SCALARS[self.type].bits
        return "pred" if self.type == "pred" else f"b{max(bits, 16)}"


class Statement(NamedTuple):
    group: str
    form: Form
    opcode: str
    modifiers: dict
    operands: list
    registers: list

    @property
    def mnemonic(self):
        words = (self.modifiers.get(slot.name) for slot in self.form.slots)
        return ".".join([self.opcode, *filter(None, words)])

    def __str__(self):
        return f"{self.mnemonic} {','.join(self.operands)};"

    @property
    def declarations(self):
        return "".join(f".reg .{register.declared} {register.name};" for register in self.registers)


def combinations(form, generator, capability):
    """All of them, or a sample in which each choice of each slot appears."""
    options = [[""] * slot.optional + list(slot.choices) for slot in form.slots]
    if math.prod(map(len, options)) <= ALL_UP_TO:
        return [each for each in form.combinations() if form.capability(each) <= capability]
    chosen, missing = [], {(slot.name, choice) for slot in form.slots for choice in slot.choices}
    for _ in range(4000):
        modifiers = {
            slot.name: generator.choice(list(slot.choices))
            for slot in form.slots
            if not slot.optional or generator.random() < 0.45
        }
        is_valid = not (form.rule and form.rule(modifiers)) and form.capability(modifiers) <= capability
        if is_valid and (len(chosen) < SAMPLED or missing & set(modifiers.items())):
            chosen.append(modifiers)
            missing -= set(modifiers.items())
    return chosen


def _operand(role, letter, generator, registers, form):
    if role.kind == "address":
        return f"[{role.space}]"
    if role.kind == "const":
        return str(generator.choice(list(role.values or [1])))
    if role.kind != "value":
        return {"label": "target", "targets": "targets"}.get(role.kind)
    is_written = "out" in role.flags
    names = [f"{letter}{index}" for index in range(role.length)] if role.length else [letter]
    registers += [Register(name, role.type.name, is_written) for name in names]
    text = "{" + ",".join(names) + "}" if role.length else letter
    if role.selectors and (generator.random() < 0.7 or form.check):
        text += "." + generator.choice(role.selectors)
    if "negatable" in role.flags and letter != "c" and generator.random() < 0.3:
        text = "-" + text
    if "paired" in role.flags and (generator.random() < 0.5 or form.check):
        registers.append(Register("q", "pred", True))
        text += "|q"
    return text


def all_statements(capability):
    """Forms with operands of a shape of their own, such as textures and calls, have tests of their own."""
    for group in GROUPS:
        for form in group.forms:
            for opcode in [] if form.is_open or form.is_only_lowered else form.opcodes:
                generator = random.Random(opcode + form.syntax)
                for modifiers in combinations(form, generator, capability):
                    registers = []
                    roles = zip(form.roles(modifiers), "dabcefg", strict=False)
                    operands = [_operand(role, letter, generator, registers, form) for role, letter in roles]
                    if None not in operands:
                        yield Statement(group.title, form, opcode, modifiers, operands, registers)
