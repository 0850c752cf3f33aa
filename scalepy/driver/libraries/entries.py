"""The text that a library's table stands for. libs/cuda_x/common/entries.h is its other half."""

import os
from collections.abc import Iterable
from pathlib import Path

from scalepy.toolchain.folders import LIBRARY_SOURCES

from . import records
from .records import Function, Library

_NO_EXECUTABLE_STACK = '.section .note.GNU-stack, "", @progbits\n'


def rows_of(source: Path) -> tuple[Library | None, list[Function]]:
    if source.parent.name not in records.names():
        return None, []
    library = records.library(source.parent.name)
    return library, [row for row in library.functions.values() if row.source == source]


def unit(source: Path) -> str:
    """C++: the source, and a function of the declared type for each of its rows."""
    lines = ["#define SCALEPY_NO_OLDER_FORMS", f'#include "{source.relative_to(LIBRARY_SOURCES.parent)}"']
    library, rows = rows_of(source)
    if library and rows:
        lines += ['#include "cuda_x/common/entries.h"', f"namespace scalepy::cuda_x::{library.prefix} {{"]
        lines.append(f'extern "C" Library scalepy_library_{library.prefix};')
        if source == library.first_source:
            # With no space at its end, `scalepy run` would take the program for one that opens that library.
            sonames = "".join(f"{soname} " for soname in library.sonames)
            lines.append(f'SCALEPY_LIBRARY({library.prefix}, "{library.name}", "{sonames}")')
        lines += [
            f"SCALEPY_ENTRY({library.prefix}, {row.symbol}, {row.through}, {row.implementation})"
            for row in rows
            if row.implementation
        ]
        lines.append("}")
    return "\n".join(lines) + "\n"


def _symbol(symbol: str, exported: bool, resolve: str, library: str, own: str) -> str:
    """Assembly: the symbol jumps through its record, a `Function`, which the first call completes."""
    return f"""
        .text
        .weak {symbol}
        {"" if exported else f".hidden {symbol}"}
        .type {symbol}, @function
        {symbol}: lea 1f(%rip), %r11
        jmp *(%r11)
        .size {symbol}, . - {symbol}
        .data
        .balign 8
        1: .quad scalepy_bind, {resolve}, 2f, {library}, {own}
        .section .rodata
        2: .asciz "{symbol}"
    """


def symbols(library: Library, rows: Iterable[Function], exported: bool) -> str:
    """Assembly: the symbols of functions that are linked in."""
    text = _NO_EXECUTABLE_STACK
    for symbol, _, implementation, _ in rows:
        own = f"scalepy_own_{symbol}" if implementation else "0"
        text += _symbol(symbol, exported, "scalepy_resolve", f"scalepy_library_{library.prefix}", own)
    return text


def deferred_symbols(library: Library, command: str, warning: str) -> str:
    """Assembly: all of a library's symbols, for deferred.cpp. A link that takes them prints the warning."""
    text = f"""{_NO_EXECUTABLE_STACK}
        .section .gnu.warning
        .asciz "{warning}"
        .section .rodata
        command: .byte {", ".join(map(str, os.fsencode(command)))}, 0
        .data
        .balign 8
        library: .quad command, 0
    """
    resolve = "scalepy_resolve_deferred"
    return text + "".join(_symbol(symbol, False, resolve, "library", "0") for symbol in library.functions)


def hiding(symbols: Iterable[str]) -> str:
    """Assembly that makes the symbols hidden in whatever it is linked with. `as` would drop weak ones."""
    return _NO_EXECUTABLE_STACK + "".join(f'.globl "{name}"\n.hidden "{name}"\n' for name in symbols)
