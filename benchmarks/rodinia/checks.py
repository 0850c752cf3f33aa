"""Decide whether a run's result is right."""

import itertools
import math
import re
from pathlib import Path

from .processes import Failure
from .records import Check

_SEPARATORS = re.compile(r"[\s,;:=()\[\]]+")


def result_of(check: Check, output: str, folder: Path) -> str:
    """The text to check. A result file is removed, so that a later run cannot pass on its strength."""
    if check.file:
        path = folder / check.file
        if not path.is_file():
            raise Failure(f"it wrote no {check.file}")
        output = path.read_bytes().decode(errors="surrogateescape")
        path.unlink()
    if check.ignore:
        ignored = re.compile(check.ignore)
        output = "\n".join(line for line in output.splitlines() if not ignored.search(line))
    return output


def verify(check: Check, result: str, baseline: str | None) -> None:
    """Raise Failure unless the result passes. `baseline` is the first compiler's first result."""
    if check.pattern is not None and not re.search(check.pattern, result, re.MULTILINE):
        raise Failure(f"the result does not match {check.pattern!r}")
    if not check.agree:
        return
    if baseline is None:
        raise Failure("there is no baseline result to compare with")
    if not result.strip():
        raise Failure("the result is empty")
    if result == baseline:
        return
    for word, wanted in itertools.zip_longest(_words(result), _words(baseline), fillvalue="nothing more"):
        if word != wanted and not _close(word, wanted, check.tolerance):
            raise Failure(f"the result has {word[:40]!r} where the baseline has {wanted[:40]!r}")


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def _close(word: str, wanted: str, tolerance: float) -> bool:
    try:
        return tolerance > 0 and math.isclose(
            float(word), float(wanted), rel_tol=tolerance, abs_tol=tolerance
        )
    except ValueError:
        return False
