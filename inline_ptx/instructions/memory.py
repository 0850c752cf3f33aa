"""Moves, loads, stores, addresses and copies."""

from collections.abc import Callable

from ..forms.form import Group
from ..forms.operands import register_of
from ..forms.operation import Operation
from ..forms.use import Modifiers, Use
from ..ir.builder import Atomicity, Value
from ..syntax.faults import PtxError
from ..syntax.scalars import SCALARS, base_space, pointer_type
from ..syntax.symbols import Variable
from ..syntax.tree import Name, Number, Vector
from .common import BITS, INTEGERS

forms = Group("Data movement")

SHARED = "shared shared::cta"
SCOPES = "cta gpu sys cluster@90"
# A lowered kernel has no clusters, and `membar` has its own name for the GPU.
_SAME_SCOPES = {"cluster": "gpu", "gl": "gpu"}
_ORDERS = {"relaxed": "monotonic", "sc": "seq_cst"}
_PREFETCH = "L2::64B@75 L2::128B@75 L2::256B@80"
_PRIORITIES = "L2::evict_last L2::evict_normal L2::evict_first"
_ACCESS = {
    "scope": SCOPES,
    "eviction": "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate",
    "priority": " ".join(f"{priority}@100" for priority in _PRIORITIES.split()),
    "policy": "L2::cache_hint@80",
    "prefetch": _PREFETCH,
    "vector": "v2 v4 v8",
    "type": f"b8 u8 s8 {BITS} {INTEGERS} f32 f64 b128@70",
}
_ACCESS_HINTS = "eviction priority policy prefetch nc"


def atomicity(order: str, scope: str) -> Atomicity:
    """From PTX's modifiers."""
    return Atomicity(_ORDERS.get(order, order), _SAME_SCOPES.get(scope, scope))


def policy_operand(modifiers: Modifiers) -> str:
    return ", b64" if "policy" in modifiers else ""


def _one_side_packed(step: Use) -> None:
    if all(isinstance(operand, Vector) and len(operand.items) > 1 for operand in step.operands):
        raise PtxError("only one side of this 'mov' can be a vector", step.operands[1].at)


@forms.add("mov.type", "out type, special variable type", type=f"pred {INTEGERS} f32 f64")
@forms.add(
    "mov.type",
    "out packed type, packed special variable type",
    check=_one_side_packed,
    type=f"{BITS} b128@70",
)
def move(op: Operation) -> None:
    op.write(op.read(1))


def _access_bits(modifiers: Modifiers) -> int:
    return SCALARS[modifiers["type"]].bits * int(modifiers.get("vector", "v1")[1:])


def _fits_registers(modifiers: Modifiers) -> str | None:
    return "the vector is wider than 128 bits" if _access_bits(modifiers) > 128 else None


@forms.add(
    "mov.vector.type",
    "out type[vector], special type[vector]",
    rule=_fits_registers,
    vector="v2 v4",
    type=f"{BITS} {INTEGERS} f32 f64",
)
def move_vector(op: Operation) -> None:
    op.write_vector(op.read_vector(1))


def _access_rule(modifiers: Modifiers) -> str | None:
    order, space = modifiers.get("order", "weak"), base_space(modifiers.get("space"))
    hints = modifiers.keys() & {"eviction", "priority", "policy", "prefetch"}
    scoped = order in ("relaxed", "acquire", "release")
    mmio, wide = "mmio" in modifiers, _access_bits(modifiers) == 256
    faults = (
        (scoped and "scope" not in modifiers, f"'.{order}' needs a scope: .cta, .gpu or .sys"),
        (not scoped and "scope" in modifiers, "a scope needs an ordering, such as '.relaxed'"),
        (order != "weak" and space in ("local", "const", "param"), f"'.{order}' does not apply to .{space}"),
        (order != "weak" and "cache" in modifiers, f"'.{order}' excludes a cache operator"),
        (order == "volatile" and hints - {"prefetch"}, "'.volatile' excludes cache hints"),
        (
            "cache" in modifiers and hints & {"eviction", "priority"},
            "a cache operator excludes an eviction priority",
        ),
        (hints and space not in ("global", "generic"), "cache hints apply only to global memory"),
        (
            "nc" in modifiers and (space != "global" or "order" in modifiers),
            "'.nc' needs a plain '.global' load",
        ),
        ("nc" in modifiers and modifiers.get("cache") in ("lu", "cv"), "'.nc' takes only .ca, .cg or .cs"),
        (mmio and (order, modifiers.get("scope")) != ("relaxed", "sys"), "'.mmio' needs '.relaxed.sys'"),
        (
            mmio and (hints or "vector" in modifiers or space == "shared"),
            "'.mmio' needs a plain global scalar",
        ),
        (_access_bits(modifiers) > 256 or (wide and modifiers["type"] == "b128"), "the vector is too wide"),
        (wide and space not in ("global", "generic"), "a 256-bit vector must be in global memory"),
        ("priority" in modifiers and not wide, "an L2 eviction priority needs a 256-bit vector"),
    )
    return next((message for failed, message in faults if failed), None)


def _access_capability(modifiers: Modifiers) -> int:
    return 100 if _access_bits(modifiers) == 256 else 0


def _ordering(op: Operation) -> Atomicity | None:
    """For an access that other threads must see or be seen by."""
    order = op.modifier("order")
    if order in ("relaxed", "acquire", "release"):
        return atomicity(order, op.modifier("scope"))
    # These operators go past the first-level cache, which older code relies on to talk between blocks.
    scope = {"cg": "gpu", "cv": "sys", "wt": "sys"}.get(op.modifier("cache"))
    coherent = scope and op.modifier("space", "global") == "global" and not op.has("nc")
    return atomicity("relaxed", scope) if scope and coherent else None


def _access(op: Operation, pointer: Value, bits: int, stored: Value | None = None) -> Value:
    """Loads that many bits, or stores them, in one transaction."""
    ordering, ir = _ordering(op), op.ir
    type = f"i{bits}" if bits <= 64 else f"<{bits // 32} x i32>"
    # LLVM has no atomic access above 64 bits. A volatile one is a single coherent instruction too.
    atomic, wide = (ordering, None) if bits <= 64 else (None, ordering)
    volatile = op.modifier("order") == "volatile" or op.has("mmio") or wide is not None
    if stored is None:
        value = ir.load(type, pointer, bits // 8, atomic, volatile)
    if wide and wide.order != "monotonic":
        ir.fence(wide)
    if stored is not None:
        value = stored.bitcast(type)
        ir.store(value, pointer, bits // 8, atomic, volatile)
    return value


@forms.add(
    "ld{.mmio@70}{.order}{.scope}{.space}{.cache}{.nc}{.eviction}{.priority}{.policy}{.prefetch}{.vector}.type",
    lambda modifiers: "out wider type[vector], address" + policy_operand(modifiers),
    _ACCESS,
    rule=_access_rule,
    needs=_access_capability,
    hints=_ACCESS_HINTS,
    order="weak volatile relaxed@70 acquire@70",
    space=f"global local const param param::entry param::func {SHARED} shared::cluster@90",
    cache="ca cg cs lu cv",
)
@forms.add(
    "ldu{.space}{.vector}.type",
    "out wider type[vector], address",
    _ACCESS,
    rule=_fits_registers,
    space="global",
    vector="v2 v4",
)
def load(op: Operation) -> None:
    count = op.roles[0].length or 1
    op.write_vector(_access(op, op.address(1), count * op.type().bits).split(count))


@forms.add(
    "st{.mmio@70}{.order}{.scope}{.space}{.cache}{.eviction}{.priority}{.policy}{.vector}.type",
    lambda modifiers: "address, wider type[vector]" + policy_operand(modifiers),
    _ACCESS,
    rule=_access_rule,
    needs=_access_capability,
    hints=_ACCESS_HINTS,
    order="weak volatile relaxed@70 release@70",
    space=f"global local param param::func {SHARED} shared::cluster@90",
    cache="wb cg cs wt",
)
def store(op: Operation) -> None:
    value = op.ir.vector(op.read_vector(1))
    _access(op, op.address(0), value.bits, value)


_WINDOWS = f"global local const {SHARED} shared::cluster@90 param@70 param::entry@70"


def _variable_in_space(step: Use) -> None:
    source, space = step.operands[1], base_space(step.modifiers["space"])
    if isinstance(source, Name) and isinstance(source.symbol, Variable) and source.symbol.space != space:
        raise PtxError(f"'{source.name}' is in .{source.symbol.space} memory, not in .{space}", source.at)


@forms.add("cvta.space.u64", "out u64, variable u64", check=_variable_in_space, space=_WINDOWS)
@forms.add("cvta.to.space.u64", "out u64, u64", space=_WINDOWS)
def convert_address(op: Operation) -> None:
    specific = pointer_type(base_space(op.modifier("space")))
    source, result = ("ptr", specific) if op.has("to") else (specific, "ptr")
    address = op.read(1)
    if op.modifier("space") == "const" and not op.has("to"):
        address = op.ir.routine("whole_constant_address", "i64", address)
    op.write(address.cast("inttoptr", source).cast("addrspacecast", result).as_integer())


@forms.add("isspacep.space", "out pred, u64", space=_WINDOWS)
def is_in_space(op: Operation) -> None:
    space, pointer = base_space(op.modifier("space")), op.read(1).cast("inttoptr", "ptr")
    shared, local = (op.target.points_into(name, pointer) for name in ("shared", "local"))
    # Lowered code has no windows for constants and parameters: both are global memory.
    answers = {"shared": shared, "local": local, "global": ~(shared | local)}
    op.write(answers.get(space) or op.ir.constant("i1", 0))


@forms.add("prefetch{.space}.level", "address", hints="level", space="global local", level="L1 L2")
@forms.add(
    "prefetch{.space}.level",
    "address",
    since=80,
    hints="level",
    space="global",
    level="L2::evict_last L2::evict_normal",
)
@forms.add("prefetchu.L1", "address")
@forms.add("applypriority{.space}.L2::evict_normal", "address, const=128", since=80, space="global")
@forms.add("discard{.space}.L2", "address, const=128", since=80, space="global")
@forms.add("cp.async.commit_group", since=80)
@forms.add("cp.async.wait_group", "const", since=80)
@forms.add("cp.async.wait_all", since=80)
def nothing(op: Operation) -> None:
    """Cache hints change no result, and a copy has completed by the time `cp.async` returns."""


_POLICY = {
    "primary": f"{_PRIORITIES} L2::evict_unchanged",
    "secondary": "L2::evict_first L2::evict_unchanged",
}
_POLICY_HINTS = "primary secondary"


@forms.add(
    "createpolicy.range{.space}.primary{.secondary}.b64",
    "out b64, address, u32, u32",
    _POLICY,
    since=80,
    hints=_POLICY_HINTS,
    space="global",
)
@forms.add(
    "createpolicy.fractional.primary{.secondary}.b64",
    "out b64, optional f32",
    _POLICY,
    since=80,
    hints=_POLICY_HINTS,
)
@forms.add("createpolicy.cvt.L2.b64", "out b64, b64", since=80)
def create_policy(op: Operation) -> None:
    op.write(op.ir.constant("i64", 0))


def _copy_operands(last: str) -> Callable[[Modifiers], str]:
    def operands(modifiers: Modifiers) -> str:
        sizes = "16" if modifiers["cache"] == "cg" else "4/8/16"
        return f"address=shared, address=global, const={sizes}{last}{policy_operand(modifiers)}"

    return operands


def _source_fits(step: Use) -> None:
    size, source_size = step.operands[2:4]
    if (
        isinstance(size, Number)
        and isinstance(source_size, Number)
        and not 0 <= source_size.value <= size.value
    ):
        raise PtxError(f"the source size must be from 0 to {size.value}", source_size.at)


_COPY = "cp.async.cache.destination.global{.policy}{.prefetch}"
_COPY_CHOICES = {**_ACCESS, "cache": "ca cg", "destination": SHARED}
_COPY_HINTS = "cache destination policy prefetch"


@forms.add(_COPY, _copy_operands(", register pred"), _COPY_CHOICES, since=80, hints=_COPY_HINTS)
@forms.add(_COPY, _copy_operands(", u32"), _COPY_CHOICES, since=80, hints=_COPY_HINTS, check=_source_fits)
@forms.add(_COPY, _copy_operands(""), _COPY_CHOICES, since=80, hints=_COPY_HINTS)
def copy(op: Operation) -> None:
    size = source_size = op.read(2)
    if len(op.operands) - op.has("policy") > 3:
        source_size = op.read(3)
        if register_of(op.operands[3]) and source_size.bits == 1:
            source_size = source_size.select(0, size)
    pointers = (op.address(index).cast("addrspacecast", "ptr") for index in (0, 1))
    op.ir.routine("copy", "void", *pointers, size, source_size)


_STACK = pointer_type("local")


@forms.add("stacksave.type", "out type", since=52, type="u32 u64")
def save_stack(op: Operation) -> None:
    op.write(op.ir.call("llvm.stacksave.p5", _STACK).reinterpret(op.type().ir))


@forms.add("stackrestore.type", "register type", since=52, type="u32 u64")
def restore_stack(op: Operation) -> None:
    op.ir.call("llvm.stackrestore.p5", "void", op.read(0).reinterpret(_STACK))


_ALIGNMENTS = "/".join(str(1 << power) for power in range(24))


@forms.add("alloca.type", f"out type, type, optional const={_ALIGNMENTS}", since=52, type="u32 u64")
def allocate(op: Operation) -> None:
    alignment = op.constant(2) if len(op.operands) > 2 else 8
    if alignment is None:
        raise op.unsupported("an alignment that is not a constant expression")
    memory = op.body.allocate(op.read(1).resize(32), max(alignment, 8))
    op.write(memory.cast("addrspacecast", _STACK).reinterpret(op.type().ir))
