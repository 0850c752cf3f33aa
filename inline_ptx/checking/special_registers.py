"""PTX's special registers, and the routine of the device library that reads each."""

from ..syntax.scalars import SCALARS
from ..syntax.symbols import Special

_GEOMETRY = ("tid", "ntid", "ctaid", "nctaid")
# In lowered code each block is a cluster of its own.
_CLUSTER_GEOMETRY: dict[str, str | int] = {
    "clusterid": "ctaid",
    "nclusterid": "nctaid",
    "cluster_ctaid": 0,
    "cluster_nctaid": 1,
}
_READ = {
    "u32": "laneid warpid smid nsmid clock clock_hi globaltimer_lo globaltimer_hi dynamic_smem_size "
    "total_smem_size lanemask_eq lanemask_le lanemask_lt lanemask_ge lanemask_gt",
    "u64": "clock64 globaltimer gridid",
    "b32": "envreg1 envreg2",
}
# The driver leaves the other environment registers, and the profiler its counters, at zero.
_CONSTANT = {
    "u32": {"nwarpid": 48} | {f"pm{index}": 0 for index in range(8)},
    "u64": {f"pm{index}_64": 0 for index in range(8)},
    "b32": {f"envreg{index}": 0 for index in (0, *range(3, 32))},
}
_NOT_LOWERED = (
    ("u32", 90, "aggr_smem_size"),
    ("pred", 90, "is_explicit_cluster"),
    ("u64", 50, "current_graph_exec"),
    ("b32", 80, "reserved_smem_offset_begin reserved_smem_offset_end reserved_smem_offset_cap"),
    ("b32", 80, "reserved_smem_offset_0 reserved_smem_offset_1"),
)


def _table() -> dict[str, list[Special]]:
    word = SCALARS["u32"]
    table = {}
    for name in _GEOMETRY:
        components = [Special(f"%{name}.{axis}", word, f"{name}_{axis}", narrowable=True) for axis in "xyz"]
        table[f"%{name}"] = [*components, Special(f"%{name}.w", word, 0, narrowable=True)]
    for name, same in _CLUSTER_GEOMETRY.items():
        sources = {axis: f"{same}_{axis}" if isinstance(same, str) else same for axis in "xyz"} | {"w": 0}
        table[f"%{name}"] = [Special(f"%{name}.{axis}", word, source, 90) for axis, source in sources.items()]
    singles = [
        Special(f"%{name}", SCALARS[scalar], name, narrowable=name == "gridid")
        for scalar, names in _READ.items()
        for name in names.split()
    ]
    for scalar, values in _CONSTANT.items():
        singles += [Special(f"%{name}", SCALARS[scalar], value) for name, value in values.items()]
    singles += [Special("%cluster_ctarank", word, 0, 90), Special("%cluster_nctarank", word, 1, 90)]
    for scalar, since, names in _NOT_LOWERED:
        singles += [Special(f"%{name}", SCALARS[scalar], None, since) for name in names.split()]
    return table | {special.name: [special] for special in singles}


SPECIAL_REGISTERS = _table()  # one entry for a scalar, four for a vector
