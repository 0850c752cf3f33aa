"""A drop-in nvcc for NVIDIA and AMD GPUs."""

__version__ = "0.1.0"
