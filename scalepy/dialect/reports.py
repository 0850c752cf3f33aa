"""Reads clang's diagnostics."""

import re
from dataclasses import dataclass, field

_HEADING = re.compile(r"^(.*?):(\d+):(\d+): (warning|error|fatal error|note): (.*)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class Report:
    file: str
    line: int
    column: int
    severity: str
    message: str
    text: str = ""  # all that clang printed for it
    notes: list["Report"] = field(default_factory=list)

    @property
    def is_error(self) -> bool:
        return self.severity.endswith("error")


def parse(log: str) -> list[Report]:
    reports: list[Report] = []
    includes = ""
    for line in log.splitlines(keepends=True):
        if line.startswith("In file included from "):
            includes += line
            continue
        if match := _HEADING.match(_COLOUR.sub("", line)):
            report = Report(match[1], int(match[2]), int(match[3]), match[4], match[5])
            (reports[-1].notes if report.severity == "note" and reports else reports).append(report)
        elif not reports or re.match(r"\S.*error: ", line):
            reports.append(Report("", 0, 0, "error" if "error: " in line else "warning", line.strip()))
        if not re.match(r"\d+ (warning|error).* generated", line):
            reports[-1].text += includes + line
        includes = ""
    return reports
