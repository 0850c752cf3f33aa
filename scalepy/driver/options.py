"""Reads a command line as nvcc does."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from scalepy.toolchain.errors import ScalepyError

from .option_table import BY_SPELLING, Option, Takes

_FORWARDING = ("forward-unknown-to-host-compiler", "forward-unknown-to-host-linker", "forward-unknown-opts")
STANDARD_INPUT = "-"
_MOST_OPTIONS_FILES = 256


class Options:
    """The options given, in order, and looked up by their long names."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.given: list[tuple[Option, str]] = []
        self.inputs: list[str] = []
        self.forwarded: list[str] = []
        self.files_read: list[Path] = []
        before, after = (os.environ.get(f"NVCC_{side}_FLAGS", "").split() for side in ("PREPEND", "APPEND"))
        self._read(iter([*before, *arguments, *after]))
        if self.forwarded and not self.has(*_FORWARDING):
            raise ScalepyError(_unknown(self.forwarded[0]))

    def has(self, *names: str) -> bool:
        return any(option.long in names for option, _ in self.given)

    def values(self, name: str) -> list[str]:
        return [value for option, value in self.given if option.long == name]

    def value(self, name: str, default: str = "") -> str:
        """The last one given."""
        return next(reversed(self.values(name)), default)

    def switch(self, name: str, default: bool) -> bool:
        return self.value(name, str(default).lower()) == "true"

    def words(self, name: str) -> list[str]:
        """Another tool's options. nvcc pastes them into a shell line, which splits and unquotes them."""
        return [word for value in self.values(name) for word in split_words(value)]

    def translated(self, tool: str) -> list[str]:
        """The words that the option table's templates give one tool."""
        return [word.format(value) for option, value in self.given for word in getattr(option, tool)]

    def _read(self, arguments: Iterator[str]) -> None:
        for argument in arguments:
            if argument == STANDARD_INPUT or not argument.startswith("-"):
                self.inputs += filter(None, [argument])
                continue
            option, value = _match(argument)
            if option is None:
                self.forwarded.append(argument)
            elif option.refused:
                raise ScalepyError(f"{argument} is not supported: {option.refused}")
            elif option.takes is Takes.NOTHING:
                self.given.append((option, ""))
                self._read(iter(option.implies.split()))
            elif (value := next(arguments, None) if value is None else value) is None:
                raise ScalepyError(f"{argument} needs a value")
            else:
                for item in split_list(value) if option.takes is Takes.LIST else [value]:
                    self._add(option, item)

    def _add(self, option: Option, value: str) -> None:
        if option.choices and value not in option.choices:
            raise ScalepyError(
                f"'{value}' is not a value of --{option.long}: use {', '.join(option.choices)}"
            )
        if option.long in ("optimize", "threads", "maxrregcount") and not (
            value.isdecimal() and len(value) < 10
        ):
            raise ScalepyError(f"--{option.long} takes a number, not '{value}'")
        for word in split_words(value) if option.harmless else ():
            # A word with no dash is the value of the one before.
            if (word.startswith("-") or option.choices) and not word.startswith(option.harmless):
                raise ScalepyError(f"-{option.short} {word} is not supported: {option.ignored}")
        if option.long != "options-file":
            self.given.append((option, value))
            return
        self.files_read.append(Path(value))
        if len(self.files_read) > _MOST_OPTIONS_FILES:
            raise ScalepyError(f"more than {_MOST_OPTIONS_FILES} options files; does {value} name itself?")
        text = Path(value).read_text(encoding="utf-8-sig", errors="surrogateescape")
        if "\0" in text:
            raise ScalepyError(f"the options file {value} is not text")
        self._read(iter(split_words(text)))


def _match(argument: str) -> tuple[Option | None, str | None]:
    """The option that an argument spells, and the value that it holds."""
    if option := BY_SPELLING.get(argument):
        return option, None
    name, _, value = argument.partition("=")
    if (option := BY_SPELLING.get(name)) and option.takes is not Takes.NOTHING:
        return option, value
    # Only one-letter options take their value attached.
    option, value = BY_SPELLING.get(argument[:2]), argument[2:]
    if option and option.takes is not Takes.NOTHING and (not option.choices or value in option.choices):
        return option, value
    return None, None


def _unknown(argument: str) -> str:
    import difflib

    close = difflib.get_close_matches(argument.partition("=")[0], BY_SPELLING, 1, 0.8)
    advice = f"did you mean '{close[0]}'?" if close else "pass options for the host compiler with -Xcompiler"
    return f"unknown option '{argument}'; {advice}"


def split_list(text: str) -> list[str]:
    """Split at commas. A backslash protects one, and so do double quotes, which stay."""
    items, quoted = [""], False
    characters = iter(text)
    for character in characters:
        if character == "\\":
            following = next(characters, "")
            items[-1] += following if following == "," else character + following
        elif character == "," and not quoted:
            items.append("")
        else:
            quoted ^= character == '"'
            items[-1] += character
    return list(filter(None, items))


def split_words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise ScalepyError(f"cannot split {text[:80]!r} into words: {str(error).lower()}") from None
