"""Writes one kernel as a SPIR-V module. Start at `kernel.py`."""
