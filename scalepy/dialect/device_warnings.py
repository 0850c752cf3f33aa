"""nvcc hides device functions from the host compiler, whose -Wall and -Werror therefore spare them."""

from collections.abc import Iterator, Sequence

from .reports import Report
from .source import Source


def are_possible(flags: Sequence[str], log: str) -> bool:
    """Finding them takes time, so a few of clang's default warnings are left in."""
    is_strict = "[-Werror," in log or ("[-W" in log and not {"-Wall", "-Wextra"}.isdisjoint(flags))
    return is_strict and "--cuda-device-only" not in flags


def is_promoted(report: Report) -> bool:
    """Whether this is a warning that -Werror made an error."""
    return report.is_error and "[-Werror," in report.message


def leave_out(source: Source, reports: list[Report]) -> list[Report]:
    """The reports of the host pass, without the warnings about device functions."""
    functions = list(_device_functions(source))
    return [
        report
        for report in reports
        if (report.is_error and not is_promoted(report))
        or not any(report.file == file and report.line in lines for file, lines in functions)
    ]


def _device_functions(source: Source) -> Iterator[tuple[str, range]]:
    tokens = source.tokens
    for space in (*source.find("device"), *source.find("global")):
        if tokens[space - 3 : space] != ["__attribute__", "(", "("]:
            continue
        file, first_line, _, is_system = source.origin(space)
        ends = (index for index in source.outer_level(space - 3) if tokens[index] in ("{", ";"))
        end = None if is_system else next(ends, None)
        if end and tokens[end] == "{" and "host" not in tokens[source.statement_start(space - 3) : end]:
            yield file, range(first_line, source.origin(source.partner(end))[1] + 1)
