"""Best play for three or more players, found from sampled rounds and then checked on fresh ones."""

from collections.abc import Callable, Iterator
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Floats, Ints, Rng, stream_key
from cardsim.games.chase_the_face.game import ChaseRules, is_safe, may_swap
from cardsim.games.chase_the_face.solver.chart import AMONG_KINGS, CARDS, OWN, PASSED, SITUATIONS, situation
from cardsim.games.chase_the_face.solver.survey import KEEP, SWAP, TURNS, Survey, sample
from cardsim.model.cards import ACE_LOW_PACK, only
from cardsim.model.estimate import Estimate, critical_value

MOST_CHECKED = 8  # players: beyond this there are too many histories to sample each one well
STEPS = (20_000,) * 4 + (50_000, 100_000, 200_000, 400_000)  # the rounds behind each improvement
OLD_WEIGHT = 0.5  # how much of the earlier evidence each step keeps, which stops the limits from circling
REACH = 6  # how many cards either side of its limit a step looks at
ROUNDS = 4_000_000  # behind each figure that is reported
ROUNDS_AT_ONCE = 100_000

Progress = Callable[[float], None]
Risks = dict[tuple[int, int], tuple[Estimate, Estimate]]  # of keeping and swapping, by (place, situation)


class History(NamedTuple):
    """All that a player has seen of a round, beside their own cards."""

    place: int
    kings: int
    swapped: int


def histories(players: int) -> Iterator[History]:
    """Every history in which a player has a choice."""
    for kings in (kings for kings in range(1 << players) if count(kings) <= 4):
        choosers = [place for place in range(players) if may_swap(kings, place)]
        cannot_swap = ~sum(map(only, choosers))
        for place in choosers:
            yield from (History(place, kings, each) for each in range(1 << place) if not each & cannot_swap)


def _survey(
    rules: ChaseRules,
    limits: Ints,
    wanted: Ints,
    rounds: int,
    stream: str,
    apart: tuple[History, ...] = (),
    progress: Progress | None = None,
) -> Survey:
    """Count so many rounds: for each of the histories `apart`, or else by place and situation."""
    groups = np.zeros((rules.players, *[1 << rules.players] * 2) if apart else (0, 0, 0), np.int64)
    for group, history in enumerate(apart):
        groups[history] = group
    counts = np.zeros((len(apart) or limits.size, CARDS, TURNS + 1, CARDS), np.float32)
    rng, space = Rng(np.array([stream_key(0, stream)])), np.zeros((4, rules.players + 1), np.int64)
    survey = Survey(rules.showdown, rules.players, limits, wanted, groups, counts, rng, *space)
    for done in range(0, rounds, ROUNDS_AT_ONCE):
        sample(survey, min(ROUNDS_AT_ONCE, rounds - done))
        if progress:
            progress(min((done + ROUNDS_AT_ONCE) / rounds, 1))
    return survey


def _at_risk(rules: ChaseRules) -> NDArray[np.bool_]:
    """Whether a player is not safe, by [card, the card given up]."""
    showdown = rules.showdown
    return np.array([[not is_safe(showdown, card, gift) for gift in range(CARDS)] for card in range(CARDS)])


def _limits(chart: Floats) -> Ints:
    """A sampled chart swaps every card below a limit, and no other."""
    return np.asarray(chart.sum(axis=-1), np.int64)


def equilibrium(rules: ChaseRules) -> Floats:
    """The chart. Each step moves every limit to the best reply to the others' limits."""
    candidates, at_risk = np.arange(CARDS + 1), _at_risk(rules)
    limits = np.full((rules.players, SITUATIONS), CARDS // 2)
    limits[:, AMONG_KINGS] = CARDS
    cost = np.zeros((*limits.shape, CARDS + 1))  # the extra losses under each limit, against never swapping
    for step, rounds in enumerate(STEPS):
        wanted = ((np.abs(candidates - limits[..., None]) <= REACH) << candidates).sum(axis=-1)
        counts = _survey(rules, limits, wanted, rounds, f"step {step}").counts
        extra = ((counts[:, :, SWAP] - counts[:, :, KEEP]) * at_risk).sum(axis=-1, dtype=float)
        cost *= OLD_WEIGHT
        cost[..., 1:] += extra.reshape(*limits.shape, CARDS).cumsum(axis=-1)
        # Without evidence a limit stays put. A card too good for anybody to pass is played as if dealt.
        limits[:, PASSED] = limits[:, OWN]
        limits = (cost + np.abs(candidates - limits[..., None]) / 1000).argmin(axis=-1)
    return (np.arange(CARDS) < limits[..., None]).astype(float)


def gains(rules: ChaseRules, chart: Floats, progress: Progress | None = None) -> list[float]:
    """For each place, a 95% upper bound on the lives a round that it could save by leaving the chart.

    The player who leaves may use all that they see. They choose with hindsight on the very rounds that they
    are scored on, which can only flatter them.
    """
    limits, apart = _limits(chart), tuple(histories(rules.players))
    every_card, at_risk = np.full_like(limits, ACE_LOW_PACK), _at_risk(rules)
    counts = _survey(rules, limits, every_card, ROUNDS, "check", apart, progress).counts
    saved, variance = np.zeros((2, rules.players))
    for history, losses in zip(apart, counts, strict=True):
        swaps = (chart[history.place, situation(rules.players, *history), :, None] > 0) & at_risk
        keep, swap = losses[:, KEEP], losses[:, SWAP]
        saving = np.where(swaps, swap - keep, keep - swap)
        saved[history.place] += saving[saving > 0].sum()
        variance[history.place] += (keep + swap)[saving > 0].sum()  # a round saves only if one move loses
    return list(map(float, (saved + critical_value(ROUNDS) * np.sqrt(variance)) / ROUNDS))


def _chance(losses: float, turns: float) -> Estimate:
    mean = losses / turns
    se = (mean * (1 - mean) / turns) ** 0.5
    return Estimate.from_trials(mean, se, ROUNDS).as_chance(ceil(turns))


def losses(rules: ChaseRules, chart: Floats) -> list[Estimate]:
    """Each place's chance of losing a round."""
    limits = _limits(chart)
    lost = _survey(rules, limits, np.zeros_like(limits), ROUNDS, "losses").lost
    return [_chance(int(lost[place]), ROUNDS) for place in range(rules.players)]


def risks(rules: ChaseRules, chart: Floats, card: int, progress: Progress | None = None) -> Risks:
    """The chances of losing by keeping and by swapping a card that is not safe."""
    limits = _limits(chart)
    counts = _survey(rules, limits, np.full_like(limits, only(card)), ROUNDS, "hand", (), progress).counts
    totals = (counts[:, card] * _at_risk(rules)[card]).sum(axis=-1, dtype=float).tolist()
    return {
        divmod(group, SITUATIONS): (_chance(keep, turns), _chance(swap, turns))
        for group, (keep, swap, turns) in enumerate(totals)
        if turns
    }
