"""What a generator is given, and what it returns."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Setting:
    standard: int
    flags: list[str]


@dataclass(frozen=True)
class Program:
    """Its parts share a namespace. `body` prints one line, less the newline."""

    definitions: str
    body: str
    # In a second CUDA source, in a source for the host compiler, and at the head of each source.
    second: str = ""
    plain: str = ""
    shared: str = ""


def filled(pick, text):
    """Replaces each `{{a¦b}}` by one of its choices, and each `$N` by a number below N."""
    text = re.sub(r"\$(\d+)", lambda match: str(pick.randrange(int(match[1]))), text)
    return re.sub(r"\{\{([^{}]*¦[^{}]*)\}\}", lambda match: pick.choice(match[1].split("¦")), text)


def some(pick, forms, count):
    """Forms are set apart by blank lines. Each that is drawn comes as (definitions, statements)."""
    drawn = (filled(pick, form) for form in pick.sample(forms.strip().split("\n\n"), count))
    return [form.rpartition("\n--\n")[::2] for form in drawn]


def listed(text):
    return [each.strip() for each in text.split(";")]
