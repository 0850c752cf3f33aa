"""Repairs at the places that clang points to. Each is given the tokens of a diagnostic and of its notes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from .source import Source

_SPACES = frozenset({"host", "device", "global"})


class Complaint(NamedTuple):
    token: int
    notes: list[tuple[str, int]]
    is_device_pass: bool

    def noted(self, words: str) -> list[int]:
        return [token for message, token in self.notes if words in message]


Repair = Callable[[Source, Complaint], None]
REPAIRS: list[tuple[re.Pattern[str], Repair]] = []


def _repairs(pattern: str) -> Callable[[Repair], Repair]:
    def register(repair: Repair) -> Repair:
        REPAIRS.append((re.compile(pattern), repair))
        return repair

    return register


def find_repair(message: str) -> Repair | None:
    return next((repair for pattern, repair in REPAIRS if pattern.search(message)), None)


@_repairs(
    r"to follow '#pragma (no)?unroll|(duplicate|incompatible) directives|invalid value '.*'; must be positive"
)
def _drop_unroll_pragma(source: Source, complaint: Complaint) -> None:
    """nvcc warns, and ignores the pragma."""
    for index in range(complaint.token, max(complaint.token - 2, -1), -1):
        if re.match(r"\s*#\s*pragma\s+(no)?unroll", source.tokens[index]):
            source.replace(index, "")
            return


def _written_spaces(source: Source, name: int) -> set[str]:
    """The execution spaces in a function's declaration, before its name or after its parameters."""
    end = next((index for index in source.outer_level(name) if source.tokens[index] in ("{", ";")), name)
    head = source.tokens[source.statement_start(name) : end]
    return {
        word
        for index, word in enumerate(head)
        if word in _SPACES and head[index - 3 : index] == ["__attribute__", "(", "("]
    }


def _give_spaces(source: Source, name: int, spaces: set[str]) -> None:
    for space in sorted(spaces - _written_spaces(source, name)):
        source.insert(source.specifiers(name), f"__attribute__(({space}))")


@_repairs(r"function '.*' cannot overload __|\[-Wnvcc-compat\]")
def _merge_spaces(source: Source, complaint: Complaint) -> None:
    """To nvcc these are one function, with the spaces of all its declarations."""
    names = [complaint.token, *complaint.noted("previous declaration")]
    if any(source.origin(name)[3] for name in names):
        return
    spaces = set().union(*(_written_spaces(source, name) or {"host"} for name in names))
    for name in names:
        _give_spaces(source, name, {"global"} if "global" in spaces else spaces)


@_repairs(r"no function template matches|explicit instantiation of .* does not refer to")
def _inherit_spaces(source: Source, complaint: Complaint) -> None:
    for template in complaint.noted("target attributes do not match")[:1]:
        spaces = _written_spaces(source, template) or {"host"}
        _give_spaces(source, complaint.token, spaces)
        _give_spaces(source, template, spaces | _written_spaces(source, complaint.token))


@_repairs(r"reference to __\w+__ function .* in __host__ __device__ function")
def _defer_wrong_side_call(source: Source, complaint: Complaint) -> None:
    """Clang judges an inline function only if it is used on that side, as nvcc judges any."""
    for brace in source.enclosing_braces(complaint.token):
        start = source.specifiers(brace)
        head = source.tokens[start:brace]
        if "device" in head and "host" in head and "inline" not in head and complaint.is_device_pass:
            source.insert(start, "inline")
            return


@_repairs(r"no matching|no viable|implicitly.deleted|no type named|reference to __device__ function")
def _allow_on_host(source: Source, complaint: Complaint) -> None:
    """Host code may use a device function that is constexpr or defaulted, and ask for the type of any."""
    statement = source.tokens[source.statement_start(complaint.token) : complaint.token]
    is_unevaluated = "decltype" in statement or "sizeof" in statement
    for name in complaint.noted("call to __device__ function from __host__") + complaint.noted(
        "declared here"
    ):
        end = next((index for index in source.outer_level(name) if source.tokens[index] in ("{", ";")), name)
        head = source.tokens[source.statement_start(name) : end]
        is_harmless = (
            "constexpr" in head or "default" in head or (is_unevaluated and not complaint.is_device_pass)
        )
        if is_harmless and _written_spaces(source, name) == {"device"} and not source.origin(name)[3]:
            _give_spaces(source, name, {"host"})


def _declared_names(source: Source, start: int) -> tuple[list[int], int]:
    """The names that a simple declaration declares, and its semicolon."""
    names, depth = [], 0
    for index in source.outer_level(start):
        token = source.tokens[index]
        depth += (token == "<") - (token == ">")
        if depth == 0 and token in (",", ";", "[") and source.tokens[index - 1].isidentifier():
            names.append(index - 1)
        if token == ";":
            return names, index
    return [], start


@_repairs(r"initialization is not supported for __shared__")
def _leave_unconstructed(source: Source, complaint: Complaint) -> None:
    """nvcc warns, and runs no constructor. So the variable becomes a reference to plain storage."""
    start = source.statement_start(complaint.token)
    names, end = _declared_names(source, start)
    if complaint.token not in names or "=" in source.tokens[start:end]:
        return
    source.insert(start, "typedef")
    for index in range(start, end):
        if source.tokens[index] == "static" or source.tokens[index - 2 : index + 1] == ["(", "(", "shared"]:
            source.replace(index, "")
    definitions = ""
    for index in names:
        name = source.tokens[index]
        source.replace(index, type := f"__type_of_{name}")
        definitions += (
            f"; __attribute__((shared, aligned(alignof({type})))) char __bytes_of_{name}[sizeof({type})]"
            f"; {type} &{name} = *reinterpret_cast<{type} *>(__bytes_of_{name})"
        )
    source.insert(end, definitions)


@_repairs(r"__shared__ variable .* cannot be 'extern'")
def _make_array(source: Source, complaint: Complaint) -> None:
    """Any `extern __shared__` variable is the start of the dynamic shared memory."""
    tokens, name = source.tokens, source.tokens[complaint.token]
    _, end = _declared_names(source, source.statement_start(complaint.token))
    source.replace(complaint.token, f"__array_of_{name}[]")
    if tokens[end] == ";":
        source.insert(end, f"; auto &{name} = __array_of_{name}[0]")
