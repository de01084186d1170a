"""The learnt equilibrium on one page: what each kind of hand mostly does, in the common situations."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardsim.algorithms.solving.book import DECISION, SEAT
from cardsim.algorithms.solving.plan import Plan
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.planning.players import read_player
from cardsim.games.brag.coarse import STRENGTHS, UNSEEN, Betting, band_of, worst_hands
from cardsim.games.brag.game import BET, GAME, LOOK, OPEN, BragRules
from cardsim.model.blocks import Block, Bullets, Chart, Heading, Text

BANDS = (42.0, 60.0, 71.0, 79.0, 85.5, 92.5, 96.0, 98.2)  # where a column after the first may begin
MOST_BANDS = 6  # that are shown
LOOKING, BLIND = -2, -1  # the columns that come before those, in a blind game
MOVES = ("retire", "match", "see", "raise", "look", "stay")
MOVE_OF_BET, MOVE_OF_LOOK = (0, 1, 2, 3, 3, 3, 3), (5, 4)  # by the choice
LEGEND = {"raise": "mostly by 1", "a/b": "choose by chance, and the first more often"}
BLIND_LEGEND = {"look": "", "stay": "stay blind, and bet as the Blind column says"}
SECOND = 0.25  # a second move that is made less often than this is left off
RARE_ROW = 0.0005  # of all turns
RARE_CELL = 0.001  # of its row


class Situation(NamedTuple):
    """A row."""

    is_later: bool
    order: tuple[int, ...]
    words: str


def _first_turn(rules: BragRules, seat: int, now: Betting) -> Situation:
    to_speak = rules.players - 1 - seat
    came_in, is_raised = now.rivals - to_speak, now.stake > rules.opening_stake
    if not came_in:
        after = "only the dealer" if to_speak == 1 else str(to_speak)
        return Situation(False, (0, seat), f"Nobody in, {after} to come")
    kind = 2 if is_raised else int(came_in > 1)
    before = ("one is in", "several are in", "after a raise")[kind]
    return Situation(
        False, (1, not to_speak, kind), before.capitalize() if to_speak else f"You deal, {before}"
    )


def _later_turn(rules: BragRules, now: Betting) -> Situation:
    if now.stake <= rules.opening_stake:
        raising, order = "no raise", 0
    elif not now.you_raised:
        raising, order = "after a raise", 1
    else:
        raising, order = ("you were raised back", 3) if now.raisers else ("you raised", 2)
    return Situation(
        True, (now.rivals > 1, order), f"{'Three or more' if now.rivals > 1 else 'Two left'}, {raising}"
    )


def _gathered(rules: BragRules, plan: Plan) -> dict[Situation, dict[int, Floats]]:
    """How often each move is made, by row and column."""
    found: dict[Situation, dict[int, Floats]] = defaultdict(lambda: defaultdict(lambda: np.zeros(len(MOVES))))
    for line in np.flatnonzero((plan.weights > 1) & (plan.lines[:, DECISION] != OPEN.number)).tolist():
        view, is_look = plan.view(line), plan.lines[line, DECISION] == LOOK.number
        now = Betting(*view[-len(Betting._fields) :])  # type: ignore[arg-type]
        row = _later_turn(rules, now) if now.circuit else _first_turn(rules, int(plan.lines[line, SEAT]), now)
        column = (
            LOOKING if is_look else BLIND if view[0] == UNSEEN else band_of((0, *STRENGTHS)[view[0]], BANDS)
        )
        for choice, chance in plan.mix(line).items():
            found[row][column][(MOVE_OF_LOOK if is_look else MOVE_OF_BET)[choice]] += (
                chance * plan.weights[line]
            )
    return found


def _cell(made: Floats | None, row: float) -> str:
    if made is None or made.sum() < RARE_CELL * row:
        return ""
    first, second = np.argsort(-made, kind="stable")[:2]
    return MOVES[first] + (f"/{MOVES[second]}" if made[second] >= SECOND * made.sum() else "")


def _join_bands(found: dict[Situation, dict[int, Floats]]) -> list[int]:
    """Join the neighbours that play most alike until they fit a page, and give those that are left."""

    def lost(low: int, high: int) -> float:
        """The share of the better band's moves that would no longer be their cell's commonest."""
        pairs = [(row[low], row[high]) for row in found.values()]
        more = sum(one.max() + other.max() - (one + other).max() for one, other in pairs)
        return float(more / (1 + sum(other.sum() for _, other in pairs)))

    bands = list(range(len(BANDS) + 1))
    while len(bands) > MOST_BANDS:
        low, high = min(pairwise(bands), key=lambda pair: lost(*pair))
        bands.remove(high)
        for row in found.values():
            row[low] += row.pop(high)
    return bands


def _charts(rules: BragRules, found: dict[Situation, dict[int, Floats]]) -> Iterator[Chart]:
    hands = ["Less", *worst_hands(rules, BANDS)]
    names = {LOOKING: "Look?", BLIND: "Blind"} if rules.blind else {}
    names |= {band: hands[band] for band in _join_bands(found)}
    often = {row: sum(each.sum() for each in columns.values()) for row, columns in found.items()}
    for is_later, title in (False, "Your first turn"), (True, "Later turns"):
        rows = sorted(
            row for row in found if row.is_later == is_later and often[row] >= RARE_ROW * sum(often.values())
        )
        cells = [[_cell(found[row].get(column), often[row]) for column in names] for row in rows]
        if rows:
            legend = dict.fromkeys(MOVES[:4], "") | (BLIND_LEGEND if rules.blind else {}) | LEGEND
            yield Chart(
                title,
                "",
                "Your hand is at least",
                [row.words for row in rows],
                list(names.values()),
                cells,
                legend,
            )


def _rules_of_thumb(rules: BragRules) -> list[str]:
    """What `sound` does, with its shares as hands."""
    shares = read_player(GAME, GAME.solver.simple).answers[BET].arguments

    def hand(share: float) -> str:
        name = worst_hands(rules, (100 - share,))[0]
        return f"{'a ' if name.startswith('pair') else ''}{name} or better"

    openings = (f"{hand(shares['opening'] / n)}, if {n} are to come" for n in range(rules.players - 1, 1, -1))
    return [
        f"If nobody is in, match with {'; '.join([*openings, 'anything against the dealer alone'])}.",
        f"At any other turn, raise by 1 with {hand(shares['raising'])}.",
        f"When two are left and the stake is 1, match with {hand(shares['staying'])}, and see with"
        f" {hand(shares['defending'])}.",
        f"Otherwise stay only with {hand(shares['staying'])}, and see as soon as you may.",
    ]


def _opening(plan: Plan) -> Iterator[Block]:
    for line in np.flatnonzero(plan.lines[:, DECISION] == OPEN.number).tolist():
        stakes = (f"{stake} in {often:.0%}" for stake, often in plan.mix(line).items() if often >= 0.05)
        yield Text(
            f"As dealer, open with {', and '.join(stakes)} of deals. Read a higher opening as a raise."
        )


def crib(rules: BragRules, plan: Plan) -> list[Block]:
    """The charts, how to read them, and the rules of thumb."""
    how = (
        "Find the last column that your hand reaches. A blank seldom comes. This is a summary: the full"
        " strategy also goes by the pool and the stake, and bluffs now and then."
    )
    return [
        *_charts(rules, _gathered(rules, plan)),
        Text(how, aside=True),
        *_opening(plan),
        Heading("Rules of thumb", 2),
        Bullets(_rules_of_thumb(rules)),
    ]
