"""The passes that only the back end for OpenCL devices needs."""
