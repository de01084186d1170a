"""Pontoon by calculation. docs/games/pontoon-solver.md explains the method.

`tree` lists every hand, `chances` says how likely each is beside every hand of the banker's, and `walk` goes
over them in both directions. The rest put questions to those three.
"""
