"""cuda.core compiles a kernel to a cubin and launches it; cuda.bindings reaches the runtime."""

import numpy as np
from cuda.bindings import runtime
from cuda.core import Device, LaunchConfig, LegacyPinnedMemoryResource, Program, ProgramOptions, launch

device = Device()
device.set_current()
stream = device.create_stream()
source = 'extern "C" __global__ void squares(int *p) { p[threadIdx.x] = threadIdx.x * threadIdx.x; }'
program = Program(source, "c++", ProgramOptions(arch=f"sm_{device.arch}"))
kernel = program.compile("cubin").get_kernel("squares")
on_device, on_host = device.allocate(32, stream=stream), LegacyPinnedMemoryResource().allocate(32)
launch(stream, LaunchConfig(grid=1, block=8), kernel, on_device)
on_device.copy_to(on_host, stream=stream)
stream.sync()
print(np.from_dlpack(on_host).view("i4").tolist(), int(runtime.cudaMalloc(16)[0]))
