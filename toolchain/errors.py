"""The failure that every command reports as one message, with no traceback."""

import sys
from collections.abc import Callable


class ScalepyError(Exception):
    """Something that the user can mend. The message names the cause."""

    def describe(self) -> str:
        return f"scalepy: error: {self}"


def report_failures(command: Callable[[], int]) -> int:
    """Run a command, and turn what the user can mend into one message and an exit status."""
    try:
        return command()
    except ScalepyError as error:
        print(error.describe(), file=sys.stderr)
    except BrokenPipeError:
        return 141
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        print(f"scalepy: error: {subject}{error.strerror or error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
