"""Which launches take the AMD variant with 32-bit offsets. test_programs.py checks the results with it."""

import json

import pytest

from scalepy import fatbin
from scalepy.elf import Elf
from tests.support import ROOT, WAVE32, build, output_of

SOURCE = ROOT / "tests/programs/core/address_forms.cu"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build(SOURCE, tmp_path_factory.mktemp("near") / "program", [WAVE32])


def general_kernels(program, counts, **settings):
    """The kernels that ran without the variant, and the number that ran in all."""
    settings["SCALEPY_EMULATOR_COUNTS"] = str(counts)
    assert output_of(program, WAVE32, settings) == SOURCE.with_suffix(".expected").read_text()
    launches = map(json.loads, counts.read_text().splitlines())
    near = {each["kernel"]: each["near"] for each in launches if "rocclr" not in each["kernel"]}
    return {kernel for kernel in near if not near[kernel]}, len(near)


def test_only_pointers_past_the_limits_take_the_general_kernel(program, tmp_path):
    past_the_limits = {f"void limit<{case}>(int*, int)" for case in (2, 3, 4)}
    assert general_kernels(program, tmp_path / "counts") == (past_the_limits, 17)


def test_line_information_changes_no_instruction(program, tmp_path):
    def code_of(built):
        ((image,),) = fatbin.find_all(built.read_bytes())
        return Elf(image.code).contents(".text"), image.kernels

    assert code_of(build(SOURCE, tmp_path / "lines.o", [WAVE32], ["-lineinfo", "-c"])) == code_of(program)


def test_the_setting_turns_the_variant_off(program, tmp_path):
    general, count = general_kernels(program, tmp_path / "counts", SCALEPY_SHORTCUTS="0")
    assert len(general) == count == 17
