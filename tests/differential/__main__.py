"""Builds generated programs with scalepy and with nvcc, and compares what they print.

    python -m tests.differential build FOLDER      where scalepy is installed
    python -m tests.differential compare FOLDER    where nvcc and an NVIDIA GPU are; it needs only Python

`compare` keeps nvcc's results in the folder. With them it needs no nvcc, so that builds for AMD can be held
to them: --launcher 'scalepy run --device emulator:gfx1100 --'.
"""

import argparse
import os
import shlex
import sys
from pathlib import Path

from . import comparison


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=["build", "compare"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="how many programs")
    parser.add_argument("--first", type=int, default=0, help="the number, and so the seed, of the first")
    parser.add_argument("--targets", default="sm_90", help="what scalepy builds for")
    parser.add_argument("--launcher", type=shlex.split, default=[], help="what starts scalepy's builds")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    given = parser.parse_args()
    if given.step == "build":
        numbers = range(given.first, given.first + given.count)
        comparison.build(given.folder, numbers, given.targets, given.jobs)
        return 0
    report = comparison.compare(given.folder, given.launcher, given.jobs)
    print(report)
    return int(not report.is_clean)


sys.exit(main())
