"""The direction of imports between the top-level folders."""

import ast

import pytest

from tests.support import ROOT


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield node.module


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("inline_ptx", ("scalepy", "toolchain", "benchmarks", "tests", "subprocess", "pathlib", "os")),
        ("toolchain", ("scalepy", "inline_ptx", "benchmarks", "tests")),
        ("scalepy", ("benchmarks", "tests")),
    ],
)
def test_imports(folder, forbidden):
    found = {(path.name, name) for path in (ROOT / folder).rglob("*.py") for name in imports(path)}
    assert found
    assert {(file, name) for file, name in found if name.partition(".")[0] in forbidden} == set()
