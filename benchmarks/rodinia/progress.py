"""A progress bar on standard error; where that is no terminal, one line for each program."""

import shutil
import sys
import time

BAR_WIDTH = 20


class Progress:
    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._start = time.monotonic()

    def show(self, activity: str) -> None:
        if not sys.stderr.isatty():
            return
        filled = BAR_WIDTH * self._done // self._total
        line = f"[{'#' * filled:.<{BAR_WIDTH}}] {self._done}/{self._total} {self._elapsed()} {activity}"
        self._write(line[: shutil.get_terminal_size().columns - 1])

    def finish(self, program: str, passed: bool) -> None:
        self._done += 1
        self._write(
            f"{self._done}/{self._total} {self._elapsed()} {program}: {'ok' if passed else 'FAILED'}\n"
        )

    def _elapsed(self) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
        return f"{minutes}:{seconds:02}"

    @staticmethod
    def _write(text: str) -> None:
        erase_line = "\r\x1b[K" if sys.stderr.isatty() else ""
        print(erase_line + text, end="", file=sys.stderr, flush=True)
