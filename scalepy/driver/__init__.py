"""The nvcc command line: options, then a plan of commands, then its execution."""
