"""The command line. It uses argparse because the run step has only the standard library."""

import argparse
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from . import chart, run, table
from .records import HarnessError, Results, failures
from .summary import HEADLINE_MEASURES, MEASURES


def _build(options: argparse.Namespace) -> int:
    # Imported late: a bundle must run where pydantic is not installed.
    from . import build, manifest

    settings = build.Settings(
        manifest=options.manifest or manifest.OWN_MANIFEST,
        compilers=build.parse_compilers(options.compiler),
        only=options.only,
        repeats=options.repeats,
        timeout=options.timeout,
        toolkit=options.toolkit,
    )
    bundle = build.build(options.bundle, settings)
    problems = failures({name: program.builds for name, program in bundle.programs.items()})
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    print(f"Copy {options.bundle} to a machine with a GPU, and run it: python3 {options.bundle}")
    return 1 if problems else 0


def _run(options: argparse.Namespace) -> int:
    settings = run.Settings(
        size=options.size,
        launcher=options.launcher,
        only=options.only,
        warmups=options.warmups,
        repeats=options.repeats,
        kernel_repeats=options.repeats if options.kernel_repeats is None else options.kernel_repeats,
        timeout=options.timeout,
    )
    results = run.run(options.bundle, options.output or options.bundle / "results.json", settings)
    print(table.render(results, HEADLINE_MEASURES), end="")
    return 1 if failures(results.programs) else 0


def _report(options: argparse.Namespace) -> int:
    results = Results.load(options.results)
    if options.chart:
        if options.chart.exists() and options.chart.samefile(options.results):
            raise HarnessError(f"{options.chart} holds the results, and will not be written over")
        options.chart.write_text(chart.render(results, options.measures), encoding="utf-8")
    print(table.render(results, options.measures), end="")
    return 0


def _at_least(lowest: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if int(text) < lowest:
            raise argparse.ArgumentTypeError(f"must be at least {lowest}")
        return int(text)

    return count


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.rodinia", description="Compare CUDA compilers."
    )
    steps = parser.add_subparsers(required=True, metavar="STEP")

    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("bundle", type=Path, help="the folder that build writes and run reads")
    shared.add_argument("--only", nargs="+", default=[], metavar="PROGRAM", help="default: all")
    shared.add_argument("--timeout", type=_at_least(1), default=600, help="seconds for one command")

    step = steps.add_parser("build", parents=[shared], help="compile the programs into a bundle")
    step.set_defaults(step=_build)
    step.add_argument(
        "--compiler", action="append", required=True, metavar="NAME=COMMAND", help="the first is the baseline"
    )
    step.add_argument("--manifest", type=Path, help="default: our own workloads")
    step.add_argument("--repeats", type=_at_least(0), default=3, help="timed compiles; default: 3")
    step.add_argument("--toolkit", type=Path, help="where CUPTI is; default: $CUDA_HOME or /usr/local/cuda")

    step = steps.add_parser("run", parents=[shared], help="check and time a bundle's programs")
    step.set_defaults(step=_run)
    step.add_argument("--size", default="full", help="a size from the manifest; default: full")
    step.add_argument("--launcher", type=shlex.split, default=[], help="a command to put before each program")
    step.add_argument("--warmups", type=_at_least(1), default=1, help="untimed runs; default: 1")
    step.add_argument("--repeats", type=_at_least(0), default=5, help="timed runs; default: 5; 0 only checks")
    step.add_argument("--kernel-repeats", type=_at_least(0), help="runs under CUPTI; default: --repeats")
    step.add_argument("--output", type=Path, help="default: results.json in the bundle")

    step = steps.add_parser("report", help="print results as Markdown, and draw them")
    step.set_defaults(step=_report)
    step.add_argument("results", type=Path, help="the JSON file of a run")
    step.add_argument("--measures", nargs="+", choices=MEASURES, default=HEADLINE_MEASURES)
    step.add_argument("--chart", type=Path, metavar="FILE.svg")
    return parser


def main(arguments: Sequence[str]) -> int:
    """Return 0 on success, 1 if a program failed, and 2 on bad input."""
    options = _parser().parse_args(arguments)
    step: Callable[[argparse.Namespace], int] = options.step
    try:
        return step(options)
    except HarnessError as error:
        print(f"error: {error}", file=sys.stderr)
    except OSError as error:
        print(
            f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}",
            file=sys.stderr,
        )
    except KeyboardInterrupt:
        return 130
    return 2
