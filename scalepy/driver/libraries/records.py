"""What each folder of libs/cuda_x says of itself, in library.toml and functions.toml."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from scalepy.toolchain.folders import LIBRARY_SOURCES


class Function(NamedTuple):
    symbol: str
    # The file that holds our implementation.
    source: Path
    # C++ that is called with the function's arguments. Empty if only NVIDIA's library has the function.
    implementation: str = ""
    # What is called in its place, with the symbol, the implementation and the arguments.
    through: str = ""

    @property
    def works_on_amd(self) -> bool:
        """Whether or not ROCm's library is there."""
        return self.implementation not in ("", "unsupported")


@dataclass(frozen=True)
class Library:
    # As -l spells it.
    name: str
    title: str
    # Of its functions. Our code for them is in the namespace scalepy::cuda_x::PREFIX.
    prefix: str
    # NVIDIA's, newest first.
    sonames: list[str]
    headers: list[str]
    # Whether NVIDIA's symbols have the soname as their version.
    versioned: bool = True
    # Constants that ask for what only NVIDIA's library does.
    refused: Sequence[str] = ()

    @property
    def folder(self) -> Path:
        return LIBRARY_SOURCES / self.name

    def version_script(self, soname: str) -> str:
        """For the linker: exports the functions as NVIDIA's library of that name does."""
        return f"{soname if self.versioned else ''} {{ global: {'; '.join(self.functions)}; local: *; }};"

    @functools.cached_property
    def _table(self) -> dict[str, Any]:
        return _read(self.folder / "functions.toml")

    @property
    def first_source(self) -> Path:
        """It is part of every link, so it should hold no kernels."""
        return self.folder / next(key for key in self._table if key != "nvidia_only")

    @functools.cached_property
    def functions(self) -> dict[str, Function]:
        rows = [
            Function(words[0], self.folder / source, _filled(code, words), group.get("through", "directly"))
            for source, groups in self._table.items()
            if source != "nvidia_only"
            for group in groups
            for pattern, code in group.items()
            if pattern != "through"
            for words in _expansions(pattern)
        ]
        for pattern in self._table.get("nvidia_only", []):
            rows += [Function(symbol, self.first_source) for symbol, *_ in _expansions(pattern)]
        functions = {row.symbol: row for row in rows}
        assert len(functions) == len(rows), f"a function of {self.name} has two rows"
        return functions


def _expansions(pattern: str) -> Iterator[list[str]]:
    """As in a shell, a{b,c}d stands for abd and acd. Each is followed by what its braces chose."""
    parts = pattern.replace("}", "{").split("{")
    for choice in itertools.product(*(part.split(",") for part in parts)):
        yield ["".join(choice), *choice[1::2]]


def _filled(code: str, words: list[str]) -> str:
    for number, word in enumerate(words):
        code = code.replace(f"${number}", word)
    return code


def _read(path: Path) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(path.read_text())


@functools.cache
def library(name: str) -> Library:
    return Library(name, **_read(LIBRARY_SOURCES / name / "library.toml"))


@functools.cache
def names() -> list[str]:
    return sorted(path.parent.name for path in LIBRARY_SOURCES.glob("*/library.toml"))


def libraries() -> list[Library]:
    return [library(name) for name in names()]


def named_by(link_name: str) -> str | None:
    """The library that `-l` names, if it is one of ours."""
    name = link_name.removesuffix("_static")
    return name if name in names() else None
