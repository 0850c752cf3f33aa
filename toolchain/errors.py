"""The failure that every command reports as one message, with no traceback."""


class ScalepyError(Exception):
    """Something that the user can mend. The message names the cause."""
