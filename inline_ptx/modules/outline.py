"""Divides a module into parts that can be compiled and loaded apart, without parsing its bodies.

Kernels that use the same variable stay together, as do all that deal in pointers to functions. Each part has
its own copy of the functions that it calls.
"""

import re
from dataclasses import dataclass, field

from ..syntax.lexer import is_name, tokenize

_ASIDE = rb'//[^\n]*+|/\*.*?\*/|"(?:[^"\\\n]|\\.)*+"|/'
_DEEPEST = 16


def _braces(depth: int) -> bytes:
    inner = b"|" + _braces(depth - 1) if depth else b""
    return rb'\{(?:[^{}/"]++|' + _ASIDE + inner + rb")*+\}"


_BLANK = re.compile(rb"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_LINE = re.compile(rb'\.(?:version|target|address_size|file)\b(?:[^\n{;/"]|"[^"\n]*+")*+(?=\n|//)')
_ITEM = re.compile(
    rb'(?P<head>(?:[^{};/"]++|' + _ASIDE + rb")++)(?:;|" + _braces(_DEEPEST) + rb"(?:\s*+;)?)", re.DOTALL
)
_CALL = re.compile(rb"\bcall(?:\.uni)?\s*+(?:\([^)]*+\)\s*+,)?\s*+([\w$%]++)")
_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or byte in b"_$%" else ord(" ") for byte in range(256))
_INDIRECT_CALLS = (b".callprototype", b".calltargets")
# Stands for what those that take or call a function's address have in common.
_POINTERS = b"*"
# How compilers name their own constants: strings, initial values and libdevice's tables. Nothing writes them.
_CONSTANTS = ("$str", "_$_str", "__unnamed_", "__const_$_", "__cudart_", "__PRETTY_FUNCTION___$_")

Span = tuple[int, int]


@dataclass
class Part:
    spans: list[Span] = field(default_factory=list)
    # The kind and name of what a program may look up: a kernel, a variable or a managed one.
    symbols: list[tuple[str, str]] = field(default_factory=list)


@dataclass
class _Symbol:
    # As in a part, or empty for what each part may have a copy of.
    kind: str
    is_function: bool
    spans: list[Span] = field(default_factory=list)
    uses: set[bytes] = field(default_factory=set)


class _Unusual(Exception):
    """The text is of a form that only the parser can judge."""


def divide(text: bytes) -> list[Part]:
    """Empty if the module is better taken whole."""
    try:
        common, symbols = _read(text)
    except _Unusual:
        return []
    _find_uses(text, symbols)
    parts = []
    for members in _groups(symbols):
        spans = [span for name in members if name != _POINTERS for span in symbols[name].spans]
        named = [(symbols[name].kind, name.decode()) for name in sorted(members - {_POINTERS})]
        parts.append(Part(sorted(common + spans), [(kind, name) for kind, name in named if kind]))
    return parts if len(parts) > 1 else []


def text_of(spans: list[Span], text: bytes) -> bytes:
    """A part's lines keep their numbers, for the sake of diagnostics."""
    pieces, position = [], 0
    for start, end in spans:
        pieces += [b"\n" * text.count(b"\n", position, start), text[start:end]]
        position = end
    return b" ".join(pieces)


def _read(text: bytes) -> tuple[list[Span], dict[bytes, _Symbol]]:
    """The directives that every part needs, and the symbols."""
    common: list[Span] = []
    symbols: dict[bytes, _Symbol] = {}
    position = 0
    while (blank := _BLANK.match(text, position)) and blank.end() < len(text):
        item = _LINE.match(text, blank.end()) or _ITEM.match(text, blank.end())
        if not item:
            raise _Unusual
        position = item.end()
        if item.re is _LINE or item["head"].startswith(b".pragma"):
            common.append(item.span())
        elif not item["head"].startswith(b".section"):
            name, symbol = _declared(tokenize(item["head"].decode("latin-1"))[0])
            symbols.setdefault(name.encode(), symbol).spans.append(item.span())
    return common, symbols


def _declared(head: list[str]) -> tuple[str, _Symbol]:
    is_function = ".entry" in head or ".func" in head
    depth, names = 0, []
    for token in head[: head.index("=")] if "=" in head else head:
        depth += (token == "(") - (token == ")")
        if depth == 0 and is_name(token):
            names.append(token)
    if len(names) != 1 or ".alias" in head or (not is_function and "," in head):
        raise _Unusual
    name = names[0]
    if is_function:
        return name, _Symbol("kernel" if ".entry" in head else "", True)
    if ".shared" in head or (name.startswith(_CONSTANTS) and "=" in head):
        return name, _Symbol("", False)
    return name, _Symbol("managed" if ".managed" in head else "variable", False)


def _find_uses(text: bytes, symbols: dict[bytes, _Symbol]) -> None:
    """Any word that is a symbol's name counts, even in a comment. That can only make parts larger."""
    functions = {name for name, symbol in symbols.items() if symbol.is_function}
    has_pointers = any(directive in text for directive in _INDIRECT_CALLS)
    names = set(symbols)
    for symbol in symbols.values():
        for start, end in symbol.spans:
            item = text[start:end]
            words = item.translate(_ONLY_WORDS).split()
            symbol.uses |= names.intersection(words)
            if has_pointers and _deals_in_pointers(item, words, functions, symbol):
                symbol.uses.add(_POINTERS)


def _deals_in_pointers(item: bytes, words: list[bytes], functions: set[bytes], symbol: _Symbol) -> bool:
    mentions = sum(map(functions.__contains__, words)) - symbol.is_function
    calls = sum(map(functions.__contains__, _CALL.findall(item)))
    return mentions > calls or any(directive in item for directive in _INDIRECT_CALLS)


def _reached(root: bytes, symbols: dict[bytes, _Symbol]) -> set[bytes]:
    reached, pending = {root}, [root]
    while pending:
        fresh = symbols[pending.pop()].uses - reached
        reached |= fresh
        pending += fresh - {_POINTERS}
    return reached


def _groups(symbols: dict[bytes, _Symbol]) -> list[set[bytes]]:
    """All that each part holds. What may not be copied is in exactly one."""
    leaders = {name: name for name, symbol in symbols.items() if symbol.kind}
    reached = {root: _reached(root, symbols) for root in leaders}
    leaders[_POINTERS] = _POINTERS

    def leader(name: bytes) -> bytes:
        while leaders[name] != name:
            leaders[name] = leaders[leaders[name]]
            name = leaders[name]
        return name

    for root, members in reached.items():
        for member in members:
            if member in leaders:
                leaders[leader(member)] = leader(root)
    with_kernels = {leader(root) for root in reached if symbols[root].kind == "kernel"}
    groups: dict[bytes, set[bytes]] = {}
    for root, members in reached.items():
        # The variables that no kernel uses go together.
        groups.setdefault(leader(root) if leader(root) in with_kernels else b"", set()).update(members)
    return list(groups.values())
