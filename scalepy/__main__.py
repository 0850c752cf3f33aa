"""The `scalepy` command."""

import gc
import sys

from scalepy.toolchain.errors import report_failures


def main() -> int:
    gc.set_threshold(500_000)  # a compile keeps nearly all that it allocates
    status = report_failures(_dispatch)
    gc.freeze()  # or Python's last collection takes a twentieth of a small compile
    return status


def _dispatch() -> int:
    # A compile must not wait for typer and rich to load.
    match sys.argv[1:]:
        case ["nvcc", *arguments]:
            from scalepy.driver.main import nvcc

            return nvcc(arguments)
        case ["stage", "serve"]:
            from scalepy.tools.ptx_server import serve

            return serve()
        case ["stage", "stand-in", soname, targets, output]:
            from scalepy.tools.stand_ins import write_path_of_library

            return write_path_of_library(soname, targets, output)
        case ["stage", *arguments]:
            from scalepy.driver.stages import run_stage

            return run_stage(arguments)
    from scalepy.cli.app import app

    app(prog_name="scalepy")
    return 0


if __name__ == "__main__":
    sys.exit(main())
