"""Hides from the code generator where a value comes from."""

from scalepy.ir import Builder, Type, Value


def copy(builder: Builder, value: Value) -> Value:
    """Through empty assembly, since it cannot take llvm.arithmetic.fence on what all lanes share."""
    signature = Type.function(value.type, [value.type])
    return builder.call_value(signature, Value.inline_asm(signature, "", "=v,0", side_effects=False), [value])
