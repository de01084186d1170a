"""The checks that any game should pass."""
