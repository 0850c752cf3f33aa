"""Results as Markdown."""

import statistics
from collections.abc import Sequence

from .records import Outcome, Results, failures
from .summary import MEASURES, Figure, describe_device, figure, measured, speedups

MISSING = "-"


def render(results: Results, measures: Sequence[str]) -> str:
    measures = measured(results, measures)
    baseline, *others = results.compilers
    lines = [
        f"Run on {describe_device(results)} ({results.run_machine}), {results.date}, size {results.size}.",
        f"Compiled on {results.build_machine}.",
        "",
        *(f"- {name}: `{command}`" for name, command in results.compilers.items()),
    ]
    if measures:
        lines += ["", *_table(results, measures, baseline, others)]
    problems = failures(results.programs)
    total = len(results.programs) * len(results.compilers)
    lines += ["", f"{total - len(problems)} of {total} executables passed their checks."]
    lines += [f"- {problem}" for problem in problems]
    return "\n".join(lines) + "\n"


def _table(results: Results, measures: Sequence[str], baseline: str, others: Sequence[str]) -> list[str]:
    """For each measure, a column of the baseline's times and one of each other compiler's speed."""
    columns = [["Program", *results.programs, "**Geometric mean**"]]
    for measure in measures:
        times = (_time(outcomes[baseline], measure) for outcomes in results.programs.values())
        columns.append([f"{MEASURES[measure]}: {baseline} ms", *times, ""])
        columns += [_speed_column(results, compiler, measure) for compiler in others]
    header, *rows = (f"| {' | '.join(cells)} |" for cells in zip(*columns, strict=True))
    return [header, "|---" + "|--:" * (len(columns) - 1) + "|", *(rows if others else rows[:-1])]


def _speed_column(results: Results, compiler: str, measure: str) -> list[str]:
    ratios = speedups(results, compiler, measure)
    cells = [compiler]
    for program, outcomes in results.programs.items():
        own = figure(outcomes[compiler], measure)
        if own and program in ratios:
            cells.append(f"{ratios[program]:.2f}x{_spread(own)}")
        else:
            cells.append(_absence(outcomes[compiler]))
    if not ratios:
        return [*cells, MISSING]
    partial = f" ({len(ratios)} of {len(results.programs)})" if len(ratios) < len(results.programs) else ""
    return [*cells, f"**{statistics.geometric_mean(ratios.values()):.2f}x**{partial}"]


def _time(outcome: Outcome, measure: str) -> str:
    if not (own := figure(outcome, measure)):
        return _absence(outcome)
    milliseconds = own.median * 1000
    return (f"{milliseconds:.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}") + _spread(own)


def _spread(own: Figure) -> str:
    return "" if own.spread is None else f" ±{own.spread:.0%}"


def _absence(outcome: Outcome) -> str:
    return "failed" if outcome.failure else MISSING
