"""Floating-point functions that PTX defines only up to an error bound."""

from ..builder import Value
from ..forms import Group
from ..operation import Operation
from .common import BINARY, UNARY, float_operand, float_sources, flush, is_bfloat, widen_bfloat

forms = Group("Approximate functions")

# AMD's own approximations always flush denormals, so each is exactly the `.ftz` instruction.
_FLUSHING = {"rcp": "rcp", "sqrt": "sqrt", "rsqrt": "rsq", "ex2": "exp2", "lg2": "log"}
_TURNS_PER_RADIAN = 0.15915493667125702


def _flushing(opcode: str, value: Value) -> Value:
    return value.intrinsic(f"amdgcn.{_FLUSHING[opcode]}")


@forms.add("rcp|sqrt|rsqrt|ex2|lg2.approx{.ftz}.type", UNARY, type="f32")
@forms.add("tanh.approx.type", UNARY, since=75, type="f32")
def function(op: Operation) -> None:
    if op.has("ftz"):
        op.write(_flushing(op.opcode, op.read(1)))
    else:
        op.ir.unit.needs_denormals |= op.opcode != "tanh"
        op.write(op.ir.routine(f"{op.opcode}_approx", "float", op.read(1)))


@forms.add("sin|cos.approx{.ftz}.type", UNARY, hints="ftz", type="f32")
def trigonometric(op: Operation) -> None:
    op.write((op.read(1) * _TURNS_PER_RADIAN).intrinsic(f"amdgcn.{op.opcode}"))


@forms.add("div.precision{.ftz}.type", BINARY, precision="approx full", type="f32")
def divide(op: Operation) -> None:
    precision = op.modifier("precision")
    if precision == "approx" and op.has("ftz"):
        result = float_operand(op, 1) * _flushing("rcp", op.read(2))
    else:
        result = op.ir.routine(f"div_{precision}", "float", *float_sources(op))
    op.write(flush(result) if op.has("ftz") else result)


@forms.add("rcp.approx.ftz.type", UNARY, type="f64")
@forms.add("rsqrt.approx{.ftz}.type", UNARY, type="f64")
def double_function(op: Operation) -> None:
    a = float_operand(op, 1)
    result = a.like(1).binary("fdiv", a.intrinsic("sqrt") if op.opcode == "rsqrt" else a)
    # The `.ftz` forms are first guesses: they leave the low word zero.
    op.write(flush(result).as_integer() & -(1 << 32) if op.has("ftz") else result)


@forms.add("ex2|tanh.approx.type", UNARY, since=75, type="f16 f16x2")
@forms.add("ex2.approx.ftz.type", UNARY, since=90, type="bf16 bf16x2")
@forms.add("tanh.approx.type", UNARY, since=90, type="bf16 bf16x2")
def half_function(op: Operation) -> None:
    bfloat = is_bfloat(op.type())
    results = []
    for lane in op.read(1).lanes():
        x = widen_bfloat(lane) if bfloat else lane.cast("fpext", "float")
        y = _flushing("ex2", x) if op.opcode == "ex2" else op.ir.routine("tanh_approx", "float", x)
        results.append(op.ir.routine("bf16_from_f32", "i16", y, 0) if bfloat else y.cast("fptrunc", "half"))
    op.write(op.ir.vector(results))
