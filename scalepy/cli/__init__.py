"""The commands other than `scalepy nvcc`."""
