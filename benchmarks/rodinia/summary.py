"""The statistics of a run: medians, spreads, and speeds relative to the baseline."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from .records import Outcome, Results

MEASURES = {
    "kernel": "Kernels",
    "calls": "CUDA calls",
    "context": "Context creation",
    "process": "Process",
    "compile": "Compile",
    "compile_cpu": "Compile, CPU time",
}
HEADLINE_MEASURES = ("kernel", "calls", "process", "compile")


@dataclass(frozen=True)
class Figure:
    median: float
    # Half the range of the samples, as a share of the median. One sample has none.
    spread: float | None


def figure(outcome: Outcome, measure: str) -> Figure | None:
    """A wrong result has no speed, so a failed outcome has no figures."""
    samples = outcome.samples.get(measure)
    if outcome.failure or not samples or min(samples) <= 0:
        return None
    median = statistics.median(samples)
    return Figure(median, (max(samples) - min(samples)) / 2 / median if len(samples) > 1 else None)


def speedups(results: Results, compiler: str, measure: str) -> dict[str, float]:
    """The baseline's time divided by the compiler's, for each program that has both."""
    baseline = next(iter(results.compilers))
    ratios = {}
    for program, outcomes in results.programs.items():
        theirs, ours = figure(outcomes[baseline], measure), figure(outcomes[compiler], measure)
        if theirs and ours:
            ratios[program] = theirs.median / ours.median
    return ratios


def measured(results: Results, measures: Sequence[str]) -> list[str]:
    outcomes = [outcome for by_compiler in results.programs.values() for outcome in by_compiler.values()]
    return [measure for measure in measures if any(figure(outcome, measure) for outcome in outcomes)]


def describe_device(results: Results) -> str:
    device = results.device or "an unnamed device"
    return f"{device}, through `{results.launcher}`" if results.launcher else device
