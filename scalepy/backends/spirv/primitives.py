"""The functions that stay undefined, because a pass or the writer knows them.

libs/device/spirv/machine.h declares those that the device library calls.
"""

from collections.abc import Iterable

from scalepy.analysis.unresolved import user_location
from scalepy.formats.diagnostics import CompileError, Diagnostic
from scalepy.ir import Instruction
from scalepy.toolchain import abi

NUMBERS: dict[str, int] = dict(abi.rows("spirv"))

PREFIX = "scalepy.spirv."
# i64 (i32 number): one of the words that the kernel is given. The hidden ones come first.
WORD = PREFIX + "word"
# i64 (): the hidden word with the address of the time. The runtime keeps that only for kernels that ask.
CLOCK = PREFIX + "clock"
# i64 (i32 axis)
THREAD_INDEX = PREFIX + "thread_index"
BLOCK_INDEX = PREFIX + "block_index"
# i64 (): which row of its work-group the block is, in a kernel that runs in rounds.
BLOCK_IN_GROUP = PREFIX + "block_in_group"
# OpenCL's barrier, which all threads of the block must reach together.
BARRIER = PREFIX + "barrier"
# Ends the thread. It never returns.
STOP = PREFIX + "stop"
# The thread's room for the frames of recursive functions, and its size as an i64.
STACK = PREFIX + "stack"
STACK_BYTES = PREFIX + "stack_bytes"
# i1 (ptr): whether it points to the thread's own memory.
IS_LOCAL = PREFIX + "is_local"

# An attribute of the library's large routines, such as printf's. They never wait, and know nothing of the
# thread that calls them.
STAYS_A_FUNCTION = "scalepy-stays-a-function"
# Attributes that schedule_threads.py gives a kernel.
HAS_MAILBOXES = "scalepy-has-mailboxes"
RUNS_IN_ROUNDS = "scalepy-runs-in-rounds"
MAY_WAIT_FOR_BLOCKS = "scalepy-may-wait-for-blocks"


def refuse(places: Iterable[Instruction], reason: str) -> None:
    message = f"OpenCL devices cannot run code in which {reason}"
    if locations := dict.fromkeys(map(user_location, places)):
        raise CompileError([Diagnostic("error", message, location) for location in locations])
