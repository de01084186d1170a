"""The equilibrium drawn: a crib chart, plots by strength of hand, and a table of where it bluffs."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

import numpy as np

from cardsim.games.brag.game import FIRST_STAKE, SEE
from cardsim.games.brag.hands import HANDS, Ranking, class_name, class_of, value_name
from cardsim.games.brag.situations import KINDS, Situation
from cardsim.games.brag.solver.equilibrium import Equilibrium
from cardsim.model.blocks import Chart, Listing, Series, Shares

BANDS = 12  # at most, in each chart
SITUATIONS = 4  # at most, for each seat
SELDOM = 0.15  # a second move that is made less often than this is left off
SEATS = ("first player", "dealer")
LEGEND = dict.fromkeys(["retire", "match", "raise", "see"], "")


def charted(situations: Sequence[Situation], seat: int) -> list[Situation]:
    """A seat's commonest situations, in the order of play."""
    commonest = [each for each in situations if each.seat == seat][:SITUATIONS]
    return sorted(commonest, key=lambda each: (len(each.stakes), each.stakes))


def lowest_hands(found: Equilibrium, ranking: Ranking) -> list[str]:
    """The name of each bucket's worst hand."""
    return [value_name(ranking.values[strength]) for strength in found.hands.strengths[found.starts]]


def _bands(found: Equilibrium, situations: Sequence[Situation]) -> list[slice]:
    """Runs of buckets, best first, made by joining the neighbours of one class that play most alike."""
    classes = [class_of(strength) for strength in found.hands.strengths[found.starts]]
    # Later situations are rarer but dearer, so they count for more than their frequency.
    weights = np.array([each.held / each.held.sum() * each.how_often**0.5 for each in situations])
    plays = np.array([each.kinds for each in situations]) * weights[:, None]

    def likeness(start: int, stop: int) -> float:
        together = (plays[..., start:stop].sum(axis=2) ** 2).sum(axis=1)
        return float((together / (weights[:, start:stop].sum(axis=1) + 1e-30)).sum())

    def loss(low: int, cut: int, high: int) -> float:
        parted = likeness(low, cut) + likeness(cut, high) - likeness(low, high)
        return parted if classes[cut - 1] == classes[cut] else np.inf

    cuts = list(range(len(classes) + 1))
    while len(cuts) > BANDS + 1:
        del cuts[min(range(1, len(cuts) - 1), key=lambda index: loss(*cuts[index - 1 : index + 2]))]
    return [slice(start, stop) for start, stop in pairwise(cuts)][::-1]


def _cell(situation: Situation, band: slice, dealt: float) -> str:
    held = situation.held[band]
    if held.sum() < 0.01 * dealt:
        return ""
    kinds = situation.kinds[:, band] @ held / held.sum()
    raises = np.where(np.array(situation.moves) > situation.stake, situation.chances[:, band] @ held, -1)
    names = ("retire", "match", f"raise to {situation.moves[raises.argmax()]}", "see")
    first, second = np.argsort(-kinds, kind="stable")[:2]
    if kinds[second] < SELDOM:
        return names[first]
    return f"{names[first]}, but 1 time in {round(1 / kinds[second])} {names[second]}"


def _so_far(situation: Situation) -> str:
    """The betting in words."""
    moves, before = [], FIRST_STAKE
    for turn, stake in enumerate(situation.stakes):
        who = "you" if turn % 2 == situation.seat else "they"
        moves.append(f"{who} {'matched' if stake == before else f'raised to {stake}'}")
        before = stake
    return ", ".join(moves) or "your first turn"


def _chart(found: Equilibrium, situation: Situation, bands: Sequence[slice], names: Sequence[str]) -> Chart:
    """Hands that seldom get here are left out, and neighbours that play alike share a row."""
    cells = ((_cell(situation, band, found.sizes[band].sum() / HANDS), band) for band in bands)
    runs = [(cell, list(run)[-1][1]) for cell, run in groupby(filter(itemgetter(0), cells), itemgetter(0))]
    rows = [f"{names[band.start]} and up" for _, band in runs[:-1]] + [
        "anything less" if runs[1:] else "anything"
    ]
    title = f"As {SEATS[situation.seat]}: {_so_far(situation)}"
    return Chart(title, "Your hand", "", rows, ["Your move"], [[cell] for cell, _ in runs], LEGEND)


def charts(found: Equilibrium, ranking: Ranking, situations: Sequence[Situation]) -> list[Chart]:
    """A chart for each common situation. Read down it, to the first row that your hand reaches."""
    bands, names = _bands(found, situations), lowest_hands(found, ranking)
    every = (_chart(found, each, bands, names) for seat in range(2) for each in charted(situations, seat))
    return [chart for chart in every if chart.cells]


def plotted(situations: Sequence[Situation]) -> list[Situation]:
    """The situation that best shows every kind of move, and then each player's commonest first turn."""
    fullest = max(situations, key=lambda each: each.how_often * np.prod(each.shares + 0.01))
    firsts = [each for seat in range(2) for each in charted(situations, seat)[:1]]
    return [fullest, *(each for each in firsts if each is not fullest)]


def plot(found: Equilibrium, ranking: Ranking, situation: Situation) -> Shares:
    """How often each strength of hand retires, matches, raises and sees."""
    held = situation.held / situation.held.sum()
    edges = 100 * np.cumsum([0, *held])
    classes = [class_of(strength) for strength in found.hands.strengths[found.starts]]
    marks = {
        float(edges[classes.index(each)]): class_name(each)
        for each in dict.fromkeys(classes)
        if held[np.equal(classes, each)].sum() > 0.01
    }
    names = lowest_hands(found, ranking)
    ticks = {float(x): names[np.searchsorted(edges, x, side="right") - 1] for x in range(10, 100, 20)}
    when = (
        f"after {'stakes' if situation.stakes[1:] else 'a stake'} of {situation.label}"
        if situation.stakes
        else "opening"
    )
    possible = (True, True, max(situation.moves) > situation.stake, SEE in situation.moves)
    return Shares(
        f"The {SEATS[situation.seat]}, {when}, bluffs with {situation.bluffs @ held:.0%} of hands",
        "The hands that get this far, from weakest to strongest",
        "How often",
        np.repeat(edges, 2)[1:-1].tolist(),
        [
            Series(kind, np.repeat(chances, 2).tolist())
            for kind, chances, allowed in zip(KINDS, situation.kinds, possible, strict=True)
            if allowed
        ],
        marks,
        ticks=ticks,
        percent=True,
    )


def _bluffing_hands(situation: Situation, names: Sequence[str]) -> str:
    """The hands between which four fifths of the bluffs lie."""
    bluffs = np.cumsum(situation.bluffs * situation.held)
    if bluffs[-1] < 0.005 * situation.held.sum():
        return ""
    low, high = np.searchsorted(bluffs, [0.1 * bluffs[-1], 0.9 * bluffs[-1]])
    return " to ".join(dict.fromkeys([names[low], names[high]]))


def habits(found: Equilibrium, ranking: Ranking, situations: Sequence[Situation]) -> Listing:
    """What is done in each charted situation, over all the hands that get there."""
    names = lowest_hands(found, ranking)
    return Listing(
        ["Turn", "Stakes", *KINDS, "Bluff", "Mostly with"],
        [
            [
                SEATS[seat].capitalize(),
                each.label,
                *(f"{share:.0%}" for share in each.shares),
                f"{each.bluffs @ each.held / each.held.sum():.0%}",
                _bluffing_hands(each, names),
            ]
            for seat in range(2)
            for each in charted(situations, seat)
        ],
        "Where to bluff",
    )
