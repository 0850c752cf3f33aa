"""Whole PTX modules: checked for any GPU, and compiled for one whose driver cannot do that."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from scalepy.formats import fatbin
from scalepy.formats.diagnostics import Diagnostic, Location, raise_errors
from scalepy.inline_ptx.modules.checker import CheckedModule, check_module
from scalepy.inline_ptx.modules.emitter import EXTERNAL, emit_module
from scalepy.inline_ptx.syntax.faults import has_errors
from scalepy.toolchain.cache import cached
from scalepy.toolchain.targets import Target

from .registry import backend_of, stamp_tools
from .settings import Settings


class Source(NamedTuple):
    name: str
    text: str


def check(source: Source, target: Target) -> list[Diagnostic]:
    return _lower(source, target, True)[1]


def _lower(source: Source, target: Target, is_alone: bool) -> tuple[str, list[Diagnostic], int]:
    """The IR, unless PTX is passed on or has errors; the diagnostics; and the module's capability."""
    dialect = backend_of(target).dialect(target)
    module = check_module(source.text, dialect)
    lowering = None if has_errors(module.faults) else dialect.lowering
    text = emit_module(module, lowering, is_alone) if lowering else ""
    return text, _diagnostics(module, source), module.capability


def _diagnostics(module: CheckedModule, source: Source) -> list[Diagnostic]:
    found = []
    for fault in sorted(module.faults, key=lambda fault: fault.offset):
        line, column = fault.excerpt(source.text)
        details = f"    {line}\n    {' ' * column}^" + (
            f"\n    {fault.suggestion}" if fault.suggestion else ""
        )
        place = Location(source.name, *fault.position(source.text))
        found.append(Diagnostic("warning" if fault.is_warning else "error", fault.message, place, details))
    return found


def compile(sources: Sequence[Source], target: Target) -> fatbin.Image:
    """Links the sources. The result is cached, by their text and the state of the compiler."""

    def build(path: Path) -> None:
        path.write_bytes(fatbin.pack([compile_afresh(sources, target)]))

    key = [stamp_tools([target]), *(source.text for source in sources)]
    return fatbin.unpack(cached(f"ptx.{target.name}.fatbin", key, build).read_bytes())[0]


def compile_afresh(sources: Sequence[Source], target: Target) -> fatbin.Image:
    from scalepy.analysis import unresolved
    from scalepy.ir import Module

    lowered = [_lower(source, target, len(sources) == 1) for source in sources]
    raise_errors([diagnostic for _, diagnostics, _ in lowered for diagnostic in diagnostics])
    module, *others = (Module.parse(text) for text, _, _ in lowered)
    for other in others:
        module.link(other)
    for function in module.functions:
        if function.has_attribute(EXTERNAL):
            function.name += unresolved.HIDDEN
    image = backend_of(target).compilation()(module, target, Settings(is_linked=True)).run()
    return replace(image, capability=max(capability for _, _, capability in lowered))
