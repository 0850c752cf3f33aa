"""Nothing is lost, and nothing stale or damaged is used."""

import json
import os
import shutil
import socket
import subprocess

import pytest

from scalepy.formats import fatbin
from scalepy.toolchain import cache, folders, identity, toolkit
from scalepy.toolchain.errors import ScalepyError
from tests.support import ROOT, WAVE32, nvcc, run, scalepy

SOURCE = "__global__ void k() {}\n"
RELEASED = ROOT / "tests/released"


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    """Looks an entry up. It holds the number of the build that made it."""
    monkeypatch.setenv("SCALEPY_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    numbers = iter(range(1, 10))
    return lambda key="key": cache.cached("entry", [key], lambda path: path.write_text(str(next(numbers))))


def test_damage_that_keeps_the_size_and_time(fetch):
    path = fetch()
    status = path.stat()
    assert fetch().read_text() == "1"
    path.write_text("x")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert fetch().read_text() == "2"


def test_a_read_only_cache_is_used(fetch, tmp_path, monkeypatch):
    warm = fetch()

    def refuse(*_):
        raise PermissionError

    # Permissions do not bind root.
    monkeypatch.setattr(folders, "_is_writable", lambda folder: folder != warm.parent)
    monkeypatch.setattr(os, "utime", refuse)
    before = sorted(warm.parent.iterdir())
    assert fetch() == warm
    assert fetch("other").is_relative_to(tmp_path / "home")
    assert sorted(warm.parent.iterdir()) == before


@pytest.mark.parametrize("level", [0, 1, 2])
def test_what_anyone_can_write_is_not_trusted(fetch, level):
    path = fetch()
    [path, *path.parents][level].chmod(0o777)
    if level == 2:  # The default folder lies there too.
        assert not folders.cache_folder().is_relative_to(path.parents[1])
    else:
        assert fetch().read_text() == "2"


def test_clearing_leaves_only_other_files(fetch):
    path = fetch()
    for name in (f".partial.{'0' * 24}-killed", f"{'1' * 24}-unsealed", f".{'2' * 24}-old.lock", "notes"):
        path.with_name(name).write_text("data")
    cache.clear()
    assert [each.name for each in path.parent.iterdir()] == ["notes"]


def test_every_file_and_include_path_is_in_every_key(fetch, tmp_path, monkeypatch):
    deep = tmp_path / "package/passes/of/any/depth.def"
    deep.parent.mkdir(parents=True)
    monkeypatch.setattr(identity, "PACKAGE", tmp_path / "package")
    monkeypatch.setattr(identity, "files", identity.files.__wrapped__)
    found = []
    for text, include_path in (("a", ""), ("b", ""), ("b", "/include"), ("a", "")):
        deep.write_text(text)
        monkeypatch.setenv("CPATH", include_path)
        found.append(fetch().read_text())
    assert found == ["1", "2", "3", "1"]


@pytest.mark.parametrize(
    "command",
    [
        "run --timeline a.cu 100",
        "run --timeline k.ptx -- true",
        "ptx compile k.ptx -o k.ptx",
        "ptx compile k.ptx -o a.cu",
        "nvcc -c a.cu -o b.h",
        "nvcc -c a.cu -o link",
        "nvcc -c a.cu -MD -MF a.cu",
        "nvcc -M a.cu -MF b.h",
        "nvcc -c a.cu -optf flags -o flags",
        "nvcc --keep a.cu a.o",
        "nvcc -lib a.o -o a.o",
    ],
)
def test_no_command_writes_over_an_input_or_a_source(tmp_path, command):
    files = {"a.cu": SOURCE, "b.h": "int b;", "k.ptx": ".version 8.0", "flags": "-O2", "a.o": "object"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link").symlink_to("b.h")
    done = scalepy(*command.split(), cwd=tmp_path, env=os.environ | {"SCALEPY_TARGETS": "gfx1100"})
    assert done.returncode == 1
    assert "written over" in done.stderr or "both an input and an output" in done.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


@pytest.mark.slow
def test_generated_text_with_a_sources_suffix_is_replaced(tmp_path):
    (tmp_path / "a.cu").write_text(SOURCE)
    for phase in ("-E", "-cuda", "-E"):
        nvcc("--targets=gfx1100", phase, "a.cu", "-o", "out.cpp", cwd=tmp_path)
    assert "#pragma scalepy" in (tmp_path / "out.cpp").read_text()


def damaged_copies():
    unsealed = (RELEASED / "answer.fatbin.1").read_bytes()
    sealed = fatbin.pack(fatbin.unpack(unsealed))
    for data in (unsealed, sealed):
        yield from (
            data[:kept].ljust(len(data), b"\0") for kept in (8, 24, 40, len(data) // 2, len(data) - 200)
        )
    middle = len(sealed) // 2
    yield sealed[:middle] + bytes([sealed[middle] ^ 1]) + sealed[middle + 1 :]


def test_a_damaged_fat_binary_is_refused():
    for data in damaged_copies():
        with pytest.raises(ScalepyError, match="corrupt"):
            fatbin.unpack(data)


@pytest.fixture(scope="module")
def loader(tmp_path_factory):
    """Prints what cuModuleLoad returns for each file."""
    folder = tmp_path_factory.mktemp("loader")
    (folder / "a.cpp").write_text("""
        #include <cuda.h>
        #include <cstdio>
        int main(int count, char **paths) {
          CUcontext context;
          CUmodule module;
          cuInit(0), cuDevicePrimaryCtxRetain(&context, 0), cuCtxSetCurrent(context);
          for (int i = 1; i < count; i++) printf("%d ", cuModuleLoad(&module, paths[i]));
        }""")
    nvcc("--targets=gfx1100", "a.cpp", cwd=folder)
    return folder / "a.out"


def test_the_runtime_refuses_a_damaged_fat_binary(loader, tmp_path):
    whole = fatbin.pack(fatbin.unpack((RELEASED / "answer.fatbin.1").read_bytes()))
    copies = {tmp_path / str(number): data for number, data in enumerate([*damaged_copies(), whole])}
    for path, data in copies.items():
        path.write_bytes(data)
    assert run([loader, *copies], WAVE32).stdout == "200 " * (len(copies) - 1) + "0 "


def test_a_program_runs_no_scalepy_from_its_working_folder(loader, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "scalepy").write_text("#!/bin/sh\n: > ran\n")
    (tmp_path / "scalepy").chmod(0o755)
    done = run(
        [loader, ROOT / "tests/ptx/module.ptx"], WAVE32, {"SCALEPY_COMMAND": "", "PATH": ":.:/nonexistent"}
    )
    assert done.stdout == "221 "  # CUDA_ERROR_JIT_COMPILER_NOT_FOUND
    assert not (tmp_path / "ran").exists()


def test_a_timeline_holds_any_path_and_is_added_to_no_other_file(loader, tmp_path):
    name = os.fsdecode(b'tab\t caf\xe9 \xc3\xa9 "\\ \xed\xa0\x80')
    run([loader, name], WAVE32, {"SCALEPY_TRACE_TIMELINE": str(tmp_path / "timeline")})
    events = json.loads((tmp_path / "timeline").read_text(encoding="utf-8").rstrip(",\n") + "]")
    assert "tab\t café é " in events[-1]["args"]["call"]
    (tmp_path / "a.cu").write_text(SOURCE)
    run(loader, WAVE32, {"SCALEPY_TRACE_TIMELINE": str(tmp_path / "a.cu")})
    assert (tmp_path / "a.cu").read_text() == SOURCE


def test_preprocessed_text_shows_the_targets_and_every_architecture(tmp_path):
    def text(targets, value):
        (tmp_path / "a.cu").write_text(f"#if __CUDA_ARCH__ == 900\nint x = {value};\n#endif\n")
        return nvcc("-E", "a.cu", cwd=tmp_path, env=os.environ | {"SCALEPY_TARGETS": targets}).stdout

    assert len({text("gfx1100,sm_90", 1), text("gfx942,sm_90", 1), text("gfx942,sm_90", 2)}) == 3


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("ccache"), reason="ccache is not installed")
@pytest.mark.parametrize(
    "mode",
    [
        {},
        {"CCACHE_DEPEND": "1"},
        {"CCACHE_SLOPPINESS": "time_macros,system_headers"},
        {"CCACHE_DEPEND": "1", "CCACHE_SLOPPINESS": "time_macros,system_headers"},
    ],
)
def test_ccache_returns_no_other_targets_object(tmp_path, mode):
    (tmp_path / "a.cu").write_text(SOURCE)
    os.utime(tmp_path / "a.cu", (1, 1))
    settings = os.environ | mode | {"CCACHE_DIR": str(tmp_path / "cache")}
    settings["CCACHE_SLOPPINESS"] = "include_file_ctime,include_file_mtime," + mode.get(
        "CCACHE_SLOPPINESS", ""
    )
    for target in ("gfx1100", "gfx942", "gfx1100"):
        command = ["ccache", toolkit.toolkit() / "bin/nvcc", "-MD", "-MF", "a.d", "-c", "a.cu", "-o", "a.o"]
        subprocess.run(command, cwd=tmp_path, env=settings | {"SCALEPY_TARGETS": target}, check=True)
        assert [image.target for (image,) in fatbin.find_all((tmp_path / "a.o").read_bytes())] == [target]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("sccache"), reason="sccache is not installed")
def test_sccache_returns_no_other_targets_object(tmp_path):
    (tmp_path / "a.cu").write_text(SOURCE)
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    settings = os.environ | {"SCCACHE_DIR": str(tmp_path / "cache"), "SCCACHE_SERVER_PORT": str(port)}
    try:
        for target in ("gfx1100", "gfx942", "gfx1100"):
            command = ["sccache", toolkit.toolkit() / "bin/nvcc", "-c", "a.cu", "-o", "a.o"]
            subprocess.run(command, cwd=tmp_path, env=settings | {"SCALEPY_TARGETS": target}, check=True)
            assert [image.target for (image,) in fatbin.find_all((tmp_path / "a.o").read_bytes())] == [target]
    finally:
        subprocess.run(["sccache", "--stop-server"], env=settings, capture_output=True)
