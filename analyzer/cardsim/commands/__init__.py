"""One module for each command. It checks its input, computes, and returns a result."""
