"""The run step: check and time a bundle's programs, the compilers taking turns."""

import copy
import datetime
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import checks, instruments
from .processes import Failure, describe_machine, execute, rotated
from .progress import Progress
from .records import (
    BUNDLE_FILE,
    Bundle,
    HarnessError,
    Outcome,
    Results,
    executable_path,
    inputs_path,
    kernel_timer_path,
    select,
)


@dataclass(frozen=True)
class Settings:
    size: str = "full"
    launcher: Sequence[str] = ()
    only: Sequence[str] = ()
    warmups: int = 1
    repeats: int = 5
    kernel_repeats: int = 3
    timeout: float = 600


def run(folder: Path, output: Path, settings: Settings) -> Results:
    """Run the bundle. The results are saved after each program, so an interruption loses only one."""
    folder = folder.resolve()
    if not (folder / BUNDLE_FILE).is_file():
        raise HarnessError(f"{folder} is not a bundle: make one with the build step")
    if not output.parent.is_dir():
        raise HarnessError(f"there is no folder {output.parent} for the results")
    bundle = Bundle.load(folder / BUNDLE_FILE)
    programs = select(bundle.programs, settings.only)
    for name, program in programs.items():
        if settings.size not in program.sizes:
            raise HarnessError(f"{name} has no size {settings.size!r}; it has: {', '.join(program.sizes)}")
    results = Results(
        compilers=bundle.compilers,
        build_machine=bundle.build_machine,
        run_machine=describe_machine(),
        launcher=shlex.join(settings.launcher),
        size=settings.size,
        date=datetime.datetime.now(datetime.UTC).date().isoformat(),
    )
    launcher = _resolve(settings.launcher)
    progress = Progress(len(programs))
    for name in programs:
        with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
            contest = _Contest(folder, bundle, name, settings, launcher, Path(scratch), progress)
            results.programs[name] = contest.hold()
        results.device = results.device or contest.device
        results.save(output)
        progress.finish(name, not any(outcome.failure for outcome in contest.outcomes.values()))
    return results


def _resolve(launcher: Sequence[str]) -> list[str]:
    """The launcher with its program's full path, because programs run in a folder of their own."""
    if not launcher:
        return []
    if not (path := shutil.which(launcher[0])):
        raise HarnessError(f"launcher: there is no program {launcher[0]}")
    return [str(Path(path).absolute()), *launcher[1:]]


class _Contest:
    """All the runs of one program. Every run is checked, and a compiler that fails one drops out."""

    def __init__(
        self,
        folder: Path,
        bundle: Bundle,
        name: str,
        settings: Settings,
        launcher: Sequence[str],
        scratch: Path,
        progress: Progress,
    ) -> None:
        self.folder = folder
        self.name = name
        self.program = bundle.programs[name]
        self.settings = settings
        self.launcher = launcher
        self.progress = progress
        self.work = scratch / "work"
        self.readings = scratch / "readings"
        self.outcomes = copy.deepcopy(self.program.builds)
        self.baseline_compiler = next(iter(bundle.compilers))
        self.baseline: str | None = None
        self.device: str | None = None
        self.can_time_kernels = kernel_timer_path(folder).exists()

    def hold(self) -> dict[str, Outcome]:
        self._prepare()
        # CUPTI slows the host side, so kernels are timed in runs of their own.
        phases = [
            ("warm-up", self.settings.warmups, self._warm_up),
            ("timing", self.settings.repeats, self._time_process),
            ("timing kernels", self.settings.kernel_repeats, self._time_kernels),
        ]
        for activity, turns, measure in phases:
            for turn in range(turns):
                for compiler, outcome in rotated(list(self.outcomes.items()), turn):
                    if outcome.failure:
                        continue
                    self.progress.show(f"{self.name} with {compiler}, {activity} {turn + 1}/{turns}")
                    try:
                        measure(compiler)
                    except Failure as failure:
                        outcome.failure = str(failure)
        return self.outcomes

    def _prepare(self) -> None:
        self.work.mkdir()
        if (inputs := inputs_path(self.folder, self.name)).exists():
            shutil.copytree(inputs, self.work, dirs_exist_ok=True)
        try:
            for command in self.program.prepare:
                execute(command, self.work, self.settings.timeout, self.program.environment)
        except Failure as failure:
            for outcome in self.outcomes.values():
                outcome.failure = outcome.failure or f"preparing the input failed: {failure}"

    def _run(self, compiler: str, variable: str, environment: dict[str, str]) -> tuple[float, str | None]:
        """Run and check once. Return the seconds, and what the timer that `variable` enables wrote."""
        self.readings.unlink(missing_ok=True)
        executable = str(executable_path(self.folder, compiler, self.name))
        command = [*self.launcher, executable, *self.program.sizes[self.settings.size]]
        environment = self.program.environment | environment | {variable: str(self.readings)}
        finished = execute(command, self.work, self.settings.timeout, environment)
        result = checks.result_of(self.program.check, finished.output, self.work)
        if self.baseline is None and compiler == self.baseline_compiler:
            self.baseline = result
        checks.verify(self.program.check, result, self.baseline)
        return finished.seconds, self.readings.read_text() if self.readings.exists() else None

    def _warm_up(self, compiler: str) -> None:
        _, text = self._run(compiler, instruments.CALLS_VARIABLE, {instruments.NAME_DEVICE_VARIABLE: "1"})
        self.device = self.device or instruments.read_calls(text or "").device

    def _time_process(self, compiler: str) -> None:
        seconds, text = self._run(compiler, instruments.CALLS_VARIABLE, {})
        outcome, reading = self.outcomes[compiler], instruments.read_calls(text or "")
        outcome.add("process", seconds)
        if reading.profile:
            outcome.add("calls", reading.seconds)
            outcome.add("context", reading.context_seconds)
            outcome.profiles["calls"] = reading.profile

    def _time_kernels(self, compiler: str) -> None:
        if not self.can_time_kernels:
            return
        injection = {instruments.INJECTION_VARIABLE: str(kernel_timer_path(self.folder))}
        _, text = self._run(compiler, instruments.KERNELS_VARIABLE, injection)
        if text is None:  # Only NVIDIA's driver loads the timer.
            self.can_time_kernels = False
            return
        reading = instruments.read_kernels(text)
        self.outcomes[compiler].add("kernel", reading.seconds)
        self.outcomes[compiler].profiles["kernel"] = reading.profile
