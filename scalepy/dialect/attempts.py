"""Compiles a source that clang has objected to, repairing it until it compiles or no repair is left."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from . import device_warnings, reports, spelling
from .repairs import Complaint, find_repair
from .reports import Report
from .source import Source

_MOST_ROUNDS = 12
# Warnings that exist only to bring us here.
SIGNALS = ("[-Wnvcc-compat]", "scalepy.lambdas")
_WITH_A_VALUE = ("-D", "-U", "-include", "-MF", "-MT", "-MQ")


def _run(command: Sequence[str | Path]) -> tuple[int, list[Report]]:
    done = subprocess.run(command, stderr=subprocess.PIPE, encoding="latin-1")
    return done.returncode, reports.parse(done.stderr)


def _is_signal(report: Report) -> bool:
    return any(signal in report.message for signal in SIGNALS)


def compile(flags: Sequence[str], source: str, output: str, status: int, log: str) -> tuple[int, str]:
    """`status` and `log` are those of the source as it is. Returns those that the user should get."""
    first = reports.parse(log)
    preprocessed, repaired = Path(f"{output}.ii"), Path(f"{output}.repaired")
    if _run([*flags, "-E", "-w", source, "-o", preprocessed])[0] == 0:
        if device_warnings.are_possible(flags, log):
            status, first = _spare_device_code([*flags, source, "-o", output], preprocessed, status, first)
        command: list[str | Path] = [*_for_preprocessed(flags), preprocessed, "-o", repaired]
        needs_repair = status != 0 or any(map(_is_signal, first))
        if needs_repair and (outcome := _repair(command, preprocessed, first)):
            new_status, last = outcome
            if new_status == 0:
                repaired.replace(output)
            if new_status == 0 or status != 0:
                status, first = new_status, _in_own_words(last, first)
    return status, "".join(report.text for report in first if not _is_signal(report))


def _spare_device_code(
    command: list[str], preprocessed: Path, status: int, found: list[Report]
) -> tuple[int, list[Report]]:
    was_promoted = any(map(device_warnings.is_promoted, found))
    if was_promoted:
        found = _run([*command, "-ferror-limit=0"])[1]
    found = device_warnings.leave_out(Source(preprocessed.read_text("latin-1")), found)
    if was_promoted and not any(report.is_error for report in found):
        status, errors = _run([*command, "-w"])
        found += errors
    return status, found


def _for_preprocessed(flags: Sequence[str]) -> list[str]:
    kept, remaining = [], iter(flags)
    for flag in remaining:
        if flag in _WITH_A_VALUE:
            next(remaining)
        elif not flag.startswith(("-D", "-U", "-M")):
            kept.append(flag)
    # The other warnings are about code that came from macros, which clang would have let pass.
    return [*kept, "-Wno-everything", "-Wnvcc-compat", "-ferror-limit=0"]


def _repair(command: list[str | Path], file: Path, first: list[Report]) -> tuple[int, list[Report]] | None:
    """The outcome of compiling the repaired file, if there was anything to repair."""
    original = file.read_text("latin-1")
    source = Source(original)
    spelling.join_chevrons(source)
    spelling.mend_asm(source)
    text, compiled = source.edited(), None
    for _ in range(_MOST_ROUNDS):
        if text == original and not any(find_repair(report.message) for report in first):
            break
        file.write_text(text, "latin-1")
        status, found = _run([*command, "-Xclang", "-fno-diagnostics-use-presumed-location"])
        compiled = text if status == 0 else None
        own = [report for report in found if report.file == str(file)]
        if (edited := _repaired(text, own, "--cuda-device-only" in command)) == text:
            break
        text = edited
    if any(SIGNALS[1] in report.message for report in first):
        spelling.list_extended_lambdas(source := Source(text))
        text = source.edited()
    if text == original:
        return None
    if text == compiled:
        return 0, []
    file.write_text(text, "latin-1")
    return _run(command)


def _repaired(text: str, found: list[Report], on_device: bool) -> str:
    repairs = [(repair, report) for report in found if (repair := find_repair(report.message))]
    if not repairs:
        return text
    source = Source(text)
    for repair, report in repairs:
        notes = [
            (note.message, source.at(note.line, note.column))
            for note in report.notes
            if note.file == report.file
        ]
        repair(source, Complaint(source.at(report.line, report.column), notes, on_device))
    return source.edited()


def _in_own_words(last: list[Report], first: list[Report]) -> list[Report]:
    """The warnings, and the errors that remain. Only the first run's text has the user's own columns."""
    earlier = {(report.file, report.line, report.message): report for report in first}
    errors = [earlier.get((each.file, each.line, each.message), each) for each in last if each.is_error]
    misread = {(report.file, report.line) for report in first if report.is_error}
    return [report for report in first if (report.file, report.line) not in misread] + errors
