"""The built-in strategies: an ordinary plug-in, with one module for each game."""
