"""Finds or fetches the compilers and libraries that scalepy drives, and lists the GPUs it builds for."""
