"""From the front end's IR to images. `nvidia.compile` and `amd.compile` list the stages in order."""
