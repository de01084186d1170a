"""Play trials on a GPU, to the very tallies that the CPU gives."""
