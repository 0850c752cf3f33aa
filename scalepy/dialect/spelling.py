"""Repairs that need no help from clang: launch brackets, asm statements, and the list of lambdas."""

import re
from itertools import takewhile

from .source import Source

_ASM = ("asm", "__asm", "__asm__")
# An operand, a percent sign that is escaped already, or one of clang's own escapes. Any other begins a name.
_PERCENT = re.compile(r"%(%|\d|=|\[|[a-zA-Z]\d+\b)|%")
_LAMBDA_TABLE = '"scalepy.lambdas"'


def join_chevrons(source: Source) -> None:
    """`kernel << <grid, block >> >(...)`, as some editors save it, and sizes in braces."""
    tokens = source.tokens
    for start in source.find("<"):
        if tokens[start + 1 : start + 3] != ["<", "<"] or tokens[start - 1] in ("operator", "<"):
            continue
        ends = (
            index for index in source.outer_level(start) if tokens[index : index + 4] == [">", ">", ">", "("]
        )
        end = next(ends, None)
        if end is None:
            continue
        for index in takewhile(end.__gt__, source.outer_level(start)):
            if tokens[index] == "{" and (index == start + 3 or tokens[index - 1] == ","):
                source.insert(index, "dim3")
        for first in (start, end):
            if source.offsets[first + 2] - source.offsets[first] > 2:
                source.replace(first, tokens[first] * 3)
                source.replace(first + 1, "")
                source.replace(first + 2, "")


def mend_asm(source: Source) -> None:
    """`%laneid` with a single percent sign, and operands with no comma between them."""
    tokens = source.tokens
    for keyword in (index for word in _ASM for index in source.find(word)):
        opening = keyword + 1 + (tokens[keyword + 1] != "(")
        parts = list(source.outer_level(opening + 1)) if tokens[opening] == "(" else []
        colon = next((index for index in parts if tokens[index] in (":", "::")), None)
        if colon is None or source.origin(keyword)[3]:
            continue
        for index in parts:
            if index < colon and tokens[index][0] in '"R':
                source.replace(
                    index, _PERCENT.sub(lambda match: match[0] if match[1] else "%%", tokens[index])
                )
            elif index > colon and tokens[index][0] == '"' and tokens[index - 1] == ")":
                source.insert(index, ",")


def list_extended_lambdas(source: Source) -> None:
    """Fills in the table that the `__nv_is_extended_...` traits read. Columns matter, so this comes last."""
    tokens, entries = source.tokens, []
    for closing in source.find("]"):
        end = closing + 1
        while tokens[end : end + 2] == ["__attribute__", "("]:
            end = source.partner(end + 1) + 1
        spaces, opening = tokens[closing:end], source.partner(closing)
        if "device" in spaces:
            file, line, column, _ = source.origin(opening)
            entries.append(f"{'B' if 'host' in spaces else 'D'}(lambda at {file}:{line}:{column})]")
    for index in source.find(_LAMBDA_TABLE):
        source.replace(index, f'"{"".join(entries)}"')
