"""The TOML manifest: how to build, run and check each program."""

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from .records import HarnessError

OWN_MANIFEST = Path(__file__).with_name("manifest.toml")
# Names become file names and table cells.
NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.+-]*$"
PLACEHOLDERS = ("compiler", "probes", "source", "name")
_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")


def expand(command: str, values: Mapping[str, str | Sequence[str]]) -> list[str]:
    """Split a command into words and fill in its placeholders.

    A list stands for its words where it is a word by itself, and for their quoted form inside a longer
    word, as in `make NVCC={compiler}`.
    """

    def as_text(match: re.Match[str]) -> str:
        value = values[match[1]]
        return value if isinstance(value, str) else shlex.join(value)

    words: list[str] = []
    for word in shlex.split(command):
        whole = _PLACEHOLDER.fullmatch(word)
        if whole and not isinstance(values[whole[1]], str):
            words += values[whole[1]]
        else:
            words.append(_PLACEHOLDER.sub(as_text, word))
    return words


def _splittable(text: str) -> str:
    shlex.split(text)
    return text


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("the command is empty")
    return text


def _known_placeholders(command: str) -> str:
    for name in _PLACEHOLDER.findall(command):
        if name not in PLACEHOLDERS:
            raise ValueError(f"unknown placeholder {{{name}}}; there are: {', '.join(PLACEHOLDERS)}")
    return command


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


def _inside_folder(path: str) -> str:
    if Path(path).is_absolute() or ".." in Path(path).parts or not Path(path).name:
        raise ValueError("must name a file inside the program's folder")
    return path


Name = Annotated[str, Field(pattern=NAME_PATTERN)]
Words = Annotated[str, AfterValidator(_splittable)]
Command = Annotated[Words, AfterValidator(_not_blank)]
BuildCommand = Annotated[Command, AfterValidator(_known_placeholders)]
Pattern = Annotated[str, AfterValidator(_regular_expression)]
LocalFile = Annotated[str, AfterValidator(_inside_folder)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class CheckTable(_Table):
    pattern: Pattern | None = None
    agree: bool = False
    file: LocalFile | None = None
    ignore: Pattern | None = None
    tolerance: float = Field(default=0.0, ge=0)

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if self.pattern is None and not self.agree:
            raise ValueError("give a pattern, or agree = true")
        return self


class Program(_Table):
    source: str = "."
    compile: list[BuildCommand] = Field(min_length=1)
    link: list[BuildCommand] = []
    executable: LocalFile | None = None
    inputs: list[str] = []
    prepare: list[Command] = []
    environment: dict[str, str] = {}
    sizes: dict[Name, Words] = Field(min_length=1)
    check: CheckTable


class Manifest(_Table):
    programs: dict[Name, Program] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _apply_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        rest = dict(data)
        defaults, programs = rest.pop("defaults", {}), rest.get("programs")
        if not isinstance(defaults, dict):
            raise ValueError("defaults must be a table")
        if isinstance(programs, dict):
            rest["programs"] = {
                name: defaults | table if isinstance(table, dict) else table
                for name, table in programs.items()
            }
        return rest


def load(path: Path) -> Manifest:
    try:
        return Manifest.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise HarnessError(f"{path}: {error}") from None
    except ValidationError as error:
        problems = (_describe(problem["loc"], problem["msg"]) for problem in error.errors())
        raise HarnessError(f"{path}: {'; '.join(problems)}") from None


def _describe(keys: Sequence[str | int], message: str) -> str:
    return f"{'.'.join(map(str, keys)) or 'manifest'}: {message.removeprefix('Value error, ')}"
