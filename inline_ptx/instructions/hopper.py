"""What can be lowered of sm_90's copies, barriers and clusters. For ptxas, the open forms of `newer` apply.

Each block is a cluster of its own, since a launch that asks for more is refused. A copy has completed by the
time that its instruction returns.
"""

from collections.abc import Callable
from functools import partial

from ..forms.form import Group, Lower
from ..forms.operands import check_operand
from ..forms.operation import Operation
from ..forms.roles import parse_roles
from ..forms.use import Modifiers, Use
from ..ir.builder import Value
from ..syntax.faults import PtxError
from ..syntax.scalars import SCALARS
from ..syntax.tree import Address
from .atomic import update
from .fragments import meet
from .memory import SHARED, atomicity, policy_operand
from .synchronize import arrive, barrier_object
from .texture import items_of

forms = Group("Hopper", is_only_lowered=True)

_ANY_SHARED = f"{SHARED} shared::cluster"
_CHOICES = {
    "space": _ANY_SHARED,
    "scope": "cta cluster",
    "order": "release relaxed",
    "action": "arrive arrive_drop",
    "destination": "shared::cta shared::cluster",
    "completion": "mbarrier::complete_tx::bytes",
    "multicast": "multicast::cluster",
    "policy": "L2::cache_hint",
    "dimensions": "1d 2d 3d 4d 5d",
}
_HINTS = "space scope order destination policy tile aligned read acquire weak kind dimensions"
_MOST_DIMENSIONS = 5


def _add(
    syntax: str,
    operands: str | Callable[[Modifiers], str] = "",
    check: Callable[[Use], None] | None = None,
    **choices: str,
) -> Callable[[Lower], Lower]:
    return forms.add(syntax, operands, _CHOICES | choices, since=90, hints=_HINTS, check=check)


def _with_policy(operands: str, modifiers: Modifiers) -> str:
    return operands + policy_operand(modifiers)


@_add("cp.async.bulk.commit_group")
@_add("cp.async.bulk.wait_group{.read}", "const")
@_add("cp.async.bulk.prefetch.L2.global{.policy}", partial(_with_policy, "address=global, u32"))
@_add("cp.async.bulk.prefetch.tensor.dimensions.L2.global{.tile}{.policy}", partial(_with_policy, "any"))
@_add("prefetch{.space}.tensormap", "address", space="const param")
@_add("setmaxnreg.kind.sync.aligned.u32", "const=24..256", kind="inc dec")
def nothing(op: Operation) -> None:
    """Hints; and waits for copies, which have all ended."""


@_add("fence|membar.proxy.async{.space}", space=f"global {_ANY_SHARED}")
@_add("fence.mbarrier_init.release.cluster")
@_add("fence.kind.sync_restrict::shared::cluster.cluster", kind="acquire")
@_add("fence.kind.sync_restrict::shared::cta.cluster", kind="release")
@_add("barrier.cluster.arrive{.order}{.aligned}")
def keep_order(op: Operation) -> None:
    """Copies are ordinary accesses, and the wait at the cluster's barrier orders all that came before."""
    op.ir.keep_memory_order()


@_add("fence.proxy.tensormap::generic.release.scope", scope="cta cluster gpu sys")
@_add("fence.proxy.tensormap::generic.acquire.scope", "address, const=128", scope="cta cluster gpu sys")
def fence_tensor_map(op: Operation) -> None:
    op.ir.fence(atomicity("acq_rel", op.modifier("scope")))


@_add("barrier.cluster.wait{.acquire}{.aligned}")
def wait_for_cluster(op: Operation) -> None:
    op.ir.call("__scalepy_converge_block", "void")
    op.ir.routine("block_barrier", "void")


@_add("mapa{.space}.type", "out type, variable type, u32", space="shared::cluster", type="u32 u64")
def map_address(op: Operation) -> None:
    op.write(op.read(1))


@_add("getctarank{.space}.type", "out u32, variable type", space="shared::cluster", type="u32 u64")
def rank_of_address(op: Operation) -> None:
    op.write(op.ir.constant("i32", 0))


@_add("elect.sync", "out sink paired b32, u32")
def elect(op: Operation) -> None:
    mask = op.read(1)
    op.ir.call("__scalepy_converge", "void", mask)
    members = op.ir.routine("ballot", "i32", 1) & mask
    leader = op.ir.call("llvm.cttz.i32", "i32", members, op.ir.constant("i1", False))
    op.write(leader)
    op.write_paired(op.ir.routine("laneid", "i32").compare("eq", leader))


# Barriers that count bytes


def _expect(op: Operation, index: int, bytes: Value) -> None:
    op.ir.routine("mbarrier_expect", "void", barrier_object(op, index), bytes)


@_add("mbarrier.change{.order}{.scope}{.space}.b64", "address, u32", change="expect_tx complete_tx")
def change_bytes(op: Operation) -> None:
    _expect(op, 0, op.read(1) if op.modifier("change") == "expect_tx" else -op.read(1))


@_add("mbarrier.action.expect_tx{.order}{.scope}{.space}.b64", "out sink b64, address, u32")
def expect_and_arrive(op: Operation) -> None:
    _expect(op, 1, op.read(2))
    drops = op.modifier("action") == "arrive_drop"
    op.write(op.ir.routine("mbarrier_arrive", "i64", barrier_object(op, 1), 1, drops))


_add(
    "mbarrier.action{.order}{.scope}.space.b64",
    "out sink b64, address, optional u32",
    space="shared::cluster",
)(arrive)


@_add(
    "st.async{.weak}{.space}.completion{.vector}.type",
    "address, type[vector], address",
    vector="v2 v4",
    type="b32 b64 u32 u64 s32 s64 f32 f64",
)
def store_and_count(op: Operation) -> None:
    value = op.ir.vector(op.read_vector(1))
    op.ir.store(value, op.address(0), value.bits // 8)
    _expect(op, 2, op.ir.constant("i32", -value.bits // 8))


# Reductions


def update_elements(op: Operation) -> None:
    """Each element is atomic by itself."""
    first, size = int(op.opcode == "atom"), op.type().bits // 8
    pointer, values = op.address(first), op.read_vector(first + 1)
    old = [update(op, pointer.offset(size * index), value) for index, value in enumerate(values)]
    if first:
        op.write_vector(old)


def reduce_and_count(op: Operation) -> None:
    update(op, op.address(0), op.read(1))
    _expect(op, 2, op.ir.constant("i32", -op.type().bits // 8))


def reduce_in_bulk(op: Operation) -> None:
    ir, type, bytes = op.ir, op.type(), op.read(2)
    to, source, done, again = op.address(0), op.address(1), ir.alloca("i32"), ir.new_block()
    ir.store(bytes.like(0), done)
    ir.fall_into(again)
    offset = ir.load("i32", done)
    with ir.only_if(offset.compare("lt", bytes)):
        value = ir.load(type.ir, source.offset(offset), type.bits // 8)
        update(op, to.offset(offset), value.as_signed(type.signed))
        ir.store(offset + type.bits // 8, done)
        ir.jump(again)
    if len(op.operands) > 3 and not op.has("policy"):
        _expect(op, 3, -bytes)


for _opcode, _result, _orders in (("atom", "out type[vector], ", "acquire acq_rel"), ("red", "", "")):
    for _operations, _more, _vectors, _types in (
        ("add", "", "v2 v4", "f32"),
        ("add min max", ".noftz", "v2 v4 v8", "f16 bf16"),
        ("add min max", ".noftz", "v2 v4", "f16x2 bf16x2"),
    ):
        _add(
            f"{_opcode}{{.order}}{{.scope}}{{.space}}.operation{_more}{{.policy}}.vector.type",
            partial(_with_policy, f"{_result}address, type[vector]"),
            order=f"relaxed release {_orders}",
            scope="cta cluster gpu sys",
            space="global",
            operation=_operations,
            vector=_vectors,
            type=_types,
        )(update_elements)

for _operations, _types in (
    ("and or xor", "b32"),
    ("inc dec", "u32"),
    ("min max", "u32 s32"),
    ("add", "u32 s32 u64"),
):
    _add(
        "red.async.relaxed.cluster{.space}.completion.operation.type",
        "address, type, address",
        operation=_operations,
        type=_types,
    )(reduce_and_count)
    _add(
        "cp.reduce.async.bulk.shared::cluster.shared::cta.completion.operation.type",
        "address=shared, address=shared, u32, address=shared",
        operation=_operations,
        type=_types,
    )(reduce_in_bulk)

for _operations, _more, _types in (
    ("and or xor", "", "b32 b64"),
    ("inc dec", "", "u32"),
    ("min max", "", "u32 s32 u64 s64 f16 bf16"),
    ("add", "", "u32 s32 u64 f32 f64"),
    ("add", ".noftz", "f16 bf16"),
):
    _add(
        f"cp.reduce.async.bulk.global.shared::cta.bulk_group{{.policy}}.operation{_more}.type",
        partial(_with_policy, "address=global, address=shared, u32"),
        operation=_operations,
        type=_types,
    )(reduce_in_bulk)


# Bulk copies


def _copy(op: Operation) -> None:
    op.ir.routine(
        "bulk_copy", "void", *(op.address(index).cast("addrspacecast", "ptr") for index in (0, 1)), op.read(2)
    )


def _options(modifiers: Modifiers) -> str:
    return (", b16" if "multicast" in modifiers else "") + policy_operand(modifiers)


def _is_a_receiver(op: Operation, index: int) -> Value:
    """The mask of a multicast has a bit for each block of the cluster."""
    return op.read(index).resize(1) if op.has("multicast") else op.ir.constant("i1", True)


@_add(
    "cp.async.bulk.destination.global.completion{.multicast}{.policy}",
    lambda modifiers: "address=shared, address=global, u32, address=shared" + _options(modifiers),
)
@_add(
    "cp.async.bulk.shared::cluster.shared::cta.completion",
    "address=shared, address=shared, u32, address=shared",
)
def copy_in(op: Operation) -> None:
    with op.ir.only_if(_is_a_receiver(op, 4)):
        _copy(op)
        _expect(op, 3, -op.read(2))


_add(
    "cp.async.bulk.global.shared::cta.bulk_group{.policy}",
    partial(_with_policy, "address=global, address=shared, u32"),
)(_copy)


def _tensor_at(index: int) -> Callable[[Use], None]:
    def check(step: Use) -> None:
        operand, count = step.operands[index], int(step.modifiers["dimensions"][0])
        if (
            not isinstance(operand, Address)
            or len(operand.rest) != 1
            or len(items_of(operand.rest[0])) != count
        ):
            raise PtxError(f"expected [tensor map, {{{count} coordinates}}]", operand.at)
        address, coordinate = parse_roles("address, s32", {})
        check_operand(Address(operand.at, operand.base, operand.offset, operand.index, ()), address)
        for item in items_of(operand.rest[0]):
            check_operand(item, coordinate)

    return check


def _copy_box(op: Operation, routine: str, tensor: int) -> Value:
    """Returns the bytes of the box."""
    operand = op.operands[tensor]
    assert isinstance(operand, Address)
    corner = [op.read_operand(item, SCALARS["s32"]) for item in items_of(operand.rest[0])]
    corner += [op.ir.constant("i32", 0)] * (_MOST_DIMENSIONS - len(corner))
    box = op.address(1 - tensor).cast("ptrtoint", "i32")
    return op.ir.routine(routine, "i32", op.body.address(operand, "generic"), box, *corner)


@_add(
    "cp.async.bulk.tensor.dimensions.destination.global{.tile}.completion{.multicast}{.policy}",
    lambda modifiers: "address=shared, any, address=shared" + _options(modifiers),
    _tensor_at(1),
)
def load_box(op: Operation) -> None:
    with op.ir.only_if(_is_a_receiver(op, 3)):
        _expect(op, 2, -_copy_box(op, "load_box", 1))


@_add(
    "cp.async.bulk.tensor.dimensions.global.shared::cta{.tile}.bulk_group{.policy}",
    partial(_with_policy, "any, address=shared"),
    _tensor_at(0),
)
def store_box(op: Operation) -> None:
    _copy_box(op, "store_box", 0)


# Changes to a tensor map


_REPLACE = "tensormap.replace.tile.field{.space}.b1024"


@_add(f"{_REPLACE}.b64", "address, b64", field="global_address", space="global shared::cta")
@_add(f"{_REPLACE}.b32", "address, const=0..4, b32", field="global_dim", space="global shared::cta")
@_add(f"{_REPLACE}.b64", "address, const=0..4, b64", field="global_stride", space="global shared::cta")
def replace_field(op: Operation) -> None:
    op.ir.routine(
        f"set_{op.modifier('field')}", "void", op.address(0).cast("addrspacecast", "ptr"), *op.sources()
    )


@_add(
    "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.scope.sync.aligned",
    "address=global, address=shared, const=128",
    scope="cta cluster gpu sys",
)
def publish_tensor_map(op: Operation) -> None:
    """Each lane copies a word."""
    meet(op.ir)
    offset = op.ir.routine("laneid", "i32") * 4
    op.ir.store(op.ir.load("i32", op.address(1).offset(offset), 4), op.address(0).offset(offset), 4)
    fence_tensor_map(op)
    meet(op.ir)
