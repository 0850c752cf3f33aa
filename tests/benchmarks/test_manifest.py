"""Reading manifests, good and bad."""

import pytest

from benchmarks.rodinia import manifest
from benchmarks.rodinia.records import HarnessError

DEFAULTS = """
[defaults]
compile = ["{compiler} {source}/{name}.cu"]
sizes = { full = "1" }
check = { pattern = "PASS" }
"""


def load(tmp_path, text):
    path = tmp_path / "suite.toml"
    path.write_text(text)
    return manifest.load(path)


def test_a_byte_order_mark(tmp_path):
    assert list(load(tmp_path, "\ufeff" + DEFAULTS + "[programs.a]").programs) == ["a"]


def test_a_program_overrides_the_defaults(tmp_path):
    programs = load(tmp_path, DEFAULTS + "[programs.a]\n[programs.b]\ncheck.agree = true").programs
    assert (programs["a"].check.pattern, programs["a"].check.agree) == ("PASS", False)
    assert (programs["b"].check.pattern, programs["b"].check.agree) == (None, True)
    assert programs["b"].sizes == {"full": "1"}


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ("compil = []", "programs.a.compil: Extra inputs"),
        ("compile = []", "programs.a.compile: List should have at least 1"),
        ('compile = "make"', "programs.a.compile: Input should be a valid list"),
        ('compile = [" "]', "the command is empty"),
        ('link = ["{nvcc} a.o"]', "programs.a.link.0: unknown placeholder {nvcc}"),
        ('link = ["cc \'a.o"]', "No closing quotation"),
        ("sizes = { full = 7 }", "programs.a.sizes.full: Input should be a valid string"),
        ("check = {}", "give a pattern, or agree = true"),
        ('check = { pattern = "(" }', "not a regular expression"),
        ("check = { agree = true, tolerance = -1.0 }", "greater than or equal to 0"),
        ('check = { agree = true, file = "../out" }', "inside the program's folder"),
        ('executable = "/a"', "inside the program's folder"),
        ("sizes =", "line 7"),
    ],
)
def test_a_bad_program_is_named_with_its_fault(tmp_path, table, complaint):
    with pytest.raises(HarnessError, match=r"suite\.toml") as error:
        load(tmp_path, f"{DEFAULTS}[programs.a]\n{table}\n")
    assert complaint in str(error.value)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "programs: Field required"),
        ("programs = 3", "programs: Input should be a valid dictionary"),
        ("programs.a = 3", "programs.a: Input should be"),
        ("defaults = 3", "defaults must be a table"),
        ("[programs.a]", "programs.a.check: Field required"),
        (DEFAULTS + '[programs."a/b"]', "should match pattern"),
    ],
)
def test_a_bad_outline_is_refused(tmp_path, text, complaint):
    with pytest.raises(HarnessError, match=complaint):
        load(tmp_path, text)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("{compiler} {source}/a.cu", ["my cc", "-O3", "/my files/a.cu"]),
        ("make NVCC={compiler}", ["make", "NVCC='my cc' -O3"]),
        ("sh -c 'echo ${HOME}'", ["sh", "-c", "echo ${HOME}"]),
    ],
)
def test_placeholders_survive_spaces(command, words):
    assert manifest.expand(command, {"compiler": ["my cc", "-O3"], "source": "/my files"}) == words


def test_our_manifest_lists_every_workload_in_every_size():
    programs = manifest.load(manifest.OWN_MANIFEST).programs
    assert set(programs) == {path.stem for path in manifest.OWN_MANIFEST.parent.glob("workloads/*.cu")}
    assert all(set(program.sizes) == {"small", "medium", "full"} for program in programs.values())
