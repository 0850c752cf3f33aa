"""Reads the timeline that libs/runtime/layers/timeline.cpp writes, and sums it up by name."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from scalepy.toolchain.files import write_whole

_GROUPS = {
    "kernel": "Kernels",
    "graph": "Kernels",
    "copy": "Copies and fills",
    "fill": "Copies and fills",
    "range": "NVTX ranges",
    "call": "Calls",
}
_ROWS_SHOWN = 20


class Row(NamedTuple):
    name: str
    times: int
    # In microseconds.
    total: float
    longest: float


def close(timeline: Path) -> list[Any]:
    """Makes JSON of the open list, and returns its events. A killed process may leave half a line."""
    lines = [
        line.rstrip(",\n")
        for line in timeline.open(encoding="utf-8", errors="replace", newline="\n")
        if line.endswith("},\n")
    ]
    write_whole(timeline, ("[\n" + ",\n".join(lines) + "\n]\n").encode())
    return list(map(json.loads, lines))


def summed(events: Sequence[Any]) -> dict[str, list[Row]]:
    """Each group's rows, the longest first."""
    lengths: dict[str, dict[str, list[float]]] = {group: defaultdict(list) for group in _GROUPS.values()}
    for event in events:
        if event["ph"] in "Xb":
            lengths[_GROUPS[event["cat"]]][event["name"]].append(event["dur"])
    return {
        group: sorted(
            (Row(name, len(each), sum(each), max(each)) for name, each in by_name.items()),
            key=lambda row: -row.total,
        )
        for group, by_name in lengths.items()
        if by_name
    }


def show(groups: dict[str, list[Row]], console: Console) -> None:
    for group, rows in groups.items():
        table = Table(box=None, pad_edge=False)
        for heading in ("Share", "Total ms", "Count", "Mean us", "Most us"):
            table.add_column(heading, justify="right", no_wrap=True)
        table.add_column(group, overflow="fold")
        whole = sum(row.total for row in rows) or 1
        for name, times, total, longest in rows[:_ROWS_SHOWN]:
            numbers = f"{total / whole:.1%} {total / 1000:.3f} {times} {total / times:.1f} {longest:.1f}"
            table.add_row(*numbers.split(), Text(name))
        console.print(table)
        console.print(f"and {len(rows) - _ROWS_SHOWN} more\n" if len(rows) > _ROWS_SHOWN else "")
