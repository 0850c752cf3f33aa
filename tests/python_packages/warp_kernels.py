"""Warp moves some particles. It has NVIDIA's runtime and NVRTC linked in, and is stripped."""

import numpy as np
import warp as wp

wp.config.log_level = wp.LOG_WARNING


@wp.kernel
def move(places: wp.array(dtype=wp.vec3), total: wp.array(dtype=float)):
    index = wp.tid()
    places[index] = places[index] + wp.vec3(0.0, 0.5, 0.0)
    wp.atomic_add(total, 0, wp.length_sq(places[index]))


start = np.arange(300, dtype="f4").reshape(100, 3) % 7
places, total = wp.array(start, dtype=wp.vec3, device="cuda"), wp.zeros(1, dtype=float, device="cuda")
wp.launch(move, 100, [places, total], device="cuda")
moved = start + np.float32([0, 0.5, 0])
print(np.array_equal(places.numpy(), moved), total.numpy()[0] == (moved**2).sum())
