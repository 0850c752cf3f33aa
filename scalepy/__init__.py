"""A drop-in nvcc for NVIDIA and AMD GPUs."""
