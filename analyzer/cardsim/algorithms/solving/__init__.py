"""Equilibria and best replies. Read it in this order.

`trail` is the step that all the rest stand on: a deal is played again with some of its choices given.
`book` keeps the views that are met. Where a game is small, `tree` walks it and `cfr` solves what that leaves;
where it is large, `sampling` and `learning` learn it. `equilibrium` and `reply` choose between the two, and
each gives a `plan`.
"""
