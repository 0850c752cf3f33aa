"""The back end for OpenCL devices."""
