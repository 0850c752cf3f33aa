"""Reads the checker's findings, and words them as NVIDIA's compute-sanitizer would, which CTest can count."""

import linecache
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..watching import Frame

PREFIX = "========="
# The kinds of finding that each of NVIDIA's tools stands for.
TOOLS = {
    "memcheck": ("bounds", "misaligned", "use after free", "fault"),
    "racecheck": ("shared race", "global race", "stream race"),
    "initcheck": ("unset global", "unset shared"),
    "synccheck": ("barrier", "mask"),
}
# Programs ask the runtime much that may fail. These calls fail only by the program's mistake, or a kernel's.
_SURE_CALLS = ("Free", "Memcpy", "Memset", "Launch", "Synchronize")


class Side(NamedTuple):
    what: str
    kernel: str
    thread: str
    device: tuple[Frame, ...]
    host: tuple[Frame, ...]


class Finding(NamedTuple):
    kind: str
    message: str
    sides: tuple[Side, ...]

    @staticmethod
    def of(entry: Any) -> "Finding":
        sides = (
            Side(**each | {part: _frames(each[part]) for part in ("device", "host")})
            for each in entry["sides"]
        )
        return Finding(entry["kind"], entry["message"], tuple(sides))

    @property
    def identity(self) -> object:
        """The optimiser copies code, and two threads may race in either order."""
        if self.kind == "leak" or not any(side.device or side.host for side in self.sides):
            return self
        return self.kind, frozenset((side.what, side.device or side.host, side.kernel) for side in self.sides)

    @property
    def is_doubtful_call(self) -> bool:
        return self.kind == "call" and not any(word in self.sides[0].what for word in _SURE_CALLS)

    @property
    def is_intended(self) -> bool:
        """CUB reads whole tiles of shared memory, and discards what lies beyond the data."""
        if self.kind != "unset shared":
            return False
        frames = [frame for frame in self.sides[0].device if not frame.is_ours]
        return bool(frames) and not frames[0].is_users

    def lines(self) -> Iterator[str]:
        yield f"Error: {self.message}" if self.kind in TOOLS["racecheck"] else self.message
        for side in self.sides:
            who = f" by thread {side.thread} of {side.kernel}" if side.thread else ""
            yield f"    {side.what}{who}"
            yield from _place(side.device, "at", "inlined in")
            # On the host a kernel is a stub of the same name, which makes the launch.
            stub = side.host[0].function.partition("<")[0] if side.host else ""
            host = side.host[1:] if re.search(rf"\b{re.escape(stub)}[(<]", side.kernel) else side.host
            yield from _place(host, "launched at" if side.thread else "at", "called from", not side.thread)


def _frames(rows: list[Any]) -> tuple[Frame, ...]:
    return tuple(Frame(*row) for row in rows)


def _place(frames: tuple[Frame, ...], first: str, later: str, quotes: bool = True) -> Iterator[str]:
    shown = [frame for frame in frames if not frame.is_ours] or frames
    quoted = next((frame for frame in shown if frame.is_users), None)
    for index, frame in enumerate(shown):
        place = f"{frame.function} in {frame.file.removeprefix('./')}:{frame.line}"
        yield f"        {later if index else first} {place}"
        if quotes and frame is quoted and (text := linecache.getline(frame.file, frame.line).strip()):
            yield f"            | {text[:160]}"
