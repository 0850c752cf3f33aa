"""Tells the GPU's caches how a variant loads from global memory. No hint changes what a load reads."""

import re
from collections.abc import Mapping
from enum import Enum

_FUNCTION = re.compile(rb"^(?=(?:\.\w+ )*\.(?:entry|func) )", re.MULTILINE)
_ENTRY = re.compile(rb"(?:\.\w+ )*\.entry ([^\s(]+)")
# Only those with no qualifier but their type, which leaves out the ordered ones and the already hinted.
_LOAD = re.compile(rb"^(\tld\.global)(\.nc)?(?=(?:\.v\d)?\.[bfsu]\d+\s)", re.MULTILINE)


class Hint(Enum):
    # What is loaded leaves the caches first, and so does not push out what is used again.
    STREAM = rb"\1.cs\2"
    # A miss fetches the neighbouring lines too.
    PREFETCH = rb"\1\2.L2::256B"


def known_to(capability: int) -> list[Hint]:
    return list(Hint) if capability >= 80 else [Hint.STREAM]


def add(ptx: bytes, hints: Mapping[str, Hint]) -> bytes:
    """The hints are by the symbol of their kernel."""

    def hinted(function: bytes) -> bytes:
        entry = _ENTRY.match(function)
        hint = hints.get(entry[1].decode()) if entry else None
        return _LOAD.sub(hint.value, function) if hint else function

    return b"".join(map(hinted, _FUNCTION.split(ptx)))
