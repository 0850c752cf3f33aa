"""Everyday CuPy, with its default settings, against NumPy."""

import cupy as cp
import numpy as np

host = (np.arange(48, dtype="f4").reshape(6, 8) * 7) % 11
square = host[:, :6] + 20 * np.eye(6, dtype="f4")
checks = {
    "elementwise": lambda xp: xp.sqrt(xp.asarray(host)) * 2 + 1,
    "sum": lambda xp: xp.asarray(host).sum(),
    "sum along an axis": lambda xp: xp.asarray(host).sum(axis=0),
    "matmul": lambda xp: xp.asarray(host) @ xp.asarray(host).T,
    "fft": lambda xp: xp.fft.fft(xp.asarray(host)),
    "sort": lambda xp: xp.sort(xp.asarray(host).ravel()),
    "solve": lambda xp: xp.linalg.solve(xp.asarray(square), xp.asarray(host)),
}
for name, compute in checks.items():
    print(name, np.allclose(cp.asnumpy(compute(cp)), compute(np), rtol=1e-4, atol=1e-4))
