"""Tells the GPU's caches how a variant uses global memory. No hint changes what an access reads or writes."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

_FUNCTION = re.compile(rb"^(?=(?:\.\w+ )*\.(?:entry|func) )", re.MULTILINE)
_ENTRY = re.compile(rb"(?:\.\w+ )*\.entry ([^\s(]+)")
# Only those with no qualifier but their type, which leaves out the ordered ones and the already hinted.
_ACCESS = re.compile(rb"^\t(ld|st)\.global(\.nc)?(?=(?:\.v\d)?\.[bfsu]\d+\s)", re.MULTILINE)


class _Qualifiers(NamedTuple):
    loading: bytes
    storing: bytes
    fetching: bytes
    capability: int = 0


class Hint(Enum):
    # What is loaded leaves the caches first, and so does not push out what is used again.
    STREAM = _Qualifiers(b".cs", b"", b"")
    # A miss fetches the neighbouring lines too.
    PREFETCH = _Qualifiers(b"", b"", b".L2::256B", capability=80)
    WRITE_ONCE = _Qualifiers(b"", b".cs", b"")
    BOTH = _Qualifiers(b".cs", b".cs", b"")
    STREAMPF = _Qualifiers(b".cs", b"", b".L2::256B", capability=80)


def add(ptx: bytes, hints: Mapping[str, Hint]) -> bytes:
    """The hints are by the symbol of their kernel."""

    def hinted(function: bytes) -> bytes:
        entry = _ENTRY.match(function)
        hint = hints.get(entry[1].decode()) if entry else None
        return _ACCESS.sub(lambda access: _qualified(access, hint.value), function) if hint else function

    return b"".join(map(hinted, _FUNCTION.split(ptx)))


def _qualified(access: re.Match[bytes], qualifiers: _Qualifiers) -> bytes:
    if access[1] == b"st":
        return b"\tst.global" + qualifiers.storing
    return b"\tld.global" + qualifiers.loading + (access[2] or b"") + qualifiers.fetching
