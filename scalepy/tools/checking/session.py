"""Runs a program under the checker, and reports as it goes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from scalepy.toolchain.errors import ScalepyError

from .. import launch, running, watching
from ..launch import Device
from .findings import PREFIX, TOOLS, Finding

_NEED_PROBES = ("racecheck", "synccheck")
_ADVICE = "build it with scalepy and -lineinfo"
# The entries of the journal that tell how much was checked.
_NOTES = ("started", "no probes", "limit")


@dataclass(frozen=True)
class Request:
    tools: Sequence[str] = tuple(TOOLS)
    finds_leaks: bool = True
    # Which failed calls of the API count: all, sure or no.
    calls: str = "sure"
    # How many findings are printed; 0 for all.
    limit: int = 100
    # Parts of kernels' names. Empty, it means every kernel.
    kernels: Sequence[str] = ()
    excluded_kernels: Sequence[str] = ()

    def counts(self, finding: Finding) -> bool:
        if finding.kind == "leak":
            return self.finds_leaks
        if finding.kind == "call":
            return self.calls == "all" or (self.calls == "sure" and not finding.is_doubtful_call)
        names = [side.kernel for side in finding.sides if side.kernel]
        is_chosen = not names or any(map(self._wants_kernel, names))
        return (
            is_chosen and not finding.is_intended and any(finding.kind in TOOLS[tool] for tool in self.tools)
        )

    def _wants_kernel(self, name: str) -> bool:
        is_named = not self.kernels or any(part in name for part in self.kernels)
        return is_named and not any(part in name for part in self.excluded_kernels)


def settings(request: Request, journal: Path) -> dict[str, str]:
    return watching.journal_settings("check", journal) | {
        "SCALEPY_PROBES": "check",
        "SCALEPY_SHORTCUTS": "0",
        "SCALEPY_EMULATOR_POISON": "1" if "initcheck" in request.tools else "0",
    }


def check(command: Sequence[str], device: Device, request: Request, log: TextIO) -> tuple[int, int]:
    """Returns how many things were found, and the program's exit status."""

    def say(*lines: str) -> None:
        log.writelines(f"{PREFIX} {part}".rstrip() + "\n" for line in lines for part in line.split("\n"))
        log.flush()

    with watching.prepared(command, device, ["-O1", "-lineinfo"]) as (words, folder):
        _require_code(words[0], device, request)
        journal = folder / "journal.jsonl"
        say("COMPUTE-SANITIZER")
        process = watching.start(words, launch.environment_for(words[0], device) | settings(request, journal))
        found: dict[object, Finding] = {}
        notes: dict[str, list[str]] = {kind: [] for kind in _NOTES}
        for finding in map(Finding.of, watching.entries(journal, process)):
            if finding.kind in notes:
                notes[finding.kind].append(finding.message)
            elif request.counts(finding) and finding.identity not in found:
                found[finding.identity] = finding
                if len(found) <= request.limit or not request.limit:
                    say(*finding.lines(), "")
    status = running.as_shell_status(process.returncode)
    say(*_limits(notes))
    if status:
        say(f"Target application returned an error: exit status {status}")
    say(*_summary(Counter(finding.kind for finding in found.values()), request))
    return len(found), status


def _require_code(program: str, device: Device, request: Request) -> None:
    """A run that could find nothing must not look like a clean one."""
    binaries = watching.binaries_of(program)
    if not binaries or any(binary.has_bitcode for binary in binaries):
        return
    if not launch.emulated_for({target for binary in binaries for target in binary.targets}):
        raise ScalepyError(f"{program} has no code that the emulator can run; {_ADVICE}")
    if all(tool in _NEED_PROBES for tool in request.tools):
        raise ScalepyError(f"{request.tools[0]} cannot see into {program}; {_ADVICE}")


def _limits(notes: dict[str, list[str]]) -> Iterator[str]:
    if not notes["started"]:
        yield "Not checked: device code, since no kernel ran on the emulator"
    if unprobed := list(dict.fromkeys(notes["no probes"])):
        kernels = unprobed[0] + (f" and {len(unprobed) - 1} more" if len(unprobed) > 1 else "")
        yield f"Not checked: all but the use of allocations, in {kernels}. For every check, {_ADVICE}"
    yield from (f"Not checked: {what}" for what in dict.fromkeys(notes["limit"]))


def _summary(kinds: Counter[str], request: Request) -> list[str]:
    total, lines = kinds.total(), []
    errors = f"{total} error{'' if total == 1 else 's'}"
    if 0 < request.limit < total:
        lines.append(f"{total - request.limit} more were not printed; --print-limit sets how many are")
    if list(request.tools) == ["racecheck"]:
        return [
            *lines,
            f"RACECHECK SUMMARY: {total} hazard{'' if total == 1 else 's'} displayed ({errors}, 0 warnings)",
        ]
    if request.finds_leaks:
        lines.append(f"LEAK SUMMARY: {kinds['leak']} allocation{'' if kinds['leak'] == 1 else 's'} leaked")
    return [*lines, f"ERROR SUMMARY: {errors}"]
