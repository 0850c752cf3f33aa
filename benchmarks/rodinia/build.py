"""The build step: compile every program with every compiler, against the clock, into a bundle."""

import re
import shlex
import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import instruments, manifest
from .manifest import Program
from .processes import Failure, describe_machine, execute, rotated
from .progress import Progress
from .records import (
    BUNDLE_FILE,
    BuiltProgram,
    Bundle,
    Check,
    HarnessError,
    Outcome,
    executable_path,
    inputs_path,
    kernel_timer_path,
    select,
)

# Makes `python3 BUNDLE` the run step.
BUNDLE_MAIN = """\
import sys
from pathlib import Path

from harness.cli import main

sys.exit(main(["run", str(Path(__file__).parent), *sys.argv[1:]]))
"""


@dataclass(frozen=True)
class Settings:
    manifest: Path
    compilers: dict[str, list[str]]
    only: Sequence[str] = ()
    repeats: int = 3
    timeout: float = 600
    toolkit: Path | None = None


def parse_compilers(specifications: Sequence[str]) -> dict[str, list[str]]:
    """Turn each NAME=COMMAND into the command's words, with the program's full path."""
    compilers: dict[str, list[str]] = {}
    for specification in specifications:
        name, _, command = specification.partition("=")
        try:
            program, *arguments = shlex.split(command)
        except ValueError:
            raise HarnessError(f"--compiler takes NAME=COMMAND, not {specification!r}") from None
        if not re.match(manifest.NAME_PATTERN, name) or name in compilers:
            raise HarnessError(f"each compiler needs a name of its own, in letters and digits, not {name!r}")
        if not (path := shutil.which(program)):
            raise HarnessError(f"compiler {name}: there is no program {program}")
        compilers[name] = [str(Path(path).absolute()), *arguments]
    return compilers


def build(folder: Path, settings: Settings) -> Bundle:
    """Write the bundle. An earlier bundle in the folder is replaced only once the new one is whole."""
    programs = select(manifest.load(settings.manifest).programs, settings.only)
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()) and not (folder / BUNDLE_FILE).exists():
        raise HarnessError(f"{folder} is not empty, and is not a bundle")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f".{folder.name}.") as scratch:
        draft = Path(scratch, "bundle")
        bundle = _Builder(draft, Path(scratch), settings).build_all(programs)
        folder.mkdir(exist_ok=True)
        # Only the bundle's own parts are replaced: results that were saved in the folder stay.
        for part in {"programs", "inputs", "probes", *(entry.name for entry in draft.iterdir())}:
            if (folder / part).exists():
                (folder / part).rename(Path(scratch, f"old-{part}"))
            if (draft / part).exists():
                (draft / part).rename(folder / part)
    return bundle


class _Builder:
    def __init__(self, folder: Path, scratch: Path, settings: Settings) -> None:
        self.folder = folder
        self.scratch = scratch
        self.settings = settings
        self.probes = instruments.build_call_timer(scratch)

    def build_all(self, programs: dict[str, Program]) -> Bundle:
        self._copy_harness()
        for name, program in programs.items():
            self._copy_inputs(name, program)
        if not instruments.build_kernel_timer(self.settings.toolkit, kernel_timer_path(self.folder)):
            print("note: CUPTI was not found (--toolkit), so kernels will not be timed", file=sys.stderr)
        commands = {
            name: shlex.join([Path(program).name, *arguments])
            for name, (program, *arguments) in self.settings.compilers.items()
        }
        bundle = Bundle(commands, describe_machine(), {})
        progress = Progress(len(programs))
        for name, program in programs.items():
            builds = self._build_program(name, program, progress)
            bundle.programs[name] = BuiltProgram(
                sizes={size: shlex.split(arguments) for size, arguments in program.sizes.items()},
                prepare=[shlex.split(command) for command in program.prepare],
                environment=program.environment,
                check=Check(**program.check.model_dump()),
                builds=builds,
            )
            progress.finish(name, not any(outcome.failure for outcome in builds.values()))
        bundle.save(self.folder / BUNDLE_FILE)
        return bundle

    def _source(self, program: Program) -> Path:
        return (self.settings.manifest.parent / program.source).resolve()

    def _copy_harness(self) -> None:
        package = self.folder / "harness"
        package.mkdir(parents=True)
        for module in Path(__file__).parent.glob("*.py"):
            shutil.copy(module, package)
        (self.folder / "__main__.py").write_text(BUNDLE_MAIN)

    def _copy_inputs(self, name: str, program: Program) -> None:
        source, target = self._source(program), inputs_path(self.folder, name)
        for path in [source, *(source / entry for entry in program.inputs)]:
            if not path.exists():
                raise HarnessError(f"{self.settings.manifest}: {name} needs {path}, which does not exist")
        for path in (source / entry for entry in program.inputs):
            target.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if path.is_dir() else shutil.copy)(path, target / path.name)

    def _build_program(self, name: str, program: Program, progress: Progress) -> dict[str, Outcome]:
        """Turn 0 makes the executable and warms the compiler's caches; the later turns are timed."""
        outcomes = {compiler: Outcome() for compiler in self.settings.compilers}
        for turn in range(self.settings.repeats + 1):
            for compiler, outcome in rotated(list(outcomes.items()), turn):
                if outcome.failure:
                    continue
                progress.show(f"{name} with {compiler}, {f'repeat {turn}' if turn else 'first build'}")
                try:
                    with tempfile.TemporaryDirectory(dir=self.scratch) as work:
                        seconds, cpu_seconds = self._execute(
                            program.compile, name, program, compiler, Path(work)
                        )
                        if turn == 0:
                            self._link(name, program, compiler, Path(work))
                        else:
                            outcome.add("compile", seconds)
                            outcome.add("compile_cpu", cpu_seconds)
                except Failure as failure:
                    outcome.failure = f"build failed: {failure}"
        return outcomes

    def _execute(
        self, commands: Sequence[str], name: str, program: Program, compiler: str, work: Path
    ) -> tuple[float, float]:
        values: dict[str, str | list[str]] = {
            "compiler": self.settings.compilers[compiler],
            "probes": self.probes,
            "source": str(self._source(program)),
            "name": name,
        }
        runs = [
            execute(manifest.expand(command, values), work, self.settings.timeout) for command in commands
        ]
        return sum(run.seconds for run in runs), sum(run.cpu_seconds for run in runs)

    def _link(self, name: str, program: Program, compiler: str, work: Path) -> None:
        self._execute(program.link, name, program, compiler, work)
        built, kept = work / (program.executable or name), executable_path(self.folder, compiler, name)
        if not built.is_file():
            raise Failure(f"the commands left no file named {built.name}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(built, kept)
        with kept.open("rb") as file:
            is_machine_code = file.read(4) == b"\x7fELF"
        if is_machine_code:
            execute(["strip", str(kept)], work, self.settings.timeout)
