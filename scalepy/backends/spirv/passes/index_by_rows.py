"""Makes each block of a kernel that runs in rounds one row of a work-group.

OpenCL does not promise that two work-groups ever run at once. The rows of one take turns in its rounds, so
their blocks can wait for each other, as those of a cooperative launch do.
"""

from scalepy.backends.spirv import primitives
from scalepy.ir import Builder, Module, Value, ir_pass

_INDICES = (primitives.THREAD_INDEX, primitives.BLOCK_INDEX)


@ir_pass
def run(module: Module) -> None:
    for primitive in _INDICES:
        name = f"__scalepy_spirv_{primitive.removeprefix(primitives.PREFIX)}_by_rows"
        # They divide, so each is computed once.
        found: dict[tuple[Value, Value], Value] = {}
        for call in module.calls(primitive):
            kernel, (axis,) = call.function, call.arguments
            if kernel.has_attribute(primitives.RUNS_IN_ROUNDS):
                if (kernel, axis) not in found:
                    routine = module.declare(name, call.type, [axis.type])
                    found[kernel, axis] = Builder(kernel.entry.first).call(routine, [axis])
                call.replace(found[kernel, axis])
