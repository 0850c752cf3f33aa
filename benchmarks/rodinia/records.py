"""What the steps hand to each other as JSON: a bundle's description, and the results of a run."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self, TypeVar

BUNDLE_FILE = "bundle.json"
FORMAT = 1

Value = TypeVar("Value")


class HarnessError(Exception):
    """Bad input or a missing tool. The message is for the user."""


@dataclass(frozen=True)
class Check:
    """How to tell a right result, beyond an exit status of 0."""

    pattern: str | None = None
    agree: bool = False
    file: str | None = None
    ignore: str | None = None
    tolerance: float = 0.0


@dataclass
class Outcome:
    """What one compiler made of one program."""

    failure: str | None = None
    # Seconds, one sample for each repeat, by the name of the measure.
    samples: dict[str, list[float]] = field(default_factory=dict)
    # For "kernel" and "calls": the count and seconds of each kernel or function, in the last repeat.
    profiles: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)

    def add(self, measure: str, seconds: float) -> None:
        self.samples.setdefault(measure, []).append(seconds)


def _outcomes_from(data: Mapping[str, Any]) -> dict[str, Outcome]:
    return {compiler: Outcome(**outcome) for compiler, outcome in data.items()}


@dataclass
class BuiltProgram:
    sizes: dict[str, list[str]]
    prepare: list[list[str]]
    environment: dict[str, str]
    check: Check
    builds: dict[str, Outcome]


@dataclass
class Document:
    """A record with a JSON file of its own."""

    def save(self, path: Path) -> None:
        """Replace the file in one step, so that an interrupted run leaves its earlier results whole."""
        draft = path.with_name(f".{path.name}.draft")
        draft.write_text(json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n")
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            data = json.loads(path.read_bytes())
            if data.pop("format") != FORMAT:
                raise HarnessError(f"{path} was written by another version of the harness")
            data["programs"] = {name: cls._program_from(entry) for name, entry in data["programs"].items()}
            return cls(**data)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise HarnessError(f"{path} is not a {cls.__name__.lower()} file") from None

    @staticmethod
    def _program_from(data: dict[str, Any]) -> object:
        raise NotImplementedError


@dataclass
class Bundle(Document):
    """The first compiler is the baseline."""

    compilers: dict[str, str]
    build_machine: str
    programs: dict[str, BuiltProgram]

    @staticmethod
    def _program_from(data: dict[str, Any]) -> BuiltProgram:
        data.update(check=Check(**data["check"]), builds=_outcomes_from(data["builds"]))
        return BuiltProgram(**data)


@dataclass
class Results(Document):
    compilers: dict[str, str]
    build_machine: str
    run_machine: str
    launcher: str
    size: str
    date: str
    device: str | None = None
    programs: dict[str, dict[str, Outcome]] = field(default_factory=dict)

    _program_from = staticmethod(_outcomes_from)


def executable_path(folder: Path, compiler: str, program: str) -> Path:
    return folder / "programs" / compiler / program


def inputs_path(folder: Path, program: str) -> Path:
    return folder / "inputs" / program


def kernel_timer_path(folder: Path) -> Path:
    return folder / "probes" / "libkernel_timer.so"


def select(programs: Mapping[str, Value], names: Iterable[str]) -> dict[str, Value]:
    """The named programs, or all of them if none is named."""
    try:
        return {name: programs[name] for name in names} or dict(programs)
    except KeyError as error:
        raise HarnessError(f"there is no program {error}; there are: {', '.join(programs)}") from None


def failures(programs: Mapping[str, Mapping[str, Outcome]]) -> list[str]:
    return [
        f"{program} with {compiler}: {outcome.failure}"
        for program, outcomes in programs.items()
        for compiler, outcome in outcomes.items()
        if outcome.failure
    ]
