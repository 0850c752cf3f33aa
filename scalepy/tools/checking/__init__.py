"""`scalepy check` and `compute-sanitizer`, on the checker in libs/emulator/check/."""
