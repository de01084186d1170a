"""The equilibrium between one punter and the banker, and the proof of how near it is.

A split round is too large to solve whole, so each side prepares for the worse case. The banker's side is
solved as if he could go only by the pair, and the punter's as if the banker could play each hand apart.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import notes
from cardsim.games.twenty_one.round.graph import PAIR
from cardsim.games.twenty_one.round.signals import Sight, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.banking import Banker, banking_of, fixed_twists, holdings_of
from cardsim.games.twenty_one.solver.chances import tree_of
from cardsim.games.twenty_one.solver.duel import Duel, Settled
from cardsim.games.twenty_one.solver.exact import mean_of
from cardsim.games.twenty_one.solver.punter import Punter, best_punter, solved_punter
from cardsim.games.twenty_one.solver.reply import (
    BY_PAIR,
    SHALLOW,
    Reply,
    best_reply,
    owed_by_signal,
    sticking,
    watchful_sight,
)
from cardsim.games.twenty_one.solver.stored import Arrays, stored
from cardsim.games.twenty_one.solver.tree import Tree, counterparts, grow
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import MOVES, SPLIT, STICK
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Exact

Progress = Callable[[float], None]

_GAP, _GAP_WITH_SPLITS = 4e-6, 4e-5  # at which to stop; with splits, their own bounds are wider than either
_SPLIT_TURNS = 50
_WORK = 8e7  # the banker's choices that are weighed in all, which keeps the largest games within a minute
_MOST_TURNS, _LARGEST = 1000, 200_000
_KEPT = 8  # equilibria in memory
_solved: dict[TwentyOneRules, "Equilibrium"] = {}
_solving = Lock()  # threads that want the same one must not each solve it


class Equilibrium(NamedTuple):
    """Both sides, and what each is sure of: the game is worth between `low` and `high` to the punter."""

    punter: Punter
    reply: Reply
    low: float
    high: float

    @property
    def exploitability(self) -> float:
        """What a best reply gains against the other side, on average over the two."""
        return (self.high - self.low) / 2

    def bounding(self, value: Exact) -> Exact:
        """What best play on both sides was found to make, with the bounds that are all it proves."""
        edge = value.figures["house_edge"]
        first_stake = -value.mean / edge if edge else 1.0
        edges = -self.high / first_stake, -self.low / first_stake
        caveat = (
            "The equilibrium is approximate: exact best replies put its house edge at"
            f" {Estimate(edge, proved=edges).range_text(percent=True)}. Any other figure is for this pair of"
            f" strategies. {value.caveat}"
        )
        return replace(
            value, caveat=caveat.strip(), bounds=(self.low, self.high), figure_bounds={"house_edge": edges}
        )


def _stakes(rules: TwentyOneRules) -> list[int]:
    """The stakes worth making. One in between is no better, if the banker tosses how to meet it."""
    return [1] if rules.stake_first else sorted({1, rules.max_stake})


def _size(rules: TwentyOneRules, signals: int) -> int:
    """How many choices the banker has."""
    return len(_stakes(rules)) * signals * len(holdings_of(rules).choices)


@cache
def _depth(rules: TwentyOneRules) -> int:
    """How many draws the banker remembers in order: fewer where hands are long, since he has
    more of his own.
    """
    signals = np.unique(grow(rules, watchful_sight(rules, SHALLOW), 0).signal)
    return SHALLOW if _size(rules, len(signals)) <= _LARGEST else 1


def _sight(rules: TwentyOneRules, splits: tuple[int, ...]) -> Sight:
    return watchful_sight(rules, _depth(rules), (0, *splits))


def _split_duels(
    rules: TwentyOneRules, sight: Sight, values: list[int]
) -> Iterator[tuple[int, Duel, Settled]]:
    for value in values:
        duel = Duel(rules, sight, value)
        yield value, duel, duel.settle(_GAP, _SPLIT_TURNS, lambda share: None)


def _laid(tree: Tree, parts: list[tuple[Duel, Settled]], levels: int) -> Floats:
    """[level, move, hand, 1]: the punter's moves in several parts of the game, on one whole tree."""
    moves = np.zeros((levels, MOVES, len(tree.state), 1))
    moves[:, STICK] = 1
    for duel, settled in parts:
        own = np.zeros((MOVES, settled.moves.shape[1], len(duel.tree.state)))
        own[STICK], own[..., duel.choices] = 1, settled.moves
        same = counterparts(tree, duel.tree)
        moves[:, :, same > 0, 0] = own[..., same[same > 0]].swapaxes(0, 1)
    again = np.flatnonzero((tree.split > 0) & (tree.fact(PAIR) > 0) & tree.can_resplit[tree.split, 0])
    moves[:, :, again] = np.eye(MOVES)[SPLIT][:, None, None]
    return moves


def _solve(rules: TwentyOneRules, progress: Progress) -> dict[str, Any]:
    main = Duel(rules, _sight(rules, ()), 0, _stakes(rules))
    pairs = main.tree.fact(PAIR)[main.choices]
    values = [value for value in VALUES if value in pairs]
    size = _size(rules, len(main.signals)) * (1 + bool(values))
    settle = partial(
        main.settle,
        (_GAP_WITH_SPLITS if values else _GAP) * rules.max_stake,
        min(int(_WORK / size), _MOST_TURNS),
    )
    by_pair = list(_split_duels(rules, BY_PAIR, values))
    for value, _, settled in by_pair:
        main.split_worth[value] = settled.high
    bankers = punters = settle(lambda share: progress(0.1 + 0.4 * share))
    tempting = [value for value in values if bankers.moves[SPLIT][:, pairs == value].max() > 0.01]
    apart = list(_split_duels(rules, _sight(rules, tuple(tempting)), tempting))
    if values:
        main.forbid_splits()
        for value, _, settled in apart:
            main.split_worth[value] = settled.low
        punters = settle(lambda share: progress(0.55 + 0.4 * share))
    parts = [(main, punters), *((duel, settled) for _, duel, settled in apart)]
    levels = len(bankers.twists)
    split_twists = [settled.twists.repeat(levels, axis=0) for _, _, settled in by_pair]
    return {
        "splits": np.array(tempting, np.int64),
        "staking": punters.staking,
        "moves": _laid(tree_of(rules, _sight(rules, tuple(tempting))), parts, levels),
        "signals": np.concatenate([main.signals, *(duel.signals for _, duel, _ in by_pair)]),
        "twists": np.concatenate([bankers.twists, *split_twists], axis=1),
        "wins": punters.low > 0,
    }


def _levels(rules: TwentyOneRules) -> Floats | None:
    """[first stake, level]. These chances make a stake in between worth a mixture of the two ends."""
    if len(_stakes(rules)) == 1:
        return None
    stakes = np.arange(rules.max_stake + 1).clip(1)
    low = (rules.max_stake - stakes) / (rules.max_stake - 1) / stakes
    return np.stack([low, 1 - low], axis=1)


def _sides(rules: TwentyOneRules, found: Arrays) -> tuple[Punter, Reply]:
    sight, bankers_sight = _sight(rules, tuple(found["splits"].tolist())), joined(_sight(rules, ()), BY_PAIR)
    fixed, tree = fixed_twists(rules)[None], tree_of(rules, sight)
    bankings = (
        banking_of(bankers_sight, found["signals"], np.concatenate([fixed, each[:, None]]))
        for each in found["twists"]
    )
    banker = Banker(tuple(bankings), _levels(rules))
    stakes = [rules.max_stake] if rules.stake_first and found["wins"] else _stakes(rules)
    staking = {stake: cards for stake, cards in zip(stakes, found["staking"], strict=True) if cards[1:].any()}
    punter = solved_punter([(tree, moves) for moves in found["moves"]], banker.level, staking, sight)
    made = (stake if stake in staking else next(iter(staking)) for stake in stakes)
    return punter, Reply(
        banker, [owed_by_signal(rules, sticking(punter, tree, stake), sight) for stake in made], 0.0
    )


def _proved(rules: TwentyOneRules, found: Arrays) -> dict[str, Any]:
    """With what each side is sure of, by the other's exact best reply."""
    punter, (banker, _, _) = _sides(rules, found)
    reply = best_reply(rules, punter)
    low = mean_of(rules, punter, reply.banker) - reply.shortfall
    return {**found, "low": low, "high": mean_of(rules, best_punter(rules, banker), banker)}


def _found(rules: TwentyOneRules, progress: Progress | None) -> Arrays:
    notes.info(
        "Solving the equilibrium for these rules. That takes up to a minute, and is kept for next time."
    )
    return _proved(rules, _solve(rules, progress or (lambda share: None)))


def equilibrium(rules: TwentyOneRules, progress: Progress | None = None) -> Equilibrium:
    """The equilibrium of a round from a fresh shuffle."""
    assert not rules.banker_shows
    rules = rules.for_one_round().model_copy(update={"banker_sticks": 17, "banker_twists_soft": False})
    with _solving:
        if (known := _solved.get(rules)) is None:
            found = stored("equilibrium", rules, partial(_found, rules, progress))
            known = Equilibrium(*_sides(rules, found), float(found["low"]), float(found["high"]))
            _solved[rules] = known
            for old in list(_solved)[:-_KEPT]:
                del _solved[old]
    return known
