"""The instruction table. Each module holds one family, with each record above its lowering function."""

from ..forms.form import Form, Group
from . import (
    approximate,
    atomic,
    bits,
    carry,
    compare,
    control,
    convert,
    floating,
    hopper,
    integer,
    matrix,
    memory,
    newer,
    surface,
    synchronize,
    texture,
    video,
    warp,
    warpgroup,
)

GROUPS: list[Group] = [
    integer.forms,
    carry.forms,
    bits.forms,
    floating.forms,
    approximate.forms,
    compare.forms,
    convert.forms,
    memory.forms,
    atomic.forms,
    synchronize.forms,
    warp.forms,
    control.forms,
    video.forms,
    matrix.forms,
    texture.forms,
    surface.forms,
    hopper.forms,
    warpgroup.forms,
    newer.forms,
]


def _by_opcode() -> dict[str, list[Form]]:
    table: dict[str, list[Form]] = {}
    for group in GROUPS:
        for form in group.forms:
            for opcode in form.opcodes:
                table.setdefault(opcode, []).append(form)
    return table


FORMS = _by_opcode()
