"""A large module is compiled in parts, each when it is first needed."""

import os
import sys

import pytest

from scalepy.backends.ptx_parts import LARGEST_WHOLE_BYTES
from scalepy.inline_ptx.modules import outline
from tests.support import WAVE32, scalepy

HEADER = ".version 8.0\n.target sm_86 // a comment {\n.address_size 64\n"
MODULE = (
    HEADER
    + """
.global .u32 counter = 40;
.global .attribute(.managed) .u32 shared_with_host = 7;
.global .u32 unused[2] = {5, 6};
.global .b8 $str[2] = {65, 0};
.func add_one() { red.global.add.u32 [counter], 1; }
.entry first() { call add_one; }
.entry second() { { red.global.add.u32 [counter], 1; } /* } */ }
.entry third() { .reg .b32 r; ld.global.u8 r, [$str]; red.global.add.u32 [shared_with_host], r; }
.entry broken() { .reg .b32 r;
  ld.globe.u8 r, [$str]; }
"""
)
USER = """
import sys, ctypes
from ctypes import byref, c_uint, c_void_p
cuda, context, module = ctypes.CDLL("libcuda.so.1"), c_void_p(), c_void_p()
assert not (cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(byref(context), 0))
assert not (cuda.cuCtxSetCurrent(context) or cuda.cuModuleLoad(byref(module), b"large.ptx"))
for name in sys.argv[1:]:
    found, value = c_void_p(), c_uint()
    if cuda.cuModuleGetGlobal_v2(byref(found), None, module, name.encode()) == 0:
        print(cuda.cuMemcpyDtoH_v2(byref(value), found, 4) or value.value)
    else:
        status = cuda.cuModuleGetFunction(byref(found), module, name.encode())
        print(status or cuda.cuLaunchKernel(found, 1, 1, 1, 1, 1, 1, 0, None, None, None))
"""


def groups(text):
    return sorted(" ".join(name for _, name in part.symbols) for part in outline.divide(text.encode()))


def test_kernels_stay_with_their_variables():
    assert groups(MODULE) == ["broken", "counter first second", "shared_with_host third", "unused"]


def test_those_that_deal_in_pointers_to_functions_stay_together():
    text = """
    .func callee() {}
    .global .u64 table[1] = {callee};
    .entry takes() { .reg .b64 p; mov.u64 p, callee; }
    .entry follows() { .reg .b64 p; type: .callprototype _ (); call p, type; }
    .entry calls() { call.uni callee; }
    """
    assert groups(HEADER + text) == ["calls", "follows table takes"]


@pytest.mark.parametrize(
    "odd", [".global .u32 a, b;", ".global .u32 a = 1, b;", ".alias a, b;", ".entry open() {", "{}", "/*"]
)
def test_what_only_the_parser_can_judge_stays_whole(odd):
    assert groups(MODULE + odd) == []


def test_a_module_with_one_kernel_stays_whole():
    assert groups(HEADER + ".entry only() {}") == []


def test_parts_are_compiled_when_needed_and_can_be_compiled_ahead(tmp_path):
    # The comment is new each time, so the cache has none of this.
    (tmp_path / "large.ptx").write_text(f"{MODULE}// {os.urandom(LARGEST_WHOLE_BYTES).hex()}\n")
    names = ["first", "second", "counter", "third", "shared_with_host", "unused", "absent", "broken"]
    command = ["run", "--device", WAVE32, "--", sys.executable, "-c", USER, *names]
    done = scalepy(*command, cwd=tmp_path)
    assert done.stdout.split() == ["0", "0", "42", "0", "72", "5", "500", "218"], done.stderr
    assert "input1.ptx:14:" in done.stderr
    ahead = scalepy("ptx", "compile", "large.ptx", cwd=tmp_path)
    assert "1 of 4 parts cannot be compiled" in ahead.stderr
    assert "large.ptx:14:" in ahead.stderr
