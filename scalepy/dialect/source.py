"""Preprocessed text as tokens, with edits that are applied all at once."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property

# `<` and `>` stand alone, since only a parser knows whether two make a shift.
_TOKEN = re.compile(
    r"""^[ \t]*\#.*|(?:u8|[uUL])?R"([^(\s]*)\((?s:.*?)\)\1"|"(?:\\.|[^"\\\n])*\""""
    r"""|\.?\d(?:[eEpP][-+]|'?[\w.])*"""
    r"""|'(?:\\.|[^'\\\n])*'|[\w$\x80-\xff]+|::|->|\S""",
    re.MULTILINE | re.ASCII,
)
_MARKER = re.compile(r'^# (\d+) "((?:\\.|[^"\\])*)"(.*)', re.MULTILINE)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}
_LABELS = ("public", "protected", "private")


class Source:
    """Tokens are named by their index. Line markers are not tokens, and each pragma is one."""

    def __init__(self, text: str) -> None:
        self.text = text
        found = [match for match in _TOKEN.finditer(text) if not _MARKER.match(match[0])]
        self.tokens = [match[0] for match in found] + [""]
        self.offsets = [match.start() for match in found] + [len(text)]
        self._edits: dict[int, str] = {}
        self._prefixes: dict[int, list[str]] = {}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0] + [match.end() for match in re.finditer("\n", self.text)]

    @cached_property
    def _markers(self) -> list[re.Match[str]]:
        return list(_MARKER.finditer(self.text))

    def at(self, line: int, column: int) -> int:
        """The token at a place in this text."""
        return bisect_right(self.offsets, self._line_starts[line - 1] + column - 1) - 1

    def origin(self, index: int) -> tuple[str, int, int, bool]:
        """The file, line and column that clang reports for a token, and whether that is a system header."""
        offset = self.offsets[index]
        marker = self._markers[bisect_right(self._markers, offset, key=re.Match.start) - 1]
        line = int(marker[1]) + self.text.count("\n", marker.end(), offset) - 1
        return marker[2], line, offset - self.text.rfind("\n", 0, offset), "3" in marker[3].split()

    def find(self, token: str) -> Iterator[int]:
        return (index for index, each in enumerate(self.tokens) if each == token)

    def partner(self, index: int) -> int:
        """The bracket that matches this one."""
        bracket = self.tokens[index]
        other, step = (_CLOSERS[bracket], 1) if bracket in _CLOSERS else (_OPENERS[bracket], -1)
        depth = 0
        while 0 <= index < len(self.tokens) - 1:
            depth += (self.tokens[index] == bracket) - (self.tokens[index] == other)
            if depth == 0:
                break
            index += step
        return max(index, 0)

    def outer_level(self, start: int) -> Iterator[int]:
        """The tokens from `start` to the end of its brackets. Of an inner pair, only the opening one."""
        index = start
        while self.tokens[index] and self.tokens[index] not in _OPENERS:
            yield index
            index = (
                min(self.partner(index) + 1, len(self.tokens) - 1)
                if self.tokens[index] in _CLOSERS
                else index + 1
            )

    def enclosing_braces(self, index: int) -> Iterator[int]:
        """Each `{` that is open at a token, the innermost first."""
        while (index := index - 1) >= 0:
            if self.tokens[index] == "}":
                index = self.partner(index)
            elif self.tokens[index] == "{":
                yield index

    def statement_start(self, index: int) -> int:
        while index > 0:
            before = self.tokens[index - 1]
            is_label = before == ":" and self.tokens[index - 2] in _LABELS
            if before in (";", "{", "}") or is_label or before.lstrip().startswith("#"):
                break
            index = self.partner(index - 1) if before in (")", "]") else index - 1
        return index

    def specifiers(self, name: int) -> int:
        """Where the declaration of a name begins, after any `template <...>`, `extern "C"` and `[[...]]`."""
        index, tokens = self.statement_start(name), self.tokens
        while index < name:
            if tokens[index : index + 2] == ["template", "<"]:
                depth = 0
                for inner in self.outer_level(index + 1):
                    index = inner + 1
                    if (depth := depth + (tokens[inner] == "<") - (tokens[inner] == ">")) == 0:
                        break
            elif (
                tokens[index] == "template"
                or tokens[index][0] == '"'
                or tokens[index + 1] in ("template", '"C"', '"C++"')
            ):
                index += 1
            elif tokens[index : index + 2] == ["[", "["]:
                index = self.partner(index) + 1
            else:
                break
        return index

    def replace(self, index: int, text: str) -> None:
        self._edits[index] = text.ljust(len(self.tokens[index]))

    def insert(self, index: int, text: str) -> None:
        """Puts text before a token, unless the same has been put there."""
        if text not in self._prefixes.setdefault(index, []):
            self._prefixes[index].append(text)

    def edited(self) -> str:
        parts, position = [], 0
        for index in sorted({*self._edits, *self._prefixes}):
            parts += [
                self.text[position : self.offsets[index]],
                *(f"{each} " for each in self._prefixes.get(index, [])),
            ]
            parts.append(self._edits.get(index, self.tokens[index]))
            position = self.offsets[index] + len(self.tokens[index])
        return "".join([*parts, self.text[position:]])
