"""No text makes the front end raise anything but a diagnostic."""

import functools
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scalepy.inline_ptx import limits
from scalepy.inline_ptx.builder import Unit
from scalepy.inline_ptx.checker import Dialect
from scalepy.inline_ptx.modules.checker import check_module
from scalepy.inline_ptx.modules.emitter import emit_module
from scalepy.inline_ptx.statement import check_statement, lower_statement
from scalepy.inline_ptx.template import Statement
from scalepy.ir import Module
from tests.support import ROOT

from .statements import all_statements

AMD = Dialect("gfx1100", 86, True)
PIECES = [
    *'{}[]()<>,;:|@!-+?=_."',
    "$0",
    "$1",
    "$9",
    "%tid.x",
    "0x",
    "1e999",
    "0f3F800000",
    "-1",
    "/*",
    "//",
    "\n",
    ".reg",
    ".b32",
    ".shared",
    ".v4",
]


def lower(text):
    statement = Statement(text, "=r,l", ("i32",), ("i64",))
    checked, unit = check_statement(statement, AMD), Unit()
    if not checked.depends_on_context and not checked.destinations and lower_statement(checked, unit, "f"):
        Module.parse(unit.text()).verify()
    for fault in checked.faults:
        fault.position(checked.text), fault.excerpt(checked.text)
    return checked.faults


def mutated(text, generator, count):
    tokens = re.findall(r"[%$.]?\w+|\s+|.", text)
    for _ in range(generator.randint(1, count)):
        place = generator.randrange(len(tokens))
        tokens[place : place + generator.randint(0, 1)] = generator.choice(
            [[generator.choice(PIECES)], [generator.choice(tokens)], [""]]
        )
    return "".join(tokens)


@functools.cache
def valid_texts():
    return [
        f"{{.reg .b64 generic, global, shared, local;{each.declarations}{each}}}"
        for each in all_statements(86)
    ]


@settings(derandomize=True, max_examples=1500, deadline=None, database=None)
@given(
    st.text() | st.lists(st.sampled_from([*PIECES, "add.s32 ", "ld.b32 ", "mov.b64 ", "a", " "])).map("".join)
)
def test_any_text(text):
    assert isinstance(lower(text), list)


def test_mutated_statements():
    generator = random.Random(7)
    outcomes = [bool(lower(mutated(generator.choice(valid_texts()), generator, 2))) for _ in range(6000)]
    assert 100 < sum(outcomes) < 5900


def test_mutated_modules():
    generator, text, accepted = random.Random(8), (ROOT / "tests/ptx/module.ptx").read_text(), 0
    for _ in range(2500):
        module = check_module(mutated(text, generator, 2), AMD)
        if not module.faults:
            code = emit_module(module)
            accepted += not module.faults
            module.faults or Module.parse(code).verify()
    assert accepted > 100


@pytest.mark.parametrize(
    "text",
    [
        "{" * 100_000,
        "mov.b32 $0, " + "(" * 100_000,
        "mov.b32 $0, " + "-" * 100_000 + "1;",
        "mov.b32 $0, " + "9" * 100_000 + ";",
        ".shared .b8 a[4294967296][4294967296];",
        " " * (limits.STATEMENT_CHARACTERS + 1),
    ],
    ids=["braces", "brackets", "signs", "digits", "array", "length"],
)
def test_limits(text):
    assert "limit" in lower(text)[0].message
