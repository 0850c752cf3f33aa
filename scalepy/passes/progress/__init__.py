"""What back ends share to let threads wait for each other: finding waits, and flattening calls."""

from .waiting import Listeners

__all__ = ["Listeners"]
