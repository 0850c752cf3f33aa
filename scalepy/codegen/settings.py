"""The options that shape device code."""

from __future__ import annotations

from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Settings:
    fast_math: bool = False
    flush_denormals: bool = False
    approximate_division: bool = False
    approximate_sqrt: bool = False
    separate_multiply_add: bool = False
    line_info: bool = False
    restrict: bool = False
    is_linked: bool = False  # the module is the result of a device link
    is_relocatable: bool = False  # the PTX will be linked with other PTX

    def __str__(self) -> str:
        return ",".join(field.name for field in fields(self) if getattr(self, field.name))

    @staticmethod
    def parse(text: str) -> Settings:
        return Settings(**dict.fromkeys(filter(None, text.split(",")), True))
