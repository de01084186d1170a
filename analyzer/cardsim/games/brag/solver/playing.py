"""The equilibrium as a strategy's `table`, and how to play from it.

Each row is a node: its move, its `end`, and each bucket's chance of making that move. No move leads to the
root, so its row has each bucket's lowest percentile instead.
"""

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.brag.game import BragRules, Turn
from cardsim.games.brag.hands import percentile_of
from cardsim.games.brag.solver.equilibrium import equilibrium
from cardsim.games.brag.solver.tree import ROOT

MOVE, END, FIRST_BUCKET = range(3)


def equilibrium_table(rules: BragRules) -> Floats:
    """Solve two-player Brag, for `@strategy(prepare=equilibrium_table)`. Only `equilibrium_move` reads it."""
    found = equilibrium(rules)
    table = np.column_stack([found.tree.move, found.tree.end, found.chances])
    table[ROOT, FIRST_BUCKET:] = [percentile_of(strength) for strength in found.hands.strengths[found.starts]]
    return table


def _column_of(table: Floats, percentile: float) -> int:
    column, width = FIRST_BUCKET, table.shape[1] - FIRST_BUCKET
    while width > 1:
        half = width // 2
        column += half * int(table[ROOT, column + half] <= percentile)
        width -= half
    return column


def equilibrium_move(turn: Turn, table: Floats, draw: float) -> int:
    """The equilibrium's move. Where it mixes several, `draw` picks one: pass `rng.random()`."""
    node = ROOT
    for bet in turn.bets:
        node += 1
        while table[node, MOVE] != bet:
            node = int(table[node, END])
    column, child = _column_of(table, turn.percentile), node + 1
    while draw >= table[child, column] and table[child, END] < table[node, END]:
        draw -= table[child, column]
        child = int(table[child, END])
    return int(table[child, MOVE])
