"""All that touches numba or LLVM. It knows nothing of cards."""
