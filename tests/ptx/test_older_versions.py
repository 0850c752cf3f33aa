"""What early PTX left implicit is what ptxas takes it to be."""

import subprocess

import pytest

from scalepy.inline_ptx.modules.older_versions import spelled_out
from scalepy.toolchain import tools
from tests.support import needs_ptxas, scalepy

# Those of any version; then those that need a modifier from 3.2 on, and from 1.4 on.
EXPLICIT = """
    add.f32 f, f, g; sub.rz.f32 f, f, g; mul.sat.f32 f, f, g; min.f32 f, f, g; max.f32 f, f, g; abs.f32 f, f;
    neg.f32 f, f; add.f64 d, d, d; set.lt.s32.f32 i, f, g; set.lt.f32.s32 f, i, 3; slct.s32.f32 i, i, 3, f;
    setp.lt.f32 p, f, g; selp.f32 f, f, g, p; cvt.rmi.s32.f32 i, f; cvt.rmi.s64.f32 l, f; cvt.f64.f32 d, f;
    cvt.rn.f32.f64 f, d; cvt.rn.f32.s32 f, i; cvt.sat.f32.f32 f, f; cvt.rpi.f32.f32 f, f
"""
BEFORE_3_2 = "mad.f32 f, f, g, f"
BEFORE_1_4 = """
    mad.f64 d, d, d, d; div.f32 f, f, g; rcp.f32 f, f; sqrt.f32 f, f;
    sqrt.f64 d, d; rsqrt.f32 f, f; rsqrt.f64 d, d; sin.f32 f, f; cos.f32 f, f; lg2.f32 f, f; ex2.f32 f, f
"""
REGISTERS = {"f": "f32", "g": "f32", "d": "f64", "i": "s32", "l": "s64"}


def module(version, capability, instructions):
    """Each instruction's results are stored, so that none is folded into the next."""
    variables = "".join(f".global .{type} kept_{name};\n" for name, type in REGISTERS.items())
    registers = "".join(f".reg .{type} {name};\n" for name, type in REGISTERS.items())
    loads = "".join(f"ld.volatile.global.{type} {name}, [kept_{name}];\n" for name, type in REGISTERS.items())
    stores = "".join(
        f"st.volatile.global.{type} [kept_{name}], {name};\n" for name, type in REGISTERS.items()
    )
    body = "".join(f"{loads}{instruction};\n{stores}" for instruction in instructions)
    header = f".version {version[0]}.{version[1]}\n.target sm_{capability}\n"
    return f"{header}{variables}.entry kernel {{\n.reg .pred p;\n{registers}{body}exit;\n}}\n"


def machine_code(text, folder):
    (folder / "a.ptx").write_text(text)
    subprocess.run([tools.nvidia().ptxas, "-arch=sm_90", "a.ptx", "-o", "a.cubin"], cwd=folder, check=True)
    return subprocess.check_output(["readelf", "-x", ".text.kernel", "a.cubin"], cwd=folder, text=True)


@needs_ptxas
@pytest.mark.parametrize(
    ("version", "capability"), [((1, 3), 13), ((1, 4), 13), ((2, 3), 13), ((4, 0), 13), ((3, 1), 20)]
)
def test_the_defaults_are_those_of_ptxas(tmp_path, version, capability):
    written = [EXPLICIT, BEFORE_3_2, BEFORE_1_4] if version < (1, 4) else [EXPLICIT, BEFORE_3_2]
    parts = [instruction.strip().partition(" ") for instruction in ";".join(written).split(";")]
    old = module(version, capability, ["".join(each) for each in parts])
    new = [f"{spelled_out(mnemonic, version, capability)} {operands}" for mnemonic, _, operands in parts]
    assert machine_code(module((3, 2), 20, new), tmp_path) == machine_code(old, tmp_path)


@pytest.mark.parametrize(("version", "capability", "status"), [((1, 3), 13, 0), ((3, 2), 20, 1)])
def test_only_early_versions_have_them(tmp_path, version, capability, status):
    text = module(version, capability, f"{EXPLICIT};{BEFORE_3_2};{BEFORE_1_4}".split(";"))
    (tmp_path / "a.ptx").write_text(text)
    done = scalepy("ptx", "check", tmp_path / "a.ptx")
    assert done.returncode == status, done.stderr
