"""Compile a user's function so that it means what the Python means, or refuse to.

numba lets a number wrap, stores 1.5 as 1, and reads a name that was never set as 0. Here each such difference
is mended, or refused when compiling, or made a fault at run time. In the last two cases Python plays instead.
"""
