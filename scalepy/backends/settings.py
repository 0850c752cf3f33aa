"""The options that shape device code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from scalepy.toolchain.errors import ScalepyError


@dataclass(frozen=True)
class Settings:
    fast_math: bool = False
    flush_denormals: bool = False
    approximate_division: bool = False
    approximate_sqrt: bool = False
    separate_multiply_add: bool = False
    line_info: bool = False
    has_variables: bool = False  # -G: the debug information describes them
    keeps_variables: bool = False  # and they stay in memory
    restrict: bool = False
    is_linked: bool = False  # the module is the result of a device link
    has_own_modes: bool = False  # its objects differ, so each function carries its own float modes
    keeps_functions: bool = False  # device functions stay visible, though no kernel calls them
    is_relocatable: bool = False  # a later link supplies what the module does not define
    is_exported: bool = False  # the PTX or cubin is written out, for any loader
    has_device_runtime: bool = False  # linked device code uses the runtime API
    registers: int = 0  # -maxrregcount
    ptxas_options: tuple[str, ...] = ()  # its other words
    macros_read: tuple[str, ...] = ()  # of a separate compile: the target's macros that shaped its bitcode

    @property
    def reports_resources(self) -> bool:
        return not {"-v", "--verbose"}.isdisjoint(self.ptxas_options)

    def __str__(self) -> str:
        """One word, which objects hold too."""
        items = []
        for name, value in vars(self).items():
            if isinstance(value, tuple):
                items += [f"{name}={quote(word, '=', errors='surrogateescape')}" for word in value]
            elif value:
                items.append(name if value is True else f"{name}={value}")
        return ",".join(items)

    @staticmethod
    def parse(text: str) -> Settings:
        values: dict[str, Any] = vars(Settings())
        for item in filter(None, text.split(",")):
            name, _, value = item.partition("=")
            match values.get(name):
                case bool():
                    values[name] = True
                case int() if value.isdecimal():
                    values[name] = int(value)
                case tuple():
                    values[name] += (unquote(value, errors="surrogateescape"),)
                case _:
                    raise ScalepyError(f"device code has the unknown setting '{item}'; upgrade scalepy")
        return Settings(**values)
