"""The banker's chart that does best against a punter."""

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts import bank
from cardsim.games.twenty_one.round.graph import CARDS, SOFT, STANDING, TOTAL
from cardsim.games.twenty_one.round.signals import LAST, joined, last_twist, sight_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import Holdings, holdings_of
from cardsim.games.twenty_one.solver.chances import tree_of
from cardsim.games.twenty_one.solver.punter import Punter
from cardsim.games.twenty_one.solver.reply import pays_by, sticking
from cardsim.games.twenty_one.standings import PONTOON, TRICK

_TOTALS = np.arange(12, bank.NEVER + 1)
_PASSES = 3


def _best_row(holdings: Holdings, pays: Floats, needed: Ints) -> Ints:
    """Mend each cell in turn. One changes only if that gains something."""
    facts = holdings.facts[holdings.choices]
    columns = bank.column_of(facts[:, SOFT], facts[:, CARDS])
    for column in [*reversed(range(len(needed)))] * _PASSES:
        tried = np.tile(needed, (len(_TOTALS), 1))
        tried[:, column] = _TOTALS
        chosen = (facts[:, TOTAL] < tried[:, columns])[:, None].repeat(holdings.columns, axis=1)
        paid = (holdings.stops(holdings.twists(chosen)) * pays).sum(axis=(1, 2))
        if paid.min() < paid[needed[column] - _TOTALS[0]] - 1e-9 * np.abs(paid).max():
            needed = tried[paid.argmin()]
    return needed


def best_bank_chart(rules: TwentyOneRules, punter: Punter) -> tuple[Ints, list[int]]:
    """[situation, column]: the total that he needs; and the situations that this punter gives rise to."""
    tree, holdings = tree_of(rules, joined(punter.sight, sight_of(lambda draws: LAST))), holdings_of(rules)
    twisted = last_twist(tree.signal)
    situation = np.where((twisted == 0) & (tree.draws > 0), bank.BOUGHT, twisted)
    situation = np.where(
        tree.split > 0, bank.SEVERAL, np.where(tree.fact(STANDING) == TRICK, bank.TRICK, situation)
    )
    pays = np.zeros((len(bank.SITUATIONS), holdings.columns, len(holdings.facts)))
    for stake in punter.staking:
        stuck = sticking(punter, tree, stake)
        hands = np.flatnonzero(stuck.orders.any(axis=0) & (tree.fact(STANDING) != PONTOON))
        met, paid = pays_by(rules, stuck, hands, situation[hands])
        pays[met] += stake * paid
    needed = np.full((len(pays), len(bank.COLUMNS)), rules.banker_sticks)
    needed[bank.TRICK] = bank.NEVER
    chart = np.array([_best_row(holdings, paid, row) for paid, row in zip(pays, needed, strict=True)])
    return chart, np.flatnonzero(pays.any(axis=(1, 2))).tolist()
