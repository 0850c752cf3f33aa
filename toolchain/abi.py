"""The facts in libs/abi/*.def, which C++ includes. Each line is a `//` comment, or a row `NAME(values)`."""

import functools
import json
from typing import Any

from .folders import PACKAGE


def _values(table: str) -> list[str]:
    lines = (PACKAGE / "libs/abi" / f"{table}.def").read_text().splitlines()
    return [line.partition("(")[2].removesuffix(")") for line in lines if line and not line.startswith("//")]


@functools.cache
def rows(table: str) -> list[tuple[Any, ...]]:
    """Those of a table whose values are numbers and strings."""
    return [tuple(json.loads(f"[{values}]")) for values in _values(table)]


@functools.cache
def _constants(table: str) -> dict[str, int]:
    pairs = (values.split(",") for values in _values(table))
    return {name: int(value, 0) for name, value in pairs}


def constant(name: str, table: str = "constants") -> int:
    return _constants(table)[name]
