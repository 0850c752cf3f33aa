"""Damages PTX, and takes any text through the front end."""

import functools
import re

from scalepy.backends.amd.ptx_target import AmdLowering
from scalepy.backends.registry import find_target
from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.ir.builder import Unit
from scalepy.inline_ptx.modules.checker import check_module
from scalepy.inline_ptx.modules.emitter import emit_module
from scalepy.inline_ptx.statements.checker import check_statement
from scalepy.inline_ptx.statements.emitter import lower_statement
from scalepy.inline_ptx.statements.template import Statement
from scalepy.ir import Module

from .statements import all_statements

AMD = Dialect("gfx1100", 86, AmdLowering(find_target("gfx1100")))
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
    checked, unit = check_statement(statement, AMD), Unit(AMD.lowering)
    if not checked.depends_on_context and not checked.destinations and lower_statement(checked, unit, "f"):
        Module.parse(unit.text()).verify()
    for fault in checked.faults:
        fault.position(checked.text), fault.excerpt(checked.text)
    return checked.faults


def lower_module(text):
    module = check_module(text, AMD)
    code = module.faults or emit_module(module, AMD.lowering)
    if not module.faults:
        Module.parse(code).verify()
    return not module.faults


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
