import os

from scalepy.ir import api

# A developer's own settings must not decide what the tests build.
for name in (
    "SCALEPY_TARGETS",
    "SCALEPY_TOOLKIT",
    "SCALEPY_COMPUTE_CAPABILITY",
    "NVCC_PREPEND_FLAGS",
    "NVCC_APPEND_FLAGS",
):
    os.environ.pop(name, None)

# The fetched libLLVM needs its own libstdc++, so it must load before NumPy brings in the system's.
api.load()
