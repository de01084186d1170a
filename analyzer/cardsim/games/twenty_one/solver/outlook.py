"""Why a move is worth what it is: its chances of winning, pushing, losing and busting, and how the
banker ends.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts.chart import CARDS, card_label
from cardsim.games.twenty_one.round.graph import PAIR, STAKED, STANDING
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banker import Endings
from cardsim.games.twenty_one.solver.banking import fixed_banking, holdings_of
from cardsim.games.twenty_one.solver.exact import ends_of, split_totals
from cardsim.games.twenty_one.solver.flow import made
from cardsim.games.twenty_one.solver.pack import shoe_of
from cardsim.games.twenty_one.solver.walk import Round
from cardsim.games.twenty_one.standings import BUST, PONTOON, TRICK
from cardsim.games.twenty_one.views import SPLIT, STICK, SURRENDER
from cardsim.model.blocks import Listing


class Outlook(NamedTuple):
    """To bust is one way to lose.

    For a split the first three are for all its hands together, and `bust` for each.
    """

    win: float
    push: float
    loss: float
    bust: float


def _of_a_split(played: Round, moves: Ints, hand: int, banker: int) -> Outlook:
    ends = ends_of(played, moves, 1.0 * (np.arange(11) == played.tree.fact(PAIR)[hand]))
    ends[0], ends[:, :, :, np.arange(ends.shape[3]) != banker] = 0, 0
    totals = split_totals(played, ends, winnings(played.rules)[:, :, played.chances.standings])
    signs = np.sum([np.bincount(np.sign(results) + 1, chances, 3) for results, chances in totals], axis=0)
    loss, push, win = (signs / signs.sum()).tolist()
    return Outlook(win, push, loss, float(ends[:, :, BUST].sum() / ends.sum()))


def outlook(played: Round, best: Ints, hand: int, banker: int, move: int) -> Outlook:
    """After a move, with the `best` moves from there on."""
    tree, moves, reach = played.tree, best.copy(), np.zeros(best.shape)
    moves[hand, banker], reach[hand, banker] = move, 1 / played.chance[hand, banker]
    if move == SPLIT:
        return _of_a_split(played, moves, hand, banker)
    last, hands, _, orders = made(moves, played.onward(reach, moves), slice(0, len(tree.state)))
    chances = played.joint[played.chances.row[hands], banker] * orders[:, None]
    won = played.won[tree.fact(STAKED)[hands], tree.fact(STANDING)[hands]]
    win, push = (float(chances[(last == STICK)[:, None] & each].sum()) for each in (won > 0, won == 0))
    bust = 1 - float(chances[(last == STICK) | (last == SURRENDER)].sum())
    return Outlook(win, push, max(1 - win - push, 0.0), bust if bust > 1e-12 else 0.0)


def standing_name(standing: int) -> str:
    """Of the banker's."""
    return {BUST: "Bust", TRICK: "Trick", PONTOON: "Pontoon"}.get(standing, str(standing))


def ends_table(
    standings: Ints, chances: dict[str, Floats], title: str
) -> tuple[Listing, dict[str, dict[str, float]]]:
    """How the banker ends in each of some cases, to read and as data."""
    shown = [
        at for at in (*range(1, len(standings)), 0) if any(each[at] > 1e-15 for each in chances.values())
    ]
    data = {
        case: {standing_name(standings[at]): float(each[at] / each.sum()) for at in shown}
        for case, each in chances.items()
    }
    rows = [
        [case, *(f"{each:.1%}" if each > 1e-15 else "" for each in ends.values())]
        for case, ends in data.items()
    ]
    names = [standing_name(standings[at]) for at in shown]
    if len(rows) == 1:  # one long row would not fit a phone
        chances_by_end = [list(each) for each in zip(names, rows[0][1:], strict=True)]
        return Listing(["Ends with", "Chance"], chances_by_end, title), data
    return Listing(["Showing", *names], rows, title), data


def bankers_ends(rules: TwentyOneRules) -> tuple[Listing, dict[str, dict[str, float]]]:
    """The fixed banker's, from a fresh shuffle and before any check."""
    endings = Endings(holdings_of(rules), fixed_banking(rules), shoe_of(rules))
    (by_card,) = endings.chances(np.zeros((1, 10), np.int64), np.zeros(1, np.int64))
    cases = {
        card_label(card): by_card[card - 1]
        for card in CARDS
        if rules.banker_shows and by_card[card - 1].any()
    }
    return ends_table(endings.standings, cases | {"Any card": by_card.sum(axis=0)}, "How the banker ends")
