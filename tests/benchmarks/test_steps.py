"""Build, run and report from the command line. Shell scripts stand in for compilers and programs."""

import json
import subprocess
import sys

import pytest

from benchmarks.rodinia import instruments
from benchmarks.rodinia.cli import main

# Copies the source, and leaves the compiler's name in it.
COMPILER = """#!/bin/sh
echo "$1" >> {log}
sed "s/COMPILER/$1/g" "$2" > "$3" && chmod +x "$3"
"""
MANIFEST = """
[defaults]
compile = ["{compiler} {source}/{name}.sh {name}"]
sizes = { full = "100", small = "1" }
check = { pattern = "^PASS" }
"""


class Suite:
    def __init__(self, folder):
        self.folder = folder
        self.bundle = folder / "bundle"
        self.log = folder / "log"
        self.manifest = folder / "suite.toml"
        self.manifest.write_text(MANIFEST)
        self.compiler = folder / "compiler"
        self.compiler.write_text(COMPILER.format(log=self.log))
        self.compiler.chmod(0o755)

    def add(self, name, script, table=""):
        (self.folder / f"{name}.sh").write_text(f"#!/bin/sh\n{script}\n")
        self.manifest.write_text(f"{self.manifest.read_text()}[programs.{name}]\n{table}\n")

    def build(self, *options):
        compilers = [f"--compiler={name}={self.compiler} {name}" for name in ("old", "new")]
        return main(["build", str(self.bundle), f"--manifest={self.manifest}", *compilers, *options])

    def run(self, *options):
        return main(["run", str(self.bundle), "--repeats=2", *options])

    def take_log(self):
        lines = self.log.read_text().split()
        self.log.unlink()
        return lines

    def outcome(self, program, compiler):
        return json.loads((self.bundle / "results.json").read_text())["programs"][program][compiler]


@pytest.fixture
def suite(tmp_path, monkeypatch):
    def pretend_to_build(toolkit, output):
        output.parent.mkdir()
        output.touch()
        return True

    monkeypatch.setattr(instruments, "build_call_timer", lambda folder: [])
    monkeypatch.setattr(instruments, "build_kernel_timer", pretend_to_build)
    return Suite(tmp_path)


def test_compilers_take_turns_and_warm_ups_are_not_timed(suite):
    suite.add("a", f"echo COMPILER >> {suite.log}; echo PASS")
    assert suite.build("--repeats=2") == 0
    assert suite.take_log() == ["old", "new", "new", "old", "old", "new"]
    assert suite.run("--repeats=3", "--kernel-repeats=0") == 0
    assert suite.take_log() == ["old", "new", "old", "new", "new", "old", "old", "new"]
    counts = {measure: len(samples) for measure, samples in suite.outcome("a", "new")["samples"].items()}
    assert counts == {"compile": 2, "compile_cpu": 2, "process": 3}


def test_a_moved_bundle_runs_with_the_standard_library_alone(suite):
    (suite.folder / "data.txt").write_text("PA")
    table = """inputs = ["data.txt"]
        prepare = ["sh -c 'printf $TAIL > made.txt'"]
        environment = { TAIL = "SS" }"""
    suite.add("a", 'test "$1" = 1 && cat data.txt made.txt', table)
    assert suite.build() == 0
    moved = suite.bundle.rename(suite.folder / "elsewhere")
    (suite.folder / "data.txt").unlink()
    command = [sys.executable, "-I", "-S", moved, "--size=small", "--repeats=1"]
    done = subprocess.run(command, capture_output=True, text=True, cwd="/", timeout=60)
    assert done.returncode == 0, done.stderr
    assert "2 of 2 executables passed" in done.stdout
    assert "1/1" in done.stderr


def test_the_timers_readings_reach_the_results(suite, capsys):
    suite.add(
        "a",
        """test COMPILER = old && time=6000000 || time=2000000
        echo "kernel 1 $((1 + time)) k" > ${BENCHMARK_KERNELS_FILE:-unused}
        printf "device Some Card\\ncall $((time + 2000000)) 3 f" > ${BENCHMARK_CALLS_FILE:-unused}
        echo PASS""",
    )
    suite.build()
    assert suite.run() == 0
    printed = capsys.readouterr().out
    assert "Run on Some Card" in printed
    assert "| a | 6 ±0% | 3.00x ±0% | 8 ±0% | 2.00x ±0% |" in printed
    assert suite.outcome("a", "new")["profiles"]["calls"]["f"]["count"] == 3
    chart = suite.folder / "chart.svg"
    assert main(["report", str(suite.bundle / "results.json"), f"--chart={chart}"]) == 0
    assert capsys.readouterr().out in printed
    assert "3.00x" in chart.read_text()


def test_the_launcher_starts_the_program(suite):
    suite.add("a", "echo $VERDICT")
    suite.build()
    assert suite.run() == 1
    assert suite.run("--launcher=env VERDICT=PASS") == 0


@pytest.mark.parametrize(
    ("misbehaviour", "failure"),
    [
        ("echo FAIL; exit", "does not match"),
        ("echo PASS; echo 'error: no memory' >&2; exit 3", "exit status 3: error: no memory"),
        ("kill -TERM $$", "signal 15"),
        ("sleep 60", "no answer in 1 s"),
        ("test -e ran && exit; touch ran", "does not match"),
    ],
)
def test_a_failure_is_recorded_and_the_rest_go_on(suite, capsys, misbehaviour, failure):
    suite.add("bad", f"if [ COMPILER = new ]; then {misbehaviour}; fi; echo PASS")
    suite.add("good", "echo PASS")
    suite.build()
    assert suite.run("--timeout=1") == 1
    assert failure in suite.outcome("bad", "new")["failure"]
    assert "3 of 4 executables passed" in capsys.readouterr().out


def test_a_failed_build_is_carried_into_the_results(suite, capsys):
    suite.add("bad", "echo PASS", 'executable = "other"')
    suite.add("good", "echo PASS")
    assert suite.build() == 1
    assert "bad with old: build failed: the commands left no file named other" in capsys.readouterr().err
    assert suite.run() == 1
    assert "build failed" in suite.outcome("bad", "old")["failure"]
    assert suite.outcome("good", "old")["failure"] is None


@pytest.mark.parametrize(
    ("new_script", "failure"),
    [
        ("printf 'took 2 s\\nx=1.0001, 7' > out", None),
        ("printf 'x=1.01, 7' > out", "'1.01' where the baseline has '1.0'"),
        ("printf 'x=nan, 7' > out", "'nan' where"),
        ("printf 'x=1.0' > out", "'nothing more' where the baseline has '7'"),
        (": > out", "the result is empty"),
        (":", "it wrote no out"),
    ],
)
def test_a_result_file_must_agree_with_the_baseline(suite, new_script, failure):
    script = f"if [ COMPILER = old ]; then printf 'took 1 s\\nx=1.0, 7' > out; else {new_script}; fi"
    suite.add("a", script, 'check = { agree = true, file = "out", ignore = "^took", tolerance = 1e-3 }')
    suite.build()
    assert suite.run() == (1 if failure else 0)
    assert failure is None or failure in suite.outcome("a", "new")["failure"]


def test_agreement_needs_a_baseline(suite):
    suite.add("a", "echo 1; test COMPILER = new", "check.agree = true")
    suite.build()
    suite.run()
    assert "no baseline result" in suite.outcome("a", "new")["failure"]


def test_rebuilding_keeps_results_and_drops_old_programs(suite):
    suite.add("a", "echo PASS")
    suite.add("b", "echo PASS")
    suite.build()
    suite.run()
    assert suite.build("--only", "b") == 0
    assert [path.name for path in (suite.bundle / "programs/new").iterdir()] == ["b"]
    assert suite.outcome("a", "new")["failure"] is None


@pytest.mark.parametrize(
    ("step", "option", "complaint"),
    [
        ("build", "--compiler=nvcc", "takes NAME=COMMAND"),
        ("build", "--compiler=old=sh", "a name of its own"),
        ("build", "--compiler=x=no-such-compiler", "there is no program no-such-compiler"),
        ("build", "--manifest=absent.toml", "absent.toml: No such file"),
        ("build", "--only=z", "there is no program 'z'"),
        ("run", "--size=huge", "a has no size 'huge'"),
        ("run", "--launcher=no-such-launcher", "there is no program no-such-launcher"),
        ("run", "--output=absent/results.json", "there is no folder absent"),
    ],
)
def test_bad_input_gives_one_line_and_leaves_the_bundle_whole(suite, capsys, step, option, complaint):
    suite.add("a", "echo PASS")
    suite.build()
    capsys.readouterr()
    assert getattr(suite, step)(option) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert complaint in line
    assert suite.run() == 0


def test_a_missing_input_leaves_nothing_behind(suite, capsys):
    suite.add("a", "echo PASS", 'inputs = ["absent.txt"]')
    before = set(suite.folder.iterdir())
    assert suite.build() == 2
    assert "absent.txt, which does not exist" in capsys.readouterr().err
    assert set(suite.folder.iterdir()) == before


def test_a_folder_that_is_no_bundle_is_left_alone(suite, capsys):
    suite.add("a", "echo PASS")
    (suite.bundle / "programs").mkdir(parents=True)
    assert (suite.build(), suite.run()) == (2, 2)
    assert capsys.readouterr().err.count("is not a bundle") == 2
    assert [path.name for path in suite.bundle.iterdir()] == ["programs"]


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"format": 1, "programs": {}}', '{"format": 99}'])
def test_report_refuses_other_files(tmp_path, capsys, text):
    (tmp_path / "results.json").write_text(text)
    assert main(["report", str(tmp_path / "results.json")]) == 2
    assert "results.json" in capsys.readouterr().err
