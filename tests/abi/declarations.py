"""Lists what C headers declare, as C++ expressions, and evaluates those against any set of headers."""

import json
import re
import subprocess

from scalepy.toolchain import tools


def _clang(source, flags, *action):
    command = [
        tools.llvm().clang,
        "--no-default-config",
        "--target=x86_64-unknown-linux-gnu",
        "-w",
        "-x",
        "c",
    ]
    done = subprocess.run([*command, *flags, *action, "-"], input=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def syntax_tree(source, flags):
    return json.loads(_clang(source, flags, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]


def macro_names(source, flags):
    return {line.split()[1].partition("(")[0] for line in _clang(source, flags, "-E", "-dM").splitlines()}


def _field_paths(record):
    nested = []
    for member in record.get("inner", []):
        if member["kind"] == "RecordDecl":
            nested = list(_field_paths(member))
        elif member["kind"] == "FieldDecl":
            name = member.get("name", "")
            if name and not member.get("isBitfield") and not re.match("reserved|pad|__", name):
                yield name
            if "[" not in member["type"]["qualType"] and not name.startswith("reserved"):
                yield from (f"{name}.{path}".lstrip(".") for path in nested)
            nested = []


def facts(source, flags, prefix):
    """Sizes, offsets, constants and function types, of the names that match a pattern."""
    found = []
    for node in syntax_tree(source, flags):
        name, kind = node.get("name", ""), node["kind"]
        if kind == "EnumDecl":
            names = (constant.get("name", "") for constant in node.get("inner", []))
            found += [f"(long long){name}" for name in names if re.match(prefix, name)]
        elif not re.match(prefix, name):
            continue
        elif kind == "RecordDecl" and node.get("completeDefinition"):
            found += [f"sizeof({name})", f"alignof({name})"]
            for path in _field_paths(node):
                found += [f"offsetof({name}, {path})", f"sizeof((({name} *)0)->{path})"]
        elif kind in ("FunctionDecl", "TypedefDecl"):
            found.append(f"typeid({f'&{name}' if kind == 'FunctionDecl' else f'{name} *'}).name()")
    macros = re.findall(
        r"^#define (\w+) \(?-?(?:0x[\da-fA-F]+|\d+)[uUlL]*\)?$", _clang(source, flags, "-E", "-dM"), re.M
    )
    return {*found, *(f"(long long){name}" for name in macros if re.match(prefix, name))}


def evaluate(source, flags, expressions, folder):
    """The text of each expression's value, as g++ sees it."""
    expressions = sorted(expressions)
    body = "".join(f"show({expression});\n" for expression in expressions)
    (folder / "probe.cpp").write_text(
        f"{source}\n#include <cstddef>\n#include <iostream>\n#include <typeinfo>\n"
        f"template <class T> void show(T value) {{ std::cout << value << '\\n'; }}\nint main() {{\n{body}}}\n"
    )
    subprocess.run(["g++", "-std=c++20", "-w", *flags, "probe.cpp", "-o", "probe"], cwd=folder, check=True)
    return dict(
        zip(expressions, subprocess.check_output(folder / "probe", text=True).splitlines(), strict=True)
    )
