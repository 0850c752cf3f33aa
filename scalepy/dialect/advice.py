"""What nvcc accepts and no repair can mend. Clang's messages for these do not say what to change."""

import re

_DEVICE_LAUNCH = "a kernel cannot be launched from device code; launch it from the host"
_MESSAGES = {
    "use of undeclared identifier cudaLaunchDevice": _DEVICE_LAUNCH,
    r"kernel launch from __device__ or __global__ function .*-fgpu-rdc\)": _DEVICE_LAUNCH,
    "invalid input constraint 'C' in asm": (
        'the "C" constraint is not supported; put its text in the template, with a macro if it varies'
    ),
}


def reword(log: str) -> str:
    for pattern, message in _MESSAGES.items():
        log = re.sub(pattern, message, log)
    return log
