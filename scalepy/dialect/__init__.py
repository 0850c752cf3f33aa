"""Code that nvcc accepts and clang does not.

A source is first compiled as it is. Only if clang objects is it preprocessed, repaired token by token
where clang points, and compiled again. No repair adds or removes a line.
"""
