"""Make the tables that `lookup` reads. Each public function is for a strategy's `prepare`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.charts.play import table_of
from cardsim.games.twenty_one.round.graph import ASK, MAX_PRICE, MOVE, PAIR, STAKED, TOTAL
from cardsim.games.twenty_one.round.settlement import winnings
from cardsim.games.twenty_one.round.signals import BLIND, ONE_LEVEL, Sight
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solved.lookup import hand_key, handful_key, index_of, packed
from cardsim.games.twenty_one.solver import equilibrium
from cardsim.games.twenty_one.solver.chances import FIXED_BANKER, Banker, Problem, holdings_of
from cardsim.games.twenty_one.solver.charting import best_chart
from cardsim.games.twenty_one.solver.hands import Tree, tree_of
from cardsim.games.twenty_one.solver.play import Moves, best_against, best_punter, reach_of
from cardsim.games.twenty_one.solver.players import banker_if_any, punter_of
from cardsim.games.twenty_one.solver.reply import Reply, best_reply
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, TRICK
from cardsim.games.twenty_one.stored import stored
from cardsim.games.twenty_one.views import SPLIT
from cardsim.model.player import Player

_USUAL_TOTALS = slice(16, 21)  # what a hand is taken to hold, if the punter in mind would never play it so


def _keys(tree: Tree) -> Ints:
    facts = tree.fact(TOTAL), tree.split, tree.fact(STAKED), tree.fact(MAX_PRICE), tree.fact(PAIR) > 0
    keys: Ints = hand_key(tree.bags[tree.handful], *facts)
    return keys


def _entries(rules: TwentyOneRules, tree: Tree, moves: Moves) -> tuple[Ints, Ints, Floats]:
    """The signals, keys and moves of the hands that have a choice."""
    # A view does not show how many buys are left, so hands may look alike: those that are reached come first.
    strays = reach_of(tree, moves, np.ones(11)).sum(axis=1) == 0
    keys, hands = _keys(tree), np.flatnonzero(tree.fact(MOVE) == ASK)
    hands = hands[np.lexsort((strays[hands], keys[hands], tree.signal[hands]))]
    hands = hands[np.r_[True, (np.diff(keys[hands]) != 0) | (np.diff(tree.signal[hands]) != 0)]]
    if moves.ndim == 3:
        return tree.signal[hands], keys[hands], moves[: SPLIT + 1, hands, 0].T.astype(np.float64)
    return (
        tree.signal[hands],
        keys[hands],
        moves[hands] @ 8.0 ** (np.arange(moves.shape[1]) + rules.banker_shows),
    )


def _punters_table(rules: TwentyOneRules, banker: Banker, sight: Sight, moves: Sequence[Moves]) -> Floats:
    """With `moves` for each of the banker's levels."""
    signals, keys, made = zip(*(_entries(rules, tree_of(rules, sight), each) for each in moves), strict=True)
    levels = [] if banker.levels is None else banker.levels.argmax(axis=1)
    seen = np.concatenate([each + level * ONE_LEVEL for level, each in enumerate(signals)])
    hands = index_of(np.concatenate(keys), seen)
    return packed([] if sight == BLIND else sight, levels, hands, np.concatenate(made))


@lru_cache(maxsize=16)
def _best_table(rules: TwentyOneRules, banker: Banker) -> Floats:
    moves = [best.play.moves for best in best_against(rules, banker)[0]]
    return _punters_table(rules, banker, best_punter(rules, banker).sight, moves)


def best_play(rules: TwentyOneRules, rival: Player | None) -> Floats:
    """Against the rival's banker, or against the fixed rule if that one cannot be calculated."""
    return _best_table(rules, banker_if_any(rules, rival) or FIXED_BANKER)


def best_stakes(rules: TwentyOneRules, rival: Player | None) -> Floats:
    """The best first stake against that same banker."""
    return best_against(rules, banker_if_any(rules, rival) or FIXED_BANKER)[1].astype(np.float64)


def equilibrium_play(rules: TwentyOneRules) -> Floats:
    """The punter's chances of each move."""
    found = equilibrium.equilibrium(rules)
    punter, banker = found.punter, found.reply.banker
    tree, stakes = tree_of(rules, punter.sight), (rules.min_stake, rules.max_stake)[: len(banker.bankings)]
    return _punters_table(rules, banker, punter.sight, [punter.moves(tree, stake) for stake in stakes])


def equilibrium_chances(rules: TwentyOneRules, tree: Tree) -> Floats:
    """[hand, move]: what `equilibrium_play` has for one first stake. The tree must see as much as it."""
    punter = equilibrium.equilibrium(rules).punter
    own = tree_of(rules, punter.sight)
    signals, keys, listed = _entries(rules, own, punter.moves(own, 1))
    places = {entry: place for place, entry in enumerate(zip(signals.tolist(), keys.tolist(), strict=True))}
    asked, seen = tree.fact(MOVE) == ASK, tree.signal & np.array(punter.sight)[tree.split, tree.draws]
    chances: Floats = np.eye(SPLIT + 1)[tree.fact(MOVE)]
    wanted = zip(seen[asked].tolist(), _keys(tree)[asked].tolist(), strict=True)
    chances[asked] = listed[[places[each] for each in wanted]]
    return chances


def equilibrium_stakes(rules: TwentyOneRules) -> Floats:
    """[first card, stake]: its chance."""
    chances = np.zeros((11, rules.max_stake + 1))
    for stake, cards in equilibrium.equilibrium(rules).punter.staking.items():
        chances[:, stake] = cards
    return chances


def _bankers_table(rules: TwentyOneRules, reply: Reply) -> Floats:
    banker = reply.banker
    holdings, bankings = holdings_of(rules), [each for each in banker.bankings if each]
    keys = handful_key(holdings.handfuls.bags[holdings.choices])
    twists = np.concatenate([each.twists for each in bankings])[..., holdings.choices]
    first_ways = np.cumsum([0, *(len(each.twists) for each in bankings)])
    ways = np.concatenate([each.ways + first for each, first in zip(bankings, first_ways, strict=False)])
    signals = np.concatenate([each.signals + level * ONE_LEVEL for level, each in enumerate(bankings)])
    unknown = np.full(BANKERS_STANDINGS, np.nan)
    wins = [
        known.get(signal, unknown)
        for each, known in zip(bankings, reply.owed, strict=True)
        for signal in each.signals.tolist()
    ]
    won = winnings(rules) / rules.scale
    usual = won[:, _USUAL_TOTALS].mean(axis=1), won[:, TRICK]
    levels = np.r_[len(bankings), np.ravel([] if banker.levels is None else banker.levels)]
    facts = rules.players, rules.hand.trick_cards, holdings.columns, len(keys)
    return packed(
        bankings[0].sight, levels, index_of(keys), twists, index_of(signals), ways, wins, usual, facts
    )


def best_bank(rules: TwentyOneRules, rival: Player | None) -> Floats:
    """The banker's best reply to the rival's punting."""
    assert rival
    try:
        punter = punter_of(rules, rival)
    except CardsimError as error:
        raise CardsimError(
            f"best-reply needs a punter that can be calculated. {error} Try --bank equilibrium."
        ) from None
    return _bankers_table(rules, best_reply(rules, punter))


def equilibrium_bank(rules: TwentyOneRules) -> Floats:
    """The banker's side of the equilibrium."""
    return _bankers_table(rules, equilibrium.equilibrium(rules).reply)


@lru_cache(maxsize=16)
def basic_chart(rules: TwentyOneRules) -> Floats:
    """The best chart, to be played."""

    def work() -> dict[str, Floats]:
        return {"table": table_of(best_chart(Problem(rules))[0], rules)}

    return np.asarray(stored("chart", rules.for_one_round(), work)["table"])
