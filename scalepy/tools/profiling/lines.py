"""Sums the emulator's counts by kernel and source line, and writes them as one page of HTML."""

import html
import linecache
import operator
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ..watching import Frame

OPENING = "<!doctype html><!-- scalepy profile -->"
_CONTEXT_LINES = 2
_UNKNOWN = Frame("", "", 0)


class Counts(NamedTuple):
    """In the order of libs/emulator/tools/profiler.cpp."""

    instructions: int = 0
    lanes: int = 0
    idle_lanes: int = 0
    sectors: int = 0
    extra_sectors: int = 0
    bank_cycles: int = 0
    conflicts: int = 0

    def plus(self, other: Iterable[int]) -> "Counts":
        return Counts(*map(operator.add, self, other))


class Profile:
    def __init__(self, entries: Iterable[Any]) -> None:
        self.launches: Counter[str] = Counter()
        self.totals: dict[str, Counts] = defaultdict(Counts)
        # By kernel, file and line.
        self.lines: dict[str, dict[str, dict[int, Counts]]] = {}
        for entry in entries:
            self.launches[kernel := entry["kernel"]] += 1
            for rows, *counts in entry["places"]:
                # Code from a library counts at the line that called it.
                frames = [Frame(*row) for row in rows] or [_UNKNOWN]
                frame = next((each for each in frames if each.is_users), frames[-1])
                lines = self.lines.setdefault(kernel, {}).setdefault(frame.file, defaultdict(Counts))
                lines[frame.line] = lines[frame.line].plus(counts)
                self.totals[kernel] = self.totals[kernel].plus(counts)

    def page(self, title: str) -> str:
        kernels = sorted(self.totals, key=lambda kernel: -self.totals[kernel].instructions)
        most = max((counts.instructions for counts in self.totals.values()), default=0)
        overview = (
            f"<tr><td>{self.launches[kernel]:,}{_cells(self.totals[kernel], most)}"
            f'<td class="text"><a href="#kernel-{number}">{html.escape(kernel)}</a>'
            for number, kernel in enumerate(kernels)
        )
        sections = (line for number, kernel in enumerate(kernels) for line in self._section(number, kernel))
        template = string.Template(Path(__file__).with_name("page.html").read_text())
        parts = {
            "title": html.escape(title),
            "headings": _HEADINGS,
            "overview": "\n".join(overview),
            "sections": "\n".join(sections),
        }
        return OPENING + template.substitute(parts)

    def _section(self, number: int, kernel: str) -> Iterator[str]:
        files = self.lines[kernel]
        most = max(counts.instructions for lines in files.values() for counts in lines.values())
        yield f'<section id="kernel-{number}"><h2>{html.escape(kernel)}</h2>'
        for file, lines in sorted(files.items()):
            name = html.escape(file.removeprefix("./")) or "No source lines: build with -lineinfo"
            yield f'<table><thead><tr><th>Line{_HEADINGS}<th class="text">{name}<tbody>'
            near = {
                line + step for line in lines if line for step in range(-_CONTEXT_LINES, _CONTEXT_LINES + 1)
            }
            shown = sorted(lines.keys() | {line for line in near if linecache.getline(file, line)})
            for line, previous in zip(shown, [shown[0] - 1, *shown], strict=False):
                text = html.escape(linecache.getline(file, line).rstrip())
                gap = ' class="after-gap"' if line != previous + 1 else ""
                cells = _cells(lines.get(line, Counts()), most)
                yield f'<tr data-line="{line}"{gap}><td>{line or ""}{cells}<td class="text code">{text}'
            yield "</table>"
        yield "</section>"


_HEADINGS = "<th>Instructions<th>Idle lanes<th>Uncoalesced sectors<th>Bank conflicts"


def _cells(counts: Counts, most_instructions: int) -> str:
    idle = f"{counts.idle_lanes / (counts.lanes or 1):.0%}"
    return (
        _cell("instructions", counts.instructions, most_instructions, f"{counts.instructions:,}")
        + _cell("idle", counts.idle_lanes, counts.lanes, idle)
        + _cell(
            "sectors", counts.extra_sectors, counts.sectors, f"{counts.extra_sectors:,} of {counts.sectors:,}"
        )
        + _cell(
            "banks", counts.conflicts, counts.bank_cycles, f"{counts.conflicts:,} of {counts.bank_cycles:,}"
        )
    )


def _cell(kind: str, part: int, whole: int, text: str) -> str:
    return f'<td class="{kind}" style="--share:{part / whole:.1%}">{text}' if part else f'<td class="{kind}">'
