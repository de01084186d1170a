"""Quicker ways to the same tallies, for the rules and strategies that allow them."""
